/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A parallel loop reads the thread-locals of the thread that reached it, in the
   functions that it calls too.  One that changes them runs in order, unless they
   are `untracked'.  */
/* { dg-set-target-env-var STARPU_GCC_SMALL_NEST "1" } */
/* { dg-set-target-env-var STARPU_NCPU "3" } */

#include <cstdio>
#include <thread>
#include <unistd.h>
#include <vector>

enum { size = 48 };

struct settings
{
  int offset;
  double weights[4];
};

static thread_local int scale = 1;
static thread_local settings options;
static thread_local std::vector<int> table;
[[starpu::untracked]] static thread_local std::vector<int> scratch;
[[starpu::untracked]] static thread_local int *lazy_buffer;
[[starpu::untracked]] static thread_local int lazy_storage[8];
static thread_local bool has_failed;

struct scaler
{
  double &value;
  ~scaler () { value *= scale; }
};

static settings &
current_options ()
{
  return options;
}

static void
check (int i)
{
  usleep (300);
  if (i == size - 2)
    has_failed = true;
}

static double
weigh (const settings &chosen, int i)
{
  return chosen.weights[i % 4] + chosen.offset;
}

static double
scaled (int i)
{
  usleep (300);
  return scale * i + weigh (options, i);
}

static int
with_scratch (int i)
{
  if (!lazy_buffer)
    lazy_buffer = lazy_storage;
  scratch.assign (3, i);
  lazy_buffer[0] = i;
  usleep (300);
  return scratch[2] + lazy_buffer[0] + scale;
}

static int
looked_up (int i)
{
  usleep (300);
  return table[i];
}

__attribute__ ((task)) static void
store (double *to, int i)
{
  *to = scaled (i);
}

static double
sum_of (const double *values)
{
  double sum = 0;
  for (int i = 0; i < size; i++)
    sum += values[i] * (i + 1);
  return sum;
}

static void
run (int seed, double (*through) (int))
{
  scale = seed;
  options = { seed + 1, { 1, 2, 3, 4.0 * seed } };
  table.assign (size, seed);
  double out[size];

#pragma starpu parallel
  for (int i = 0; i < size; i++)
    out[i] = scaled (i) + scale;
  printf ("callee %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++)
    out[i] = through (i);
  printf ("pointer %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++)
    out[i] = usleep (300) + table[i] + weigh (options, i) + table.size ();
  printf ("body %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++)
    out[i] = with_scratch (i);
  printf ("scratch %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++)
    store (&out[i], i);
  printf ("tasks %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++) /* { dg-warning "thread-local 'table'.* needs a constructor" } */
    out[i] = looked_up (i);
  printf ("in order %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++)
    {
      double value = usleep (300) + i;
      {
        scaler at_end{ value };
      }
      out[i] = value;
    }
  printf ("destructor %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++) /* { dg-warning "may change the thread-local 'options'" } */
    out[i] = usleep (300) + current_options ().offset;
  printf ("accessor %g\n", sum_of (out));

#pragma starpu parallel
  for (int i = 0; i < size; i++) /* { dg-warning "may change the thread-local 'has_failed'" } */
    check (i);
  printf ("flag %d\n", has_failed);
}

int
main ()
{
  run (3, scaled);
  std::thread (run, 5, scaled).join ();
  run (7, scaled);
}
