/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sample program, as a library.  */

#define main print_answer
#include "../program.c"
