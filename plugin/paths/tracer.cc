/* Starting a trace, and dividing and merging its paths.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

#include "frontend/declarations.h"
#include "translation/bodies.h"

namespace starpu_gcc::paths
{

namespace
{

/* A function has so many steps, and more in proportion to its size.  */
constexpr size_t steps_per_node = 100;
constexpr size_t steps_for_proof = 400000;

constexpr size_t most_guards = 40;

}

bool
has_guard (const std::vector<guard> &guards, const formula &truth)
{
  return std::any_of (guards.begin (), guards.end (),
                      [&] (const guard &each) { return each.holds == truth; });
}

size_t
body_size (tree function)
{
  static std::unordered_map<tree, size_t> sizes;
  auto [place, added] = sizes.try_emplace (function, 1);
  size_t &size = place->second;
  if (added)
    {
      tree body = find_body (function).value_or (written_function{}).body;
      walk (body, [&] (tree) { return ++size != 0; });
    }
  return size;
}

void
tracer::trace (tree function)
{
  std::optional<written_function> written = find_body (function);
  /* A nested function may change any variable.  */
  if (!written || with_nested_functions (function).size () > 1)
    return;
  m_most_steps = steps_for_proof + steps_per_node * body_size (function);
  here.reached = true;
  calls.push_back ({ function, DECL_SOURCE_LOCATION (function) });
  std::vector<formula> arguments;
  for (tree parm = written->parameters; parm; parm = DECL_CHAIN (parm))
    {
      tree type = object_type (parm);
      bool is_number = is_scalar (type) && !POINTER_TYPE_P (type);
      formula value = is_number ? symbols.anything (type)
                                : symbols.fresh ({ symbol_kind::given });
      symbols[value.as_symbol ()].decl = parm;
      if (is_scalar (type))
        m_memory.store (here.values, make_object (parm, type), type, value);
      else
        {
          formula own = make_object (parm, type);
          copy_members (own, value, type);
          value = own;
        }
      arguments.push_back (value);
    }
  for (tree parm = written->parameters; parm; parm = DECL_CHAIN (parm))
    fix_array_sizes (TREE_TYPE (parm));
  on_entry (arguments);
  run_body (written->body);
}

/* Returns whether the path goes on.  */
bool
tracer::spend (size_t steps)
{
  if ((m_steps += steps) > m_most_steps)
    {
      here.reached = false;
      on_lost_track ();
    }
  return here.reached;
}

/* Anything may have happened, even a jump.  It IS_HARMLESS if it has surely not
   touched what is watched.  */
void
tracer::lose_track (bool is_harmless)
{
  is_harmless = (is_harmless || calls.back ().is_unrelated)
                && !any_derived (here.guards);

  m_memory.clobber_all (here.values, is_harmless);
  if (!is_harmless)
    on_lost_track ();

  on_escape (symbols.anything (ptr_type_node), true);
}

facts
tracer::known_facts ()
{
  facts known;
  for (const guard &each : here.guards)
    symbols.add_facts (each.holds, known);
  return known;
}

bool
tracer::is_optional (const facts &extents)
{
  std::set<symbol> sizes = symbols.sources (extents);
  for (const guard &each : here.guards)
    if (!each.enters_loop)
      {
        std::set<symbol> mentioned = symbols.sources ({ each.holds });
        bool is_option = false;
        bool is_data = false;
        for (symbol one : mentioned)
          {
            is_option |= symbols[one].decl && !sizes.count (one);
            is_data |= symbols[one].code == MEM_REF || symbols[one].is_derived;
          }
        if (is_option && !is_data)
          return true;
      }
  return false;
}

location_t
tracer::user_location () const
{
  for (auto each = calls.rbegin (); each != calls.rend (); ++each)
    if (!DECL_IN_SYSTEM_HEADER (each->function))
      return each->location;
  return calls.front ().location;
}

