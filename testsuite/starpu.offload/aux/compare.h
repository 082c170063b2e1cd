/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Comparing calls of offloaded tasks with the sequential build's.
   Usage: PROGRAM REFERENCE [PREFIX]

   Built without the plugin, the program writes what each call did to the file
   REFERENCE; built with it, it compares.  PREFIX selects calls by their text,
   and the variable LONGEST_LENGTH by their size.

   The program defines make_calls, and takes all buffers from the rows below,
   which are restored after each call.  */

#ifndef COMPARE_H
#define COMPARE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef STARPU_GCC_PLUGIN
#include <starpu.h>
#endif

#define OFFLOAD __attribute__ ((task, offload))
#define OUTPUT __attribute__ ((output))

enum { ROWS_OF_A_KIND = 5, ROWS = 4 * ROWS_OF_A_KIND, ROW_BYTES = 1 << 17 };

static float *F[ROWS_OF_A_KIND];  /* From -1 to 1.  */
static double *D[ROWS_OF_A_KIND]; /* Likewise.  */
static int *K[ROWS_OF_A_KIND];    /* From 0 to 999.  */
static void *B[ROWS_OF_A_KIND];   /* Any bits.  */

/* LENGTH is for vectors; N, M and P are for grids.  */
static void make_calls (int length, int n, int m, int p);

enum
{
  /* Make F and D multiples of 1/4, whose sums are exact in any order.  */
  QUARTERS = 1,
  /* Allow for the error of maths functions in F and D.  */
  TOLERANT = 2,
  MAY_USE_CPU = 4,
  MUST_USE_CPU = 8,
  /* Make F and D mostly zeros of both signs, and else -1/4 or 1/4.  */
  ZEROS = 16,
  /* As QUARTERS, with a few NaNs, infinities and negative zeros.  */
  SPECIALS = 32
};

/* The kinds of data that F and D may have.  */
static const int data_kinds[] = { 0, QUARTERS, ZEROS, SPECIALS };
enum { DATA_KINDS = sizeof data_kinds / sizeof *data_kinds };

