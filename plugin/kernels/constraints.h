/* What is known of the integers at some executions of accesses.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_CONSTRAINTS_H
#define STARPU_GCC_KERNELS_CONSTRAINTS_H

#include "kernels/accesses.h"
#include "kernels/effects.h"
#include "kernels/polynomial.h"
#include "kernels/solver.h"

#include <tuple>

namespace starpu_gcc::ir
{

/* The conditions that must hold for a proof to be valid.  */
struct assumptions
{
  /* In terms of the task's parameters.  */
  expr at_call = truth_value (true);
  /* In terms of what is known when the loop starts.  */
  expr at_loop = truth_value (true);

  void add (expr condition);
  void add (const assumptions &other);

  expr
  all () const
  {
    return both (at_call, at_loop);
  }
};

/* Describes instances, each of which is one execution of something in a loop.
   What is not linear becomes an integer of which little or nothing is known, so
   the description may be too wide, but never too narrow.  */
class constraint_system
{
public:
  /* VARYING are the effects of the loop, and AROUND are the statements that
     enclose it.  */
  constraint_system (const effects &varying, const frames &around);

  /* Add an instance inside PATH, and return its number.  */
  int add_instance (const frames &path);

  /* Likewise for MADE, which may be under a condition of its own.  */
  int add_instance (const access &made);

  /* The polynomial for the index of ELEMENT, an access of INSTANCE.  */
  polynomial index_of (expr element, int instance);

  /* P, at the access of INSTANCE, in isl's notation.  */
  std::string text (const polynomial &p, int instance);

  void require (const std::string &condition);
  bool can_be (const std::string &condition) const;

  struct mark
  {
    size_t dimensions;
    size_t length;
  };

  /* `take_instances' removes the instances that have been added since
     `begin_instances' returned START.  It returns the condition that such
     instances surely exist.  */
  mark begin_instances ();
  std::string take_instances (mark start);

  /* The assumptions that rule out VIOLATION, and any wrapping around that the
     description ignores.  The result is nothing if no such assumptions are
     found that still let the instances occur.  */
  std::optional<assumptions> rule_out (const std::string &violation) const;

  /* Whether the description has no instance that cannot happen, given enough
     iterations.  */
  bool
  is_exact () const
  {
    return m_exact;
  }

  bool
  assumes_nothing () const
  {
    return m_violations.empty () && m_unbounded == 0;
  }

private:
  /* Where an expression is evaluated: in which instance, and at which of its
     frames.  */
  using point = std::pair<int, size_t>;

  bool varies (const monomial &factors) const;
  std::string new_dimension (expr invariant_value);
  std::string text_at (const polynomial &p, point where);
  std::string dimension (const monomial &factors, point where);
  void define (const std::string &name, expr atom, point where);
  void define_quotient (const std::string &name, expr atom, point where);
  std::optional<std::string> proved_value (expr e, point where);
  polynomial assumed_value (expr e, point where);
  std::string condition_text (expr condition, bool holds, point where);
  void add_frame (const frame &added, point where);

  const effects &m_varying;
  const frames &m_around;
  std::vector<frames> m_paths;

  /* For each dimension, its value if that is the same throughout the loop.  */
  std::vector<expr> m_dimensions;
  std::map<std::pair<monomial, point>, size_t> m_numbers;
  std::string m_text = "true";

  std::vector<std::string> m_violations;
  assumptions m_assumed;
  /* How many products may wrap around for all we know.  */
  int m_unbounded = 0;
  int m_quotients = 0;
  bool m_exact = true;
};

}

#endif
