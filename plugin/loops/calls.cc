/* Following the calls in a parallel loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/library.h"

#include "frontend/cxx.h"
#include "loops/expressions.h"
#include "loops/walker.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

constexpr size_t deepest_call = 10;
/* For each call in the loop itself.  Further ones are treated as if their
 * bodies were not in sight.  */
constexpr int most_calls_followed = 64;
/* What a call of the mathematical library counts as.  */
constexpr int64_t library_weight = 24;

/* What a function does, with all that it calls.  */
struct callee_facts
{
  int64_t weight = 0;
  bool is_steady = false;
  /* Whether it may use memory that it is not passed.  */
  bool uses_globals = true;
};

bool
is_mathematical (tree callee)
{
  const guards::known_function *known = guards::find_known (callee);
  return (known && !*known->names)
         || (flags_from_decl_or_type (callee) & ECF_CONST)
         || (fndecl_built_in_p (callee)
             && SCALAR_FLOAT_TYPE_P (TREE_TYPE (TREE_TYPE (callee))));
}

callee_facts
facts_of (tree callee, size_t depth = 0)
{
  static std::unordered_map<unsigned, callee_facts> known;
  if (callee && is_mathematical (callee))
    return { library_weight,
             fndecl_built_in_p (callee) || DECL_IN_SYSTEM_HEADER (callee),
             false };
  if (callee && TREE_THIS_VOLATILE (callee))
    return { 0, true, false };
  if (!callee || !has_body (callee) || is_task (callee) || depth > deepest_call)
    return {};
  if (auto [found, is_new] = known.try_emplace (DECL_UID (callee)); !is_new)
    return found->second;

  callee_facts facts{ 0, true, false };
  std::set<tree> labels;
  walk (DECL_SAVED_TREE (callee), [&] (tree t) {
    if (TREE_CODE (t) == LABEL_EXPR)
      labels.insert (LABEL_EXPR_LABEL (t));
    facts.is_steady &= TREE_CODE (t) != LOOP_EXPR
                       && !(TREE_CODE (t) == GOTO_EXPR
                            && labels.count (GOTO_DESTINATION (t)));
    facts.uses_globals |= VAR_P (t) && is_global_var (t) && !TREE_READONLY (t);
    facts.weight += BINARY_CLASS_P (t);
    if (VL_EXP_CLASS_P (t) && TREE_OPERAND (t, 1))
      {
        callee_facts inner = facts_of (callee_of (t), depth + 1);
        facts
            = { facts.weight + inner.weight, facts.is_steady && inner.is_steady,
                facts.uses_globals || inner.uses_globals };
      }
    return true;
  });
  return known[DECL_UID (callee)] = facts;
}

bool
is_lock (tree callee)
{
  std::string name = callee ? lang_hooks.decl_printable_name (callee, 0) : "";
  return name.find ("lock") != std::string::npos
         && name.find ("block") == std::string::npos
         && name.find ("clock") == std::string::npos;
}

/* Whether CALLEE, a member of the library's, surely changes its object.  */
bool
is_mutator (tree callee)
{
  for (const char *name : { "operator=", "operator+=", "assign", "append",
                            "clear", "resize", "push_back", "emplace_back",
                            "pop_back", "insert", "emplace", "erase" })
    if (has_name (callee, name) && TREE_CODE (TREE_TYPE (callee)) == METHOD_TYPE
        && TREE_ADDRESSABLE (DECL_CONTEXT (callee))
        && DECL_IN_SYSTEM_HEADER (callee))
      return !cxx::is_std (DECL_CONTEXT (callee), "atomic")
             && !cxx::is_std (DECL_CONTEXT (callee), "__atomic_base");
  return false;
}

}

/* The result is where the value of CALLED points, and LEVEL is set to how it
 * varies.  */
