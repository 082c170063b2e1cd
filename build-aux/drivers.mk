# SPDX-License-Identifier: GPL-3.0-or-later
# The drivers and the pkg-config file.  Those in the build tree use that tree;
# the installed ones are written at installation, when the prefix is final.

drivers = bin/starpu-gcc bin/starpu-g++
noinst_SCRIPTS = $(drivers)
pc_files = starpu-gcc.pc
if HAVE_MPI
pc_files += starpu-gcc-mpi.pc
endif
noinst_DATA = $(pc_files)
CLEANFILES += $(drivers) $(pc_files)
pkgconfigdir = $(libdir)/pkgconfig

instantiate = $(SED) \
  -e 's|[@]VERSION@|$(VERSION)|' \
  -e 's|[@]TARGET_GCC_PROGRAM@|$(TARGET_GCC_PROGRAM)|' \
  -e 's|[@]TARGET_GXX_PROGRAM@|$(TARGET_GXX_PROGRAM)|' \
  -e 's|[@]TARGET_GCC_FLAGS@|$(TARGET_GCC_FLAGS)|' \
  -e 's|[@]STARPU_CFLAGS@|$(STARPU_CFLAGS)|' \
  -e 's|[@]have_mpi@|$(have_mpi)|' \
  -e 's|[@]MPI_CFLAGS@|$(MPI_CFLAGS)|' \
  -e 's|[@]MPI_LIBS@|$(MPI_LIBS)|' \
  -e 's|[@]STARPU_LIBS@|$(STARPU_LIBS)|'
in_build_tree = \
  -e 's|[@]plugindir@|$(abs_builddir)/plugin|' \
  -e 's|[@]libdir@|$(abs_builddir)/.libs|' \
  -e 's|[@]includedir@|$(abs_srcdir)/include|' \
  -e 's|[@]opencldir@|$(abs_srcdir)/build-aux/opencl-default|'
in_prefix = \
  -e 's|[@]plugindir@|$(pluginexecdir)|' \
  -e 's|[@]libdir@|$(libdir)|' \
  -e 's|[@]includedir@|$(includedir)|' \
  -e 's|[@]opencldir@|$(pkgincludedir)|'
for_c = -e 's|[@]compiler@|$(TARGET_GCC_PROGRAM)|' $(srcdir)/build-aux/driver.in
for_cxx = -e 's|[@]compiler@|$(TARGET_GXX_PROGRAM)|' \
  $(srcdir)/build-aux/driver.in

bin/starpu-gcc: build-aux/driver.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin \
	  && $(instantiate) $(in_build_tree) $(for_c) >$@ && chmod +x $@

bin/starpu-g++: build-aux/driver.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin \
	  && $(instantiate) $(in_build_tree) $(for_cxx) >$@ && chmod +x $@

$(pc_files): %: build-aux/%.in Makefile
	$(AM_V_GEN)$(instantiate) $(in_build_tree) $< >$@

installed_gcc = $(DESTDIR)$(bindir)/starpu-gcc
installed_gxx = $(DESTDIR)$(bindir)/starpu-g++
installed_pcs = $(DESTDIR)$(pkgconfigdir)

install-exec-local:
	$(MKDIR_P) '$(DESTDIR)$(bindir)' '$(DESTDIR)$(pkgconfigdir)'
	$(instantiate) $(in_prefix) $(for_c) >'$(installed_gcc)'
	$(instantiate) $(in_prefix) $(for_cxx) >'$(installed_gxx)'
	chmod 755 '$(installed_gcc)' '$(installed_gxx)'
	for file in $(pc_files); do \
	  $(instantiate) $(in_prefix) $(srcdir)/build-aux/$$file.in \
	    >'$(installed_pcs)'/$$file && chmod 644 '$(installed_pcs)'/$$file \
	    || exit; \
	done

uninstall-local:
	rm -f '$(installed_gcc)' '$(installed_gxx)' \
	  $(addprefix '$(installed_pcs)'/,$(pc_files))