#define COMPARE(how, ...)                                                      \
  do                                                                           \
    {                                                                          \
      if (begin_call (how, #__VA_ARGS__))                                      \
        __VA_ARGS__;                                                           \
      end_call (how, #__VA_ARGS__);                                            \
    }                                                                          \
  while (0)

/* All but CLOSE compare bits, but for a NaN's.  The first four must run on the
   device.  */
#define EXACT(...) COMPARE (0, __VA_ARGS__)
#define SUMMED(...) COMPARE (QUARTERS, __VA_ARGS__)
#define SPECIAL(...)                                                           \
  do                                                                           \
    {                                                                          \
      COMPARE (QUARTERS, __VA_ARGS__);                                         \
      COMPARE (ZEROS, __VA_ARGS__);                                            \
      COMPARE (SPECIALS, __VA_ARGS__);                                         \
    }                                                                          \
  while (0)
#define CLOSE(...) COMPARE (TOLERANT, __VA_ARGS__)
#define ANYWHERE(...) COMPARE (QUARTERS | MAY_USE_CPU, __VA_ARGS__)
#define ON_CPU(...) COMPARE (MUST_USE_CPU, __VA_ARGS__)

static const struct call_size
{
  int length, n, m, p;
  /* A call with nothing to do may run anywhere.  */
  bool needs_device;
} call_sizes[] = { { 0, 0, 0, 0, false },     { 1, 1, 1, 1, false },
                   { 2, 2, 0, 3, false },     { 257, 13, 7, 5, true },
                   { 31, 3, 263, 3, true },   { 4099, 67, 19, 3, true } };

static struct
{
  char *rows[ROWS];
  char *initial[DATA_KINDS][ROWS];
  const struct call_size *size;
  FILE *reference;
  const char *prefix;
  int calls, device_calls, failures;
} comparison;

static uint64_t
next_random (void)
{
  static uint64_t state = 88172645463325252u;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

/* An element for ROW, of the kind HOW, from random BITS.  */
static double
real_element (int how, int row, uint64_t bits)
{
  static const double specials[] = { NAN, NAN, INFINITY, -INFINITY, -0.0 };
  if (how == 0)
    return (double)(bits >> 11) / (1LL << 52) - 1;
  /* So a row's least or greatest is a zero.  */
  if (how == ZEROS)
    return bits % 8 == 0 ? (row % 3 ? -0.25 : 0.25) : bits & 8 ? 0.0 : -0.0;
  if (how == SPECIALS && bits % 64 == 0)
    return specials[bits / 64 % 5];
  return ((int)(bits % 9) - 4) / 4.0;
}

static void
fill_row (int row, int how, char *data)
{
  int kind = row / ROWS_OF_A_KIND;
  for (int i = 0; i < ROW_BYTES / (kind % 2 ? 8 : 4); i++)
    {
      uint64_t bits = next_random ();
      double real = real_element (how, row, bits);
      if (kind == 0)
        ((float *)data)[i] = (float)real;
      else if (kind == 1)
        ((double *)data)[i] = real;
      else if (kind == 2)
        ((int *)data)[i] = (int)(bits % 1000);
      else
        ((uint64_t *)data)[i] = bits;
    }
}

static const char *
initial_row (int how, int row)
{
  int kind = DATA_KINDS - 1;
  while (kind > 0 && (row >= 2 * ROWS_OF_A_KIND || !(how & data_kinds[kind])))
    kind--;
  return comparison.initial[kind][row];
}

static void
restore_rows (int count, int how)
{
  for (int row = 0; row < count; row++)
    memcpy (comparison.rows[row], initial_row (how, row), ROW_BYTES);
}

static void
make_rows (void)
{
  for (int row = 0; row < ROWS; row++)
    {
      comparison.rows[row] = (char *)malloc (ROW_BYTES);
      for (int i = 0; i < DATA_KINDS; i++)
        fill_row (row, data_kinds[i],
                  comparison.initial[i][row] = (char *)malloc (ROW_BYTES));
    }
  for (int i = 0; i < ROWS_OF_A_KIND; i++)
    {
      F[i] = (float *)comparison.rows[i];
      D[i] = (double *)comparison.rows[ROWS_OF_A_KIND + i];
      K[i] = (int *)comparison.rows[2 * ROWS_OF_A_KIND + i];
      B[i] = comparison.rows[3 * ROWS_OF_A_KIND + i];
    }
  restore_rows (ROWS, 0);
}

static bool
is_selected (const char *call)
{
  const char *longest = getenv ("LONGEST_LENGTH");
  return strncmp (call, comparison.prefix, strlen (comparison.prefix)) == 0
         && (!longest || comparison.size->length <= atoi (longest));
}

static bool
begin_call (int how, const char *call)
{
  if (how & (QUARTERS | ZEROS | SPECIALS))
    restore_rows (2 * ROWS_OF_A_KIND, how);
  return is_selected (call);
}

#ifdef STARPU_GCC_PLUGIN

static void
begin_failure (const char *call)
{
  const struct call_size *size = comparison.size;
  comparison.failures++;
  fprintf (stderr, "%s at length=%d n=%d m=%d p=%d: ", call, size->length,
           size->n, size->m, size->p);
}

/* Return how many tasks devices have run since the last call.  */
static int
take_device_tasks (void)
{
  int tasks = 0;
  for (int id = 0; id < (int)starpu_worker_get_count (); id++)
    {
      struct starpu_profiling_worker_info info;
      starpu_profiling_worker_get_info (id, &info);
      if (starpu_worker_get_type (id) != STARPU_CPU_WORKER)
        tasks += info.executed_tasks;
    }
  return tasks;
}

static void
check_place (int how, const char *call)
{
  bool on_device = take_device_tasks () > 0;
  comparison.device_calls += on_device;
  if (getenv ("ON_CORES"))
    return;
  if (on_device ? how & MUST_USE_CPU
                : comparison.size->needs_device
                      && !(how & (MAY_USE_CPU | MUST_USE_CPU)))
    {
      begin_failure (call);
      fprintf (stderr, "ran on the %s\n", on_device ? "device" : "CPU");
    }
}

static double
element_value (int kind, const char *at)
{
  return kind == 0   ? *(const float *)at
         : kind == 1 ? *(const double *)at
         : kind == 2 ? *(const int *)at
                     : *(const unsigned char *)at;
}

static void
settle_row (int how, const char *call, int row)
{
  static char *expected;
  if (!expected)
    expected = (char *)malloc (ROW_BYTES);
  memcpy (expected, initial_row (how, row), ROW_BYTES);
  size_t bytes;
  if (fread (&bytes, sizeof bytes, 1, comparison.reference) != 1
      || bytes > ROW_BYTES
      || fread (expected, 1, bytes, comparison.reference) != bytes)
    {
      fprintf (stderr, "the reference does not fit this program\n");
      exit (EXIT_FAILURE);
    }
  const char *found = comparison.rows[row];
  if (!is_selected (call) || memcmp (found, expected, ROW_BYTES) == 0)
    return;

  int kind = row / ROWS_OF_A_KIND;
  int step = kind == 1 ? 8 : kind == 3 ? 1 : 4;
  for (int at = 0; at < ROW_BYTES; at += step)
    {
      double is = element_value (kind, found + at);
      double was = element_value (kind, expected + at);
      if (memcmp (found + at, expected + at, step) == 0
          || (isnan (is) && isnan (was))
          || ((how & TOLERANT) && kind < 2
              && fabs (is - was) <= (kind ? 1e-12 : 1e-5) * (1 + fabs (was))))
        continue;
      begin_failure (call);
      fprintf (stderr, "%c[%d][%d] is %.17g, not %.17g\n", "FDKB"[kind],
               row % ROWS_OF_A_KIND, at / step, is, was);
      return;
    }
}

#else

/* Record the row up to its last change.  */
static void
settle_row (int how, const char *call, int row)
{
  enum { PIECE = 256 };
  const char *data = comparison.rows[row];
  size_t bytes = ROW_BYTES;
  while (bytes
         && !memcmp (data + bytes - PIECE,
                     initial_row (how, row) + bytes - PIECE, PIECE))
    bytes -= PIECE;
  fwrite (&bytes, sizeof bytes, 1, comparison.reference);
  fwrite (data, 1, bytes, comparison.reference);
  (void)call;
}

#endif

static void
end_call (int how, const char *call)
{
#ifdef STARPU_GCC_PLUGIN
#pragma starpu wait
  if (is_selected (call))
    check_place (how, call);
#endif
  comparison.calls += is_selected (call);
  for (int row = 0; row < ROWS; row++)
    settle_row (how, call, row);
  restore_rows (ROWS, 0);
}

int
main (int argc, char **argv)
{
#ifdef STARPU_GCC_PLUGIN
  const char *mode = "rb";
#pragma starpu initialize
  starpu_profiling_status_set (STARPU_PROFILING_ENABLE);
#else
  const char *mode = "wb";
#endif
  if (argc < 2 || !(comparison.reference = fopen (argv[1], mode)))
    {
      fprintf (stderr, "usage: %s REFERENCE [PREFIX]\n", argv[0]);
      return EXIT_FAILURE;
    }
  comparison.prefix = argc > 2 ? argv[2] : "";
  make_rows ();
  for (size_t i = 0; i < sizeof call_sizes / sizeof *call_sizes; i++)
    {
      const struct call_size *size = comparison.size = &call_sizes[i];
      make_calls (size->length, size->n, size->m, size->p);
    }
#pragma starpu shutdown
  printf ("%d calls, %d on a device, %d failures\n", comparison.calls,
          comparison.device_calls, comparison.failures);
  return fclose (comparison.reference) != 0 || comparison.failures
         || !comparison.calls;
}

#endif
