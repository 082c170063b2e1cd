/* Which variables of a parallel loop are private, and which places it only
   accumulates into.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/sharing.h"

#include "generic/cxx.h"
#include "frontend/parameters.h"
#include "loops/expressions.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

using use_list = std::vector<use>;

/* A larger array that is only passed on is taken to be shared.  */
constexpr HOST_WIDE_INT largest_guessed_private = 65536;

template <typename Test>
use_list
those (const use_list &uses, Test test)
{
  use_list found;
  std::copy_if (uses.begin (), uses.end (), std::back_inserter (found), test);
  return found;
}

bool
changes (const use &each)
{
  return each.kind == use::writes || each.kind == use::updates;
}

bool
is_covered (const std::set<cell> &written, cell part)
{
  for (cell each : written)
    if (each.first <= part.first)
      part.first = std::max (part.first, each.limit);
  return part.first >= part.limit;
}

/* Whether the subscripts of EACH are those that other iterations have too.  */
bool
is_alike_in_all (const use &each)
{
  return each.address < variation::control
         || (each.address == variation::control && each.is_divergent);
}

/* Whether the paths A and B may lead to the same bytes.  */
bool
may_meet (const std::string &a, const std::string &b)
{
  size_t common = std::min (a.size (), b.size ());
  return common > 0 && a.compare (0, common, b, 0, common) == 0
         && (a.size () > common ? a : b).find ('*', common)
                == std::string::npos;
}

bool
are_alike_updates (const use_list &uses)
{
  return std::all_of (uses.begin (), uses.end (), [&] (const use &each) {
    return each.kind == use::updates && each.made->is_like (*uses[0].made);
  });
}

bool
sets_one_constant (const use_list &uses)
{
  return std::all_of (uses.begin (), uses.end (), [&] (const use &each) {
    return each.kind == use::writes && each.constant && !each.made
           && INTEGRAL_TYPE_P (TREE_TYPE (each.place))
           && same (each.constant, uses[0].constant);
  });
}

/* Whether copies of an object of TYPE can stand in for it, as they could not
   for a lock.  */
bool
holds_only_numbers (tree type)
{
  type = strip_array_types (type);
  if (TREE_CODE (type) != RECORD_TYPE)
    return !AGGREGATE_TYPE_P (type) && !TYPE_VOLATILE (type)
           && !TYPE_ATOMIC (type);
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL
        && !holds_only_numbers (TREE_TYPE (field)))
      return false;
  return cxx::is_plain (type) && !cxx::is_std (type, "atomic");
}

class classifier
{
public:
  classifier (tree function, const counted_loop &loop, const body_uses &body)
      : m_function (function), m_loop (loop), m_body (body)
  {
  }

  sharing
  run ()
  {
    std::vector<tree> roots;
    for (const use &each : m_body.uses)
      if (each.root
          && std::count (roots.begin (), roots.end (), each.root) == 0)
        roots.push_back (each.root);
    m_memory = those (m_body.uses, [] (const use &each) { return !each.root; });
    for (tree root : roots)
      classify_local (root, those (m_body.uses, [=] (const use &each) {
                        return each.root == root;
                      }));
    classify_memory ();
    for (const reduction &each : m_result.reductions)
      check_companions (each);
    for (const use &each : m_companions)
      if (!is_reduced (*each.made))
        refuse_assigned (each);
    if (!m_body.hazards.empty () && !m_body.takes_lock)
      throw obstacle{ m_body.hazards[0].where, m_body.hazards[0].problem,
                      false };
    return m_result;
  }

private:
  [[noreturn]] static void
  refuse_carried (const use &culprit, tree named)
  {
    throw obstacle{
      culprit.where,
      "an iteration may read what an earlier one left in " + quoted_name (named)
          + ", and that is not a reduction; set it first in each iteration, or "
            "only accumulate into it, with one operator and in its own type",
      true
    };
  }

