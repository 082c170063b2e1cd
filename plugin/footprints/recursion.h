/* What the interpreter keeps while it runs a recursive function.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_RECURSION_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_RECURSION_H

#include "footprints/interpreter.h"
#include "footprints/invariants.h"

namespace starpu_gcc::footprints
{

struct interpreter::recursion
{
  /* An integer or a pointer among the arguments, or in a small one.  */
  struct slot
  {
    size_t argument;
    /* Its place in that, or -1 if it is all of it.  */
    int64_t offset;
    tree type;
    std::string name;
    formula first;
    /* Its value in the activation that is being run.  */
    formula value{};
    bool changes = false;

    /* The rest is for pointers.  This is the slot that it is counted from,
       which is its own unless both are ends of one range.  */
    size_t leader = 0;
    /* What it is counted from in that activation.  */
    formula anchor{};
    /* The slots whose first anchors it may come to have; or other memory.  */
    std::set<size_t> sources{};
    bool may_be_private = false;
    bool may_be_anywhere = false;
    /* The bytes between the rows that it moves by, or 0.  */
    formula stride{};

    int64_t
    element_size () const
    {
      return std::max<int64_t> (int_size_in_bytes (TREE_TYPE (type)), 1);
    }
  };

  tree function;
  std::vector<slot> slots{};
  state entry{};
  /* Objects from this one on belong to its activations.  */
  symbol first_object = 0;
  /* The cells of older ones that it may change.  */
  std::set<place> changed{};
  bool is_deep = false;
  /* Whether this run has found out something that it did not start from.  */
  bool has_news = false;
  /* Whether it has found two pointers to be the ends of one range.  */
  bool is_regrouped = false;
  /* Whether it changes a pointer in shared memory, which is not followed.  */
  bool is_lost = false;
};

}

#endif