walker::target
walker::call (tree called, variation &level)
{
  level = variation::none;
  /* One with no function is a sanitizer's check, whose operands the code goes
   * on to use.  */
  if (!TREE_OPERAND (called, 1))
    return {};
  tree callee = callee_of (called);
  if (!callee)
    value (TREE_OPERAND (called, 1));
  else if (is_builtin_with (callee, "object_size"))
    return {};

  std::vector<tree> outer = std::exchange (m_addressed, {});
  std::vector<tree> arguments;
  std::vector<target> targets;
  std::vector<variation> levels;
  for (int i = 3; i < TREE_OPERAND_LENGTH (called); i++)
    {
      tree argument = arguments.emplace_back (TREE_OPERAND (called, i));
      size_t addressed = m_addressed.size ();
      targets.push_back (POINTER_TYPE_P (TREE_TYPE (argument))
                             ? pointee (argument)
                             : target ());
      if (POINTER_TYPE_P (TREE_TYPE (argument))
          && TYPE_READONLY (TREE_TYPE (TREE_TYPE (argument))))
        m_addressed.resize (addressed);
      levels.push_back (POINTER_TYPE_P (TREE_TYPE (argument))
                            ? targets.back ().address
                            : value (argument));
      level = std::max ({ level, levels.back (),
                          m_counters.count (targets.back ().root)
                              ? variation::iteration
                              : variation::none });
    }

  variation of_arguments = level;
  callee_facts facts = facts_of (callee);
  bool only_accesses = TREE_CODE (called) == CALL_EXPR && is_accessor (called);
  bool has_pointer
      = std::any_of (arguments.begin (), arguments.end (), [] (tree each) {
          return POINTER_TYPE_P (TREE_TYPE (each));
        });
  bool is_simple = !facts.uses_globals && facts.is_steady
                   && DECL_IN_SYSTEM_HEADER (callee)
                   && (has_name (callee, "min") || has_name (callee, "max"));
  if (m_frames.empty ())
    {
      m_calls_left = most_calls_followed;
      found.weight += facts.weight;
      found.is_steady &= facts.is_steady;
      found.takes_lock |= is_lock (callee);
    }
  if (!only_accesses && !is_simple && (facts.uses_globals || has_pointer))
    {
      level = variation::iteration;
      for (tree each : m_addressed)
        note_value (each, NULL_TREE, level);
      m_before_call = found.uses.size ();
      m_has_call = true;
    }
  m_addressed = outer;

  target result;
  bool passes_local
      = std::any_of (targets.begin (), targets.end (), [] (const target &each) {
          return each.root != NULL_TREE;
        });
  if (passes_local && targets[0].root && is_mutator (callee))
    {
      record (use::reads, arguments[0], targets[0]);
      record (use::writes, arguments[0], targets[0]);
    }
  else if (callee && has_body (callee) && !is_task (callee)
           && !guards::find_known (callee)
           && (passes_local || (is_operator (callee, "()") && !m_watched))
           && m_frames.size () < deepest_call && m_calls_left-- > 0
           && std::none_of (
               m_frames.begin (), m_frames.end (),
               [=] (const frame &each) { return each.callee == callee; }))
    result = follow_call (callee, arguments, targets, levels);
  else if (passes_local)
    pass_to_unseen (called, arguments, targets);
  if (callee && TREE_THIS_VOLATILE (callee))
    m_flow.is_reached = false;

  /* The callee has been followed to a part of a local.  */
  if (result.root && !facts.uses_globals)
    level = of_arguments;
  if (only_accesses)
    {
      result.path
          = targets[0].path.empty () || (targets[0].is_inner && !result.root)
                ? ""
                : targets[0].path + "*";

      result.is_own
          = targets[0].is_own || m_counters.count (targets[0].root)
            || std::any_of (arguments.begin () + 1, arguments.end (),
                            [this] (tree each) { return keeps_apart (each); });
      result.is_indexed |= arguments.size () > 1;
    }
  return result;
}

