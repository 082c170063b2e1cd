/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A body breaks what its declaration says.  */
/* { dg-c-only } */
/* GCC has a warning of its own for some extents that are too large.  */
/* { dg-options "-Wno-stringop-overflow" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unbounded" } */

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TASK __attribute__ ((task)) void
#define OUT __attribute__ ((output))
#define SUM __attribute__ ((reduction ("+")))
#define MAX __attribute__ ((reduction ("max")))

TASK
inclusive (int n, float x[n]) /* { dg-message "the extent of 'x' is declared here" } */
{
  for (int i = 0; i <= n; i++)
    x[i] = 0; /* { dg-error "past the end" } */
}

void call (float *x) { inclusive (4, x); }

TASK at_end (int n, float x[n]) { x[0] = x[n]; } /* { dg-error "past the end" } */
TASK before (int n, float x[n]) { x[-1] = 0; } /* { dg-error "before the start" } */
TASK fixed (float x[4]) { for (int i = 0; i < 8; i += 2) x[i] = 0; } /* { dg-error "past the end" } */
TASK next (size_t n, float x[n]) { for (size_t i = 0; i < n; i++) x[i] = x[i + 1]; } /* { dg-error "past the end" } */
TASK previous (int n, float x[n]) { for (int i = 0; i < n; i++) x[i] += x[i - 1]; } /* { dg-error "before the start" } */
TASK down (int n, float x[n]) { for (int i = n; i > 0; i--) x[i] = 0; } /* { dg-error "past the end" } */
TASK walks (int n, float x[n]) { for (float *p = x; p <= x + n; p++) *p = 0; } /* { dg-error "past the end" } */
TASK clears (int n, float x[n]) { memset (x, 0, (n + 1) * sizeof *x); } /* { dg-error "past the end" } */
TASK doubled (int n, float x[n]) { for (int i = 0; i < 2 * n; i++) x[i] = 0; }
TASK strided (int n, float x[n]) { int i = 0; while (i <= n) { x[i] = 0; i++; } } /* { dg-error "past the end" } */

TASK
matrix (int n, int m, float a[n][m], float b[n * m])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      {
        a[i][j] = a[i + 1][j];
        b[i * m + j + 1] = 0; /* { dg-error "past the end" } */
      }
}

TASK
accumulates (int n, const float x[n], OUT float y[n])
{
  for (int i = 0; i < n; i++)
    y[i] += x[i]; /* { dg-warning "reads its 'output' buffer 'y' before writing it \\\[starpu: output-read\\\]" } */
}

TASK sometimes (int n, const int x[n], OUT int y[n]) { for (int i = 0; i < n; i++) if (x[i]) y[i]++; }
TASK ahead (OUT int y[2]) { y[0] = 1; y[0] = y[1]; }

TASK
resets (int n, const float x[n], SUM float s[1])
{
  *s = 0; /* { dg-warning "'s', whose value is overwritten here \\\[starpu: reduction-use\\\]" } */
  for (int i = 0; i < n; i++)
    *s += x[i];
}

TASK multiplies (float a, SUM float s[1]) { *s = *s * a + 1; } /* { dg-warning "another operator" } */
TASK adds (int a, MAX int m[1]) { *m += a; } /* { dg-warning "another operator" } */
TASK leaks (float y[1], SUM float s[1]) { *s += 1; y[0] = *s / 2; } /* { dg-warning "stored elsewhere" } */
TASK tests (SUM int s[1]) { if (*s < 10) ++*s; } /* { dg-warning "is tested" } */
TASK prints (SUM int s[1]) { printf ("%d\n", ++*s); } /* { dg-warning "passed on" } */ /* { dg-warning "take turns" } */
TASK shifts (SUM int s[2]) { s[1] = s[0] + 1; } /* { dg-warning "another element" } */

static int calls; /* { dg-message "make 'calls' atomic" } */
static void count (void) { calls++; } /* { dg-warning "take turns, as each writes calls" } */
TASK counts (void) { count (); }
TASK remembers (int x[1]) { static int last; *x = last++; } /* { dg-warning "take turns, as each writes last" } */

TASK wipes (int n, SUM int bins[n]) { memset (bins, 0, n * sizeof *bins); bins[0]++; } /* { dg-warning "is overwritten" } */
TASK replaces (const int own[4], SUM int bins[4]) { memcpy (bins, own, 4 * sizeof *own); } /* { dg-warning "is overwritten" } */
TASK norm (float a, SUM float s[1]) { *s += a * a; *s = sqrtf (*s); } /* { dg-warning "another operator" } */
TASK least (float a, MAX float m[1]) { if (a < *m) *m = a; } /* { dg-warning "another operator" } */
TASK chooses (float a, MAX float m[1]) { *m = *m > a ? a : *m; } /* { dg-warning "another operator" } */
TASK where (int n, const float x[n], MAX float m[1], int at[1]) { for (int i = 0; i < n; i++) if (x[i] > *m) { *m = x[i]; *at = i; } } /* { dg-warning "decide another store" } */
TASK guarded (size_t n, float x[n]) { if (n > 2) x[n] = 0; }

TASK zero (int n, float x[n]) { memset (x, 0, n * sizeof *x); } /* { dg-message "the extent of 'x' is declared here" } */
float eight[8];
void in_bytes (void) { zero (sizeof eight, eight); } /* { dg-warning "extent of parameter 'x' of task 'zero' goes past the end" } */
void too_far (void) { for (int b = 0; b <= 2; b++) zero (4, eight + 4 * b); } /* { dg-warning "goes past the end" } */
void too_few (int n) { zero (n, __builtin_malloc (n)); }
void fits (int n) { zero (n, eight + 8); zero (n, eight); zero (4, eight + 4); if (n <= 8) zero (8 - n, eight + n); }

TASK interleaved (int n, float z[n]) { for (int i = 0; i < n; i++) z[2 * i] = 0; }
TASK square (int n, float a[n]) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i * n + j] = 0; }
TASK appends (int y[8], SUM int used[1]) { y[(*used)++] = 1; } /* { dg-warning "used as an index" } */
TASK compounds (float a, SUM float s[1]) { *s += a * *s; } /* { dg-warning "another operator" } */


static int exponent;
TASK splits (double x[1]) { *x = frexp (*x, &exponent); } /* { dg-warning "take turns, as each writes exponent" } */
