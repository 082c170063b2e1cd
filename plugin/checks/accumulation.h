/* Whether a value is accumulated from an element of a reduction's buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_ACCUMULATION_H
#define STARPU_GCC_PLUGIN_CHECKS_ACCUMULATION_H

#include "checks/selection.h"
#include "frontend/model.h"

namespace starpu_gcc::footprints
{

/* Why a value is not an accumulation.  This is a reduction_obstacle without a
   source location.  */
struct flaw
{
  const char *problem;
  bool is_mistake;
};

constexpr flaw not_followed{ "cannot be followed", false };
constexpr flaw overwritten{ "is overwritten here", true };

/* The type of the parts of TYPE if it is complex, in C's way or in C++'s; or
   else null.  */
tree complex_part_type (tree type);

/* The kinds of update that a task makes to one buffer.  One merge must be able
   to stand for any sequence of them.  */
struct merge_rule
{
  /* For `min' and `max' of reals: the sets of relations in which updates take a
     new number, and a new NaN.  An update that never does is not listed.  */
  std::set<int> takes_number;
  std::set<int> takes_nan;

  /* For `|': whether some update assigns a constant, and whether some update
     ORs bits in.  */
  bool sets_flags = false;
  bool adds_bits = false;

  /* Updates by code that is not seen, which is trusted to use the operator.  */
  bool has_unseen_updates = false;

  /* Why no single merge can stand for the updates of BUFFER, or null if one
     can.  */
  const char *problem (const parameter &buffer) const;
  /* The merge that stands for the updates, as a set of
     starpu_gcc_replacement.  */
  int replacements () const;
};

/* Judges the derived values of a run that watches BUFFER, and adds
   the updates that it finds to RULE.  */
class accumulation
{
public:
  accumulation (atom_table &atoms, const parameter &buffer, merge_rule &rule);

  /* Why storing VALUE in the watched ELEMENT is not an accumulation, or nothing
     if it is one.  IS_CONDITIONAL says whether the store is under a
     condition.  */
  std::optional<flaw> check (const formula &value, const formula &element,
                             bool is_conditional);

  /* Whether accumulating CONSTANT gives CONSTANT, whatever was there.  */
  bool absorbs (int64_t constant) const;

  /* Whether VALUE has the difference of two derived numbers in it.  It may then
     depend on the buffer only by rounding, as a compensated sum's error does.
   */
  bool may_cancel (const formula &value);

private:
  /* The number that a value must be accumulated from.  */
  struct origin
  {
    formula address;
    /* Whether the number is a bool, and the value must be its negation.  */
    bool is_negated = false;
    /* Whether the value goes through a conversion that may change it.  */
    bool is_converted = false;

    origin
    negated () const
    {
      return { address, !is_negated, is_converted };
    }
  };

  using verdict = std::optional<flaw>;

  verdict follow (const formula &value, const origin &from,
                  const formula &context = 1);
  verdict follow_symbol (const formula &value, const origin &from,
                         const formula &context);
  verdict follow_plain (const formula &value, const origin &from);
  verdict follow_element (const atom &element, const origin &from);
  verdict follow_choice (const formula &value, const origin &from,
                         const formula &context);
  verdict follow_loop (symbol carried, const origin &from,
                       const formula &context);
  verdict follow_operation (const atom &node, const origin &from);
  verdict check_type (const atom &node);
  verdict check_number_operator (const atom &node, size_t own_side,
                                 const origin &from);
  verdict check_truth_operator (const atom &node, size_t own_side,
                                const origin &from);
  verdict add_selection (const formula &offered, int taken, const origin &from);
  int possible_relations () const;

  atom_table &m_atoms;
  const starpu_gcc_operator m_operator;
  /* The type of an element, or of each part of a complex one.  */
  tree m_type;
  merge_rule &m_rule;
  bool m_is_conditional = false;
  int m_depth = 0;
  /* The arguments that `follow' has been given so far, so that it stops at a
     cycle.  */
  std::set<std::tuple<formula, formula, formula, bool, bool>> m_seen;
};

}

#endif
