/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The padding and the size of the data that we add are not the user's.  */
/* { dg-options "-O2 -Werror -Wpadded -Wpacked -Wlarger-than=32 -Winline -Wsuggest-attribute=const -Wsuggest-attribute=pure -Wsuggest-attribute=noreturn" } */

#include "../starpu.run/aux/uneven.h"

/* Their own data is.  */
#pragma GCC diagnostic warning "-Wpadded"
struct gapped
{
  char tag;
  int value; /* { dg-warning "padding struct" } */
};