std::optional<bool>
tracer::decide (const formula &truth)
{
  if (std::optional<int64_t> constant = truth.as_constant ())
    return *constant != 0;
  if (has_guard (here.guards, truth))
    return true;
  if (has_guard (here.guards, negation (truth)))
    return false;

  const symbol_facts &test = symbols[truth.newest_symbol ()];
  if (test.operands.size () != 1
      || (test.code != GE_EXPR && test.code != EQ_EXPR))
    return {};
  bool affirmed = truth.as_symbol ();
  const formula &value = test.operands[0];
  facts known = known_facts ();
  if (proves (known, formula (-1) - value))
    return !affirmed;
  if (test.code == GE_EXPR ? proves (known, value) : proves (known, value - 1))
    return (test.code == GE_EXPR) == affirmed;
  return {};
}

void
tracer::assume (const formula &truth, bool enters_loop)
{
  const symbol_facts &test = symbols[truth.newest_symbol ()];
  bool affirmed = truth.as_symbol ();
  if (test.code == TRUTH_ANDIF_EXPR && affirmed && spend (1))
    {
      for (const formula &part : test.operands)
        assume (part, enters_loop);
      return;
    }
  if (truth.as_constant () || has_guard (here.guards, truth))
    return;

  guard described{ truth, enters_loop };
  if (here.guards.size () >= most_guards)
    {
      /* One that says nothing stands for them all.  */
      if (any_derived (here.guards) || symbols.is_derived (truth))
        on_lost_track ();
      here.guards.clear ();
      described = { symbols.fresh ({ symbol_kind::truth }) };
    }
  here.guards.push_back (described);
}

/* The truth of all the GUARDS that are not LEFT_OUT.  */
formula
tracer::conjunction (const std::vector<guard> &guards,
                     const std::vector<guard> &left_out)
{
  formula all = 1;
  for (const guard &each : guards)
    if (!has_guard (left_out, each.holds))
      all = symbols.both (all, each.holds);
  return all;
}

/* Make INTO stand for OTHER too.  Returns whether it lost values.  If INTO is
   the top of a loop's summary, BEFORE_LOOP is the newest symbol before that. */
bool
tracer::merge (path &into, path other, symbol before_loop)
{
  m_steps += other.values.size () / 8;
  if (!other.reached)
    return false;
  if (!into.reached)
    {
      into = std::move (other);
      return true;
    }
  bool lost = merge_watched (into, other, before_loop);
  auto shared = std::stable_partition (
      into.guards.begin (), into.guards.end (),
      [&] (const guard &each) { return has_guard (other.guards, each.holds); });
  size_t common = shared - into.guards.begin ();
  bool complete
      = common == into.guards.size () || common == other.guards.size ()
        || (into.guards.size () == common + 1
            && other.guards.size () == common + 1
            && has_guard (other.guards, negation (into.guards.back ().holds)));
  guard either;
  if (!complete)
    {
      /* What is left says that one of the two was taken.  */

      either = { symbols.either (conjunction (into.guards, other.guards),
                                 conjunction (other.guards, into.guards)) };
    }
  into.guards.resize (common);
  if (!complete)
    into.guards.push_back (either);
  return lost;
}

/* A statement is over that began with the EARLIER guards.  They are all there
   is to say, unless some of its paths were DEPARTURES.  */
void
tracer::restore_guards (const std::vector<guard> &earlier, int departures)
{
  if (departures == 0)
    here.guards = earlier;
}

void
tracer::branch (const formula &truth, const std::function<void ()> &if_true,
                const std::function<void ()> &if_false)
{
  if (!here.reached)
    return;

  if (std::optional<bool> decided = decide (truth))
    return *decided ? if_true () : if_false ();

  path other = here;
  std::vector<guard> earlier = here.guards;
  auto run_arm = [&] (const formula &holds, const std::function<void ()> &arm) {
    assume (holds);
    size_t count = here.guards.size ();
    arm ();
    return here.reached && here.guards.size () == count;
  };
  bool rejoin = run_arm (truth, if_true);
  std::swap (here, other);
  rejoin &= run_arm (negation (truth), if_false);
  merge (here, std::move (other));
  restore_guards (earlier, !rejoin);
}

/* End the path here, and add it to DESTINATION if there is one.  */
void
tracer::leave_for (path *destination)
{
  if (!here.reached)
    return;
  path left = std::exchange (here, {});
  if (destination)
    merge (*destination, std::move (left));
  else
    {
      m_endings++;
      m_departures++;
    }
}

}
