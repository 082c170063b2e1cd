/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs random bodies, and compares the bytes that each call uses with those of
   its footprint.  It hears of both by standing between the generated code and
   the runtime.  This file is compiled without the plugin.  */

#define _GNU_SOURCE
#define IN_DRIVER
#include "oracle.h"

#include <dlfcn.h>
#include <starpu-gcc-abi.h>
#include <stdio.h>

enum
{
  REACH = 1 << 20,
  CALLS = 24,
  BLOCK = 1024,
  LISTED = 1,
  USED = 2
};

int global_count, table[64], *global_pointer;
static int arena[2 * REACH], own[2 * REACH], *rows[256];
static struct grid grids[2];

/* For each byte of the program's variables: LISTED and USED.  */
extern char __data_start[], _end[];
static unsigned char *marks;
/* For each BLOCK of those bytes: whether it has any mark.  */
static unsigned char *is_marked;
static uintptr_t limit_begin, limit_end = UINTPTR_MAX;
static int is_unbounded, is_loose;

#define REAL(name) ((__typeof__ (name) *)dlsym (RTLD_NEXT, #name))

static void
mark (uintptr_t begin, uintptr_t size, int how)
{
  uintptr_t base = (uintptr_t)__data_start, end = begin + size;
  if (how == LISTED)
    {
      begin = begin > limit_begin ? begin : limit_begin;
      end = end < limit_end ? end : limit_end;
    }
  if (begin >= end || (begin >= (uintptr_t)own && end <= (uintptr_t)(&own + 1)))
    return;
  if (begin < base || end > (uintptr_t)_end || end - begin > REACH)
    {
      is_loose |= how == LISTED;
      return;
    }
  for (uintptr_t at = begin - base; at < end - base; at++)
    marks[at] |= is_marked[at / BLOCK] = how;
}

static void
mark_rows (int64_t address, int64_t width,
           const struct starpu_gcc_dimension *dimensions, int count)
{
  if (count == 0)
    mark (address, width > 0 ? width : 0, LISTED);
  else if (dimensions->count > 1000)
    is_loose = 1;
  else
    for (int64_t i = 0; i < dimensions->count; i++)
      mark_rows (address + i * dimensions->stride, width, dimensions + 1,
                 count - 1);
}

void
starpu_gcc_use_rows (void *list, const struct starpu_gcc_region *region,
                     int64_t address, int64_t width,
                     const struct starpu_gcc_dimension *dimensions, int count)
{
  mark_rows (address, width, dimensions, count);
  limit_begin = 0, limit_end = UINTPTR_MAX;
  REAL (starpu_gcc_use_rows) (list, region, address, width, dimensions, count);
}

void
starpu_gcc_use (void *list, const struct starpu_gcc_region *region,
                int64_t address, int64_t width)
{
  if (region->shape == STARPU_GCC_BYTES)
    mark_rows (address, width, NULL, 0);
  else
    is_unbounded = 1;
  limit_begin = 0, limit_end = UINTPTR_MAX;
  REAL (starpu_gcc_use) (list, region, address, width);
}

void
starpu_gcc_confine (void *list, int64_t address, int64_t size)
{
  limit_begin = address, limit_end = address + size;
  REAL (starpu_gcc_confine) (list, address, size);
}

static __typeof__ (starpu_gcc_check) *real_check;
static __typeof__ (starpu_gcc_checked_span) *real_span;

uintptr_t
starpu_gcc_check (uintptr_t address, size_t size, unsigned code,
                  const char *text)
{
  uintptr_t first = real_check (address, size, code, text);
  mark (address, size, USED);
  is_unbounded |= real_span () > 1UL << 46 && address >= (uintptr_t)arena
                  && address < (uintptr_t)(&arena + 1);
  return first;
}

/* So that every access is heard of.  */
size_t
starpu_gcc_checked_span (void)
{
  return 0;
}

int *
spare (void)
{
  starpu_gcc_note_block ((uintptr_t)own, sizeof own, STARPU_GCC_HEAP_BLOCK);
  return own + REACH;
}

static int
draw (int limit)
{
  return rand () % limit;
}

/* Pointers are far apart, or in every other call so near that they alias.  */
static int *
somewhere (int call)
{
  return arena + REACH + (call % 2 ? draw (24) : draw (40) * 1500 - 30000);
}

static void
scramble (int call)
{
  for (int i = 0; i < 256; i++)
    rows[i] = somewhere (call);
  for (int i = 0; i < 2; i++)
    grids[i] = (struct grid){ .nx = draw (7), .ny = draw (7),
                              .ld = 5 + draw (9), .u = somewhere (call),
                              .v = somewhere (call), .rows = rows + 128,
                              .sizes = (void *)somewhere (call),
                              .pair = { somewhere (call), draw (4) },
                              .next = &grids[!i] };
  for (int i = -40; i < 80; i++)
    arena[REACH + i] = draw (16);
  global_count = draw (8);
  global_pointer = somewhere (call);
}

/* The result is whether a byte was listed and not used.  */
static int
clear_marks (void)
{
  int found = 0;
  for (long block = 0; block <= (_end - __data_start) / BLOCK; block++)
    if (is_marked[block])
      {
        found |= memchr (marks + block * BLOCK, LISTED, BLOCK) != NULL;
        memset (marks + block * BLOCK, is_marked[block] = 0, BLOCK);
      }
  return found;
}

int
try_bodies (const struct body *bodies, int count)
{
  real_check = REAL (starpu_gcc_check);
  real_span = REAL (starpu_gcc_checked_span);
  marks = calloc (_end - __data_start + BLOCK, 1);
  is_marked = calloc ((_end - __data_start) / BLOCK + 1, 1);
  for (int i = 0; i < 2 * REACH; i++)
    arena[i] = i * 2654435761u >> 28;
  for (const struct body *each = bodies; each < bodies + count; each++)
    {
      srand (each->seed);
      printf ("%d ", each->seed);
      fflush (stdout);
      is_unbounded = is_loose = 0;
      for (int call = 0; call < CALLS; call++)
        {
          scramble (call);
          int n = draw (10), m = draw (6), lo = draw (8) - 2, hi = draw (12) - 1;
          int ld = call % 8 == 7 ? draw (9) - 4 : 10 + draw (6);
          int *a = somewhere (call), *b = somewhere (call);
          each->task (n, m, lo, hi, ld, a, b, grids);
          is_loose |= clear_marks ();
        }
      puts (is_unbounded ? "unbounded" : is_loose ? "bounded" : "exact");
    }
  return 0;
}
