/* Questions about integers, answered by isl.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/solver.h"

#include "kernels/isl.h"

#include <map>
#include <unordered_map>

namespace starpu_gcc::ir
{

namespace
{

constexpr unsigned long steps_per_question = 50000;
constexpr size_t question_length_limit = 20000;
constexpr long questions_per_budget = 3000;

/* A question whose answer is cached still takes time to build.  So this many
   repeats count as one question against the budget.  */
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

isl_ctx *
context ()
{
  static isl_ctx *const shared = isl::new_context (steps_per_question);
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
  /* Limit the number and the length of questions, because one that runs out of
     steps takes as long as hundreds that do not.  */
  if (--questions_left < 0 || text.size () > question_length_limit)
    throw over_budget ();
  ISL (ctx_reset_operations) (context ());
  ISL (ctx_reset_error) (context ());
  return ISL (set_read_from_str) (context (), text.c_str ());
}

/* How many plain questions the set TEXT is worth.  isl expands its
   alternatives into a union, and compares the pieces in pairs.  */
long
cost_of_alternatives (const std::string &text)
{
  long count = 0;
  for (size_t at = 0; (at = text.find (" or ", at)) != std::string::npos; at++)
    count++;
  return count * count / 8;
}

[[noreturn]] void
give_up ()
{
  questions_left -= questions_per_budget / 4;
  throw over_budget ();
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

std::vector<bool>
are_satisfiable (const formula &condition,
                 const std::vector<std::string> &others)
{
  static std::unordered_map<std::string, std::unordered_map<std::string, bool>>
      answers;
  std::string text = set_text (condition, {});
  std::unordered_map<std::string, bool> &known = answers[text];
  isl::set common;
  std::vector<bool> found;
  for (const std::string &each : others)
    {
      count_repeat ();
      if (!known.count (each))
        {
          if (!common)
            {
              questions_left -= cost_of_alternatives (text);
              common = read_set (text);
            }
          isl::set other
              = read_set (set_text ({ condition.dimensions, each }, {}));
          isl_bool is_disjoint = ISL (set_is_disjoint) (common, other);
          if (is_disjoint == isl_bool_error
              || ISL (ctx_last_error) (context ()) != isl_error_none)
            give_up ();
          known[each] = is_disjoint == isl_bool_false;
        }
      found.push_back (known[each]);
    }
  return found;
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
  shadow result;
  try
    {
      for (const isl::basic_set &piece :
           isl::pieces_of (ISL (set_coalesce) (ISL (set_remove_divs) (set))))
        result.push_back (isl::inequalities_of (piece));
    }
  catch (over_budget)
    {
      give_up ();
    }
  return answers[{ text, kept.size () }] = result;
}

}
