/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Commit the misuse that the argument names.  The message must point at the
   line whose comment bears that name.  */

#include <pthread.h>
#include <starpu-gcc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* `main' registers four CELLS, in the middle of MEMORY.  */
static int memory[16];
static int *const cells = memory + 4;

__attribute__ ((task)) static void
copy (const int *source, int *destination)
{
  *destination = *source;
}

static void
registered_twice (void)
{
#pragma starpu register cells, 4 /* registered_twice */
}

static void
overlap_at_start (void)
{
#pragma starpu register &memory[0], 5 /* overlap_at_start */
}

static void
overlap_inside (void)
{
#pragma starpu register &cells[3], 1 /* overlap_inside */
}

static void
overlap_around (void)
{
#pragma starpu register memory /* overlap_around */
}

static void
negative_count (void)
{
  volatile int count = -1;
#pragma starpu register &memory[8], count /* negative_count */
}

static void
overflowing_count (void)
{
  volatile size_t count = SIZE_MAX / sizeof (int) + 2;
#pragma starpu register &memory[8], count /* overflowing_count */
}

static void
disagreeing_count (void)
{
  volatile int length = 4;
  int variable[length];
#pragma starpu register variable, length + 1 /* disagreeing_count */
}

static void
unregister_unknown (void)
{
#pragma starpu unregister memory /* unregister_unknown */
}

static void
unregister_twice (void)
{
#pragma starpu unregister cells
#pragma starpu unregister cells /* unregister_twice */
}

static void
acquire_unknown (void)
{
#pragma starpu acquire memory /* acquire_unknown */
}

static void
acquire_twice (void)
{
#pragma starpu acquire cells
#pragma starpu acquire cells /* acquire_twice */
}

static void
release_unknown (void)
{
#pragma starpu release memory /* release_unknown */
}

static void
release_unacquired (void)
{
#pragma starpu release cells /* release_unacquired */
}

static void
release_twice (void)
{
#pragma starpu acquire cells
#pragma starpu release cells
#pragma starpu release cells /* release_twice */
}

static void
unregister_acquired (void)
{
#pragma starpu acquire cells
#pragma starpu unregister cells /* unregister_acquired */
}

static void
wait_blocked (void)
{
#pragma starpu acquire cells
  copy (cells, cells);
#pragma starpu wait /* wait_blocked */
}

static void
unregister_blocked (void)
{
#pragma starpu register &memory[0], 1
#pragma starpu acquire cells
  copy (cells, memory);
#pragma starpu unregister memory /* unregister_blocked */
}

static void
acquire_blocked (void)
{
#pragma starpu register &memory[0], 1
#pragma starpu acquire cells
  copy (cells, memory);
#pragma starpu acquire memory /* acquire_blocked */
}

static void
shutdown_acquired (void)
{
#pragma starpu acquire cells
  copy (cells, cells);
#pragma starpu shutdown
}

static void
exit_acquired (void)
{
#pragma starpu acquire cells
  copy (cells, cells);
  exit (EXIT_SUCCESS);
}

static void
scope_ends_acquired (void)
{
  int scoped[4] __attribute__ ((registered));
#pragma starpu acquire scoped
}

static void
heap_exhausted (void)
{
  volatile size_t length = SIZE_MAX / 4;
  char huge[length] __attribute__ ((heap_allocated)); /* heap_exhausted */
  huge[0] = 0;
}

static void
handle_unknown (void)
{
  starpu_gcc_handle (memory); /* handle_unknown */
}

static void
forked_child (void)
{
  int status;
#pragma starpu acquire cells
  copy (cells, cells);
  if (fork () == 0)
    copy (cells, cells); /* forked_child */
  else if (wait (&status) > 0 && WIFEXITED (status))
    exit (WEXITSTATUS (status));
}

__attribute__ ((task)) static void
clear (int64_t rows, int64_t columns, int matrix[rows * columns])
{
  memset (matrix, 0, rows * columns * sizeof *matrix);
}

__attribute__ ((task)) static void
sum (const int terms[2], __attribute__ ((reduction ("+"))) int total[1])
{
  *total += terms[0] + terms[1];
}

__attribute__ ((task)) static void
clear_nested (int rows)
{
  clear (rows, 1, memory); /* negative_extent_in_task */
}

__attribute__ ((task)) static void
end_thread (void)
{
  pthread_exit (NULL);
}

/* GCC would warn of some constant extents.  */
static volatile int64_t minus_one = -1, huge = INT64_MAX / 2;

static void
negative_extent (void)
{
  clear (minus_one, 1, memory); /* negative_extent */
}

static void
negative_extent_in_task (void)
{
  clear_nested (-1);
}

static void
overflowing_extent (void)
{
  clear (huge, huge, memory); /* overflowing_extent */
}

static void
overflowing_size (void)
{
  clear (huge, 1, memory); /* overflowing_size */
}

static void
extent_past_registration (void)
{
  clear (2, 2, cells + 1); /* extent_past_registration */
}

static void
reduction_overlap (void)
{
  sum (memory, memory + 1); /* reduction_overlap */
}

static void
target_not_implemented (void)
{
#pragma starpu task target("cuda")
  clear (1, 1, memory); /* target_not_implemented */
}

