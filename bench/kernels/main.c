/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Time generated kernels beside their peers, and check their results.
   Usage: kernels-opencl [NAME...], or kernels-cuda.  A peer's line has its name
   second, and ends with the generated kernel's speed against it.  */

#include "arrays.h"
#include "platform.h"

#include <math.h>
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum
{
  MOST_ROUNDS = 1000,
  MOST_CONTENDERS = 3,
  /* That the first peer's round takes: 50, and a margin.  */
  LEAST_MILLISECONDS = 60,
  SKIPPED = 77
};

struct contender
{
  const char *name;
  call_function *call;
  bool on_device;
  bool only_copies;
  struct arrays arrays;
  /* In milliseconds for one call.  */
  double times[MOST_ROUNDS];
  double upload;
  double download;
};

static int rounds = 11;

static double
milliseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* Return the time that one of CALLS calls takes.  */
static double
time_calls (const struct contender *contender, int n, int calls)
{
  /* An idle worker spins, which would slow the sequential build.  */
  if (!contender->on_device)
    starpu_pause ();
  double start = milliseconds ();
  for (int call = 0; call < calls; call++)
    contender->call (n, contender->arrays.data);
  if (contender->on_device)
    {
#pragma starpu wait
    }
  double time = milliseconds () - start;
  if (!contender->on_device)
    starpu_resume ();
  return time / calls;
}

