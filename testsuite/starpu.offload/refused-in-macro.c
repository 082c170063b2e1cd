/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A refusal inside a macro names the macro that the user wrote.  */
/* { dg-do compile } */

#include <errno.h>
#include <stdio.h>
#include "aux/system-macros.h"

#define OFFLOAD __attribute__ ((task, offload))
#define CHECK(condition) if (!(condition)) goto failed
#define CHECK_BOTH(a, b) CHECK (a); CHECK (b)
#define FAILED() (errno != 0)
#define TWICE(x) ((x) + (x))

int limit __attribute__ ((untracked));

OFFLOAD void
jumps (int *x)
{
  CHECK_BOTH (x[0], x[1]); /* { dg-error "in the macro 'CHECK_BOTH', it jumps to a label" } */
failed:
  *x = 0;
}

OFFLOAD void
jumps_in_library (int *x)
{
  *x += SYSTEM_HALVE (*x); /* { dg-error "it uses the macro 'SYSTEM_HALVE', which jumps to a label$" } */
}

OFFLOAD void
calls_library (int *x)
{
  *x = system_halve (*x); /* { dg-error "it calls 'system_halve', which jumps to a label$" } */
}

OFFLOAD void
reads_errno (int *x)
{
  *x = FAILED (); /* { dg-error "it uses the macro 'errno', which devices cannot run" } */
}

/* A macro's arguments are the user's own.  */
OFFLOAD void
prints (int *x)
{
  *x = TWICE (SYSTEM_NEXT (puts ("no"))); /* { dg-error "': it calls 'puts'" } */
}

OFFLOAD void
reads_global (int *x)
{
  *x = SYSTEM_NEXT (limit); /* { dg-error "it uses the (macro 'SYSTEM_NEXT'|global 'limit')" } */
}

OFFLOAD void
jumps_in_expression (int *x)
{
  *x += ({ if (*x) goto out; 1; }); /* { dg-error "': it uses 'goto'" } */
out:;
}

OFFLOAD void
waits_in_expression (int *x)
{
  *x += ({ _Pragma ("starpu wait") 1; }); /* { dg-error "pragma other than 'parallel'" } */
}
