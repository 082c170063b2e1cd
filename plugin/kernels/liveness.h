/* Which variables have values that may yet be read.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_LIVENESS_H
#define STARPU_GCC_KERNELS_LIVENESS_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* The live variables at one point, which moves backwards through the code.  */
class liveness
{
public:
  expr_set variables;

  bool
  has (expr variable) const
  {
    return variables.count (variable) != 0;
  }

  /* Move from after PASSED to before it.  */
  void step_over (const statement &passed);
  void step_over (const statements &passed);

  /* Given that this is the liveness after OWNER, the liveness at the end of its
     body.  */
  liveness inside (const statement &owner) const;

  /* Given that this is the liveness after LIST, the liveness after each of its
     statements.  */
  std::vector<liveness> after_each (const statements &list) const;

private:
  /* The live variables at the end of each enclosing block, by its label.  */
  std::map<int, std::shared_ptr<const expr_set>> m_at_exits;
};

/* The variables that LIST may read before it sets them.  */
expr_set exposed_variables (const statements &list);

/* Whether every way through LIST sets VARIABLE.  */
bool always_sets (const statements &list, expr variable);

/* Remove the statements of LIST that have no effect.  AFTER is the liveness
   after LIST.  */
void remove_dead_code (statements &list, liveness after = {});

}

#endif
