/* What a value that is chosen by comparisons comes to, case by case.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/selection.h"

/* A minimum or a maximum has many spellings, which differ for NaN and for equal
   zeros.  So no spelling is matched.  The choice is evaluated instead, for each
   relation of the numbers that it compares, and for each outcome of the
   conditions that are not derived.  */

namespace starpu_gcc::footprints
{

namespace
{

/* Each further condition doubles the number of cases to evaluate.  */
constexpr size_t most_conditions = 8;
constexpr size_t most_choice_nodes = 200;

/* The relations in which NEW CODE OLD holds, if CODE is a comparison.  */
std::optional<int>
relations_of (tree_code code)
{
  constexpr int unordered = old_is_nan | new_nan_relations;
  switch (code)
    {
    case LT_EXPR:
      return new_is_less;
    case LE_EXPR:
      return new_is_less | new_is_equal;
    case GT_EXPR:
      return new_is_greater;
    case GE_EXPR:
      return new_is_greater | new_is_equal;
    case EQ_EXPR:
      return new_is_equal;
    case LTGT_EXPR:
      return new_is_less | new_is_greater;
    case ORDERED_EXPR:
      return ordered_relations;
    case NE_EXPR:
      return unordered | new_is_less | new_is_greater;
    case UNLT_EXPR:
      return unordered | new_is_less;
    case UNLE_EXPR:
      return unordered | new_is_less | new_is_equal;
    case UNGT_EXPR:
      return unordered | new_is_greater;
    case UNGE_EXPR:
      return unordered | new_is_greater | new_is_equal;
    case UNEQ_EXPR:
      return unordered | new_is_equal;
    case UNORDERED_EXPR:
      return unordered;
    default:
      return {};
    }
}

/* A derived number, and one that is not derived.  */
struct compared_pair
{
  formula old_value;
  formula new_value;

  bool
  operator== (const compared_pair &other) const
  {
    return old_value == other.old_value && new_value == other.new_value;
  }
};

class choice_evaluator
{
public:
  explicit choice_evaluator (atom_table &atoms) : m_atoms (atoms) {}

  std::optional<std::vector<selection>>
  run (const formula &choice, const formula &context, int possible);

private:
  bool is_choice (const formula &value);
  bool is_compound (symbol name);
  void survey_truth (const formula &truth);
  void survey_value (const formula &value);
  std::optional<bool> holds (const formula &truth);
  std::optional<bool> holds (symbol test);
  std::optional<bool> comparison_holds (const atom &test);
  formula outcome (const formula &value);
  std::optional<bool> is_nan (const formula &value);
  bool select_by_pair (const formula &choice, int possible);
  bool select_plainly (const formula &choice);