  [[noreturn]] static void
  refuse_assigned (const use &culprit)
  {
    throw obstacle{
      culprit.where,
      "perhaps only some iterations assign "
          + quoted_name (culprit.root ? culprit.root : culprit.place)
          + ", which is read afterwards; make it a minimum or a maximum, or "
            "give each iteration an element of an array",
      true
    };
  }

  /* Whether the function names ROOT outside the loop, but for its declaration
     and for other loops that write it first; or with ONLY_ADDRESS, whether it
     keeps its address there.  */
  bool
  is_named_outside (tree root, bool only_address) const
  {
    bool found = false;
    std::set<tree> passed;
    walk (DECL_SAVED_TREE (m_function), [&] (tree &t) {
      if (t == *m_loop.region || found)
        return false;
      if (is_region (t) && !only_address && mentions (TREE_OPERAND (t, 0), root)
          && !find_tree (
              t, [this] (tree inner) { return inner == *m_loop.region; }))
        {
          use_list theirs
              = those (find_uses (read_region (&t)).uses,
                       [=] (const use &each) { return each.root == root; });
          if (!theirs.empty () && theirs[0].kind != use::reads
              && theirs[0].kind != use::updates && is_alike_in_all (theirs[0]))
            return false;
        }
      if (TREE_CODE (t) == CALL_EXPR)
        for (int i = 0; i < call_expr_nargs (t); i++)
          passed.insert (bare (CALL_EXPR_ARG (t, i)));
      if (TREE_CODE (t) == DECL_EXPR)
        return false;
      /* A node is visited only once, so a variable is looked for from
         above.  */
      for (int i = 0; EXPR_P (t) && i < TREE_OPERAND_LENGTH (t); i++)
        if (tree operand = TREE_OPERAND (t, i))
          found |= only_address
                       ? TREE_CODE (t) == ADDR_EXPR && !passed.count (t)
                             && get_base_address (operand) == root
                       : operand == root;
      return true;
    });
    return found;
  }

  bool
  is_live (tree root) const
  {
    if (TREE_CODE (root) == RESULT_DECL || is_named_outside (root, true))
      return true;
    return AGGREGATE_TYPE_P (TREE_TYPE (root)) && !has_only_fields (root)
               ? is_named_outside (root, false)
               : is_read_after (m_function, m_loop, root);
  }

  bool
  has_only_fields (tree root) const
  {
    return std::none_of (
        m_body.uses.begin (), m_body.uses.end (), [=] (const use &each) {
          return each.root == root
                 && (each.is_indexed || each.kind == use::escapes);
        });
  }

  /* Iterations are to have their own ROOT, which USER is a use of.  */
  void
  check_copyable (tree root, const use &user) const
  {
    if (!cxx::is_plain (TREE_TYPE (root)))
      throw obstacle{
        user.where,
        "its iterations all change " + quoted_name (root)
            + "; declare that inside the loop, or give each its own element",
        true
      };
    if (is_named_outside (root, true))
      throw obstacle{
        user.where,
        "each iteration needs its own " + quoted_name (root)
            + ", but a pointer or a lambda outside the loop refers to that",
        false
      };
  }

  void
  share (tree root, const use_list &uses)
  {
    m_result.shared.insert (root);
    m_memory.insert (m_memory.end (), uses.begin (), uses.end ());
  }

