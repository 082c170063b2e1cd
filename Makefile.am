# SPDX-License-Identifier: GPL-3.0-or-later

ACLOCAL_AMFLAGS = -I m4
AM_DISTCHECK_CONFIGURE_FLAGS = --enable-whole-folders \
  --with-gcc='$(TARGET_GCC_PROGRAM)' --with-gxx='$(TARGET_GXX_PROGRAM)' \
  PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)'

# The fragments add to these.
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap build-aux/build-starpu build-aux/install-packages \
  build-aux/link-plugin build-aux/fetch-gcc build-aux/fetch-mpi \
  build-aux/find-mpi build-aux/local-mpirun build-aux/lint build-aux/matrix \
  build-aux/whole-folder build-aux/check-release build-aux/check-layers \
  .clang-format .clang-tidy COPYING.LESSER README.md docs
# So that a new example or test needs no line here.  Patterns, since a build in
# the source tree leaves programs beside these.
sources_like = $(sort $(wildcard $(addprefix $(srcdir)/,$1)))
EXTRA_DIST += $(call sources_like,$(addprefix examples/*/*.,c cc h cl cu) \
    testsuite/lib/*.exp) \
  $(patsubst %/,%,$(sort $(dir $(call sources_like,testsuite/starpu.*/*))))
dist_man1_MANS = man/starpu-gcc.1 man/starpu-g++.1
EXTRA_LTLIBRARIES =
EXTRA_PROGRAMS =
check_DATA =
check_LTLIBRARIES =
check_PROGRAMS =
check_SCRIPTS =

# There is no config.h, and no PACKAGE_* macro: GCC's auto-host.h has its own.
DEFS = -DSTARPU_GCC_VERSION=\"$(VERSION)\"
AM_CPPFLAGS = -I$(srcdir)/include $(STARPU_CFLAGS) \
  -DCL_TARGET_OPENCL_VERSION=120
AM_CFLAGS = $(WARNING_FLAGS)
AM_CXXFLAGS = -std=gnu++17 $(WARNING_FLAGS)

# What a rule depends on if it compiles with bin/starpu-gcc or bin/starpu-g++.
toolchain = $(drivers) plugin/starpu.so libstarpu-gcc.la

## The plugin.

include plugin/local.mk

# A file for each folder, for --enable-whole-folders and for clang-tidy.
whole_plugin = whole/plugin-kernels.cc whole/plugin-kernels-skeletons.cc \
  whole/plugin-kernels-polyhedral.cc \
  whole/plugin-translation.cc whole/plugin-frontend.cc whole/plugin-lowering.cc \
  whole/plugin-checks.cc whole/plugin-generic.cc whole/plugin-cuda.cc \
  whole/plugin-guards.cc whole/plugin-loops.cc whole/plugin-footprints.cc \
  whole/plugin-library.cc whole/plugin.cc
whole_runtime = whole/runtime.cc
CLEANFILES += $(whole_plugin) $(whole_runtime) whole/runtime-ranks-mpi.cc

$(whole_plugin) whole/runtime-ranks-mpi.cc: Makefile build-aux/whole-folder
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(srcdir)/build-aux/whole-folder \
	  $(srcdir)/$(subst -,/,$(basename $(@F))) >$@

$(whole_runtime): Makefile build-aux/whole-folder
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(srcdir)/build-aux/whole-folder \
	  $(addprefix $(srcdir)/runtime/,$(runtime_layers)) >$@

noinst_LIBRARIES = plugin/libplugin.a
if WHOLE_FOLDERS
nodist_plugin_libplugin_a_SOURCES = $(whole_plugin)
EXTRA_DIST += $(plugin_sources)
else
plugin_libplugin_a_SOURCES = $(plugin_sources)
endif
plugin_libplugin_a_CPPFLAGS = -I$(srcdir)/plugin $(CUDA_TOOLKIT_DEFINES) \
  -isystem $(GCC_PLUGIN_INCLUDEDIR) $(AM_CPPFLAGS) $(ISL_CFLAGS) \
  -DISL_LIBRARY='"$(ISL_LIBRARY)"'
plugin_libplugin_a_CXXFLAGS = $(AM_CXXFLAGS) -fno-rtti -fPIC -fvisibility=hidden
# Append, so that files of one name in different folders all stay.
plugin_libplugin_a_AR = $(AR) cq

pluginexecdir = $(pkglibdir)
pluginexec_DATA = plugin/starpu.so
CLEANFILES += plugin/starpu.so

