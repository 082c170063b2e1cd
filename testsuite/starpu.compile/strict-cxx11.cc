/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Nothing that we add to a program trips a warning.  */
/* { dg-do compile } */
/* { dg-options "-std=c++11 -O2 -pedantic -Wall -Wextra -Werror -Wshadow -Wconversion -Wcast-qual -Wcast-align -Wundef -Wmissing-declarations -Wredundant-decls -Wvla -Wwrite-strings -Wold-style-cast -Wuseless-cast -Wzero-as-null-pointer-constant -Wsign-conversion" } */

#include "aux/whole-language.h"
