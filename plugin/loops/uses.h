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
  /* The value varies within an iteration, but in the same way in all of
     them.  */
  inner,
  /* The value varies only because iterations take different paths through the
     body.  */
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
    /* The place's address goes where the walker cannot follow it.  */
    escapes,
    /* The place is a lock, or the operand of an atomic operation.  */
    synchronizes
  } kind;

  tree place;
  location_t where;
  /* ROOT is the local of the loop's function that the place is part of, or
     null.  PART is the place's bits in ROOT.  If the place has a subscript,
     IS_INDEXED is set, and PART is the whole array.  */
  tree root = NULL_TREE;
  cell part{};
  bool is_indexed = false;
  /* The place's access path without subscripts, such as `12*.34*' for
     `s->counts[k]'.  It is empty if the path is not known.  */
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
  /* The parts of ROOT that the iteration has surely written before this use,
     and the arrays in ROOT that it may have written.  */
  std::set<cell> written{};

  /* The update that this use is, or that this write is a companion of.  */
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