  void
  classify_local (tree root, const use_list &uses)
  {
    use_list stores = those (uses, changes);
    use_list escapes = those (
        uses, [] (const use &each) { return each.kind == use::escapes; });
    if (std::count (m_loop.counters.begin (), m_loop.counters.end (), root))
      {
        if (!stores.empty ())
          throw obstacle{ stores[0].where,
                          "its body changes the counter " + quoted_name (root),
                          true };
        return;
      }
    tree type = strip_array_types (TREE_TYPE (root));
    if (TYPE_VOLATILE (type) || TYPE_ATOMIC (type)
        || (m_body.takes_lock && !cxx::is_plain (type))
        || std::any_of (uses.begin (), uses.end (), [] (const use &each) {
             return each.kind == use::synchronizes;
           }))
      return void (m_result.shared.insert (root));
    if (stores.empty ())
      return escapes.empty () ? void ()
                              : classify_passed (root, uses, escapes[0]);

    /* An array is scratch space if iterations would otherwise collide in
       it.  */
    use_list scratch = those (stores, [&] (const use &each) {
      auto is_read_later = [&] (const use &other) {
        return other.kind != use::writes
               && is_covered (other.written, each.part);
      };
      return each.is_indexed && each.kind == use::writes
             && is_alike_in_all (each) && !each.made
             && (!each.is_divergent
                 || std::any_of (uses.begin (), uses.end (), is_read_later));
    });
    bool has_elements
        = std::any_of (stores.begin (), stores.end (),
                       [] (const use &each) { return each.is_indexed; });
    /* An array that iterations first fill and then read is scratch space too,
       whatever its subscripts, unless the rest of the function uses it.  */
    bool is_filled
        = (uses[0].kind == use::writes || uses[0].kind == use::escapes)
          && std::none_of (stores.begin (), stores.end (),
                           [] (const use &each) { return each.is_own; })
          && std::any_of (uses.begin (), uses.end (),
                          [] (const use &each) { return !changes (each); });
    if (scratch.empty () && has_elements)
      {
        if (!is_filled || m_body.takes_lock)
          return share (root, uses);
        if (is_live (root))
          throw obstacle{
            stores[0].where,
            "it is not clear whether " + quoted_name (root)
                + " is scratch space, or has the loop's results; declare it "
                  "inside the loop, or subscript it with the counter",
            false
          };
        check_copyable (root, stores[0]);
        return m_result.privates.push_back ({ root, true, false });
      }
    classify_cells (root, uses, stores);
  }

  /* For ROOT, which the loop only reads but for passing its address on, first
     in PASSING.  */
  void
  classify_passed (tree root, const use_list &uses, const use &passing)
  {
    tree type = TREE_TYPE (root);
    bool is_scratch
        = holds_only_numbers (type)
          && int_size_in_bytes (type) <= largest_guessed_private
          && uses[0].kind == use::escapes
          && std::all_of (uses.begin (), uses.end (), is_alike_in_all);
    /* A scalar that starts with a value may be a running one.  */
    if (is_scratch && !is_named_outside (root, false)
        && (AGGREGATE_TYPE_P (type) || (VAR_P (root) && !DECL_INITIAL (root))))
      m_result.privates.push_back ({ root, true, false });
    else if (AGGREGATE_TYPE_P (type))
      m_result.shared.insert (root);

    else
      throw obstacle{ passing.where,
                      "a function that is not in sight may change "
                          + quoted_name (root)
                          + "; pass it a copy that the loop declares",
                      false };
  }

