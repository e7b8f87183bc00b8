AC_PREREQ([2.69])
AC_INIT([fg-tools], [1.1.0])
AC_SUBST([RELEASE_DATE], [2026-12-30])
AC_CONFIG_SRCDIR([src/base/slice.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign tar-ustar subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])
dnl ./dev turns this off and runs autoreconf itself, under a lock that several build folders share.
AM_MAINTAINER_MODE([enable])

AC_CANONICAL_HOST
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_SED

dnl FG_MISSING(WHAT, DEBIAN-PACKAGE)
AC_DEFUN([FG_MISSING], [AC_MSG_ERROR([$1 is missing; on Debian, install $2])])

dnl Autoconf's probes declare functions falsely on purpose, so under -Werror they would not find pow.
given_CFLAGS=$CFLAGS
AS_CASE([$CFLAGS], [*-Werror*], [CFLAGS="$CFLAGS -w"])

AC_SEARCH_LIBS([pow], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([iconv_open], [iconv], [],
	[AC_SEARCH_LIBS([libiconv_open], [iconv], [], [FG_MISSING([iconv], [libc6-dev])])])
AC_CHECK_HEADER([xxhash.h], [], [FG_MISSING([xxhash.h], [libxxhash-dev])])
AC_CHECK_HEADER([zlib.h], [], [FG_MISSING([zlib.h], [zlib1g-dev])])
AC_SEARCH_LIBS([inflate], [z], [], [FG_MISSING([zlib], [zlib1g-dev])])
AC_CHECK_HEADER([expat.h], [], [FG_MISSING([expat.h], [libexpat1-dev])])
AC_SEARCH_LIBS([XML_ParserCreate_MM], [expat], [], [FG_MISSING([expat], [libexpat1-dev])])
AC_CHECK_HEADER([yajl/yajl_gen.h], [], [FG_MISSING([yajl/yajl_gen.h], [libyajl-dev])])
AC_SEARCH_LIBS([yajl_gen_config], [yajl], [], [FG_MISSING([yajl], [libyajl-dev])])

AC_CHECK_HEADER([gelf.h], [], [FG_MISSING([gelf.h], [libelf-dev])])
AC_SEARCH_LIBS([elf_begin], [elf], [], [FG_MISSING([libelf], [libelf-dev])])
AC_CHECK_HEADER([elfutils/libdw.h], [], [FG_MISSING([elfutils/libdw.h], [libdw-dev])])
AC_SEARCH_LIBS([dwarf_begin_elf], [dw], [], [FG_MISSING([libdw], [libdw-dev])])
AC_CHECK_HEADER([libiberty/demangle.h], [], [FG_MISSING([libiberty/demangle.h], [libiberty-dev])])
AC_SEARCH_LIBS([cplus_demangle], [iberty], [], [FG_MISSING([libiberty], [libiberty-dev])])

AC_ARG_WITH([zstd], [AS_HELP_STRING([--without-zstd], [do not read zstd-compressed input])], [], [with_zstd=check])
have_zstd=no
AS_IF([test "$with_zstd" != no],
	[AC_CHECK_HEADER([zstd.h], [AC_SEARCH_LIBS([ZSTD_decompressStream], [zstd], [have_zstd=yes])])])
AS_IF([test "$have_zstd" = yes], [AC_DEFINE([HAVE_ZSTD], [1], [Define to read zstd-compressed input.])],
	[test "$with_zstd" = yes], [FG_MISSING([libzstd], [libzstd-dev])])
AM_CONDITIONAL([HAVE_ZSTD], [test "$have_zstd" = yes])

AC_ARG_WITH([lzma], [AS_HELP_STRING([--without-lzma], [do not read MiniDebugInfo])], [], [with_lzma=check])
have_lzma=no
AS_IF([test "$with_lzma" != no], [AC_CHECK_HEADER([lzma.h], [AC_SEARCH_LIBS([lzma_code], [lzma], [have_lzma=yes])])])
AS_IF([test "$have_lzma" = yes], [AC_DEFINE([HAVE_LZMA], [1], [Define to read MiniDebugInfo.])],
	[test "$with_lzma" = yes], [FG_MISSING([liblzma], [liblzma-dev])])

AC_ARG_WITH([debuginfod], [AS_HELP_STRING([--without-debuginfod], [never download debug information])],
	[], [with_debuginfod=check])
have_debuginfod=no
AS_IF([test "$with_debuginfod" != no],
	[AC_CHECK_HEADER([elfutils/debuginfod.h], [AC_SEARCH_LIBS([dlopen], [dl], [have_debuginfod=yes])])])
AS_IF([test "$have_debuginfod" = yes], [AC_DEFINE([HAVE_DEBUGINFOD], [1], [Define to ask debuginfod servers.])],
	[test "$with_debuginfod" = yes], [FG_MISSING([libdebuginfod], [libdebuginfod-dev])])

AC_ARG_ENABLE([record], [AS_HELP_STRING([--disable-record], [do not build fg-record, which needs Linux])],
	[], [enable_record=check])
no_record_because=
AS_CASE([$enable_record/$host_os/$host_cpu],
	[no/*], [no_record_because="of --disable-record"],
	[*/linux*/x86_64 | */linux*/aarch64], [],
	[no_record_because="it needs Linux on x86-64 or aarch64"])
AS_IF([test -z "$no_record_because"], [],
	[test "$enable_record" = yes], [AC_MSG_ERROR([fg-record cannot be built, because $no_record_because])])
AS_IF([test -z "$no_record_because"], [AC_DEFINE([HAVE_RECORD], [1], [Define if fg-record is built.])])
AM_CONDITIONAL([RECORD], [test -z "$no_record_because"])

have_cunit=no
AC_CHECK_HEADER([CUnit/CUnit.h], [AC_CHECK_HEADER([libunwind.h], [have_cunit=yes])])
AM_CONDITIONAL([HAVE_CUNIT], [test "$have_cunit" = yes])

dnl See man/Makemodule.am.
options_known=yes
AS_IF([test "$cross_compiling" = yes && test ! -f "$srcdir/man/fg-svg.options"], [options_known=no])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([OPTIONS_KNOWN], [test "$options_known" = yes])

CFLAGS=$given_CFLAGS
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test -n "$no_record_because" && test "$enable_record" != no],
	[AC_MSG_WARN([fg-record is left out, because $no_record_because])])
AS_IF([test "$have_zstd/$with_zstd" = no/check],
	[AC_MSG_WARN([zstd input will not be read; on Debian, install libzstd-dev])])
AS_IF([test "$have_lzma/$with_lzma" = no/check],
	[AC_MSG_WARN([MiniDebugInfo will not be read; on Debian, install liblzma-dev])])
AS_IF([test "$have_debuginfod/$with_debuginfod" = no/check],
	[AC_MSG_WARN([DEBUGINFOD_URLS will not be used; on Debian, install libdebuginfod-dev])])
AS_IF([test "$have_cunit" = no],
	[AC_MSG_NOTICE(['make check' will skip the unit tests; on Debian, install libcunit1-dev and libunwind-dev])])
AS_IF([test "$options_known" = no],
	[AC_MSG_NOTICE([a cross build has man pages and completions only if it starts from the tarball])])
