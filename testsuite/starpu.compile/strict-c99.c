/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Nothing that we add to a program trips a warning.  */
/* { dg-do compile } */
/* { dg-c-only } */
/* { dg-options "-std=c99 -O2 -pedantic -Wall -Wextra -Werror -Wshadow -Wconversion -Wcast-qual -Wcast-align -Wundef -Wmissing-declarations -Wredundant-decls -Wvla -Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wnested-externs -Wdeclaration-after-statement -Wbad-function-cast -Wc++-compat" } */

#include "aux/whole-language.h"
