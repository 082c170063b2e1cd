/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Commit the misuse that the argument names.  The message must point at the
   line whose comment bears that name.  */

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
unregistered_argument (void)
{
  copy (cells, memory); /* unregistered_argument */
}

static void
past_the_end (void)
{
  copy (cells + 4, cells); /* past_the_end */
}

static void
use_after_unregister (void)
{
#pragma starpu unregister cells
  copy (cells, cells); /* use_after_unregister */
}

static void
use_after_scope (void)
{
  int *volatile stale;
  {
    int scoped[4] __attribute__ ((registered));
    stale = scoped;
  }
  copy (cells, stale); /* use_after_scope */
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
  if (fork () == 0)
    copy (cells, cells); /* forked_child */
  else if (wait (&status) > 0 && WIFEXITED (status))
    exit (WEXITSTATUS (status));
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
  MISUSE (unregistered_argument), MISUSE (past_the_end),
  MISUSE (use_after_unregister),  MISUSE (use_after_scope),
  MISUSE (registered_twice),      MISUSE (overlap_at_start),
  MISUSE (overlap_inside),        MISUSE (overlap_around),
  MISUSE (negative_count),        MISUSE (overflowing_count),
  MISUSE (disagreeing_count),     MISUSE (unregister_unknown),
  MISUSE (unregister_twice),      MISUSE (acquire_unknown),
  MISUSE (acquire_twice),         MISUSE (release_unknown),
  MISUSE (release_unacquired),    MISUSE (release_twice),
  MISUSE (unregister_acquired),   MISUSE (wait_blocked),
  MISUSE (unregister_blocked),    MISUSE (acquire_blocked),
  MISUSE (shutdown_acquired),     MISUSE (exit_acquired),
  MISUSE (scope_ends_acquired),   MISUSE (heap_exhausted),
  MISUSE (handle_unknown),        MISUSE (forked_child),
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
