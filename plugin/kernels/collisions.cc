/* Whether two accesses in a loop may touch the same place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/collisions.h"

#include "kernels/strides.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* The polynomial indexes of two accesses, instances 0 and 1, in one array.  */
using index_pair = std::pair<polynomial, polynomial>;

/* The condition that the counter of LOOP is further on in instance LATER than
   in EARLIER.  */
std::string
comes_after (constraint_system &system, const statement &loop, int earlier,
             int later)
{
  polynomial now (1, { loop.target });
  std::string from = system.text (now, earlier);
  std::string to = system.text (now, later);
  std::string distance = loop.down ? from + "-" + to : to + "-" + from;
  return distance + ">=1 and " + distance
         + ">=" + system.text (exactly (loop.step), later);
}

/* Two indexes, read as subscripts of an array of several dimensions.  */
struct subscript_relation
{
  std::string same = "true";
  /* The condition that some subscripts differ by a whole row or more, in which
     case SAME does not decide.  */
  std::string too_far = "false";
  bool has_parameter = false;
};

/* CARRIES says for each stride how many to move into the next subscript.  */
subscript_relation
relate (constraint_system &system, index_pair indexes,
        const std::vector<polynomial> &strides, const std::vector<int> &carries,
        const effects &varying)
{
  subscript_relation result;
  for (size_t level = 0; level <= strides.size (); level++)
    {
      polynomial stride
          = level < strides.size () ? strides[level] : polynomial (1);
      polynomial left = indexes.first.divide (stride);
      polynomial right = indexes.second.divide (stride);
      if (level < strides.size ())
        {
          right = right - polynomial (carries[level]);
          indexes.second
              = indexes.second + stride * polynomial (carries[level]);
        }
      std::string difference = system.text (left, 0);
      difference += "-" + system.text (right, 1);
      result.same += " and " + difference + "=0";
      result.has_parameter |= (left - right).any_atom ([&] (expr atom) {
        return !varying.changes (atom);
      });
      if (level == 0)
        continue;
      std::string size
          = system.text (row_length (strides[level - 1], stride), 0);
      for (const char *relation : { ">=", "<=-" })
        result.too_far.append (" or ")
            .append (difference)
            .append (relation)
            .append (size);
    }
  return result;
}

/* Move on to the next choice of CARRIES, and tell whether there is one.  */
bool
advance (std::vector<int> &carries)
{
  constexpr size_t levels_tried = 2;
  for (size_t i = 0; i < std::min (carries.size (), levels_tried); i++)
    {
      int &carry = carries[carries.size () - 1 - i];
      carry = carry == 0 ? 1 : carry == 1 ? -1 : 0;
      if (carry != 0)
        return true;
    }
  return false;
}

/* The assumptions under which INDEXES differ, if they are split at STRIDES.
   CERTAIN is set if they surely collide.  */
std::optional<assumptions>
keep_apart (constraint_system &system, const index_pair &indexes,
            const std::vector<polynomial> &strides, const effects &varying,
            bool &certain)
{
  std::vector<int> carries (strides.size ());
  do
    {
      constraint_system attempt = system;
      subscript_relation relation
          = relate (attempt, indexes, strides, carries, varying);
      if (attempt.can_be (relation.same))
        {
          certain |= attempt.is_exact () && !relation.has_parameter;
          return {};
        }
      if (std::optional<assumptions> needed
          = attempt.rule_out (relation.too_far))
        return needed;
    }
  while (advance (carries));
  return {};
}

/* The condition that WRITE surely sets the element which READ reads later in
   the same iteration of the outermost loop.  READ is instance 0, and has
   INDEXES.  */
