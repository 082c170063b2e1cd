/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Time the ways of moving an array to a GPU.  Print a line for each: its name,
   and its gigabytes a second in each round.
   Usage: gpu-transfer [MEBIBYTES [ROUNDS]]  */

#include "../../examples/arguments.h"
#include "../clock.h"
#include "device.h"

#include <starpu.h>
#include <stdint.h>
#include <string.h>

enum
{
  MOST_ROUNDS = 1000
};

/* Needs all of X on the device, and brings back only its last M elements.  */
__attribute__ ((task)) static void take_tail (size_t n, const uint64_t x[n],
                                              size_t m,
                                              __attribute__ ((output))
                                              uint64_t tail[m]);

__attribute__ ((task_implementation ("cuda", take_tail))) static void
take_tail_cuda (size_t n, const uint64_t x[n], size_t m,
                __attribute__ ((output)) uint64_t tail[m])
{
  cuda_must (cudaMemcpyAsync (tail, x + n - m, m * sizeof *x,
                              cudaMemcpyDeviceToDevice,
                              starpu_cuda_get_local_stream ()));
}

static size_t length, bytes;
static uint64_t *pinned, *pageable, *reused, *on_device;

static void
die (const char *reason)
{
  fprintf (stderr, "gpu-transfer: %s\n", reason);
  exit (EXIT_FAILURE);
}

static uint64_t *
allocate (void)
{
  uint64_t *x = malloc (bytes);
  if (!x)
    die ("out of memory");
  return x;
}

/* Each time with other values, so that no earlier copy will do.  */
static void
fill (uint64_t *x)
{
  static uint64_t first;
  first += length;
  for (size_t i = 0; i < length; i++)
    x[i] = first + i;
}

/* Each of the following fills an array, and returns the seconds that moving it
   takes.  */

static double
move_by_copy (uint64_t *x)
{
  fill (x);
  double start = seconds_on (CLOCK_MONOTONIC);
  cuda_must (cudaMemcpy (on_device, x, bytes, cudaMemcpyHostToDevice));
  /* A copy from pageable memory may return before it has arrived.  */
  cuda_must (cudaStreamSynchronize (NULL));
  return seconds_on (CLOCK_MONOTONIC) - start;
}

static double
move_by_call (uint64_t *x)
{
  static uint64_t last[1];
  fill (x);
  double start = seconds_on (CLOCK_MONOTONIC);
  take_tail (length, x, 1, last);
#pragma starpu wait
  double seconds = seconds_on (CLOCK_MONOTONIC) - start;
  if (last[0] != x[length - 1])
    die ("a call's result is WRONG");
  return seconds;
}

static double
pinned_copy (void)
{
  return move_by_copy (pinned);
}

static double
pageable_copy (void)
{
  return move_by_copy (pageable);
}

static double
call_on_same_memory (void)
{
  return move_by_call (reused);
}

static double
call_on_new_memory (void)
{
  uint64_t *x = allocate ();
  double seconds = move_by_call (x);
  free (x);
  return seconds;
}

/* The timed calls look at one element only.  */
static void
check_every_element (void)
{
  uint64_t *echo = allocate ();
  fill (reused);
  take_tail (length, reused, length, echo);
#pragma starpu wait
  if (memcmp (reused, echo, bytes) != 0)
    die ("the device's copy is WRONG");
  free (echo);
}

static struct
{
  const char *name;
  double (*move) (void);
  double seconds[MOST_ROUNDS + 1];
} contenders[] = { { "pinned_copy", pinned_copy, { 0 } },
                   { "pageable_copy", pageable_copy, { 0 } },
                   { "call_on_same_memory", call_on_same_memory, { 0 } },
                   { "call_on_new_memory", call_on_new_memory, { 0 } } };

int
main (int argc, char **argv)
{
  const int count = sizeof contenders / sizeof *contenders;
  bytes = (size_t)size_argument (argc, argv, 1, 512, 1 << 16) << 20;
  length = bytes / sizeof (uint64_t);
  int rounds = size_argument (argc, argv, 2, 11, MOST_ROUNDS);
  need_gpu ();

  /* First, as StarPU's start may reset the device.  */
#pragma starpu initialize
  cuda_must (cudaHostAlloc ((void **)&pinned, bytes, cudaHostAllocDefault));
  cuda_must (cudaMalloc ((void **)&on_device, bytes));
  pageable = allocate ();
  reused = allocate ();

  /* Round 0 is not printed.  */
  for (int round = 0; round <= rounds; round++)
    for (int turn = 0; turn < count; turn++)
      {
        int c = (round + turn) % count;
        contenders[c].seconds[round] = contenders[c].move ();
      }
  check_every_element ();

  for (int c = 0; c < count; c++)
    {
      printf ("%s", contenders[c].name);
      for (int round = 1; round <= rounds; round++)
        printf (" %.5g", 1e-9 * (double)bytes / contenders[c].seconds[round]);
      printf ("\n");
    }
  return EXIT_SUCCESS;
}
