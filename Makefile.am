# One make for the whole tree: each folder adds to these lists in its Makemodule.am.
bin_PROGRAMS =
include_HEADERS = include/fg-scope.h
noinst_LIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = \
	COPYING \
	README.md \
	docs \
	samples \
	scripts/check-layers

AM_CPPFLAGS = -include $(top_builddir)/config.h -I$(top_srcdir)/src -I$(top_builddir)/src
AM_CFLAGS = -std=gnu11 -Wall -Wextra
ARFLAGS = cr

# The layers, top first, as the linker wants them. Outside libraries are in LIBS.
FG_LIBS = \
	libtools.a \
	libcollapse.a \
	librender.a \
	libanalysis.a \
	libperf.a \
	libsymbols.a \
	libmodel.a \
	libbase.a

# The tests come first, since the source folders add to unit_tests_SOURCES.
include tests/Makemodule.am
include src/base/Makemodule.am
include src/model/Makemodule.am
include src/symbols/Makemodule.am
include src/perf/Makemodule.am
include src/collapse/Makemodule.am
include src/analysis/Makemodule.am
include src/record/Makemodule.am
include src/render/Makemodule.am
include src/tools/Makemodule.am
include bench/Makemodule.am

# What clang-tidy needs before it can read a source file.
.PHONY: built-sources
built-sources: config.h $(BUILT_SOURCES)
