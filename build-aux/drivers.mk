# SPDX-License-Identifier: GPL-3.0-or-later
# The drivers, the pkg-config files, the CMake package and the settings for
# clang's tools.  Those in the build tree use that tree; the installed ones are
# written at installation, when the prefix is final.

drivers = bin/starpu-gcc bin/starpu-g++
noinst_SCRIPTS = $(drivers)
pc_files = starpu-gcc.pc
if HAVE_MPI
pc_files += starpu-gcc-mpi.pc
endif
cmake_files = StarPUGCCConfig.cmake StarPUGCCConfigVersion.cmake
clang_files = clangd clang-tidy
instances = $(pc_files) $(cmake_files) $(clang_files)
noinst_DATA = $(instances)
CLEANFILES += $(drivers) $(instances)
EXTRA_DIST += build-aux/driver.in build-aux/starpu-gcc.pc.in \
  build-aux/starpu-gcc-mpi.pc.in $(cmake_files:%=build-aux/%.in) \
  $(clang_files:%=build-aux/%.in)
pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/StarPUGCC

# The include options that the drivers add, as the items of a YAML list.
clang_includes = "-isystem$(at)includedir@", "-isystem$(at)opencldir@"$(foreach flag,$(STARPU_CFLAGS),$(comma) "$(flag)")
comma = ,
# A literal one would have configure substitute the name after it.
at = @
instantiate = $(SED) \
  -e 's|[@]clang_includes@|$(clang_includes)|g' \
  -e 's|[@]VERSION@|$(VERSION)|g' \
  -e 's|[@]TARGET_GCC_PROGRAM@|$(TARGET_GCC_PROGRAM)|g' \
  -e 's|[@]TARGET_GXX_PROGRAM@|$(TARGET_GXX_PROGRAM)|g' \
  -e 's|[@]TARGET_GCC_VERSION@|$(TARGET_GCC_VERSION)|g' \
  -e 's|[@]TARGET_GCC_FLAGS@|$(TARGET_GCC_FLAGS)|g' \
  -e 's|[@]STARPU_CFLAGS@|$(STARPU_CFLAGS)|g' \
  -e 's|[@]have_mpi@|$(have_mpi)|g' \
  -e 's|[@]MPI_KIND@|$(MPI_KIND)|g' \
  -e 's|[@]MPIRUN@|$(MPIRUN)|g' \
  -e 's|[@]MPI_CFLAGS@|$(MPI_CFLAGS)|g' \
  -e 's|[@]MPI_LIBS@|$(MPI_LIBS)|g' \
  -e 's|[@]STARPU_LIBS@|$(STARPU_LIBS)|g'
in_build_tree = \
  -e 's|[@]plugindir@|$(abs_builddir)/plugin|g' \
  -e 's|[@]info_workers@|$(abs_builddir)/info/workers|g' \
  -e 's|[@]libdir@|$(abs_builddir)/.libs|g' \
  -e 's|[@]includedir@|$(abs_srcdir)/include|g' \
  -e 's|[@]opencldir@|$(abs_srcdir)/build-aux/opencl-default|g'
in_prefix = $(to_starpu_copy) \
  -e 's|[@]plugindir@|$(pluginexecdir)|g' \
  -e 's|[@]info_workers@|$(infoexecdir)/workers|g' \
  -e 's|[@]libdir@|$(libdir)|g' \
  -e 's|[@]includedir@|$(includedir)|g' \
  -e 's|[@]opencldir@|$(pkgincludedir)|g'
for_c = -e 's|[@]compiler@|$(TARGET_GCC_PROGRAM)|g' $(srcdir)/build-aux/driver.in
for_cxx = -e 's|[@]compiler@|$(TARGET_GXX_PROGRAM)|g' \
  $(srcdir)/build-aux/driver.in

bin/starpu-gcc: build-aux/driver.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin \
	  && $(instantiate) $(in_build_tree) $(for_c) >$@ && chmod +x $@

bin/starpu-g++: build-aux/driver.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin \
	  && $(instantiate) $(in_build_tree) $(for_cxx) >$@ && chmod +x $@

$(instances): %: build-aux/%.in Makefile
	$(AM_V_GEN)$(instantiate) $(in_build_tree) $< >$@

installed_gcc = $(DESTDIR)$(bindir)/starpu-gcc
installed_gxx = $(DESTDIR)$(bindir)/starpu-g++

# $(call install_instances,FILES,FOLDER)
install_instances = $(MKDIR_P) '$(DESTDIR)$2' && for file in $1; do \
  $(instantiate) $(in_prefix) $(srcdir)/build-aux/$$file.in \
    >'$(DESTDIR)$2'/$$file && chmod 644 '$(DESTDIR)$2'/$$file || exit; \
  done

install-exec-local:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	$(instantiate) $(in_prefix) $(for_c) >'$(installed_gcc)'
	$(instantiate) $(in_prefix) $(for_cxx) >'$(installed_gxx)'
	chmod 755 '$(installed_gcc)' '$(installed_gxx)'
	$(call install_instances,$(pc_files),$(pkgconfigdir))
	$(call install_instances,$(cmake_files),$(cmakedir))
	$(call install_instances,$(clang_files),$(pkgdatadir))

uninstall-local:
	rm -f '$(installed_gcc)' '$(installed_gxx)' \
	  $(addprefix '$(DESTDIR)$(pkgconfigdir)'/,$(pc_files)) \
	  $(addprefix '$(DESTDIR)$(cmakedir)'/,$(cmake_files)) \
	  $(addprefix '$(DESTDIR)$(pkgdatadir)'/,$(clang_files))
