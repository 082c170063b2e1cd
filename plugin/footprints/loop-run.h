/* What is kept while a loop is interpreted.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_LOOP_RUN_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_LOOP_RUN_H

#include "footprints/interpreter.h"

namespace starpu_gcc::footprints
{

struct interpreter::loop_run
{
  /* A cell that the loop changes.  */
  struct variable
  {
    place where;
    tree type;
    /* The cell's value before the loop, at the start of an iteration, and at
       the end of one.  */
    formula first;
    formula start;
    formula next;
    /* The op::drift or op::choice atom in START.  */
    symbol moving;
  };

  const written_loop &loop;
  std::map<std::pair<tree, int64_t>, change> &changes;
  state entry;
  size_t first_jump;

  symbol counter = 0;
  /* For a loop that tests first: ENTERED is a placeholder for the test's result
     until the counter's bound is known, and TEST is the real result.  */
  symbol entered = 0;
  formula test{};
  state start{};
  std::vector<variable> variables{};
  /* The counter's first value; and its last, if the test alone decides
     that.  */
  formula first{};
  std::optional<formula> last{};
  /* What holds when another iteration follows.  */
  std::vector<formula> continues{};
};

}

#endif
