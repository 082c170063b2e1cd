/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rest of the process does not notice the runtime.  Usage: process CASE  */

#define _GNU_SOURCE
#include "cases.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

TASK static void
bump (int x[1])
{
  x[0]++;
}

static int
bumped (int x)
{
  bump (&x);
#pragma starpu wait
  return x;
}

static void
one_call (void)
{
  printf ("%d\n", bumped (1));
}

static void
ignore (int number)
{
}

static void
handlers_and_variables (void)
{
  signal (SIGUSR1, ignore);
  setenv ("OWN_VARIABLE", "1", 1);
  int before = 0;
  for (char **each = environ; *each; each++)
    before++;
  one_call ();
  for (char **each = environ; *each; each++)
    before--;
  setenv ("ANOTHER", "2", 1);
  printf ("%d more; %s %s\n", before, getenv ("OWN_VARIABLE"), getenv ("ANOTHER"));
  sigset_t blocked;
  sigprocmask (SIG_BLOCK, NULL, &blocked);
  for (int number = 1; number < 32; number++)
    {
      struct sigaction action;
      sigaction (number, NULL, &action);
      printf ("%d%d ", action.sa_handler == SIG_DFL, sigismember (&blocked, number));
    }
}

static void
signal_waited_for (void)
{
  one_call ();
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, SIGTERM);
  sigprocmask (SIG_BLOCK, &set, NULL);
  kill (getpid (), SIGTERM);
  /* So that a thread which does not block it has it first.  */
  usleep (20000);
  printf ("%d\n", sigwaitinfo (&set, NULL));
}

static void
no_driver (void)
{
  one_call ();
  char line[1024];
  for (FILE *maps = fopen ("/proc/self/maps", "r"); fgets (line, sizeof line, maps);)
    if (strstr (line, "libpocl") || strstr (line, "libLLVM"))
      printf ("%s", line);
}

TASK static void
count_cores (int cores[1])
{
  cpu_set_t allowed;
  sched_getaffinity (0, sizeof allowed, &allowed);
  *cores = CPU_COUNT (&allowed) * 1000 + CPU_ISSET (0, &allowed);
}

static void
affinity (void)
{
  int cores[8];
  for (int i = 0; i < 8; i++)
    count_cores (&cores[i]);
#pragma starpu wait
  for (int i = 0; i < 8; i++)
    printf ("%d\n", cores[i]);
}

static _Atomic int running;

static void
say_running (void)
{
  int most = 0;
  for (int i = 0; i < 20; i++, usleep (1000))
    most |= running;
  printf ("%d running at exit\n", most);
}

TASK static void
linger (int status, int time, int done[1])
{
  if (status)
    exit (status);
  running++;
  usleep (time);
  *done = 1;
  running--;
}

static int done[64];

static void
say_done (void)
{
  printf ("%d%d%d done\n", done[0], done[1], done[2]);
}

static void
exit_in_task (void)
{
  atexit (say_running);
  atexit (say_done);
  for (int i = 0; i < 64; i++)
    linger (i == 3 ? 3 : 0, 10000, &done[i]);
#pragma starpu wait
  puts ("not reached");
}

static void
leave (int number)
{
  exit (4);
}

static void
exit_in_handler (void)
{
  atexit (one_call);
  signal (SIGALRM, leave);
  one_call ();
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 0 }, { 0, 30000 } }, NULL);
  for (unsigned i = 0;; i++)
    bump (&done[i % 64]);
}

static void *
call_later (void *main_thread)
{
  pthread_join (*(pthread_t *)main_thread, NULL);
  one_call ();
  usleep (50000);
  one_call ();
  return NULL;
}

static void
main_ends_first (void)
{
  static pthread_t main_thread;
  pthread_t other;
  main_thread = pthread_self ();
  pthread_create (&other, NULL, call_later, &main_thread);
  pthread_exit (NULL);
}

/* With DEVICES defined, the program has code for them.  */
#ifdef DEVICES
__attribute__ ((offload))
#endif
TASK static void
number_all (int n, int x[n])
{
  for (int i = 0; i < n; i++)
    x[i] += i;
}

/* The child needs what a pending call writes, perhaps on a device.  */
static void
forked_child (void)
{
  static int x[64];
#pragma starpu register x
  linger (0, 20000, &done[0]);
  number_all (64, x);
  if (fork () == 0)
    {
      number_all (64, x);
#pragma starpu acquire x
      printf ("%d %d %d\n", done[0], x[63], bumped (5));
#pragma starpu release x
      exit (0);
    }
  wait (NULL);
#pragma starpu unregister x
  printf ("%d\n", x[63]);
}

static long
peak_megabytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

/* Were each size kept on the device, that would take 400 MB.  */
static void
device_memory (void)
{
  long before = 0;
  for (int round = 0; round < 1000; round++)
    {
      int n = 100000 + round;
      int *x = calloc (n, sizeof *x);
      number_all (n, x);
#pragma starpu wait
      free (x);
      before = round == 100 ? peak_megabytes () : before;
    }
  printf ("%s\n", peak_megabytes () - before < 40 ? "flat" : "growing");
}

TASK static void
deposit (int at, __attribute__ ((reduction ("+"))) double grid[1 << 19])
{
  grid[at] += 1;
}

/* The copies may take 32 MiB, and two more.  */
static void
private_copies (void)
{
  static double grid[1 << 19];
  one_call ();
  long before = peak_megabytes ();
  for (int i = 0; i < 100; i++)
    deposit (i % 10, grid);
#pragma starpu wait
  printf ("%g, %s\n", grid[0], peak_megabytes () - before < 56 ? "bounded" : "more");
}

static volatile sig_atomic_t has_handled;

static void
note_signal (int number)
{
  has_handled = number;
}

TASK static void
signal_and_spawn (int statuses[2])
{
  raise (SIGUSR1);
  char *command[] = { "sh", "-c", "kill -TERM $$", NULL };
  pid_t child;
  posix_spawnp (&child, "sh", NULL, NULL, command, environ);
  waitpid (child, &statuses[0], 0);
  if ((child = fork ()) == 0)
    execvp ("sh", command);
  waitpid (child, &statuses[1], 0);
}

static void
signals_of_a_task (void)
{
  int statuses[2];
  signal (SIGUSR1, note_signal);
  signal_and_spawn (statuses);
#pragma starpu wait
  printf ("%d %d %d\n", has_handled, statuses[0], statuses[1]);
}

static void *
call_for_ever (void *unused)
{
  for (int x = 0;;)
    x = bumped (x % 2);
  return unused;
}

static void
fork_among_threads (void)
{
  pthread_t other;
  pthread_create (&other, NULL, call_for_ever, NULL);
  for (int i = 0; i < 20; i++)
    {
      int status;
      if (fork () == 0)
        _exit (bumped (i));
      wait (&status);
      printf ("%d ", WEXITSTATUS (status));
    }
  fflush (stdout);
  _exit (0);
}

CASES (CASE (signals_of_a_task), CASE (fork_among_threads),
       CASE (one_call), CASE (handlers_and_variables), CASE (signal_waited_for),
       CASE (no_driver), CASE (affinity), CASE (exit_in_task), CASE (exit_in_handler),
       CASE (main_ends_first), CASE (forked_child), CASE (device_memory), CASE (private_copies))
