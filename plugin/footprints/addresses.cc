/* What a function does with an address, beyond reading and writing there.
   SPDX-License-Identifier: GPL-3.0-or-later

   The address is followed through arithmetic, local pointers and calls, with no
   account of order.  */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/addresses.h"
#include "footprints/effects.h"
#include "generic/bodies.h"
#include "generic/written.h"
#include "frontend/markers.h"
#include "trees.h"

namespace starpu_gcc::footprints
{

namespace
{

struct summary
{
  address_use use = address_use::none;
  /* Whether the function returns an address in the object.  */
  bool returns = false;
};

summary summary_of (tree function, uint64_t arguments);

class follower
{
public:
  summary
  run (const written_function &written, uint64_t arguments)
  {
    for (tree each = written.parameters; each;
         each = DECL_CHAIN (each), arguments >>= 1)
      if (arguments & 1)
        m_pointers.insert (each);
    for (size_t count = 0; count != m_pointers.size ();)
      {
        count = m_pointers.size ();
        m_found = {};
        m_seen.clear ();
        value (written.body);
      }
    return m_found;
  }

private:
  bool
  note (address_use use, bool happens = true)
  {
    if (happens)
      m_found.use = std::max (m_found.use, use);
    return false;
  }

  /* Whether the lvalue T is in the object.  */
  bool
  place (tree t)
  {
    for (; handled_component_p (t) || TREE_CODE (t) == NON_LVALUE_EXPR;
         t = TREE_OPERAND (t, 0))
      if (TREE_CODE (t) == ARRAY_REF)
        value (TREE_OPERAND (t, 1));
    if (TREE_CODE (t) == INDIRECT_REF || TREE_CODE (t) == MEM_REF)
      return value (TREE_OPERAND (t, 0));
    if (is_another_name (t))
      return place (DECL_VALUE_EXPR (t));
    if (TREE_CODE (t) == COND_EXPR)
      return choice (t, &follower::place);
    return note (address_use::unknown, value (t));
  }

  bool
  choice (tree t, bool (follower::*arm) (tree))
  {
    value (TREE_OPERAND (t, 0));
    bool a = TREE_OPERAND (t, 1) && (this->*arm) (TREE_OPERAND (t, 1));
    bool b = TREE_OPERAND (t, 2) && (this->*arm) (TREE_OPERAND (t, 2));
    m_is_mixed |= a != b;
    return a || b;
  }

  bool
  assign (tree to, tree from)
  {
    bool is_derived = value (from);
    to = bare_value (to);
    if (TREE_CODE (to) == RESULT_DECL)
      m_found.returns |= is_derived;
    else if (!DECL_P (to) || is_global_var (to) || is_another_name (to))
      {
        place (to);
        tree whole = get_base_address (to);
        note (whole && DECL_P (whole) && !is_global_var (whole)
                  ? address_use::unknown
                  : address_use::exposed,
              is_derived);
      }
    else if (is_derived)
      m_pointers.insert (to);
    else
      m_is_mixed |= m_pointers.count (to) && !integer_zerop (from);
    return is_derived;
  }

  bool
  call (tree t)
  {
    tree called = called_expression (t);
    tree callee = direct_callee (t);
    if (called && !callee)
      value (called);
    uint64_t arguments = 0;
    for (size_t i = 0; i < argument_count (t); i++)
      if (value (call_argument (t, i)))
        {
          note (address_use::unknown, i >= 64);
          arguments |= uint64_t{ 1 } << i % 64;
        }
    if (arguments == 0)
      return false;
    if (!callee)
      return note (address_use::unknown);
    if (has_name (callee, statement_marker))
      return false;

    if (const known_function *known = known_entry (callee))
      {
        const char *letters
            = known->arguments + (ISDIGIT (*known->arguments) != 0);
        for (size_t i = 0; i < 64; i++)
          note (address_use::unknown,
                (arguments >> i & 1)
                    && (i >= strlen (letters) || !strchr ("rsb", letters[i])));
        /* The result may point into the first argument, as that of strchr
           does.  */
        return (arguments & 1) && POINTER_TYPE_P (TREE_TYPE (t));
      }
    summary inner = summary_of (written_as (callee), arguments);
    note (inner.use);
    return inner.returns;
  }

  /* Whether the value of T is an address in the object.  */
  bool
  value (tree t)
  {
    if (!t)
      return false;
    if (TREE_CODE (t) != SAVE_EXPR && TREE_CODE (t) != TARGET_EXPR)
      return evaluate (t);
    auto [known, is_new] = m_seen.try_emplace (t);
    if (!is_new)
      return known->second;
    bool is_derived = evaluate (t);
    m_seen[t] = is_derived;
    return is_derived;
  }

