/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The host waits for the calls that it conflicts with, and for no others.  */
/* { dg-no-oracle } */
/* { dg-options "-pthread" } */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "aux/counting.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

enum
{
  BLOCKS = 8,
  N = 1000
};

static int in[BLOCKS][N], out[BLOCKS];

__attribute__ ((task)) static void
sum (const int x[N], int total[1])
{
  COUNT_CALL ();
  *total = 0;
  for (int i = 0; i < N; i++)
    *total += x[i];
}

struct link
{
  struct link *next;
  int value;
};

static void
say (FILE *log, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  vfprintf (log, format, arguments);
  va_end (arguments);
}

/* Some of what ordinary loops do between their calls.  */
static void
chores (FILE *log, struct link **list, int b)
{
  char *name = malloc (32);
  sprintf (name, "block %d", b);
  say (log, "%s %Lg %d\n", name, 1.5L, b);
  char copy[40];
  strcpy (copy, name);
  fprintf (log, "%s %.3s %g %p\n", name, copy, exp (rand () % 3), (void *)in);
  struct link *added = calloc (1, sizeof *added);
  added->value = (int)strlen (name);
  added->next = *list;
  *list = added;
  for (struct link *each = added; each; each = each->next)
    added->value += each->value & 1;
  free (name);
  usleep (1);
}

static void
call_all (void)
{
  for (int b = 0; b < BLOCKS; b++)
    sum (in[b], &out[b]);
}

__attribute__ ((untracked)) static void
is_vouched_for (void)
{
  getppid ();
}

static struct
{
  pthread_mutex_t own __attribute__ ((untracked));
  pthread_mutex_t shared;
} locks = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER };

int
main (void)
{
  FILE *log = tmpfile ();
  struct link *list = NULL;
  for (int b = 0; b < BLOCKS; b++)
    {
      for (int i = 0; i < N; i++)
        in[b][i] = b;
      sum (in[b], &out[b]);
      chores (log, &list, b);
    }
  HAVE_RUN (0);

  /* Reading an input waits for nothing, and reading a result for its call.  */
  fprintf (log, "%d\n", ((volatile int *)in[3])[5]);
  HAVE_RUN (0);
  CHECK (out[3] == 3 * N);
  HAVE_RUN (1);
  in[5][N - 1] = 0;
  HAVE_RUN (1);
  fwrite (&out[6], sizeof *out, 2, log);
  HAVE_RUN (2);

  /* A branch that is not taken waits for nothing.  */
  for (int i = 0; i < N; i++)
    if (in[3][i] < 0)
      fprintf (log, "%d\n", out[0]);
  HAVE_RUN (0);

  is_vouched_for ();
  pthread_mutex_lock (&locks.own);
  pthread_mutex_unlock (&locks.own);
  HAVE_RUN (0);

  /* Each of these waits for all.  */
  pthread_mutex_lock (&locks.shared);
  HAVE_RUN (BLOCKS - 4);
  pthread_mutex_unlock (&locks.shared);
  call_all ();
  clock ();
  HAVE_RUN (BLOCKS);
  call_all ();
  getppid ();
  HAVE_RUN (BLOCKS);
  call_all ();
  static int shared_count;
  __atomic_fetch_add (&shared_count, 1, __ATOMIC_RELEASE);
  HAVE_RUN (BLOCKS);
  return 0;
}
