# SPDX-License-Identifier: GPL-3.0-or-later
# What `starpu-gcc --info' runs.

infoexecdir = $(pkglibdir)
infoexec_PROGRAMS = info/workers
info_workers_SOURCES = info/workers.cc runtime/process/machine.cc \
  runtime/process/quota.cc
info_workers_CPPFLAGS = $(libstarpu_gcc_la_CPPFLAGS)
# libtool's run path is configure's, but `make install' may be given another.
info_workers_LDFLAGS = -Wl,-rpath,'$$ORIGIN/..'
info_workers_LDADD = libstarpu-gcc.la $(STARPU_LIBS) -ldl
