/* Questions about integers, answered by isl.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SOLVER_H
#define STARPU_GCC_KERNELS_SOLVER_H

#include <cstdint>
#include <string>
#include <vector>

namespace starpu_gcc::ir
{

/* Thrown when a question, or all those since the budget was renewed, take too
   much work.  Work is counted in steps, so that builds are reproducible.  */
struct over_budget
{
};

void renew_budget ();

/* A condition on the integers x0, x1, ..., in isl's notation.  */
struct formula
{
  size_t dimensions;
  std::string text;
};

bool is_satisfiable (const formula &condition);

/* For each of the conditions OTHERS, whether it can hold together with
   CONDITION.  */
std::vector<bool> are_satisfiable (const formula &condition,
                                   const std::vector<std::string> &others);

/* The constraint that a linear combination of some integers, plus a constant,
   is at least 0.  */
struct inequality
{
  std::vector<int64_t> coefficients;
  int64_t constant;
};

/* A projection onto some of the integers, as a disjunction of conjunctions of
   inequalities.  */
using shadow = std::vector<std::vector<inequality>>;

/* What holds of the integers numbered KEPT whenever CONDITION does.  */
shadow project (const formula &condition, const std::vector<size_t> &kept);

}

#endif
