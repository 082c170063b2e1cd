/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Run the random programs of a range of seeds, and name the seed that fails,
   be it by a wrong value, an error, a crash or a hang.  */

#include "generator.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

#ifdef DISTRIBUTED
#define INITIALIZE _Pragma ("starpu initialize distributed")
#else
#define INITIALIZE _Pragma ("starpu initialize")
#endif

enum
{
  MAX_THREADS = 64,
  SECONDS_FOR_A_PROGRAM = 100
};

static struct environment environment = { .target_count = 1 };
static unsigned long first_seed = 1, seed_count = 100, thread_count = 1;

/* Each thread's current seed, or 0, in memory that the parent shares.  */
static unsigned long *current_seeds;

static void
usage (void)
{
  fputs ("Usage: random-programs [-s FIRST-SEED] [-n COUNT] [-j THREADS] "
         "[-t TARGET]... [-v]\n"
         "  -t  let calls ask for cpu, opencl or cuda, which must have a "
         "worker\n"
         "  -v  print each statement; BEGIN+SIZE is a slice\n",
         stderr);
  exit (2);
}

static unsigned long
positive_number (const char *text)
{
  char *end;
  long number = strtol (text, &end, 10);
  if (number <= 0 || *end)
    usage ();
  return number;
}

static void
add_target (const char *name)
{
  enum target target = ON_THE_CPU;
  while (target < TARGET_COUNT && strcmp (name, target_names[target]) != 0)
    target++;
  if (target == TARGET_COUNT || environment.target_count == TARGET_COUNT)
    usage ();
  environment.targets[environment.target_count++] = target;
}

static void
parse_options (int argc, char **argv)
{
  for (int option; (option = getopt (argc, argv, "s:n:j:t:v")) != -1;)
    if (option == 's')
      first_seed = positive_number (optarg);
    else if (option == 'n')
      seed_count = positive_number (optarg);
    else if (option == 'j')
      thread_count = positive_number (optarg);
    else if (option == 't')
      add_target (optarg);
    else if (option == 'v')
      environment.verbose = true;
    else
      usage ();
  if (optind < argc || thread_count > MAX_THREADS)
    usage ();
}

static void *
map_memory (size_t size, int sharing)
{
  void *memory = mmap (NULL, size, PROT_READ | PROT_WRITE,
                       sharing | MAP_ANONYMOUS, -1, 0);
  CHECK (memory != MAP_FAILED);
  return memory;
}

static const byte *
make_constants (void)
{
  byte *constants = map_memory (MEMORY_SIZE, MAP_PRIVATE);
  FOR_EACH_BYTE (i, everything)
    constants[i] = mix (1, i);
  CHECK (mprotect (constants, MEMORY_SIZE, PROT_READ) == 0);
  return constants;
}

/* Run the share of the thread that SLOT of CURRENT_SEEDS is for.  */
static void *
run_share (void *slot)
{
  unsigned long *seed = slot;
  for (unsigned long i = seed - current_seeds; i < seed_count;
       i += thread_count)
    {
      alarm (SECONDS_FOR_A_PROGRAM);
      *seed = first_seed + i;
      run_program (&environment, *seed);
    }
  *seed = 0;
  return NULL;
}

static void
run_all (void)
{
  pthread_t threads[MAX_THREADS];
  environment.constants = make_constants ();
  INITIALIZE
  for (unsigned long i = 1; i < thread_count; i++)
    CHECK (!pthread_create (&threads[i], NULL, run_share, &current_seeds[i]));
  run_share (&current_seeds[0]);
  for (unsigned long i = 1; i < thread_count; i++)
    pthread_join (threads[i], NULL);
#pragma starpu shutdown
}

static void
report_failure (int status)
{
  if (WIFEXITED (status))
    fprintf (stderr, "Exit status %d", WEXITSTATUS (status));
  else
    fputs (WTERMSIG (status) == SIGALRM ? "A hang"
                                        : strsignal (WTERMSIG (status)),
           stderr);
  fputs ("; the seeds that were running:", stderr);
  for (unsigned long i = 0; i < thread_count; i++)
    if (current_seeds[i])
      fprintf (stderr, " %lu", current_seeds[i]);
  fputc ('\n', stderr);
}

int
main (int argc, char **argv)
{
  parse_options (argc, argv);
  current_seeds = map_memory (MAX_THREADS * sizeof *current_seeds, MAP_SHARED);
  pid_t child = fork ();
  if (child == 0)
    {
      run_all ();
      return EXIT_SUCCESS;
    }

  int status;
  CHECK (child > 0 && waitpid (child, &status, 0) == child);
  if (status != 0)
    {
      report_failure (status);
      return EXIT_FAILURE;
    }
  printf ("%lu programs agree\n", seed_count);
  return EXIT_SUCCESS;
}
