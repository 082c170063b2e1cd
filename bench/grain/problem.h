/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A task graph and its data.  */

#ifndef BENCH_GRAIN_PROBLEM_H
#define BENCH_GRAIN_PROBLEM_H

#include "../../examples/cholesky/matrix.h"

#include <stdbool.h>
#include <stdint.h>

enum graph
{
  STENCIL,
  INDEPENDENT,
  CHAIN,
  TREE,
  CHANGING,
  CHOLESKY,
  GRAPHS
};

enum
{
  CACHE_LINE = 64,
  STENCIL_WIDTH = 16,
  /* These come before the long calls of CHANGING.  */
  TINY_CALLS = 100000
};

/* Each has a cache line to itself.  */
struct cell
{
  _Alignas(CACHE_LINE) uint64_t value;
  /* The cost of a call of CHANGING, which no argument's value shows.  */
  int trips;
};

struct problem
{
  enum graph graph;
  /* A task's trips, or a tile's order.  */
  int size;
  int tasks;
  /* The cells or the tiles, one after another.  */
  void *blocks;
  int block_count;
  size_t block_bytes;
  /* For CHOLESKY alone.  */
  struct matrix matrix;
};

/* The graph has about TASKS tasks; CHANGING has so many long ones.  */
struct problem make_problem (enum graph graph, int size, int tasks);

bool is_solved (const struct problem *problem);

/* What a contender defines.  Only solve is timed.  */
void start_runtime (const struct problem *problem);
void solve (const struct problem *problem);
void stop_runtime (const struct problem *problem);

#endif
