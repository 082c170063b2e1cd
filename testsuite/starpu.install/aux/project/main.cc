/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sample program, as C++.  */

#include "../program.c"
