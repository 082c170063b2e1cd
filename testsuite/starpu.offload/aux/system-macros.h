/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands for a library's header.  */

#pragma GCC system_header

#define SYSTEM_NEXT(x) ((x) + 1)
#define SYSTEM_HALVE(x) \
  ({ __label__ again; int n_ = (x); again: if ((n_ /= 2) > 9) goto again; n_; })

static inline int
system_halve (int n)
{
again:
  if ((n /= 2) > 9)
    goto again;
  return n;
}