  /* For ROOT, of which each part that the loop STORES to must be private or a
     reduction.  */
  void
  classify_cells (tree root, const use_list &uses, const use_list &stores)
  {
    std::set<cell> parts;
    for (const use &each : stores)
      parts.insert (each.part);
    std::vector<reduction> reduced;
    std::optional<use> first_private;
    std::optional<use> conditional;
    bool is_read_first = AGGREGATE_TYPE_P (TREE_TYPE (root));
    for (cell part : parts)
      {
        use_list touching = those (
            uses, [=] (const use &each) { return each.part.overlaps (part); });
        use_list exposed = those (touching, [=] (const use &each) {
          return each.kind != use::writes
                 && !is_covered (each.written,
                                 { std::max (part.first, each.part.first),
                                   std::min (part.limit, each.part.limit) });
        });
        bool is_one_cell = std::all_of (
            touching.begin (), touching.end (), [=] (const use &each) {
              return !each.is_indexed && part.contains (each.part)
                     && each.part.contains (part);
            });
        auto always = m_body.always_written.find (root);
        bool is_always_written = always != m_body.always_written.end ()
                                 && is_covered (always->second, part);
        if (is_one_cell
            && (are_alike_updates (touching)
                || (sets_one_constant (touching) && !is_always_written)))
          reduced.push_back ({ touching });
        else if (is_one_cell
                 && std::all_of (touching.begin (), touching.end (),
                                 [] (const use &each) {
                                   return each.kind == use::writes && each.made;
                                 }))
          m_companions.insert (m_companions.end (), touching.begin (),
                               touching.end ());
        else if (!exposed.empty () && !cxx::is_plain (TREE_TYPE (root)))
          check_copyable (root, stores[0]);
        else if (!exposed.empty ())
          refuse_carried (exposed[0], root);
        else
          {
            use_list own = those (touching, changes);
            first_private = first_private.value_or (own[0]);
            /* The last iteration must write all the elements that any does.  */
            for (const use &each : own)
              if (each.is_indexed
                      ? each.is_divergent || each.address >= variation::control
                      : !is_always_written)
                conditional = conditional.value_or (each);
          }
      }

    bool is_in_private = first_private.has_value ();
    for (const reduction &each : reduced)
      is_in_private
          |= std::any_of (each.uses.begin (), each.uses.end (),
                          [] (const use &one) { return one.is_in_callee; });
    if (is_in_private)
      check_copyable (root, stores[0]);
    for (reduction &each : reduced)
      {
        each.is_in_private
            = std::any_of (each.uses.begin (), each.uses.end (),
                           [] (const use &one) { return one.is_in_callee; });
        const update *made = each.uses[0].made.get ();
        if (each.is_in_private && made
            && (made->key || !made->companions.empty () || made->is_negated))
          refuse_carried (each.uses[0], root);
        m_result.reductions.push_back (each);
      }
    if (!is_in_private)
      return void (m_result.shared.insert (root));

    bool is_copied_out = first_private && is_live (root);
    if (is_copied_out && conditional && !conditional->is_indexed)
      refuse_assigned (*conditional);
    if (is_copied_out && (conditional || !reduced.empty ()))
      throw obstacle{ conditional.value_or (*first_private).where,
                      "each iteration needs its own " + quoted_name (root)
                          + ", and the last may not set all that is read "
                            "afterwards; declare it inside the loop",
                      false };
    m_result.privates.push_back ({ root, is_read_first, is_copied_out });
  }

  /* Find the reductions and the histograms in shared memory, and the places
     that all iterations write.  */
  void
  classify_memory ()
  {
    std::set<const update *> placed;
    for (const use &each : m_memory)
      {
        auto meets = [&] (const use &other) {
          return same (other.place, each.place)
                 || (may_meet (other.path, each.path)
                     && (each.address != variation::none
                         || other.address != variation::none
                         || !each.is_indexed));
        };
        bool is_fixed = each.address == variation::none;
        if (each.kind == use::writes && each.made && is_fixed)
          m_companions.push_back (each);
        else if (each.kind == use::writes && each.address < variation::control
                 && !each.is_divergent && each.value >= variation::control)
          refuse_collision (each);
        if (each.kind != use::updates || each.is_own
            || placed.count (each.made.get ()))
          continue;

        use_list meeting = those (m_memory, meets);
        use_list own = those (meeting, [&] (const use &other) {
          return other.kind == use::updates && !other.is_own
                 && !other.is_in_callee && other.made->is_like (*each.made);
        });
        bool is_alone = std::all_of (
            meeting.begin (), meeting.end (), [&] (const use &other) {
              return other.kind == use::updates && !other.is_in_callee
                     && other.made->is_like (*each.made);
            });
        for (const use &one : own)
          placed.insert (one.made.get ());
        use_list exactly = those (meeting, [&] (const use &other) {
          return same (other.place, each.place);
        });
        if (is_fixed && !are_alike_updates (exactly))
          refuse_collision (each);
        else if (each.is_in_callee)
          throw obstacle{ each.where,
                          "a function that it calls updates "
                              + quoted_name (each.root)
                              + "; do that in the loop itself",
                          false };
        else if (is_fixed && is_alone && exactly.size () == meeting.size ())
          m_result.reductions.push_back ({ own });
        else
          add_histogram (own, !is_alone);
      }
  }

