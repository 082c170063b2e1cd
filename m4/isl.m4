# SPDX-License-Identifier: GPL-3.0-or-later

# SG_ISL
# Set ISL_CFLAGS, and ISL_LIBRARY to the file that the plugin opens: it does not
# link with isl, because some builds of GCC export an older one.
AC_DEFUN([SG_ISL], [
PKG_CHECK_MODULES([ISL], [isl >= 0.20], [],
  [AC_MSG_ERROR([isl 0.20 or later is missing; install libisl-dev])])
sg_isl_dir=`$PKG_CONFIG --variable=libdir isl`
sg_isl_name=`$OBJDUMP -p "$sg_isl_dir/libisl.so" | sed -n 's/^ *SONAME *//p'`
AS_IF([test -z "$sg_isl_name"],
  [AC_MSG_ERROR([there is no shared isl library in $sg_isl_dir])])
AC_SUBST([ISL_LIBRARY], [$sg_isl_dir/$sg_isl_name])
])
