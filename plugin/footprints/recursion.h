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
    /* The slot's offset in that argument, or -1 if it is the whole
       argument.  */
    int64_t offset;
    tree type;
    std::string name;
    formula first;
    /* Its value in the activation that is being run.  */
    formula value{};
    bool changes = false;

    /* The remaining fields are for pointers.  LEADER is the slot that this
       pointer is measured from.  That is the slot itself, unless the two are
       the ends of one range.  */
    size_t leader = 0;
    /* The pointer that this one is measured from in the current activation.  */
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
  /* The objects from this symbol on belong to the recursion's activations.  */
  symbol first_object = 0;
  /* The cells of older objects that the recursion may change.  */
  std::set<place> changed{};
  bool is_deep = false;
  /* Whether this round has learnt something that it did not assume at its
     start, so that another round is needed.  */
  bool has_news = false;
  /* Whether it has found two pointers to be the ends of one range.  */
  bool is_regrouped = false;
  /* Whether the recursion cannot be followed, as when it changes a pointer in
     shared memory.  */
  bool is_lost = false;
};

}

#endif