std::string
sets_before (constraint_system &system, const access &write, const access &read,
             const std::vector<std::string> &indexes)
{
  /* A branch that encloses both accesses is known to be taken for the write, if
     the two are in the same iteration.  */
  frames path;
  frames common;
  bool in_same_iteration = false;
  for (size_t i = 0; i < write.path.size (); i++)
    {
      const frame &each = write.path[i];
      bool shared = i < read.path.size () && each.owner == read.path[i].owner
                    && each.otherwise == read.path[i].otherwise;
      if (shared && !each.owner->is (action::count))
        in_same_iteration |= common.size () > 1;
      else
        path.push_back (each);
      if (shared && each.owner->is (action::count))
        common.push_back (each);
    }

  constraint_system::mark start = system.begin_instances ();
  int instance = system.add_instance (path);
  std::string earlier = &write < &read ? "true" : "false";
  for (size_t i = common.size (); i-- > 0;)
    {
      const statement &loop = *common[i].owner;
      polynomial now (1, { loop.target });
      std::string same
          = system.text (now, instance) + "=" + system.text (now, 0);
      earlier.insert (0, "(" + same + " and ").append (")");
      if (i > 0 && !in_same_iteration)
        earlier.insert (0, "(").append (
            " or (" + comes_after (system, loop, instance, 0) + "))");
    }
  system.require (earlier);

  element_pairs elements;
  pair_elements (write.place, read.place, elements);
  for (size_t i = 0; i < elements.size (); i++)
    system.require (
        indexes[i] + "="
        + system.text (system.index_of (elements[i].first, instance),
                       instance));
  return system.take_instances (start);
}

}

collision_tester::collision_tester (const statement &loop, const frames &around)
    : m_loop (loop), m_around (around), m_varying (loop)
{
}

collision
collision_tester::across_iterations (const access &first, const access &second)
{
  return test (first, second, true);
}

collision
collision_tester::at_all (const access &first, const access &second)
{
  return test (first, second, false);
}

collision
collision_tester::test (const access &first, const access &second, bool ordered)
{
  expr a = root_of (first.place);
  expr b = root_of (second.place);
  element_pairs elements;
  if (!may_alias (a, b) || !pair_elements (first.place, second.place, elements))
    return collision::none;
  if (is_in_buffer (first.place)
      && (m_varying.changes (a) || m_varying.changes (b)))
    return collision::possible;
  if (a != b)
    {
      if (is_in_buffer (first.place))
        assumed.add (negation (equal (a, b)));
      return collision::none;
    }

  constraint_system system (m_varying, m_around);
  system.add_instance (first);
  system.add_instance (second);
  if (ordered)
    system.require (comes_after (system, m_loop, 0, 1));
  std::vector<index_pair> indexes;
  for (auto [left, right] : elements)
    {
      polynomial index = system.index_of (left, 0);
      indexes.emplace_back (index, system.index_of (right, 1));
    }

  /* First as they are, with each product as an unknown.  */
  constraint_system whole = system;
  subscript_relation all;
  for (const index_pair &each : indexes)
    {
      subscript_relation one = relate (whole, each, {}, {}, m_varying);
      all.same += " and " + one.same;
      all.has_parameter |= one.has_parameter;
    }
  std::optional<assumptions> needed;
  bool certain = false;
  if (!whole.can_be (all.same))
    needed = whole.rule_out ("false");
  else
    certain = whole.is_exact () && !all.has_parameter;

  for (const index_pair &each : indexes)
    for (const std::vector<polynomial> &strides :
         guess_strides ({ each.first, each.second }, m_varying))
      if (!needed)
        {
          bool meet = false;
          needed = keep_apart (system, each, strides, m_varying, meet);
          certain = meet && indexes.size () == 1;
        }

  if (needed)
    assumed.add (*needed);
  return needed ? collision::none
         : certain && !first.conditional && !second.conditional
             ? collision::certain
             : collision::possible;
}

bool
collision_tester::is_covered (const access &read,
                              const std::vector<const access *> &writes) const
{
  constraint_system system (m_varying, m_around);
  system.add_instance (read.path);
  std::vector<std::string> indexes;
  for (expr part = read.place; !part->operands.empty (); part = part[0])
    if (part.is (op::element))
      indexes.insert (indexes.begin (),
                      system.text (system.index_of (part, 0), 0));

  std::string uncovered = "true";
  for (const access *write : writes)
    if (!write->conditional
        && mentions (shape_of (read.place), shape_of (write->place)))
      uncovered
          += " and not (" + sets_before (system, *write, read, indexes) + ")";
  return system.assumes_nothing () && !system.can_be (uncovered);
}

}
