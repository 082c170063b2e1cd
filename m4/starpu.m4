# SPDX-License-Identifier: GPL-3.0-or-later
# StarPU, and the targets that it was built with.

# SG_BUNDLED_STARPU
# Set BUNDLED_STARPU to the prefix of a StarPU to use and to install, if the
# option names one.
AC_DEFUN([SG_BUNDLED_STARPU], [
AC_ARG_WITH([bundled-starpu],
  [AS_HELP_STRING([--with-bundled-starpu=PREFIX],
     [use the StarPU of './bootstrap starpu PREFIX', and install a copy of it])],
  [], [with_bundled_starpu=no])
BUNDLED_STARPU=
AS_IF([test "$with_bundled_starpu" != no],
  [sg_pc_dir=$with_bundled_starpu/lib/pkgconfig
   AS_IF([test ! -f "$sg_pc_dir/starpu-1.4.pc"],
     [AC_MSG_ERROR([--with-bundled-starpu: there is no $sg_pc_dir/starpu-1.4.pc;
name the PREFIX of './bootstrap starpu PREFIX'])])
   PKG_CONFIG_PATH=`cd "$sg_pc_dir" && pwd`${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
   export PKG_CONFIG_PATH
   BUNDLED_STARPU=`$PKG_CONFIG --variable=prefix starpu-1.4`
   AC_PATH_PROG([PATCHELF], [patchelf])
   AS_IF([test -z "$PATCHELF"],
     [AC_MSG_ERROR([--with-bundled-starpu needs patchelf; install it])])])
AC_SUBST([BUNDLED_STARPU])
AM_CONDITIONAL([BUNDLED_STARPU], [test -n "$BUNDLED_STARPU"])
])

# SG_STARPU
# Set STARPU_CFLAGS and STARPU_LIBS to all that a program needs which uses
# StarPU and its targets, run paths included; and HAVE_OPENCL and HAVE_CUDA.
AC_DEFUN([SG_STARPU], [
SG_BUNDLED_STARPU
AC_MSG_CHECKING([for StarPU])
# StarPU 1.4 also installs a starpu-1.3.pc, so with that name the order of
# PKG_CONFIG_PATH decides between the versions.
for sg_module in starpu-1.3 starpu-1.4 ""; do
  AS_IF([test -z "$sg_module"],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([found neither StarPU 1.3 nor 1.4.  Install libstarpu-dev,
or run './bootstrap starpu PREFIX' and add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH])])
  PKG_CHECK_EXISTS([$sg_module], [break])
done
AC_SUBST([STARPU_VERSION], [`$PKG_CONFIG --modversion $sg_module`])
AC_SUBST([STARPU_LIBDIR], [`$PKG_CONFIG --variable=libdir $sg_module`])
AC_MSG_RESULT([$STARPU_VERSION])

# As system headers, StarPU's cause no warning under a user's strict options.
STARPU_CFLAGS=
for sg_flag in `$PKG_CONFIG --cflags $sg_module`; do
  # Only StarPU's sources use the definition, whose quotes would not survive.
  AS_CASE([$sg_flag], [-I/usr/include | -DSTARPU_OPENCL_DATADIR=*], [continue])
  sg_flag=`echo " $sg_flag" | sed 's/^ -I/-isystem/; s/^ //'`
  STARPU_CFLAGS="${STARPU_CFLAGS:+$STARPU_CFLAGS }$sg_flag"
done
STARPU_LIBS=`$PKG_CONFIG --libs $sg_module`

sg_saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $STARPU_CFLAGS"
AC_COMPUTE_INT([starpu_max_cpus], [STARPU_MAXCPUS],
  [[#include <starpu_config.h>]],
  [AC_MSG_FAILURE([cannot compile StarPU's headers])])
SG_STARPU_OPENCL
SG_STARPU_CUDA
CPPFLAGS=$sg_saved_CPPFLAGS

for sg_dir in `printf '%s\n' $STARPU_LIBS | sed -n 's/^-L//p' | sort -u`; do
  STARPU_LIBS="$STARPU_LIBS -Wl,-rpath,$sg_dir"
done
AC_SUBST([STARPU_CFLAGS])
AC_SUBST([STARPU_LIBS])
])

# SG_IF_STARPU_USES(TARGET, IF-YES, IF-NO)
AC_DEFUN([SG_IF_STARPU_USES], [
AC_CHECK_DECL([STARPU_USE_$1], [$2], [$3], [[#include <starpu_config.h>]])
])

# SG_STARPU_TARGET_LIBRARY(FLAGS, FUNCTION, ADVICE)
# Add FLAGS to STARPU_LIBS: StarPU's pkg-config file omits its targets' libraries.
AC_DEFUN([SG_STARPU_TARGET_LIBRARY], [
STARPU_LIBS="$STARPU_LIBS $1"
sg_saved_LIBS=$LIBS
LIBS="$STARPU_LIBS $LIBS"
AC_CHECK_FUNC([$2], [],
  [AC_MSG_FAILURE([this StarPU needs $1, which does not link; $3])])
LIBS=$sg_saved_LIBS
])

AC_DEFUN([SG_STARPU_OPENCL], [
SG_IF_STARPU_USES([OPENCL],
  [have_opencl=yes
   SG_STARPU_TARGET_LIBRARY([-lOpenCL], [clFinish], [install ocl-icd-opencl-dev])],
  [have_opencl="no: this StarPU was built without it"])
AM_CONDITIONAL([HAVE_OPENCL], [test "$have_opencl" = yes])
])

# SG_NVCC_HOST_COMPILER
# Set CUDAHOSTCXX to the path of a compiler that nvcc accepts: the GCC that the
# plugin is for may be too new, and may come first in a user's PATH.
AC_DEFUN([SG_NVCC_HOST_COMPILER], [
AC_MSG_CHECKING([for a host compiler that nvcc accepts])
echo >conftest.cu
for sg_host in ${CUDAHOSTCXX:-g++ /usr/bin/g++ g++-14 g++-13 g++-12 g++-11} ""; do
  AS_IF([test -z "$sg_host"],
    [AC_MSG_RESULT([no])
     AC_MSG_FAILURE([nvcc accepts no C++ compiler here; set CUDAHOSTCXX])])
  sg_host=`command -v "$sg_host"` || continue
  "$NVCC" -ccbin "$sg_host" -E conftest.cu >/dev/null 2>&AS_MESSAGE_LOG_FD && break
done
rm -f conftest.cu
CUDAHOSTCXX=$sg_host
AC_MSG_RESULT([$CUDAHOSTCXX])
])

AC_DEFUN([SG_STARPU_CUDA], [
AC_ARG_VAR([CUDAHOSTCXX], [the C++ compiler that nvcc preprocesses kernels with])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:/usr/local/cuda/bin])
SG_IF_STARPU_USES([CUDA],
  [have_cuda=yes
   AS_IF([test -z "$NVCC"],
     [AC_MSG_ERROR([this StarPU uses CUDA, but there is no nvcc; set NVCC])])
   sg_cudart=-lcudart
   CUDA_LIBDIR=${NVCC%/bin/*}/lib64
   AS_IF([test -f "$CUDA_LIBDIR/libcudart.so"],
     [sg_cudart="-L$CUDA_LIBDIR -lcudart"], [CUDA_LIBDIR=])
   SG_STARPU_TARGET_LIBRARY([$sg_cudart], [cudaLibraryLoadData],
     [set NVCC to the toolkit that StarPU was built with, CUDA 12.8 or later])
   SG_NVCC_HOST_COMPILER
   cuda_architectures=`"$NVCC" --list-gpu-arch | sed -n 's/^compute_//p' \
     | sort -n | paste -sd, -`
   AS_IF([test -z "$cuda_architectures"],
     [AC_MSG_ERROR([$NVCC lists no architecture; set NVCC])])],
  [have_cuda="no: this StarPU was built without it; see './bootstrap starpu'"])
AC_SUBST([CUDA_LIBDIR])
AC_SUBST([CUDA_TOOLKIT_DEFINES], ["-DNVCC_PROGRAM='\"$NVCC\"' \
-DNVCC_HOST_COMPILER='\"$CUDAHOSTCXX\"' -DCUDA_LIBDIR='\"$CUDA_LIBDIR\"' \
-DCUDA_ARCHITECTURES='\"$cuda_architectures\"'"])
AM_CONDITIONAL([HAVE_CUDA], [test "$have_cuda" = yes])
])
