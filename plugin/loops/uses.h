/* What the body of a parallel loop reads and writes, in its order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_USES_H
#define STARPU_GCC_LOOPS_USES_H

#include "loops/counted.h"
#include "loops/updates.h"

namespace starpu_gcc::loops
{

/* How much a value may change, from least to most.  */
enum class variation
{
  none,
  /* Within an iteration, but alike in all.  */
  inner,
  /* Only as iterations take different ways through the body.  */
  control,
  iteration
};

/* Some bits of a variable.  */
struct cell
{
  HOST_WIDE_INT first;
  HOST_WIDE_INT limit;

  bool
  operator<(const cell &other) const
  {
    return std::tie (first, limit) < std::tie (other.first, other.limit);
  }
  bool
  overlaps (const cell &other) const
  {
    return first < other.limit && other.first < limit;
  }
  bool
  contains (const cell &other) const
  {
    return first <= other.first && other.limit <= limit;
  }
};

struct use
{
  enum kind_type
  {
    reads,
    writes,
    updates,
    /* Its address goes where we cannot follow.  */
    escapes,
    /* It is a lock, or the operand of an atomic operation.  */
    synchronizes
  } kind;

  tree place;
  location_t where;
  /* The local of the loop's function that it is part of, or null; and which
     part, if that has no subscript, or else the array that has it.  */
  tree root = NULL_TREE;
  cell part{};
  bool is_indexed = false;
  /* The way to it without subscripts, such as `12*.34*' for `s->counts[k]'; or
     nothing, if that is not known.  */
  std::string path{};

  /* How its address varies, and for a write its value.  */
  variation address = variation::none;
  variation value = variation::none;
  /* Whether a subscript keeps the iterations apart.  */
  bool is_own = false;
  /* Whether only some iterations may reach it.  */
  bool is_divergent = false;
  /* Whether it is in a function that the body calls, and so cannot be
     rewritten.  */
  bool is_in_callee = false;
  /* Whether a call that may use any memory can come after it, in its
     iteration.  */
  bool precedes_call = false;
  /* The parts of ROOT that its iteration has surely written by then, and the
     arrays that it may have.  */
  std::set<cell> written{};

  /* For an update, and for a write that goes with one.  */
  std::shared_ptr<const update> made{};
  /* For a write, the constant that it stores, or null.  */
  tree constant = NULL_TREE;
};

/* Something that iterations may not do at once, unless they hold a lock.
   PROBLEM completes "this loop runs in order:".  */
struct hazard
{
  location_t where;
  std::string problem;
};

struct body_uses
{
  std::vector<use> uses;
  std::vector<hazard> hazards;
  /* The parts of each local that every iteration writes.  */
  std::map<tree, std::set<cell>> always_written;
  /* About how many statements an iteration runs, and whether it has no loop or
     call that may run more.  */
  int64_t weight = 0;
  bool is_steady = true;
  bool takes_lock = false;
};

body_uses find_uses (const counted_loop &loop);

/* Whether FUNCTION may read the value that LOOP leaves in the scalar
   VARIABLE.  */
bool is_read_after (tree function, const counted_loop &loop, tree variable);

}

#endif
