/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A task behaves as if its caller ran it.  Usage: surroundings CASE  */

#define _GNU_SOURCE
#include "cases.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>

enum { CALLS = 200 };

TASK static void
divide (double top, double bottom, double quotient[1])
{
  *quotient = top / bottom;
}

static void
rounding (void)
{
  static const int modes[] = { FE_TONEAREST, FE_DOWNWARD, FE_UPWARD };
  static double thirds[CALLS];
  for (int i = 0; i < CALLS; i++)
    {
      fesetround (modes[i % 3]);
      divide (i % 2 ? 1 : -1, 3, &thirds[i]);
    }
#pragma starpu wait
  printf ("%d\n", fegetround () == modes[(CALLS - 1) % 3]);
  for (int i = 0; i < CALLS; i++)
    printf ("%a\n", thirds[i]);
}

/* It is called for a device, which only rounds to nearest.  */
__attribute__ ((task, offload)) static void
divide_all (int n, float x[n])
{
  for (int i = 0; i < n; i++)
    x[i] /= 3;
}

static void
rounding_on_device (void)
{
  static float x[2][64] = { { 1 }, { 1 } };
  divide_all (64, x[0]);
  fesetround (FE_DOWNWARD);
  divide_all (64, x[1]);
#pragma starpu wait
  printf ("%a %a\n", x[0][0], x[1][0]);
}

TASK static void
logarithm (double x[1])
{
  *x = log (*x);
}

static void
flags_and_errno (void)
{
  /* The later of two errors counts, and a round with none leaves none.  */
  static const double faults[][2] = { { 1, 1 }, { -1, 0 }, { 0, -1 }, { 1, 1 } };
  for (int round = 0; round < 4; round++)
    {
      double x[CALLS];
      for (int i = 0; i < CALLS; i++)
        x[i] = i == 50 ? faults[round][0] : i == 150 ? faults[round][1] : 2;
      feclearexcept (FE_ALL_EXCEPT);
      errno = EXDEV;
      for (int i = 0; i < 100; i++)
        logarithm (&x[i]);
#pragma starpu wait
      for (int i = 100; i < CALLS; i++)
        logarithm (&x[i]);
#pragma starpu wait
      int error = errno;
      printf ("%d %d\n", fetestexcept (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), error);
    }
}

TASK static void
longest_character (int bytes[1])
{
  *bytes = MB_CUR_MAX;
}

static void
thread_locale (void)
{
  static int bytes[CALLS];
  locale_t wide = newlocale (LC_ALL_MASK, "C.UTF-8", NULL);
  for (int i = 0; i < CALLS; i++)
    {
      uselocale (i % 3 ? LC_GLOBAL_LOCALE : wide);
      longest_character (&bytes[i]);
    }
#pragma starpu wait
  for (int i = 0; i < CALLS; i++)
    printf ("%d", bytes[i]);
}

TASK static void
use_stack (int bytes, int last[1])
{
  volatile char room[bytes];
  for (int i = bytes - 1; i >= 0; i -= 1000)
    room[i] = 7;
  *last = room[bytes - 1];
}

static void *
call_with (void *bytes)
{
  int last[4];
  for (int i = 0; i < 4; i++)
    use_stack (*(int *)bytes, &last[i]);
#pragma starpu wait
  printf ("%d\n", last[0] + last[3]);
  return NULL;
}

/* The first call comes from a tiny stack, and a later one from a huge one.  A
   smaller one would not hold the thread-local data of CUDA's libraries.  */
static void
stacks (void)
{
  for (long size = 256 << 10; size <= 64 << 20; size <<= 8)
    {
      int bytes = size / 4;
      pthread_t thread;
      pthread_attr_t attributes;
      pthread_attr_init (&attributes);
      pthread_attr_setstacksize (&attributes, size);
      pthread_create (&thread, &attributes, call_with, &bytes);
      pthread_join (thread, NULL);
    }
}

static void
unlimited_stack (void)
{
  call_with (&(int){ 40 << 20 });
}

TASK static void
count_threads (int threads[1])
{
#pragma omp parallel
#pragma omp single
  *threads = omp_get_num_threads ();
}

/* With one worker, all are busy whenever a task runs.  */
static void
openmp_share (void)
{
  int threads;
  omp_set_num_threads (3);
  count_threads (&threads);
#pragma starpu wait
  printf ("%d in the task, %d outside\n", threads, omp_get_max_threads ());
}

TASK static void
add_to (double x, __attribute__ ((reduction ("+"))) double sum[1])
{
  *sum += x;
}

/* Merging private copies rounds, and raises flags, as the caller would.  */
static void
merges (void)
{
  volatile double huge = 1e308;
  double large = huge, zero = 0;
  add_to (1e308, &large);
#pragma starpu wait
  huge = large;
  printf ("%g %d\n", huge, fetestexcept (FE_OVERFLOW) != 0);
  fesetround (FE_DOWNWARD);
  add_to (0, &zero);
#pragma starpu wait
  printf ("%g\n", zero);
}

CASES (CASE (merges), CASE (rounding), CASE (rounding_on_device), CASE (flags_and_errno),
       CASE (thread_locale), CASE (stacks), CASE (unlimited_stack), CASE (openmp_share))
