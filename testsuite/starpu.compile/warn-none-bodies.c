/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Correct bodies that look like wrong ones.  */
/* { dg-c-only } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unseen,serialised" } */

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define TASK __attribute__ ((task)) void
#define OUT __attribute__ ((output))
#define REDUCE(operator) __attribute__ ((reduction (operator)))

TASK halo (int n, const float x[n + 1], float y[n]) { for (int i = 0; i < n; i++) y[i] = x[i + 1]; }
TASK edges (int n, float x[n]) { for (int i = 0; i < n; i++) x[i] = (i > 0 ? x[i - 1] : 0) + (i + 1 < n ? x[i + 1] : 0); }
TASK stops (int n, float x[n]) { for (int i = 0; i <= n; i++) { if (i == n) break; x[i] = 0; } }
TASK skips (int n, float x[n]) { for (int i = -1; i <= n; i++) { if (i < 0 || i >= n) continue; x[i] = 0; } }
TASK sentinel (int n, int x[n]) { for (int i = 0; i <= n; i++) if (!x[i]--) return; }
TASK linked (int n, const char more[n], int x[n]) { for (int i = 0; i < n; i++) if (more[i]) x[i] = x[i + 1]; }
TASK wraps (unsigned n, float x[n]) { for (unsigned i = 0; i < n; i++) if (i - 1 < n) x[i - 1] = x[(i + 1) % n]; }
TASK backwards (size_t n, float x[n]) { for (size_t i = n; i-- > 0;) x[i] = 0; for (size_t i = n - 1; i < n; i--) x[i] = 1; }
TASK pairs (int n, float x[n]) { for (int i = 0; i < n; i += 2) x[i] = x[i + 1]; }
TASK shrinks (int n, float x[n]) { n--; x[n] = 0; while (n--) x[n] = 1; }
TASK triangle (int n, float a[n][n]) { for (int i = 0; i <= n; i++) for (int j = i; j < n; j++) a[i][j] = 0; }
TASK other_size (int n, float x[4]) { for (int i = 0; i < n; i++) x[i] = 0; }
TASK sorts (int n, int x[n]) { for (int i = 0; i < n; i++) for (int j = i; j > 0 && x[j - 1] > x[j]; j--) x[j] = x[j - 1]; }
TASK registered (float *x) { x[-1] = x[1000]; }

void fill (int n, float *x);
TASK clears (int n, OUT float y[n]) { memset (y, 0, n * sizeof *y); y[0]++; }
TASK fills (int n, OUT float y[n]) { fill (n, y); y[0]++; }
TASK scans (int n, const int x[n], OUT int y[n]) { for (int i = 0; i < n; i++) y[i] = x[i] + (i ? y[i - 1] : 0); }

TASK optional (int n, int keep, OUT int y[n]) { for (int i = 0; i < n; i++) y[i] = keep ? y[i] : 0; }
TASK restarts (int n, const int goes_on[n], OUT int y[1]) { for (int i = 0; i < n; i++) if (goes_on[i]) ++*y; else *y = 0; }

TASK
product (int n, const float a[n][n], OUT float c[n][n])
{
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i][j] = k == 0 ? 0 : c[i][j] + a[i][k] * a[k][j];
}

TASK
accumulates (int n, const int x[n], REDUCE ("+") double s[1], REDUCE ("+") int bins[8], REDUCE ("max") int m[1],
             REDUCE ("min") double least[1], REDUCE ("|") int found[1], REDUCE ("*") double p[1])
{
  double own = *s, error = 0;
  for (int i = 0; i < n; i++)
    {
      double term = x[i] - error, next = own + term;
      error = (next - own) - term;
      own = next;
      bins[x[i] & 7]++;
      if (x[i] > *m)
        *m = x[i];
      *least = fmin (*least, x[i]);
      if (x[i] == 0)
        *found = 1;
      *p /= x[i];
    }
  *s = own;
  *s = fma (2, n, *s) - 1;
}

