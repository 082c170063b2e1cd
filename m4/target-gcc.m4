# SPDX-License-Identifier: GPL-3.0-or-later
# The GCC that the plugin is for, which need not be the one that builds it.

# SG_TARGET_GCC
# Set TARGET_GCC_PROGRAM, TARGET_GXX_PROGRAM and TARGET_GCC_VERSION.
AC_DEFUN([SG_TARGET_GCC], [
AC_ARG_WITH([gcc],
  [AS_HELP_STRING([--with-gcc=CC],
    [the C compiler that the plugin is for @<:@gcc@:>@])],
  [], [with_gcc=gcc])
AC_ARG_WITH([gxx],
  [AS_HELP_STRING([--with-gxx=CXX],
    [the C++ compiler that the plugin is for @<:@the g++ beside CC@:>@])],
  [], [with_gxx=`echo "$with_gcc" | sed 's,gcc\([[^/]]*\)$,g++\1,'`])

SG_FIND_COMPILER([TARGET_GCC_PROGRAM], [$with_gcc], [--with-gcc])
SG_FIND_COMPILER([TARGET_GXX_PROGRAM], [$with_gxx], [--with-gxx])

AC_MSG_CHECKING([the version of $with_gcc])
TARGET_GCC_VERSION=`"$TARGET_GCC_PROGRAM" -dumpfullversion 2>/dev/null`
AC_MSG_RESULT([${TARGET_GCC_VERSION:-not GCC}])
AS_CASE([$TARGET_GCC_VERSION], [1[[1-6]].*], [],
  [AC_MSG_ERROR([$with_gcc is not GCC 11 to 16; name one with --with-gcc])])
AS_IF([test "`"$TARGET_GXX_PROGRAM" -dumpfullversion`" != "$TARGET_GCC_VERSION"],
  [AC_MSG_ERROR([$with_gxx is not GCC $TARGET_GCC_VERSION, as $with_gcc is;
name the matching compiler with --with-gxx])])
AC_SUBST([TARGET_GCC_VERSION])
])

# SG_FIND_COMPILER(VARIABLE, NAME, OPTION)
# Set VARIABLE to NAME's absolute path, so that the drivers don't depend on PATH.
AC_DEFUN([SG_FIND_COMPILER], [
$1=`command -v "$2"`
AS_CASE([$$1],
  [""], [AC_MSG_ERROR([found no $2; name the compiler with $3])],
  [/*], [],
  [$1=`pwd`/$$1])
AC_SUBST([$1])
])

# SG_GCC_PLUGIN_SUPPORT
# Set GCC_PLUGIN_INCLUDEDIR, TARGET_CC1 and TARGET_CC1PLUS, and check that the
# compilers proper export the internals that the plugin uses.
AC_DEFUN([SG_GCC_PLUGIN_SUPPORT], [
GCC_PLUGIN_INCLUDEDIR=`"$TARGET_GCC_PROGRAM" -print-file-name=plugin`/include
AS_IF([test ! -f "$GCC_PLUGIN_INCLUDEDIR/gcc-plugin.h"],
  [AC_MSG_ERROR([$with_gcc has no plugin headers;
on Debian, install gcc-${TARGET_GCC_VERSION%%.*}-plugin-dev])])
AC_SUBST([GCC_PLUGIN_INCLUDEDIR])

AC_MSG_CHECKING([whether $CXX compiles GCC's plugin headers as C++17])
AC_LANG_PUSH([C++])
sg_saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -std=gnu++17 -fno-rtti -isystem $GCC_PLUGIN_INCLUDEDIR"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <optional>
                                    #include <gcc-plugin.h>]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_FAILURE([cannot compile gcc-plugin.h; is gmp.h (libgmp-dev) missing?])])
CPPFLAGS=$sg_saved_CPPFLAGS
AC_LANG_POP([C++])

AC_SUBST([TARGET_CC1], [`"$TARGET_GCC_PROGRAM" -print-prog-name=cc1`])
AC_SUBST([TARGET_CC1PLUS], [`"$TARGET_GXX_PROGRAM" -print-prog-name=cc1plus`])
for sg_compiler in "$TARGET_CC1" "$TARGET_CC1PLUS"; do
  AC_MSG_CHECKING([whether $sg_compiler exports libcpp's internals])
  $NM -D --defined-only "$sg_compiler" >conftest.symbols 2>&AS_MESSAGE_LOG_FD
  for sg_symbol in _cpp_push_token_context _cpp_do__Pragma _cpp_pop_buffer \
                   _cpp_backup_tokens; do
    AS_IF([grep -q "$sg_symbol" conftest.symbols], [],
      [AC_MSG_RESULT([no])
       AC_MSG_ERROR([$sg_compiler does not export $sg_symbol,
which the pragmas need; was GCC configured with --enable-plugin?])])
  done
  AC_MSG_RESULT([yes])
done
rm -f conftest.symbols
])

# SG_TARGET_GCC_LINKS_STARPU
# Set TARGET_GCC_FLAGS to what that GCC needs to use this system's StarPU, and
# TARGET_GCC and TARGET_GXX to the commands with those flags.  A compiler with
# a sysroot of its own, as conda's has, sees none of the system's libraries.
AC_DEFUN([SG_TARGET_GCC_LINKS_STARPU], [
AC_MSG_CHECKING([for the options that $with_gcc needs to link with StarPU])
sg_multiarch=`$CC -print-multiarch 2>/dev/null`
sg_libc_dir=`$CC -print-file-name=crt1.o`
sg_libc_dir=`cd "${sg_libc_dir%/*}" 2>/dev/null && pwd -P`
sg_system_flags="--sysroot=/ -B$sg_libc_dir"
AS_IF([test -n "$sg_multiarch"],
  [sg_system_flags="$sg_system_flags -idirafter/usr/include/$sg_multiarch"])

sg_saved_CC=$CC sg_saved_CFLAGS=$CFLAGS sg_saved_LIBS=$LIBS
CFLAGS=$STARPU_CFLAGS LIBS=$STARPU_LIBS
sg_links=no
for TARGET_GCC_FLAGS in "" "$sg_system_flags"; do
  CC="$TARGET_GCC_PROGRAM $TARGET_GCC_FLAGS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <starpu.h>]],
                                  [[return starpu_init (0);]])],
    [sg_links=yes; break])
done
CC=$sg_saved_CC CFLAGS=$sg_saved_CFLAGS LIBS=$sg_saved_LIBS
AS_IF([test $sg_links = no],
  [AC_MSG_RESULT([unknown])
   AC_MSG_FAILURE([$with_gcc cannot link a program with StarPU])])
AC_MSG_RESULT([${TARGET_GCC_FLAGS:-none}])

AC_SUBST([TARGET_GCC_FLAGS])
AC_SUBST([TARGET_GCC], ["$TARGET_GCC_PROGRAM${TARGET_GCC_FLAGS:+ $TARGET_GCC_FLAGS}"])
AC_SUBST([TARGET_GXX], ["$TARGET_GXX_PROGRAM${TARGET_GCC_FLAGS:+ $TARGET_GCC_FLAGS}"])
])