  atom_table &m_atoms;
  size_t m_nodes = 0;
  std::vector<compared_pair> m_pairs;
  /* The conditions that are not derived, and their outcomes in this case.  */
  std::map<symbol, bool> m_conditions;
  /* The pair whose relation is given in this case, if any.  */
  const compared_pair *m_pair = nullptr;
  int m_relation = 0;
  std::vector<selection> m_found;
};

/* Whether VALUE is a choice, and not the result of an earlier one.  */
bool
choice_evaluator::is_choice (const formula &value)
{
  const atom &described = m_atoms[value.as_symbol ()];
  return described.is_derived && described.code == op::select
         && std::none_of (m_pairs.begin (), m_pairs.end (),
                          [&] (const compared_pair &each) {
                            return each.old_value == value;
                          });
}

/* Whether the truth value NAME is made of others that matter here.  */
bool
choice_evaluator::is_compound (symbol name)
{
  const atom &test = m_atoms[name];
  if (test.code == op::both)
    return test.is_derived || tests_for_nan (m_atoms, formula::of (name));
  return test.is_derived
         && (test.code == op::select || test.code == op::is_zero);
}

void
choice_evaluator::survey_truth (const formula &truth)
{
  symbol newest = truth.newest_symbol ();
  const atom &test = m_atoms[newest];
  if (!newest || ++m_nodes > most_choice_nodes)
    return;
  if (is_compound (newest))
    for (const formula &each : test.operands)
      survey_truth (each);
  else if (!test.is_derived)
    m_conditions[newest] = false;
  else if (relations_of (test.operation))
    for (size_t old_side : { 0, 1 })
      if (compared_pair found{ test.operands[old_side],
                               test.operands[1 - old_side] };
          !m_atoms.is_derived (found.new_value)
          && !std::count (m_pairs.begin (), m_pairs.end (), found))
        m_pairs.push_back (found);
}

void
choice_evaluator::survey_value (const formula &value)
{
  if (!is_choice (value) || ++m_nodes > most_choice_nodes)
    return;
  const std::vector<formula> &parts = m_atoms[value.as_symbol ()].operands;
  survey_truth (parts[0]);
  survey_value (parts[1]);
  survey_value (parts[2]);
}

/* Whether TRUTH is other than 0 in this case, if that is known.  */
std::optional<bool>
choice_evaluator::holds (const formula &truth)
{
  if (std::optional<int64_t> constant = truth.as_constant ())
    return *constant != 0;
  std::optional<bool> result = holds (truth.newest_symbol ());
  if (!result || truth.as_symbol ())
    return result;
  return is_truth (m_atoms, truth) ? std::optional (!*result) : std::nullopt;
}

std::optional<bool>
choice_evaluator::holds (symbol test)
{
  const atom &described = m_atoms[test];
  const std::vector<formula> &parts = described.operands;
  if (!is_compound (test))
    return described.is_derived ? comparison_holds (described)
                                : m_conditions.at (test);
  std::optional<bool> first = holds (parts[0]);
  if (described.code == op::is_zero)
    return first ? std::optional (!*first) : first;
  if (described.code == op::select)
    return first ? holds (parts[*first ? 1 : 2]) : first;
  if (first == false)
    return first;
  std::optional<bool> second = holds (parts[1]);
  return first || second == false ? second : first;
}

std::optional<bool>
choice_evaluator::comparison_holds (const atom &test)
{
  if (!m_pair || !relations_of (test.operation))
    return {};
  const formula &left = test.operands[0];
  const formula &right = test.operands[1];
  if (test.operation == UNORDERED_EXPR && left == right
      && left == m_pair->old_value)
    return (m_relation & (old_is_nan | both_are_nan)) != 0;
  if (*m_pair == compared_pair{ right, left })
    return (m_relation & *relations_of (test.operation)) != 0;
  if (*m_pair == compared_pair{ left, right })
    return (m_relation & *relations_of (swap_tree_comparison (test.operation)))
           != 0;
  return {};
}

/* VALUE in this case.  It is still a choice if that is not decided.  */
formula
choice_evaluator::outcome (const formula &value)
{
  if (!is_choice (value))
    return value;
  const std::vector<formula> &parts = m_atoms[value.as_symbol ()].operands;
  std::optional<bool> taken = holds (parts[0]);
  return taken ? outcome (parts[*taken ? 1 : 2]) : value;
}

/* Whether VALUE, which is not derived, is a NaN in this case.  */
std::optional<bool>
choice_evaluator::is_nan (const formula &value)
{
  if (m_atoms[value.as_symbol ()].operation == FLOAT_EXPR)
    return false;
  for (auto [test, result] : m_conditions)
    if (const atom &described = m_atoms[test];
        described.operation == UNORDERED_EXPR && described.operands[0] == value
        && described.operands[1] == value)
      return result;
  return {};
}

/* Add the selection that CHOICE is in this case, if it gives one or the other
   of the pair.  */
bool
choice_evaluator::select_by_pair (const formula &choice, int possible)
{
  if (std::optional<bool> nan = is_nan (m_pair->new_value))
    possible &= *nan ? new_nan_relations : new_number_relations;
  int taken = 0;
  for (m_relation = 1; m_relation <= possible; m_relation *= 2)
    if (possible & m_relation)
      {
        formula result = outcome (choice);
        if (result == m_pair->new_value)
          taken |= m_relation;
        else if (result != m_pair->old_value)
          return false;
      }
  m_found.push_back ({ m_pair->old_value, m_pair->new_value, taken });
  return true;
}

/* Likewise, if in this case it asks nothing of a derived number.  */
bool
choice_evaluator::select_plainly (const formula &choice)
{
  formula result = outcome (choice);
  if (result == choice && is_choice (choice))
    return false;
  if (!m_atoms.is_derived (result) && is_nan (result) == true)
    m_found.push_back ({ {}, result, new_nan_relations });
  else
    m_found.push_back ({ result, 0, 0 });
  return true;
}

std::optional<std::vector<selection>>
choice_evaluator::run (const formula &choice, const formula &context,
                       int possible)
{
  survey_truth (context);
  survey_value (choice);
  if (m_nodes > most_choice_nodes || m_conditions.size () > most_conditions)
    return {};
  for (unsigned bits = 0; bits < 1U << m_conditions.size (); bits++)
    {
      unsigned remaining = bits;
      for (auto &[test, result] : m_conditions)
        result = std::exchange (remaining, remaining / 2) % 2;
      m_pair = nullptr;
      if (holds (context) == false)
        continue;
      bool selected = std::any_of (m_pairs.begin (), m_pairs.end (),
                                   [&] (const compared_pair &each) {
                                     m_pair = &each;
                                     return select_by_pair (choice, possible);
                                   });
      m_pair = nullptr;
      if (!selected && !select_plainly (choice))
        return {};
    }
  return m_found;
}

}

std::optional<std::vector<selection>>
find_selections (atom_table &atoms, const formula &choice,
                 const formula &context, int possible)
{
  return choice_evaluator (atoms).run (choice, context, possible);
}

}
