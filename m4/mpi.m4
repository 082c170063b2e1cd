# SPDX-License-Identifier: GPL-3.0-or-later
# StarPU-MPI, for programs that run on several ranks.

# SG_STARPU_MPI
# Set MPI_CFLAGS and MPI_LIBS to what a program that uses MPI and StarPU-MPI
# needs beyond StarPU's own flags; MPIRUN; and HAVE_MPI.
AC_DEFUN([SG_STARPU_MPI], [
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [do not build libstarpu-gcc-mpi])])
AC_ARG_VAR([MPIRUN], [the launcher for tests and benchmarks])
AC_PATH_PROG([MPIRUN], [mpirun])
sg_library=starpumpi-`echo "$STARPU_VERSION" | cut -d. -f1,2`
AS_IF([test "$with_mpi" = no], [have_mpi="no: --without-mpi"],
  [test ! -f "$STARPU_LIBDIR/lib$sg_library.so"],
  [have_mpi="no: this StarPU was built without it"],
  [PKG_CHECK_MODULES([MPI], [ompi-c], [have_mpi=yes],
     [have_mpi="no: pkg-config finds no Open MPI; install libopenmpi-dev"])])
AS_IF([test "$have_mpi" = yes],
  [# A C++ program would otherwise need the library of MPI's old C++ bindings.
   MPI_CFLAGS=`echo " $MPI_CFLAGS -DOMPI_SKIP_MPICXX" | sed 's/ -I/ -isystem/g'`
   MPI_LIBS="-L$STARPU_LIBDIR -l$sg_library $MPI_LIBS"],
  [test "$with_mpi" = yes], [AC_MSG_ERROR([MPI was asked for, but $have_mpi])])
AC_SUBST([have_mpi])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])
])
