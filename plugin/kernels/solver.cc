/* Questions about integers, answered by isl.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/solver.h"

#include "kernels/statements.h"

#include <dlfcn.h>
#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/val.h>
#include <unordered_map>

/* The isl function NAME.  */
#define ISL(name)                                                              \
  ([] {                                                                        \
    static auto *function                                                      \
        = reinterpret_cast<decltype (&isl_##name)> (find ("isl_" #name));      \
    return function;                                                           \
  }())

namespace starpu_gcc::ir
{

namespace
{

constexpr unsigned long steps_per_question = 50000;
constexpr size_t question_length_limit = 20000;
constexpr long questions_per_budget = 3000;

/* One that has been answered before still has to be put.  */
constexpr long repeats_per_question = 8;

long questions_left;

void
count_repeat ()
{
  static long repeats;
  if (++repeats % repeats_per_question == 0)
    questions_left--;
  if (questions_left < 0)
    throw over_budget ();
}

/* Some builds of GCC export an older isl of their own, which would override a
   library that the plugin was linked with.  A file with no kernel is also
   spared loading it.  */
void *
find (const char *name)
{
  static void *library = dlopen (ISL_LIBRARY, RTLD_LAZY | RTLD_DEEPBIND);
  void *function = library ? dlsym (library, name) : nullptr;
  if (!function)
    throw refusal{ {}, "the analysis needs " ISL_LIBRARY "; install isl" };
  return function;
}

isl_ctx *
context ()
{
  static isl_ctx *const shared = [] {
    isl_ctx *created = ISL (ctx_alloc) ();
    ISL (options_set_on_error) (created, ISL_ON_ERROR_CONTINUE);
    ISL (ctx_set_max_operations) (created, steps_per_question);
    return created;
  }();
  return shared;
}

/* The text of the set of the integers KEPT for which CONDITION can hold.  */
std::string
set_text (const formula &condition, const std::vector<size_t> &kept)
{
  std::string names;
  std::vector<bool> listed (condition.dimensions);
  for (size_t each : kept)
    {
      names += (names.empty () ? "x" : ",x") + std::to_string (each);
      listed[each] = true;
    }
  for (size_t each = 0; each < condition.dimensions; each++)
    if (!listed[each])
      names += (names.empty () ? "x" : ",x") + std::to_string (each);
  return "{[" + names + "]:" + condition.text + "}";
}

isl_set *
read_set (const std::string &text)
{
  /* One that runs out of steps takes as long as hundreds that do not.  */
  if (--questions_left < 0 || text.size () > question_length_limit)
    throw over_budget ();
  ISL (ctx_reset_operations) (context ());
  return ISL (set_read_from_str) (context (), text.c_str ());
}

[[noreturn]] void
give_up ()
{
  questions_left -= questions_per_budget / 4;
  throw over_budget ();
}

/* Append the rows of MATRIX to LIST, and if they are EQUALITIES, their
   negations too.  One with too large a number is left out.  */
void
add_rows (isl_mat *matrix, bool equalities, std::vector<inequality> &list)
{
  for (int row = 0; row < ISL (mat_rows) (matrix); row++)
    {
      std::vector<int64_t> numbers;
      bool fits = true;
      for (int column = 0; column < ISL (mat_cols) (matrix); column++)
        {
          isl_val *value = ISL (mat_get_element_val) (matrix, row, column);
          fits = fits && ISL (val_n_abs_num_chunks) (value, 1) < 7;
          numbers.push_back (fits ? ISL (val_get_num_si) (value) : 0);
          ISL (val_free) (value);
        }
      for (int copy = 0; fits && copy <= equalities; copy++)
        {
          list.push_back (
              { { numbers.begin (), numbers.end () - 1 }, numbers.back () });
          for (int64_t &each : numbers)
            each = -each;
        }
    }
  ISL (mat_free) (matrix);
}

isl_stat
add_alternative (isl_basic_set *set, void *result)
{
  std::vector<inequality> &list
      = static_cast<shadow *> (result)->emplace_back ();
  add_rows (ISL (basic_set_equalities_matrix) (set, isl_dim_set, isl_dim_param,
                                               isl_dim_div, isl_dim_cst),
            true, list);
  add_rows (ISL (basic_set_inequalities_matrix) (
                set, isl_dim_set, isl_dim_param, isl_dim_div, isl_dim_cst),
            false, list);
  ISL (basic_set_free) (set);
  return isl_stat_ok;
}

}

void
renew_budget ()
{
  questions_left = questions_per_budget;
}

bool
is_satisfiable (const formula &condition)
{
  static std::unordered_map<std::string, bool> answers;
  count_repeat ();
  std::string text = set_text (condition, {});
  if (auto known = answers.find (text); known != answers.end ())
    return known->second;

  isl_set *set = read_set (text);
  isl_bool empty = ISL (set_is_empty) (set);
  ISL (set_free) (set);
  if (empty == isl_bool_error)
    give_up ();
  return answers[text] = empty == isl_bool_false;
}

shadow
project (const formula &condition, const std::vector<size_t> &kept)
{
  static std::map<std::pair<std::string, size_t>, shadow> answers;
  std::string text = set_text (condition, kept);
  if (auto known = answers.find ({ text, kept.size () });
      known != answers.end ())
    return known->second;

  isl_set *set
      = ISL (set_project_out) (read_set (text), isl_dim_set, kept.size (),
                               condition.dimensions - kept.size ());
  set = ISL (set_coalesce) (ISL (set_remove_divs) (set));
  shadow result;
  isl_stat status = ISL (set_foreach_basic_set) (set, add_alternative, &result);
  ISL (set_free) (set);
  if (status != isl_stat_ok)
    give_up ();
  return answers[{ text, kept.size () }] = result;
}

}
