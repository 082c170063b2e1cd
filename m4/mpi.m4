# SPDX-License-Identifier: GPL-3.0-or-later
# StarPU-MPI, for programs that run on several ranks.

# SG_STARPU_MPI
# Set MPI_CFLAGS and MPI_LIBS to what a program that uses MPI and StarPU-MPI
# needs beyond StarPU's own flags; MPI_KIND, as in "Open MPI 5"; MPIRUN; and
# HAVE_MPI.  Fail if StarPU was built with another MPI than there is to use.
AC_DEFUN([SG_STARPU_MPI], [
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [do not build libstarpu-gcc-mpi])])
AC_ARG_VAR([MPICC], [the compiler wrapper of the MPI that StarPU was built with])
AC_ARG_VAR([MPIRUN], [its launcher, for tests and benchmarks])
AC_MSG_CHECKING([for the MPI that StarPU was built with])
sg_library=starpumpi-`echo "$STARPU_VERSION" | cut -d. -f1,2`
AS_IF([test "$with_mpi" = no], [have_mpi="no: --without-mpi"],
  [test ! -f "$STARPU_LIBDIR/lib$sg_library.so"],
  [have_mpi="no: this StarPU was built without it"],
  [CC=$CC MPICC=$MPICC MPIRUN=$MPIRUN "$srcdir/build-aux/find-mpi" \
     "$STARPU_LIBDIR/lib$sg_library.so" >conftest.mpi 2>&AS_MESSAGE_LOG_FD
   AS_CASE([$?],
     [0], [have_mpi=yes
           { read -r MPI_KIND; read -r MPI_CFLAGS; read -r MPI_LIBS
             read -r MPIRUN; } <conftest.mpi
           MPI_LIBS="-L$STARPU_LIBDIR -l$sg_library $MPI_LIBS"],
     [1], [have_mpi="no: `cat conftest.mpi`"],
     [sg_reason=`cat conftest.mpi`
      AC_MSG_RESULT([no])
      AC_MSG_ERROR([$sg_reason, or configure --without-mpi])])
   rm -f conftest.mpi])
AC_MSG_RESULT([${MPI_KIND:-no}])
AS_IF([test "$with_mpi" = yes && test "$have_mpi" != yes],
  [AC_MSG_ERROR([MPI was asked for, but $have_mpi])])
AC_SUBST([have_mpi])
AC_SUBST([MPI_KIND])
AC_SUBST([MPI_CFLAGS])
AC_SUBST([MPI_LIBS])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])
])