plugin/starpu.so: plugin/libplugin.a build-aux/link-plugin
	$(AM_V_GEN)NM='$(NM)' OBJCOPY='$(OBJCOPY)' \
	  $(srcdir)/build-aux/link-plugin $@ plugin/libplugin.a \
	  '$(TARGET_CC1)' '$(TARGET_CC1PLUS)' $(CXX) $(CXXFLAGS) $(LDFLAGS)

## The runtime.

include runtime/local.mk

lib_LTLIBRARIES = libstarpu-gcc.la
if WHOLE_FOLDERS
nodist_libstarpu_gcc_la_SOURCES = $(whole_runtime)
EXTRA_DIST += $(runtime_sources)
else
libstarpu_gcc_la_SOURCES = $(runtime_sources)
endif
libstarpu_gcc_la_CPPFLAGS = -I$(srcdir)/runtime $(AM_CPPFLAGS)
libstarpu_gcc_la_CXXFLAGS = $(AM_CXXFLAGS) -pthread -fvisibility=hidden \
  -ftls-model=initial-exec
# A guard must not reach the program's guarded copy of an inline function.
# StarPU keeps pointers into the runtime, which therefore is never unloaded.
libstarpu_gcc_la_LDFLAGS = -version-info 3:0:0 -Wl,--no-undefined \
  -Wl,-Bsymbolic-functions -Wl,-z,nodelete
libstarpu_gcc_la_LIBADD = $(STARPU_LIBS) -ldl

# Apart, so that other programs do not link MPI.
if HAVE_MPI
lib_LTLIBRARIES += libstarpu-gcc-mpi.la
toolchain += libstarpu-gcc-mpi.la
endif
libstarpu_gcc_mpi_la_SOURCES = $(mpi_sources)
libstarpu_gcc_mpi_la_CPPFLAGS = $(libstarpu_gcc_la_CPPFLAGS) $(MPI_CFLAGS)
libstarpu_gcc_mpi_la_CXXFLAGS = $(libstarpu_gcc_la_CXXFLAGS)
# Given libstarpu-gcc.la, libtool would link again at installation, and refuse
# any prefix but configure's.
libstarpu_gcc_mpi_la_LDFLAGS = -version-info 3:0:0 -Wl,--no-undefined \
  -Wl,.libs/libstarpu-gcc.so -Wl,-rpath,'$$ORIGIN'
libstarpu_gcc_mpi_la_LIBADD = $(MPI_LIBS) $(STARPU_LIBS) -lhwloc -ldl
EXTRA_libstarpu_gcc_mpi_la_DEPENDENCIES = libstarpu-gcc.la

include_HEADERS = include/starpu-gcc.h
noinst_HEADERS = include/starpu-gcc-abi.h
pkginclude_HEADERS = build-aux/opencl-default/starpu_opencl.h
openclincludedir = $(pkgincludedir)/CL
openclinclude_HEADERS = build-aux/opencl-default/CL/cl_version.h

## For build-aux/lint.

tidy = clang-tidy --quiet --config-file=$(srcdir)/.clang-tidy
tidy_flags = $(DEFS) $(CPPFLAGS) $(AM_CXXFLAGS)

.PHONY: layers
layers:
	$(srcdir)/build-aux/check-layers $(srcdir)/runtime $(runtime_layers)
	$(srcdir)/build-aux/check-layers $(srcdir)/plugin $(plugin_layers)

.PHONY: tidy
tidy: $(addprefix tidy/,$(whole_plugin) $(whole_runtime)) tidy/info \
  $(if $(filter yes,$(have_mpi)),tidy/whole/runtime-ranks-mpi.cc)

tidy/whole/plugin%: whole/plugin%
	$(tidy) $< -- $(tidy_flags) -fno-rtti $(plugin_libplugin_a_CPPFLAGS)

$(addprefix tidy/,$(whole_runtime)): tidy/%: %
	$(tidy) $< -- $(tidy_flags) $(libstarpu_gcc_la_CPPFLAGS)

tidy/whole/runtime-ranks-mpi.cc: whole/runtime-ranks-mpi.cc
	$(tidy) $< -- $(tidy_flags) $(libstarpu_gcc_mpi_la_CPPFLAGS)

tidy/info: info/workers.cc
	$(tidy) $< -- $(tidy_flags) $(info_workers_CPPFLAGS)

include build-aux/drivers.mk
include build-aux/bundled-starpu.mk
include info/local.mk
include examples/local.mk
include bench/local.mk
include testsuite/local.mk
include testsuite/cuda-double/local.mk
include testsuite/starpu.random/local.mk
include testsuite/unit/local.mk
include build-aux/gpu-bundle/local.mk
