# SPDX-License-Identifier: GPL-3.0-or-later

EXTRA_DIST += testsuite/starpu.cuda testsuite/cuda-double/host-twin.cuh \
  testsuite/cuda-double/compile-kernels testsuite/cuda-double/device-code.h \
  testsuite/lib/cuda-double.exp

cuda_kernels = testsuite/starpu.cuda/aux/kernels.o
CLEANFILES += $(cuda_kernels)

if HAVE_CUDA
check_LTLIBRARIES += testsuite/cuda-double/cuda-double.la
check_DATA += $(cuda_kernels)
endif

testsuite_cuda_double_cuda_double_la_SOURCES = \
  testsuite/cuda-double/allocations.cc testsuite/cuda-double/allocations.h \
  testsuite/cuda-double/call.cc testsuite/cuda-double/call.h \
  testsuite/cuda-double/copies.cc \
  testsuite/cuda-double/cuda-double.h \
  testsuite/cuda-double/device.cc testsuite/cuda-double/device.h \
  testsuite/cuda-double/interface.cc \
  testsuite/cuda-double/kernels.cc testsuite/cuda-double/kernels.h \
  testsuite/cuda-double/libraries.cc \
  testsuite/cuda-double/nvcc-abi.cc \
  testsuite/cuda-double/ranges.h \
  testsuite/cuda-double/streams.cc testsuite/cuda-double/streams.h \
  testsuite/cuda-double/threads.cc testsuite/cuda-double/threads.h
# Libtool makes a shared object only of what has an -rpath.
testsuite_cuda_double_cuda_double_la_LDFLAGS = -module -avoid-version \
  -rpath $(abs_builddir)

# nvcc wants a space after -isystem.
$(cuda_kernels): testsuite/starpu.cuda/aux/kernels.cu \
  testsuite/starpu.cuda/aux/kernels.h testsuite/starpu.run/aux/check.h \
  testsuite/cuda-double/host-twin.cuh testsuite/cuda-double/cuda-double.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC) -std=c++17 -Xcompiler -fPIC $(NVCCFLAGS) \
	  `echo '$(AM_CPPFLAGS)' | sed 's/-isystem/& /g'` \
	  -c $(srcdir)/testsuite/starpu.cuda/aux/kernels.cu -o $@
