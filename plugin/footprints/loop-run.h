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
    /* Its value before the loop, at the start of an iteration, and at the
       end.  */
    formula first;
    formula start;
    formula next;
    /* The drift or the choice in its start.  */
    symbol moving;
  };

  const written_loop &loop;
  std::map<std::pair<tree, int64_t>, change> &changes;
  state entry;
  size_t first_jump;

  symbol counter = 0;
  /* What stands for the result of a test that comes first, until its bound is
     known; and that result.  */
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