static void store (float *to) { *to = 1; }
struct view { float *data; };
void use (struct view *);
TASK by_helper (float x[2]) { if (x[1]) store (x); }
TASK by_either (int c, float x[1], float y[1]) { *(c ? x : y) = *x + *y; }
TASK by_view (float x[1]) { struct view v = { x }; if (*x) use (&v); }
TASK by_task (int n, float x[n]) { if (*x) shrinks (n, x); }
TASK by_atomic (int x[1]) { __atomic_fetch_add (x, *x, __ATOMIC_RELAXED); }
TASK by_search (char s[8]) { if (*s) *strchr (s, 'a') = 0; }

static const int table[2] = { 1, 2 };
static int never_changed = 3;
static atomic_int counter;
static _Thread_local int own;
static int plain, locked, ordered;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

TASK
globals (int x[1])
{
  counter++;
  own++;
  __atomic_fetch_add (&plain, 1, __ATOMIC_RELAXED);
  *x = table[*x] + never_changed + errno;
  fprintf (stderr, "%s\n", __func__);
}

TASK locks (void) { pthread_mutex_lock (&mutex); locked++; pthread_mutex_unlock (&mutex); }
TASK with_token (char token[1]) { ordered++; }

/* Conditions whose arithmetic wraps around, or is not followed.  */
TASK one_test (int n, float y[n]) { for (int i = 0; i < n; i++) for (int d = -1; d < 2; d++) if ((unsigned) (i + d) < (unsigned) n) y[i] += y[i + d]; }
TASK narrow (int n, float y[n]) { for (int i = 0; i < n; i++) if ((unsigned short) (i - 1) < n) y[i] += y[i - 1]; }
TASK periodic (unsigned n, int k, float y[n]) { if (k >= n) y[k + n] = 0; }
static void put (int n, float *y, int k) { if ((k | (n - 1 - k)) >= 0) y[k] = 0; }
TASK sign_bits (int n, float y[n]) { put (n, y, -1); put (n, y, n); }
int is_inside (int k, int n);
TASK asks (int n, float y[n]) { if (is_inside (n, n)) y[n] = 0; }
TASK as_real (int n, float y[n]) { int k = n; if (k + 0.5 < n) y[k] = 0; }
TASK masks (int n, float y[n]) { for (int i = 0; i < n; i++) y[i] += y[(i - 1) & (n - 1)] + y[(i + 1) * (i + 1 < n)]; }
TASK overflows (int n, int y[n]) { int i = -1; __builtin_add_overflow (y[++i], 1, &y[0]); y[i]++; }
TASK in_bytes (int y[2]) { char held[sizeof y[0] * 2]; int *p = y; memcpy (held, &p, sizeof p); if (*y) fill (0, (float *) held); }

TASK
extremes (int n, const float x[n], REDUCE ("min") float low[1], REDUCE ("max") float high[1], REDUCE ("&") int all[2], float y[n])
{
  memset (all, 0, sizeof *all);
  for (int i = 0; i < n; i++)
    {
      *low = x[i] < *low ? x[i] : *low;
      *high = *high >= x[i] ? *high : x[i];
      if (!(x[i] <= *high))
        *high = x[i];
      y[i] = sqrtf (x[i]);
      if (*low <= x[i])
        continue;
      *low = x[i];
    }
}

TASK no_rest (int n, float y[n]) { for (int k = n; k < (n + 3) / 4 * 4 - 3; k++) y[k] = 0; }
void change_at (size_t address);
TASK by_union (float y[1]) { union { float *pointer; size_t number; } both = { y }; if (*y) change_at (both.number); }

static float weights[2][2] = { { 1, 2 }, { 3, 4 } };
static char title[] = "title";
static float first (const float *p) { return *p; }
TASK looks_up (int k, float y[1]) { const float *row = weights[k]; *y = row[k] + first (weights[1] + 1); printf ("%s", title); }
TASK counted (int y[2]) { printf ("%d%n", y[0], &y[1]); }
TASK single (int n, float y[n]) { if (n < 2) for (int i = 0; i < n; i++) y[2 * i] = 0; }
TASK wide_token (int token[1]) { ordered++; }