  void
  add_histogram (const use_list &uses, bool is_used_otherwise)
  {
    const update &made = *uses[0].made;
    if (!made.companions.empty () || made.key
        || !number_kind (TREE_TYPE (made.place))
        || ((made.operation == TRUTH_AND_EXPR
             || made.operation == TRUTH_OR_EXPR)
            && TREE_CODE (TREE_TYPE (made.place)) != BOOLEAN_TYPE))
      throw obstacle{ uses[0].where,
                      "iterations may update the same element of "
                          + quoted_name (made.place)
                          + ", in a way that needs their order",
                      false };
    bool precedes_call
        = std::any_of (uses.begin (), uses.end (), [] (const use &each) {
            return each.precedes_call || each.path.empty ();
          });
    m_result.histograms.push_back (
        { uses, is_used_otherwise || precedes_call });
  }

  /* Under a lock, or in a thread's own variable, that may be meant.  */
  void
  refuse_collision (const use &culprit) const
  {
    tree base = get_base_address (culprit.place);
    if (!m_body.takes_lock && !TREE_THIS_VOLATILE (culprit.place)
        && !culprit.is_in_callee
        && !(base && VAR_P (base) && DECL_THREAD_LOCAL_P (base)))
      throw obstacle{ culprit.where,
                      "its iterations all write " + quoted_name (culprit.place)
                          + ", at the same place; give each its own, by "
                            "declaring that inside the loop",
                      true };
  }

  bool
  is_reduced (const update &made) const
  {
    return std::any_of (
        m_result.reductions.begin (), m_result.reductions.end (),
        [&] (const reduction &each) {
          return std::any_of (
              each.uses.begin (), each.uses.end (), [&] (const use &one) {
                return one.kind == use::updates && one.made.get () == &made;
              });
        });
  }

  /* Check the companions of the minimum or maximum FOUND.  Each must be a fixed
     place that the loop does not otherwise use.  */
  void
  check_companions (const reduction &found) const
  {
    for (const use &each : found.uses)
      for (tree companion :
           each.made ? each.made->companions : std::vector<tree> ())
        {
          tree place = bare (TREE_OPERAND (companion, 0));
          use_list all = those (m_body.uses, [=] (const use &other) {
            return same (other.place, place);
          });
          if (all.empty () || TREE_ADDRESSABLE (TREE_TYPE (place))
              || !std::all_of (all.begin (), all.end (),
                               [&] (const use &other) {
                                 return other.kind == use::writes && other.made
                                        && same (other.made->place, each.place)
                                        && other.address == variation::none;
                               }))
            throw obstacle{ each.where,
                            "what it does on finding a new "
                                + quoted_name (each.place)
                                + " depends on the earlier iterations",
                            true };
        }
    if (tree key = found.uses[0].made ? found.uses[0].made->key : NULL_TREE)
      for (const use &each : m_body.uses)
        if (changes (each) && !same (each.place, found.uses[0].place)
            && (mentions (key, each.place)
                || (!each.root && has_path_of (key, each))))
          throw obstacle{ each.where,
                          "it changes what it compares to find "
                              + quoted_name (found.uses[0].place)
                              + "; keep the best value in a variable too",
                          false };
  }

  /* Whether KEY reads from the array that STORE writes to.  */
  bool
  has_path_of (tree key, const use &store) const
  {
    return std::any_of (
        m_body.uses.begin (), m_body.uses.end (), [&] (const use &each) {
          return each.kind == use::reads && may_meet (each.path, store.path)
                 && mentions (key, each.place);
        });
  }

  tree m_function;
  const counted_loop &m_loop;
  const body_uses &m_body;
  /* The uses of all that is shared.  */
  use_list m_memory;
  use_list m_companions;
  sharing m_result;
};

}

sharing
find_sharing (tree function, const counted_loop &loop, const body_uses &uses)
{
  return classifier (function, loop, uses).run ();
}

}
