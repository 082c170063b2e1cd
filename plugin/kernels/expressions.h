/* The expressions of the loop IR.  They have no side effects.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_EXPRESSIONS_H
#define STARPU_GCC_KERNELS_EXPRESSIONS_H

#include "kernels/types.h"

#include <cstdint>
#include <functional>
#include <map>
#include <set>

namespace starpu_gcc::ir
{

/* Operands have the type of the result, unless a comment says otherwise.  */
enum class op
{
  constant,
  /* The value of an array or a record: one operand for each part.  */
  initializer,

  /* Places.  An element's operands are an array or a handle, and a 64-bit
     index.  Pairs of a subscript and a size may follow: parts of the index that
     the language keeps below those sizes.  */
  variable,
  element,
  member,

  convert,
  negate,
  complement,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  /* The count has any integer type.  */
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  /* For integers.  */
  minimum,
  maximum,

  /* These give an int that is 0 or 1.  The last three take such ints.  */
  less,
  less_equal,
  equal,
  not_equal,
  logical_not,
  logical_and,
  logical_or,

  /* The first operand is 0 or 1.  */
  select,
  /* A function that every device has, by its name in OpenCL C.  */
  call
};

enum class storage
{
  /* A variable of the user's, or a generated one whose name is worth
     keeping.  */
  named,
  temporary,
  /* A loop's counter, which only the loop changes.  */
  counter,
  /* Given to the task, and never assigned.  */
  parameter,
  /* A handle to device memory that lasts until the task ends.  */
  scratch,
  /* A constant array or record.  */
  table,
  /* An array that the work-items of a group share.  */
  shared
};

struct node;

/* A reference to an expression.  Nodes are never freed, and equal expressions
   share one node.  */
class expr
{
public:
  expr () = default;
  explicit expr (const node *target) : m_node (target) {}

  const node *
  operator->() const
  {
    return m_node;
  }

  explicit operator bool () const { return m_node != nullptr; }

  expr operator[] (size_t operand) const;
  bool is (op code) const;

  bool
  operator== (expr other) const
  {
    return m_node == other.m_node;
  }

  bool
  operator!= (expr other) const
  {
    return m_node != other.m_node;
  }

  /* Orders nodes by when they were made, so that sets have the same order in
     every run.  */
  bool operator<(expr other) const;

private:
  const node *m_node = nullptr;
};

struct node
{
  op code = op::constant;
  type_ref type = nullptr;
  std::vector<expr> operands{};

  /* An integer's value, a real's bits as a double, or a member's index.  */
  int64_t value = 0;

  /* A function's name, or a variable's.  In a variable's, a colon ends the part
     that the user wrote, and messages show no more than that.  So "s:length" is
     our own variable for a part of the user's `s', and ":t" is entirely ours.
     Names that are made by adding to another one keep this meaning.  */
  std::string name{};
  storage where = storage::temporary;
  /* A table's contents.  For a handle that the task assigns, an initializer
     that lists the parameters that it may be.  */
  expr contents{};
  /* For a counter or a length: that it is never negative.  */
  bool non_negative = false;
  /* For a parameter: that an earlier task may still be computing it when the
     call is made.  */
  bool is_late = false;
  /* For a handle: that the user's parameter is a reference to its one element,
     and so is written with no subscript.  */
  bool is_reference = false;

  /* How many nodes the expression has when written out as a tree, up to a
     ceiling.  */
  size_t weight = 1;
  size_t age = 0;
};

/* How a variable's name ends if it is the subscript of the element that a
   pointer, an iterator or a span points to; and likewise for a reference.  */
inline const std::string pointer_suffix = ":at";
inline const std::string reference_suffix = ":referent";

using expr_set = std::set<expr>;
using expr_map = std::map<expr, expr>;

/* These constructors fold what they can without changing any result.  */
expr constant (type_ref type, int64_t value);
expr real_constant (type_ref type, double value);
expr initializer (type_ref type, const std::vector<expr> &parts);
expr element (expr array, expr index, const std::vector<expr> &bounded = {});
expr member (expr record, size_t index);
/* The vector of TYPE that starts at the element FIRST.  It counts as a member.
 */
expr packed (expr first, type_ref type);
expr convert (type_ref type, expr value);
expr unary (op code, expr value);
expr binary (op code, expr left, expr right);
expr choose (expr condition, expr if_true, expr if_false);
expr call (type_ref type, const std::string &name,
           const std::vector<expr> &arguments);

/* A new variable, unlike any other.  */
expr variable (const std::string &name, type_ref type,
               storage where = storage::named);
expr counter (const std::string &name, type_ref type, bool non_negative);
expr length_parameter (const std::string &name);
expr late_parameter (const std::string &name, type_ref type);
expr reference_parameter (const std::string &name, type_ref handle);
expr table (const std::string &name, expr contents);
expr handle_among (expr original, const expr_set &parameters);

/* A new variable that is like ORIGINAL.  */
expr twin (expr original);

/* VALUE != 0.  */
expr truth (expr value);
expr truth_value (bool value);

inline expr
number (int64_t value)
{
  return constant (int64 (), value);
}

inline expr
wide (expr value)
{
  return convert (int64 (), value);
}

expr operator+ (expr left, expr right);
expr operator- (expr left, expr right);
expr operator* (expr left, expr right);
expr operator/ (expr left, expr right);
expr operator% (expr left, expr right);
expr less (expr left, expr right);
expr equal (expr left, expr right);
expr both (expr left, expr right);
expr either (expr left, expr right);
expr negation (expr condition);
expr smaller (expr left, expr right);
expr larger (expr left, expr right);

/* Tests of a real, in forms that vectors have too.  */
expr is_nan (expr value);
expr has_minus_sign (expr value);

/* The quotient, rounded up, of numbers that are not negative.  */
expr divide_up (expr dividend, expr divisor);

bool is_constant (expr e, int64_t value);
double real_value (expr e);
bool is_place (expr e);
bool is_packed (expr e);

/* Whether E is an int that is 0 or 1.  */
bool is_condition (expr e);

/* The variable or handle that PLACE is part of.  */
expr root_of (expr place);

/* Whether PLACE is in a buffer.  */
bool is_in_buffer (expr place);

/* Whether MATCHES holds for E or any part of it.  */
bool contains (expr e, const std::function<bool (expr)> &matches);
bool mentions (expr e, expr part);
void add_variables (expr e, expr_set &variables);

/* E with each part replaced by what REPLACEMENT gives, unless that is null.
   Outer parts come first.  */
expr rewrite (expr e, const std::function<expr (expr)> &replacement);
expr substitute (expr e, const expr_map &replacements);

/* E with other OPERANDS.  */
expr rebuild (expr e, const std::vector<expr> &operands);

inline expr
expr::operator[] (size_t operand) const
{
  return m_node->operands[operand];
}

inline bool
expr::is (op code) const
{
  return m_node->code == code;
}

inline bool
expr::operator<(expr other) const
{
  return m_node->age < other.m_node->age;
}

}

#endif
