/* What the functions that a parallel loop calls may do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/library.h"

#include "generic/cxx.h"
#include "loops/callees.h"
#include "loops/expressions.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

constexpr size_t deepest_summary = 10;
/* The weight of a call of the mathematical library, in statements.  */
constexpr int64_t library_weight = 24;

bool
is_named (tree callee, std::initializer_list<const char *> names)
{
  return std::any_of (names.begin (), names.end (), [=] (const char *name) {
    return has_name (callee, name);
  });
}

bool
is_mathematical (tree callee)
{
  const known_function *known = guards::find_known (callee);
  return (known && !*known->names)
         || (flags_from_decl_or_type (callee) & ECF_CONST)
         || (fndecl_built_in_p (callee)
             && SCALAR_FLOAT_TYPE_P (TREE_TYPE (TREE_TYPE (callee))));
}

bool
is_lock (tree callee)
{
  std::string name = lang_hooks.decl_printable_name (callee, 0);
  return name.find ("lock") != std::string::npos
         && name.find ("block") == std::string::npos
         && name.find ("clock") == std::string::npos;
}

/* Note in FACTS that CALLEE advances what POINTER points to, if that is a
   global or a parameter's object, or a member of either.  */
void
note_advanced (tree callee, tree pointer, callee_facts &facts)
{
  pointer = bare (pointer);
  if (TREE_CODE (pointer) == ADDR_EXPR)
    {
      tree place = bare (TREE_OPERAND (pointer, 0));
      if (is_untracked (place))
        return;
      while (TREE_CODE (place) == COMPONENT_REF)
        place = bare (TREE_OPERAND (place, 0));
      if (TREE_CODE (place) == INDIRECT_REF)
        return note_advanced (callee, TREE_OPERAND (place, 0), facts);
      facts.advances_global |= VAR_P (place) && is_global_var (place)
                               && !DECL_THREAD_LOCAL_P (place);
    }
  size_t number = 0;
  for (tree parm = DECL_ARGUMENTS (callee); parm;
       parm = DECL_CHAIN (parm), number++)
    if (parm == pointer)
      facts.advanced.insert (number);
}

callee_facts
find_facts (tree callee, size_t depth)
{
  static std::unordered_map<unsigned, callee_facts> known;
  if (!callee)
    return {};
  if (is_named (callee,
                { "rand", "random", "drand48", "lrand48", "mrand48", "strtok" })
      && DECL_IN_SYSTEM_HEADER (callee))
    return { library_weight, true, true, false, true };
  if (is_named (callee, { "rand_r", "erand48", "nrand48", "jrand48" })
      && DECL_IN_SYSTEM_HEADER (callee))
    return { library_weight, true, false, false, false, { 0 } };
  if (is_mathematical (callee))
    return { library_weight,
             fndecl_built_in_p (callee) || DECL_IN_SYSTEM_HEADER (callee),
             false };
  if (TREE_THIS_VOLATILE (callee)
      || is_builtin_with (callee, "__ubsan_handle_"))
    return { 0, true, false };
  if (!has_body (callee) || is_task (callee) || depth > deepest_summary)
    return { 0, false, true, is_lock (callee) };
  if (auto [found, is_new] = known.try_emplace (DECL_UID (callee)); !is_new)
    return found->second;

  callee_facts facts{ 0, true, false, is_lock (callee) };
  facts.has_only_scalar_globals = true;
  std::set<tree> labels;
  walk (DECL_SAVED_TREE (callee), [&] (tree t) {
    if (TREE_CODE (t) == LABEL_EXPR)
      labels.insert (LABEL_EXPR_LABEL (t));
    facts.is_steady &= TREE_CODE (t) != LOOP_EXPR
                       && !(TREE_CODE (t) == GOTO_EXPR
                            && labels.count (GOTO_DESTINATION (t)));
    if (VAR_P (t) && is_global_var (t))
      {
        bool may_change = !TREE_READONLY (t) && !DECL_ARTIFICIAL (t);
        facts.uses_globals |= may_change;
        facts.has_only_scalar_globals
            &= !may_change || (is_number (t) && !TREE_ADDRESSABLE (t));
      }
    facts.weight += BINARY_CLASS_P (t);
    if (is_increment (t)
        || (TREE_CODE (t) == MODIFY_EXPR
            && mentions (TREE_OPERAND (t, 1), TREE_OPERAND (t, 0))))
      note_advanced (callee,
                     build1 (ADDR_EXPR, ptr_type_node, TREE_OPERAND (t, 0)),
                     facts);
    if (!is_call (t) || !called_expression (t))
      return true;

    callee_facts inner = find_facts (direct_callee (t), depth + 1);
    facts.weight = std::min<int64_t> (facts.weight + inner.weight, INT32_MAX);
    facts.is_steady &= inner.is_steady;
    facts.uses_globals |= inner.uses_globals;
    facts.has_only_scalar_globals
        &= inner.has_only_scalar_globals || !inner.uses_globals;
    facts.takes_lock |= inner.takes_lock;
    facts.advances_global |= inner.advances_global;
    if (is_mutator (direct_callee (t)))
      inner.advanced.insert (0);
    for (size_t i = 0; i < argument_count (t); i++)
      if (tree type = TREE_TYPE (call_argument (t, i));
          POINTER_TYPE_P (type) && is_generator (TREE_TYPE (type)))
        inner.advanced.insert (i);
    for (size_t number : inner.advanced)
      if (number < argument_count (t))
        note_advanced (callee, call_argument (t, number), facts);
    return true;
  });
  if (facts.takes_lock || has_attribute (callee, "untracked"))
    {
      facts.advances_global = false;
      facts.advanced.clear ();
    }
  return known[DECL_UID (callee)] = facts;
}