walker::target
walker::follow_call (tree callee, const std::vector<tree> &arguments,
                     const std::vector<target> &targets,
                     const std::vector<variation> &levels)
{
  /* What is known of the callee's own variables and labels is about this call
   * alone.  */
  auto outer = std::tuple (m_levels, m_definitions, m_pointers, m_evaluated,
                           m_at_labels, m_passed, m_divergent_loops,
                           m_has_changed, m_skipped, m_before_call, m_has_call);
  int64_t weight = found.weight;
  bool is_steady = found.is_steady;
  size_t earlier_uses = found.uses.size ();
  auto at_entry = std::tuple (m_flow, m_touched_arrays, m_open_jumps);
  m_frames.push_back ({ callee });
  do
    {
      std::tie (m_flow, m_touched_arrays, m_open_jumps) = at_entry;
      found.uses.resize (earlier_uses);
      m_frames.back () = { callee };
      m_has_changed = false;
      m_evaluated.clear ();
      m_skipped.clear ();
      m_passed.clear ();
      m_pointers.clear ();
      tree parm = DECL_ARGUMENTS (callee);
      for (size_t i = 0; i < arguments.size () && parm;
           i++, parm = DECL_CHAIN (parm))
        {
          m_levels[parm] = std::max (m_levels[parm], levels[i]);
          m_definitions[parm] = NULL_TREE;
          if (POINTER_TYPE_P (TREE_TYPE (arguments[i])))
            m_pointers[parm] = targets[i];
        }
      statement (DECL_SAVED_TREE (callee));
    }
  while (m_has_changed);

  frame ended = m_frames.back ();
  m_frames.pop_back ();
  m_flow.meet (ended.at_return);
  m_open_jumps = std::get<2> (at_entry);
  std::tie (m_levels, m_definitions, m_pointers, m_evaluated, m_at_labels,
            m_passed, m_divergent_loops, m_has_changed, m_skipped,
            m_before_call, m_has_call)
      = outer;
  for (size_t i = earlier_uses; i < found.uses.size (); i++)
    if (found.uses[i].kind != use::reads)
      note_value (found.uses[i].root, NULL_TREE, variation::iteration);
  found.weight = weight;
  found.is_steady = is_steady;
  target result = ended.result.value_or (target ());
  result.is_inner = false;
  return result;
}

/* The known library says what it does with each pointer.  */
void
walker::pass_to_unseen (tree called, const std::vector<tree> &arguments,
                        const std::vector<target> &targets)
{
  tree callee = callee_of (called);
  const guards::known_function *known
      = callee ? guards::find_known (callee) : nullptr;
  std::string letters
      = known ? known->arguments + (ISDIGIT (*known->arguments) != 0) : "";
  std::vector<tree> types
      = callee ? parameter_types (TREE_TYPE (callee)) : std::vector<tree> ();
  for (bool writing : { false, true })
    for (size_t i = 0; i < arguments.size (); i++)
      {
        char letter = i < letters.size ()      ? letters[i]
                      : letters.empty ()       ? '-'
                      : letters.back () == 'q' ? 'x'
                      : letters.back () == 'p' ? 's'
                                               : '-';
        tree type = i < types.size () && POINTER_TYPE_P (types[i])
                        ? types[i]
                        : TREE_TYPE (arguments[i]);
        if (!targets[i].root || writing != (strchr ("wxoc", letter) != nullptr))
          continue;
        /* An atomic operation keeps its own order.  */
        if (known && known->action == STARPU_GCC_SYNCHRONIZE)
          record (use::synchronizes, arguments[i], targets[i]);
        else if (writing)
          record (use::writes, arguments[i], targets[i])->value
              = variation::iteration;
        else
          record (strchr ("rsbpq", letter) || TYPE_READONLY (TREE_TYPE (type))
                      ? use::reads
                      : use::escapes,
                  arguments[i], targets[i]);
        if (found.uses.back ().kind != use::reads)
          note_value (targets[i].root, NULL_TREE, variation::iteration);
      }
}

}
