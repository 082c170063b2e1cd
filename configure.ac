# SPDX-License-Identifier: GPL-3.0-or-later

AC_PREREQ([2.69])
AC_INIT([starpu-gcc], [0.3.0])
AC_CONFIG_SRCDIR([build-aux/driver.in])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"],
  [AC_MSG_ERROR([objcopy is missing; install binutils])])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_FLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

AC_ARG_ENABLE([whole-folders],
  [AS_HELP_STRING([--enable-whole-folders],
     [compile each folder as one file, for a quicker build])])
AM_CONDITIONAL([WHOLE_FOLDERS], [test "$enable_whole_folders" = yes])

SG_TARGET_GCC
SG_GCC_PLUGIN_SUPPORT
SG_ISL
SG_STARPU
SG_STARPU_MPI
SG_TARGET_GCC_LINKS_STARPU

PKG_CHECK_MODULES([OPENBLAS], [openblas], [have_openblas=yes],
  [have_openblas="no: pkg-config finds no openblas"])
AM_CONDITIONAL([HAVE_OPENBLAS], [test "$have_openblas" = yes])
PKG_CHECK_MODULES([CLBLAST], [clblast],
  [have_clblast=yes CLBLAST_CFLAGS="$CLBLAST_CFLAGS -DHAVE_CLBLAST"],
  [have_clblast="no: pkg-config finds no clblast"])
PKG_CHECK_MODULES([GTEST], [gtest_main], [have_gtest=yes], [have_gtest=no])
AM_CONDITIONAL([HAVE_GTEST], [test "$have_gtest" = yes])

AC_CONFIG_FILES([Makefile testsuite/site.exp:testsuite/config/site.exp.in])
AC_OUTPUT

# Not AC_MSG_NOTICE: this is worth seeing under --quiet too.
cat <<END

$PACKAGE_STRING, to be installed in $prefix
  Plugin for  GCC $TARGET_GCC_VERSION ($TARGET_GCC_PROGRAM)
  StarPU      $STARPU_VERSION ($STARPU_LIBDIR)${BUNDLED_STARPU:+, to be installed too}
  CPU         yes, up to $starpu_max_cpus workers
  OpenCL      $have_opencl
  CUDA        $have_cuda
  MPI         $have_mpi${MPI_KIND:+, $MPI_KIND}
  OpenBLAS    $have_openblas (for examples and benchmarks)
  CLBlast     $have_clblast (for a benchmark)

END