bool
is_member_of (tree callee, std::initializer_list<const char *> classes)
{
  return callee && TREE_CODE (TREE_TYPE (callee)) == METHOD_TYPE
         && std::any_of (
             classes.begin (), classes.end (), [=] (const char *name) {
               return is_library_class (DECL_CONTEXT (callee), name);
             });
}

}

bool
is_library_class (tree type, const char *name)
{
  tree named = RECORD_OR_UNION_TYPE_P (type)
                   ? TYPE_NAME (TYPE_MAIN_VARIANT (type))
                   : NULL_TREE;
  return named && DECL_P (named) && has_name (named, name)
         && DECL_IN_SYSTEM_HEADER (named);
}

bool
is_generator (tree type)
{
  for (const char *name :
       { "mersenne_twister_engine", "linear_congruential_engine",
         "subtract_with_carry_engine", "discard_block_engine",
         "shuffle_order_engine" })
    if (is_library_class (type, name))
      return !TYPE_READONLY (type);
  return false;
}

callee_facts
facts_of (tree callee)
{
  return find_facts (callee, 0);
}

bool
is_mutator (tree callee)
{
  return is_named (callee,
                   { "operator=", "operator+=", "assign", "append", "clear",
                     "resize", "push_back", "emplace_back", "pop_back", "push",
                     "pop", "insert", "emplace", "erase" })
         && TREE_CODE (TREE_TYPE (callee)) == METHOD_TYPE
         && TREE_ADDRESSABLE (DECL_CONTEXT (callee))
         && DECL_IN_SYSTEM_HEADER (callee)
         && !is_member_of (callee, { "atomic", "__atomic_base",
                                     "__atomic_float", "_Bit_reference" });
}

const char *
hidden_change (tree callee)
{
  if (has_name (callee, "operator[]")
      && is_member_of (callee, { "map", "unordered_map" }))
    return "a map's '[]' may add an element while another iteration uses the "
           "map; read it with 'at', or count in an array";
  if (is_named (callee, { "operator=", "flip" })
      && is_member_of (callee, { "_Bit_reference" }))
    return "the elements of a 'vector<bool>' share their bytes; use a "
           "'vector<char>'";
  return nullptr;
}

}