static void
task_ends_thread (void)
{
  end_thread (); /* task_ends_thread */
}

static void
register_null (void)
{
  int *volatile null = NULL;
#pragma starpu register null, 1 /* register_null */
}

static void
unregister_inside (void)
{
#pragma starpu unregister cells + 1 /* unregister_inside */
}

static void
wait_negative_count (void)
{
#pragma starpu wait cells, minus_one /* wait_negative_count */
}

static void
wait_overflowing_count (void)
{
#pragma starpu wait cells, huge /* wait_overflowing_count */
}

static void
acquire_after_read (void)
{
#pragma starpu acquire cells, read
#pragma starpu acquire cells /* acquire_after_read */
}

static void
read_behind_writer (void)
{
#pragma starpu acquire cells, read
  clear (1, 1, cells + 2);
#pragma starpu acquire cells, read /* read_behind_writer */
}

static void
wait_slice_blocked (void)
{
#pragma starpu acquire cells, read
  clear (1, 2, cells + 1);
#pragma starpu wait cells + 2, 1 /* wait_slice_blocked */
}

/* Through a reduction, and a task that does not use the acquired memory.  */
static void
wait_blocked_indirectly (void)
{
#pragma starpu acquire cells
  sum (cells, memory);
  sum (memory, memory + 2);
#pragma starpu wait memory + 2, 1 /* wait_blocked_indirectly */
}

static void
local_blocked (void)
{
  int total[1] = { 0 };
#pragma starpu acquire cells
  sum (cells, total);
} /* local_blocked */

static void *
acquire_cells (void *unused)
{
#pragma starpu acquire cells
  return unused;
}

static void
holder_gone (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, acquire_cells, NULL);
  pthread_join (thread, NULL);
#pragma starpu unregister cells /* holder_gone */
}

static pthread_barrier_t both_hold;

/* Acquire OWN, then the registration that the other thread has.  */
static void *
acquire_both (void *own)
{
  int *first = own, *second = first == cells ? memory : cells;
#pragma starpu acquire first
  pthread_barrier_wait (&both_hold);
#pragma starpu acquire second /* threads_block_each_other */
  return NULL;
}

static void
threads_block_each_other (void)
{
  pthread_t thread;
  pthread_barrier_init (&both_hold, NULL, 2);
#pragma starpu register &memory[0], 1
  pthread_create (&thread, NULL, acquire_both, memory);
  acquire_both (cells);
}

static void
forked_child_waits (void)
{
  int status;
#pragma starpu acquire cells
  copy (cells, cells);
  if (fork () == 0)
    {
#pragma starpu wait /* forked_child_waits */
    }
  else if (wait (&status) > 0 && WIFEXITED (status))
    exit (WEXITSTATUS (status));
}

static void
codelet_of_no_task (void)
{
  starpu_gcc_codelet (forked_child); /* codelet_of_no_task */
}

#define MISUSE(name)                                                           \
  {                                                                            \
#name, name                                                                \
  }

static const struct
{
  const char *name;
  void (*commit) (void);
} misuses[] = {
  MISUSE (registered_twice),
  MISUSE (overlap_at_start),
  MISUSE (overlap_inside),
  MISUSE (overlap_around),
  MISUSE (negative_count),
  MISUSE (overflowing_count),
  MISUSE (disagreeing_count),
  MISUSE (unregister_unknown),
  MISUSE (unregister_twice),
  MISUSE (acquire_unknown),
  MISUSE (acquire_twice),
  MISUSE (release_unknown),
  MISUSE (release_unacquired),
  MISUSE (release_twice),
  MISUSE (unregister_acquired),
  MISUSE (wait_blocked),
  MISUSE (unregister_blocked),
  MISUSE (acquire_blocked),
  MISUSE (shutdown_acquired),
  MISUSE (exit_acquired),
  MISUSE (scope_ends_acquired),
  MISUSE (heap_exhausted),
  MISUSE (handle_unknown),
  MISUSE (forked_child),
  MISUSE (negative_extent),
  MISUSE (negative_extent_in_task),
  MISUSE (overflowing_extent),
  MISUSE (overflowing_size),
  MISUSE (extent_past_registration),
  MISUSE (reduction_overlap),
  MISUSE (target_not_implemented),
  MISUSE (task_ends_thread),
  MISUSE (register_null),
  MISUSE (unregister_inside),
  MISUSE (wait_negative_count),
  MISUSE (wait_overflowing_count),
  MISUSE (acquire_after_read),
  MISUSE (read_behind_writer),
  MISUSE (wait_slice_blocked),
  MISUSE (wait_blocked_indirectly),
  MISUSE (local_blocked),
  MISUSE (holder_gone),
  MISUSE (threads_block_each_other),
  MISUSE (forked_child_waits),
  MISUSE (codelet_of_no_task),
};

int
main (int argc, char **argv)
{
#pragma starpu initialize /* start */
#pragma starpu register cells, 4
  for (size_t i = 0; i < sizeof misuses / sizeof misuses[0]; i++)
    if (argc == 2 && strcmp (argv[1], misuses[i].name) == 0)
      misuses[i].commit ();
  return EXIT_SUCCESS;
}