static void
register_arrays (const struct arrays *arrays)
{
  for (int a = 0; a < arrays->count; a++)
    {
      char *data = arrays->data[a];
#pragma starpu register data, arrays->bytes[a]
    }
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

/* Start again from the first values, make one call, and leave its result on
   the host and unregistered.  Time the transfers on the way.  Return whether
   the call ran on the device.  */
static bool
call_afresh (struct contender *contender, int n)
{
  const struct arrays *arrays = &contender->arrays;
  for (int a = 0; a < arrays->count; a++)
    {
#pragma starpu acquire arrays->data[a]
    }
  fill_arrays (arrays);

  double start = milliseconds ();
  for (int a = 0; a < arrays->count; a++)
    {
#pragma starpu release arrays->data[a]
      platform.fetch (arrays->bytes[a], arrays->data[a]);
    }
#pragma starpu wait
  contender->upload = milliseconds () - start;

  take_device_tasks ();
  time_calls (contender, n, 1);
  bool on_device = take_device_tasks () > 0;

  start = milliseconds ();
  for (int a = 0; a < arrays->count; a++)
    {
#pragma starpu acquire arrays->data[a], read
#pragma starpu release arrays->data[a]
    }
  contender->download = milliseconds () - start;

  for (int a = 0; a < arrays->count; a++)
    {
#pragma starpu unregister arrays->data[a]
    }
  return on_device;
}

static int
compare_times (const void *left, const void *right)
{
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

/* Fill in the contenders' times, sorted.  */
static void
race (struct contender *contenders, int count, int n)
{
  /* This builds the kernels, and moves the arrays to the device.  */
  for (int c = 0; c < count; c++)
    time_calls (&contenders[c], n, 1);
  int calls
      = (int)ceil (LEAST_MILLISECONDS / time_calls (&contenders[1], n, 1));

  for (int round = 0; round < rounds; round++)
    for (int turn = 0; turn < count; turn++)
      {
        struct contender *next = &contenders[(round + turn) % count];
        next->times[round] = time_calls (next, n, calls);
      }
  for (int c = 0; c < count; c++)
    qsort (contenders[c].times, rounds, sizeof (double), compare_times);
}

static double
median (const struct contender *contender)
{
  return (contender->times[(rounds - 1) / 2] + contender->times[rounds / 2])
         / 2;
}

static void
report (const char *workload, const struct contender *contenders, int count)
{
  for (int c = 0; c < count; c++)
    {
      const struct contender *one = &contenders[c];
      printf ("  %-16s %-10s %8.3f ms (%7.3f to %7.3f)  ", workload, one->name,
              median (one), one->times[0], one->times[rounds - 1]);
      if (c == 0)
        printf ("transfers %.1f ms in, %.1f out\n", one->upload, one->download);
      else
        printf ("our speed %.3f\n", median (one) / median (&contenders[0]));
    }
  fflush (stdout);
}

/* Check the contenders against one call of SEQUENTIAL.  */
static bool
check (struct contender *contenders, int count,
       const struct workload *sequential, int n)
{
  struct arrays expected = new_arrays (sequential, n);
  sequential->call (n, expected.data);

  bool correct = true;
  for (struct contender *one = contenders; one < contenders + count; one++)
    if (one->on_device)
      {
        const char *fault = NULL;
        if (!call_afresh (one, n))
          fault = "did not run on the device";
        else if (!one->only_copies && !arrays_agree (&one->arrays, &expected))
          fault = "has a WRONG result";
        if (fault)
          fprintf (stderr, "%s, %s, %s\n", sequential->name, one->name, fault);
        correct &= !fault;
      }
  free_arrays (&expected);
  return correct;
}

static const struct peer *
find_peer (const char *workload)
{
  for (const struct peer *peer = platform.peers; peer->name; peer++)
    if (strcmp (peer->workload, workload) == 0)
      return peer;
  return NULL;
}

static bool
is_measured (const char *workload)
{
  return platform.times_sequential || find_peer (workload);
}

/* Time the workload at INDEX, and return whether its results are correct.  */
static bool
measure (int index)
{
  const struct workload *generated = &generated_workloads[index];
  const struct workload *sequential = &sequential_workloads[index];
  const struct peer *peer = find_peer (generated->name);
  int n = peer && peer->size ? peer->size : generated->usual_size;
  if (peer && peer->find_library && !peer->find_library ())
    {
      printf ("  %s: not measured: there is no %s here\n", generated->name,
              peer->name);
      return true;
    }

  struct contender contenders[MOST_CONTENDERS]
      = { { .name = "generated", .call = generated->call, .on_device = true } };
  int count = 1;
  if (platform.times_sequential)
    contenders[count++]
        = (struct contender){ .name = "sequential", .call = sequential->call };
  if (peer)
    contenders[count++]
        = (struct contender){ .name = peer->name,
                              .call = peer->call,
                              .on_device = true,
                              .only_copies = peer->only_copies };
  for (int c = 0; c < count; c++)
    {
      contenders[c].arrays = new_arrays (generated, n);
      if (contenders[c].on_device)
        register_arrays (&contenders[c].arrays);
    }

  race (contenders, count, n);
  bool correct = check (contenders, count, sequential, n);
  if (correct)
    report (generated->name, contenders, count);
  for (int c = 0; c < count; c++)
    free_arrays (&contenders[c].arrays);
  return correct;
}

/* Return the index of the workload NAME, or exit with a list of the names.  */
static int
find_workload (const char *name)
{
  for (int w = 0; generated_workloads[w].name; w++)
    if (strcmp (generated_workloads[w].name, name) == 0 && is_measured (name))
      return w;

  fprintf (stderr, "There is no kernel '%s'.  These are the kernels:\n", name);
  for (int w = 0; generated_workloads[w].name; w++)
    if (is_measured (generated_workloads[w].name))
      fprintf (stderr, "  %s\n", generated_workloads[w].name);
  exit (EXIT_FAILURE);
}

static void
read_rounds (void)
{
  const char *text = getenv ("BENCH_ROUNDS");
  if (!text)
    return;
  char *end;
  long number = strtol (text, &end, 10);
  if (*end || number < 1 || number > MOST_ROUNDS)
    {
      fprintf (stderr, "BENCH_ROUNDS must be from 1 to %d\n", MOST_ROUNDS);
      exit (EXIT_FAILURE);
    }
  rounds = (int)number;
}

int
main (int argc, char **argv)
{
  read_rounds ();
  for (int i = 1; i < argc; i++)
    find_workload (argv[i]);
  if (!platform.find_device ())
    {
      printf ("  not measured: there is no such device\n");
      return SKIPPED;
    }
  setenv ("STARPU_GCC_TARGET", platform.target, 1);
  setenv ("STARPU_NCPU", "0", 0);
#pragma starpu initialize

  bool correct = true;
  for (int i = 1; i < argc; i++)
    correct &= measure (find_workload (argv[i]));
  for (int w = 0; argc == 1 && generated_workloads[w].name; w++)
    if (is_measured (generated_workloads[w].name))
      correct &= measure (w);
#pragma starpu shutdown
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
