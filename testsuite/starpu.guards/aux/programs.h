/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the random whole programs call.  */

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __cplusplus
#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <vector>
#define ARRAY(type, name) std::span<type> name
#define SLICE(pointer, count) { pointer, count }
#define COUNT(name) (int)name.size ()
#define CELL(name) &name
#define AT(name) name
#define GIVE(place) place
#else
#define ARRAY(type, name) int name##_count, type name[name##_count]
#define SLICE(pointer, count) count, pointer
#define COUNT(name) name##_count
#define CELL(name) name[1]
#define AT(name) *name
#define GIVE(place) &place
#endif

#ifdef ON_DEVICE
#define TASK __attribute__ ((task, offload)) static void
#else
#define TASK __attribute__ ((task)) static void
#endif

typedef unsigned word;

TASK
fill (ARRAY (word, x), word seed)
{
  for (int i = 0; i < COUNT (x); i++)
    x[i] = seed + 7 * i;
}

TASK
mix (ARRAY (const word, x), ARRAY (word, y))
{
  for (int i = 0; i < COUNT (y); i++)
    y[i] = 3 * y[i] + x[i];
}

TASK
total (ARRAY (const word, x), __attribute__ ((reduction ("+"))) word CELL (sum))
{
  for (int i = 0; i < COUNT (x); i++)
    AT (sum) += x[i] * (i + 1);
}

static void (*volatile fill_by_pointer) (ARRAY (word, x), word) = fill;

/* What the host has read so far.  */
static word h;
static jmp_buf recovery;

struct pair
{
  word first, second;
};

struct block
{
  word cells[12];
};

__attribute__ ((noinline)) static word
read_elsewhere (const word *__restrict x, int n)
{
  return x[n - 1] + x[0];
}

__attribute__ ((noinline)) static void
fill_elsewhere (word *x, size_t n, word seed)
{
  fill (SLICE (x, n), seed);
}

__attribute__ ((noinline)) static void
total_of_copy (struct block copy, word *sum)
{
  total (SLICE (copy.cells, 12), GIVE (*sum));
}

__attribute__ ((noinline)) static struct block
filled_block (word seed)
{
  struct block result;
  fill (SLICE (result.cells, 12), seed);
  return result;
}

__attribute__ ((noinline)) static struct pair
fill_and_return (word *x, word seed)
{
  fill (SLICE (x, 2), seed);
  struct pair result = { seed, 1 };
  return result;
}

__attribute__ ((noinline)) static void
leave_by_jump (word *sum, word seed)
{
  word local[40];
  fill (SLICE (local, 40), seed);
  total (SLICE (local, 40), GIVE (*sum));
  longjmp (recovery, 1);
}

__attribute__ ((noinline)) static void
recover (word *sum, word seed)
{
  if (setjmp (recovery) == 0)
    leave_by_jump (sum, seed);
}

static int
compare (const void *a, const void *b)
{
  return (*(const word *)a > *(const word *)b) - (*(const word *)a < *(const word *)b);
}

#ifdef __cplusplus
extern "C"
{
#endif
  word unguarded_read (const word *x, int n);
  void unguarded_write (word *x, int n, word seed);
  word unguarded_callback (void (*callback) (word *, size_t, word), word *x, int n);
#ifdef __cplusplus
}
#endif

/* Print each program's result.  With an argument each has a process of its own,
   so that one which crashes only lacks its line.  */
#define RUN_PROGRAMS(...)                                                      \
  int main (int argc, char **argv)                                             \
  {                                                                            \
    static void (*const programs[]) (void) = { __VA_ARGS__ };                  \
    (void)argv;                                                                \
    START;                                                                     \
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)            \
      if (argc == 1)                                                           \
        programs[i]();                                                         \
      else if (fork () == 0)                                                   \
        programs[i](), fflush (stdout), _exit (0);                             \
      else                                                                     \
        wait (NULL);                                                           \
    return 0;                                                                  \
  }

#ifdef ON_RANKS
#include <starpu-gcc.h>
#define START _Pragma ("starpu initialize distributed")
#define REPORT(seed) (starpu_gcc_rank () == 1 ? printf ("%d %u\n", seed, h) : 0)
#else
#define START
#define REPORT(seed) printf ("%d %u\n", seed, h)
#endif
