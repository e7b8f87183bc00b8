# One make for the whole tree: each folder adds to these lists in its Makemodule.am.
bin_PROGRAMS =
include_HEADERS = include/fg-scope.h
noinst_LIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
BUILT_SOURCES =
CLEANFILES =
PHONY_TARGETS =
EXTRA_DIST = \
	COPYING \
	README \
	README.md \
	docs \
	samples

# For people who package the project, or work on it, from the tarball.
EXTRA_DIST += \
	.clang-format \
	.clang-tidy \
	.shellcheckrc \
	bench \
	debian/changelog \
	debian/control \
	debian/copyright \
	debian/fg-tools-flamegraph.install \
	debian/fg-tools-flamegraph.lintian-overrides \
	debian/fg-tools.install \
	debian/fg-tools.lintian-overrides \
	debian/rules \
	debian/source/format \
	dev \
	eslint.config.js \
	package-lock.json \
	package.json \
	scripts \
	tests/browser \
	tests/viewer \
	tsconfig.json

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
	libmachine.a \
	libunwind.a \
	libsymbols.a \
	libmodel.a \
	libio.a \
	libbase.a

# The tests come first, since the source folders add to unit_tests_SOURCES.
include tests/Makemodule.am
include src/base/Makemodule.am
include src/io/Makemodule.am
include src/model/Makemodule.am
include src/symbols/Makemodule.am
include src/unwind/Makemodule.am
include src/machine/Makemodule.am
include src/perf/Makemodule.am
include src/collapse/Makemodule.am
include src/analysis/Makemodule.am
include src/record/Makemodule.am
include src/render/Makemodule.am
include src/tools/Makemodule.am
include bench/Makemodule.am
include man/Makemodule.am

# The manual keeps its layout, so that its links work.
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)/docs/images"
	$(INSTALL_DATA) $(srcdir)/README.md "$(DESTDIR)$(docdir)"
	$(INSTALL_DATA) $(srcdir)/docs/*.md "$(DESTDIR)$(docdir)/docs"
	$(INSTALL_DATA) $(srcdir)/docs/images/* "$(DESTDIR)$(docdir)/docs/images"

uninstall-local: uninstall-script-names
	for file in `cd $(srcdir) && echo README.md docs/*.md docs/images/*`; do \
		rm -f "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
	rmdir "$(DESTDIR)$(docdir)/docs/images" "$(DESTDIR)$(docdir)/docs" "$(DESTDIR)$(docdir)" 2>/dev/null || true

# Folders are packed whole, so what a build in the source tree left in them is taken out.
dist-hook: dist-options
	find "$(distdir)" \( -name .deps -o -name .dirstamp -o -name '*.o' -o -name '*~' \) -prune -exec rm -rf {} +

# What clang-tidy needs before it can read a source file.
.PHONY: built-sources $(PHONY_TARGETS)
built-sources: config.h $(BUILT_SOURCES)
