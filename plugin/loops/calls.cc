/* Following the calls in a parallel loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/library.h"

#include "library/types.h"
#include "loops/callees.h"
#include "loops/expressions.h"
#include "loops/walker.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

constexpr size_t deepest_call = 10;
/* How many calls are followed for each call in the loop itself.  Further ones
   are treated as if their bodies were not visible.  */
constexpr int most_calls_followed = 256;
}

/* The result is where the value of CALLED points, and LEVEL is set to how it
   varies.  */
walker::target
walker::call (tree called, variation &level)
{
  level = variation::none;
  /* A call of an internal function is a sanitizer's check.  It can be ignored,
     because the code goes on to use its operands.  */
  if (!called_expression (called))
    return {};
  tree callee = direct_callee (called);
  if (!callee)
    value (called_expression (called));
  else if (is_builtin_with (callee, "object_size"))
    return {};

  std::vector<tree> outer = std::exchange (m_addressed, {});
  std::vector<tree> arguments = call_arguments (called);
  std::vector<target> targets;
  std::vector<variation> levels;
  for (tree argument : arguments)
    {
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

  /* Such an argument cannot show the callee an element of a histogram.  */
  auto leads_to_no_array = [] (tree argument, const target &at) {
    tree object = TREE_CODE (bare (argument)) == ADDR_EXPR
                      ? get_base_address (TREE_OPERAND (bare (argument), 0))
                      : NULL_TREE;
    return !POINTER_TYPE_P (TREE_TYPE (argument))
               ? !holds_data_pointers (TREE_TYPE (argument))
               : object
                     && (TREE_CODE (object) == STRING_CST
                         || (DECL_P (object)
                             && (at.is_inner
                                     ? !holds_data_pointers (TREE_TYPE (object))
                                     : at.root && is_number (object))));
  };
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
      found.takes_lock |= facts.takes_lock;
      check_call (callee, facts, arguments, targets);
    }
  if (!only_accesses && !is_simple && (facts.uses_globals || has_pointer))
    {
      level = variation::iteration;
      for (tree each : m_addressed)
        note_value (each, NULL_TREE, level);
      if ((facts.uses_globals && !facts.has_only_scalar_globals)
          || !std::equal (arguments.begin (), arguments.end (),
                          targets.begin (), leads_to_no_array))
        {
          m_before_call = found.uses.size ();
          m_has_call = true;
        }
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

/* Note a hazard if CALLEE, which has those FACTS, plainly changes what other
   iterations use too.  */
void
walker::check_call (tree callee, const callee_facts &facts,
                    const std::vector<tree> &arguments,
                    const std::vector<target> &targets)
{
  auto note = [this] (std::string problem) {
    found.hazards.push_back ({ m_where, std::move (problem) });
  };
  if (facts.advances_global)
    note (quoted_name (callee)
          + " changes a global that it also reads; give each iteration its own "
            "state, do that in the loop itself, or mark the global 'untracked' "
            "if its value does not matter");
  if (const char *problem = hidden_change (callee))
    {
      /* A bit's reference is a temporary, and says nothing of its vector.  */
      bool is_bit = !has_name (callee, "operator[]");
      if (is_bit ? m_has_shared_bits
                 : !targets[0].is_inner && !targets[0].is_own
                       && !targets[0].is_own_pointer)
        note (problem);
    }
  if (has_name (callee, "operator[]")
      && is_library_class (TREE_TYPE (TREE_TYPE (callee)), "_Bit_reference"))
    m_has_shared_bits = !targets[0].is_inner && !targets[0].is_own;

  const known_function *known = callee ? guards::find_known (callee) : nullptr;
  std::string letters
      = known && known->action != STARPU_GCC_SYNCHRONIZE
            ? known->arguments + (ISDIGIT (*known->arguments) != 0)
            : "";
  for (size_t i = 0; i < targets.size (); i++)
    {
      const target &at = targets[i];
      bool is_container
          = i == 0 && is_mutator (callee) && !has_name (callee, "operator=");
      bool is_common = at.address == variation::none
                       || (is_container && !at.is_own && at.is_indexed);
      /* Other functions are followed into the locals that they get.  */
      bool is_unfollowed
          = at.root && callee
            && (!has_body (callee) || is_generator (TREE_TYPE (at.root)));
      if (!at.is_inner && !at.path.empty () && is_common
          && !is_untracked (arguments[i])
          && (!at.root
              || (is_unfollowed && facts.advanced.count (i)
                  && m_flow.written[at.root].empty ()
                  && m_touched_arrays[at.root].empty ()))
          && (is_container || facts.advanced.count (i)
              || (i < letters.size () && strchr ("woc", letters[i])
                  && !is_divergent ())))
        note ("several iterations may have " + quoted_name (callee)
              + " change the same " + quoted_name (arguments[i])
              + "; give each its own");
    }
}

walker::target
walker::follow_call (tree callee, const std::vector<tree> &arguments,
                     const std::vector<target> &targets,
                     const std::vector<variation> &levels)
{
  /* What is known of the callee's own variables and labels is about this call
     alone.  */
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
  tree callee = direct_callee (called);
  const known_function *known = callee ? guards::find_known (callee) : nullptr;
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
          record (strchr ("rgsbpq", letter) || TYPE_READONLY (TREE_TYPE (type))
                      ? use::reads
                      : use::escapes,
                  arguments[i], targets[i]);
        if (found.uses.back ().kind != use::reads)
          note_value (targets[i].root, NULL_TREE, variation::iteration);
      }
}

}
