/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A body past a limit is refused, with no crash or hang.  */

#define OFFLOAD __attribute__ ((task, offload))
#define TIMES_4(x) x x x x
#define TIMES_16(x) TIMES_4 (TIMES_4 (x))
#define TIMES_256(x) TIMES_16 (TIMES_16 (x))

OFFLOAD void
deep_loops (int n, int *x)
{
  TIMES_16 (TIMES_4 (for (int i = 0; i < n; i++))) x[i]++; /* { dg-error "loops are nested over" } */
}

OFFLOAD void
deep_statements (int *x)
{
  TIMES_256 (if (x[0]++)) x[1]++; /* { dg-error "statements and calls are nested over" } */
}

OFFLOAD void
deep_expression (float *x)
{
  x[0] = x[1] TIMES_256 (TIMES_16 (/ x[2] - x[3]) TIMES_4 (- x[4])); /* { dg-error "expression is nested over" } */
}

/* Inlining would make 4^16 calls.  */
#define CALLER(name, f) static int name (int x) { return f (f (f (f (x)))); }
static int f0 (int x) { return x / 3 + 1; } CALLER (f1, f0) CALLER (f2, f1) CALLER (f3, f2) CALLER (f4, f3) CALLER (f5, f4) CALLER (f6, f5) CALLER (f7, f6) CALLER (f8, f7) CALLER (f9, f8) CALLER (f10, f9) CALLER (f11, f10) CALLER (f12, f11) CALLER (f13, f12) CALLER (f14, f13) CALLER (f15, f14) CALLER (f16, f15) /* { dg-error "it has over \[0-9\]+ operations" } */
OFFLOAD void many_calls (int *x) { *x = f16 (*x); }

struct large { int values[2000]; };

OFFLOAD void large_value (int n, struct large value, int *x) { for (int i = 0; i < n; i++) x[i] = value.values[i]; } /* { dg-error "bytes of arguments" } */