  bool
  evaluate (tree t)
  {
    auto operand = [=] (int index) { return TREE_OPERAND (t, index); };
    if (is_another_name (t))
      return value (DECL_VALUE_EXPR (t));
    if (DECL_P (t))
      return m_pointers.count (t) > 0;
    if (COMPARISON_CLASS_P (t) || TREE_CODE (t) == POINTER_DIFF_EXPR)
      {
        bool a = value (operand (0));
        bool b = value (operand (1));
        note (address_use::unknown, a && b && m_is_mixed);
        return note (address_use::exposed,
                     a != b && !integer_zerop (bare_value (operand (a))));
      }
    switch (TREE_CODE (t))
      {
      CASE_CONVERT:
      case NON_LVALUE_EXPR:
      case SAVE_EXPR:
      case CLEANUP_POINT_EXPR:
      case VIEW_CONVERT_EXPR:
        if (!value (operand (0)))
          return false;
        return POINTER_TYPE_P (TREE_TYPE (t))
               || note (address_use::exposed,
                        TREE_CODE (TREE_TYPE (t)) == INTEGER_TYPE);
      case INDIRECT_REF:
      case MEM_REF:
      case COMPONENT_REF:
      case ARRAY_REF:
        place (t);
        return false;
      case ADDR_EXPR:
        return place (operand (0));
      case POINTER_PLUS_EXPR:
      case PREINCREMENT_EXPR:
      case POSTINCREMENT_EXPR:
      case PREDECREMENT_EXPR:
      case POSTDECREMENT_EXPR:
        value (operand (1));
        return value (operand (0));
      case COMPOUND_EXPR:
        value (operand (0));
        return value (operand (1));
      case COND_EXPR:
        return choice (t, &follower::value);
      case MODIFY_EXPR:
      case INIT_EXPR:
      case TARGET_EXPR:
        return assign (operand (0), operand (1));
      case DECL_EXPR:
        return VAR_P (operand (0)) && DECL_INITIAL (operand (0))
               && assign (operand (0), DECL_INITIAL (operand (0)));
      case CALL_EXPR:
      case AGGR_INIT_EXPR:
        return call (t);
      case BIND_EXPR:
        return value (BIND_EXPR_BODY (t));
      case TREE_VEC:
        {
          bool last = false;
          for (int i = 0; i < TREE_VEC_LENGTH (t); i++)
            last = value (TREE_VEC_ELT (t, i));
          return last;
        }
      case CONSTRUCTOR:
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS (t); i++)
          note (address_use::unknown, value (CONSTRUCTOR_ELT (t, i)->value));
        return false;
      case ASM_EXPR:
        return note (address_use::unknown);
      default:
        /* Statements drop the values of their parts.  */
        for (int i = 0; EXPR_P (t) && i < TREE_OPERAND_LENGTH (t); i++)
          note (address_use::unknown, value (operand (i)) && TREE_TYPE (t)
                                          && !VOID_TYPE_P (TREE_TYPE (t))
                                          && TREE_CODE (t) != EXPR_STMT);
        return false;
      }
  }

  std::unordered_set<tree> m_pointers;
  std::unordered_map<tree, bool> m_seen;
  /* Whether some of those may also point elsewhere.  */
  bool m_is_mixed = false;
  summary m_found;
};

/* The summary of FUNCTION, when the arguments in the mask ARGUMENTS are
   addresses in the object.  */
summary
summary_of (tree function, uint64_t arguments)
{
  constexpr int deepest = 50;
  static std::map<std::pair<tree, uint64_t>, summary> known;
  static int depth;
  std::optional<written_function> written = find_body (function);
  if (!written || stdarg_p (TREE_TYPE (function)) || depth > deepest
      || (DECL_CXX_CONSTRUCTOR_P (function)
          && DECL_HAS_IN_CHARGE_PARM_P (function)))
    return { address_use::unknown };

  /* A recursive call does nothing that the outer one does not.  */
  auto [place, is_new] = known.try_emplace (
      { function, arguments },
      summary{ address_use::none,
               POINTER_TYPE_P (TREE_TYPE (TREE_TYPE (function))) });
  if (!is_new)
    return place->second;
  depth++;
  summary found = place->second = follower ().run (*written, arguments);
  /* The summaries of inner calls assume that a recursive call adds nothing,
     which is valid only for the outermost call.  So the cache is cleared when
     that call ends.  */
  if (--depth == 0)
    known.clear ();
  return found;
}

}

address_use
use_of_address (tree function, size_t index)
{
  summary found = index < 64 ? summary_of (function, uint64_t{ 1 } << index)
                             : summary{ address_use::unknown };
  return found.returns ? address_use::exposed : found.use;
}

}
