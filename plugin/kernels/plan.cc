/* What the host does to run a task on a device.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/plan.h"

#include "kernels/merging.h"
#include "kernels/skeletons/grid.h"

#include <algorithm>
#include <utility>

namespace starpu_gcc::ir
{

namespace
{

bool
is_exit_test (const statement &each)
{
  return each.is (action::branch) && each.otherwise.empty ()
         && each.body.size () == 1 && each.body[0].is (action::exit);
}

bool
needs_host (const statement &each)
{
  return each.is (action::launch) || each.is (action::allocate)
         || each.pinned_to_host;
}

/* Whether EACH, which AFTER follows, is the host's, whatever is inside it.  */
bool
is_host_control (const statement &each, const liveness &after)
{
  /* A handle cannot come back from a kernel.  */
  auto returns_handle = [&] (const statement &inner) {
    return inner.is (action::assign) && inner.target->type->is_handle ()
           && after.has (inner.target);
  };
  auto matches = [&] (const statement &inner) {
    return needs_host (inner) || returns_handle (inner);
  };
  return matches (each) || each.is (action::exit) || is_exit_test (each)
         || contains_statement (each.body, matches)
         || contains_statement (each.otherwise, matches);
}

/* A kernel cannot leave one of the host's blocks.  It says which to leave.  */
void
report_escapes (statements &list, const liveness &at_end)
{
  statements result;
  std::vector<liveness> after = at_end.after_each (list);
  for (size_t i = 0; i < list.size (); i++)
    {
      statement &each = list[i];
      statements alone = { each };
      if (is_host_control (each, after[i]) || !find_escape (alone))
        {
          if (!each.is (action::launch) && is_host_control (each, after[i]))
            {
              liveness inside = after[i].inside (each);
              report_escapes (each.body, inside);
              report_escapes (each.otherwise, inside);
            }
          result.push_back (std::move (each));
          continue;
        }

      expr way = variable ("way_out", int32 ());
      alone = { block (new_label (), alone) };
      int end = alone[0].label;
      std::set<int> labels;
      while (const statement *escape = find_escape (alone))
        {
          labels.insert (escape->label);
          *const_cast<statement *> (escape)
              = branch (truth_value (true),
                        { assign (way, constant (int32 (), escape->label)),
                          exit_block (end) });
        }
      alone[0].where = each.where;
      append (result,
              { assign (way, constant (int32 (), 0), each.where), alone[0] });
      for (int label : labels)
        result.push_back (branch (equal (way, constant (int32 (), label)),
                                  { exit_block (label) }));
    }
  list = std::move (result);
}

/* Give each launch in LIST, which AT_END follows, its own copy of the variables
   that only it needs.  Other code may need a variable of the same name in the
   device's memory, where all the work-items would share it.  */
void
separate_kernel_variables (statements &list, const liveness &at_end)
{
  std::vector<liveness> after = at_end.after_each (list);
  for (size_t i = 0; i < list.size (); i++)
    if (statement &each = list[i]; each.is (action::launch))
      {
        expr_set exposed = exposed_variables (each.body);
        expr_map own;
        for (expr variable : effects (each.body).assigned)
          if (!exposed.count (variable) && !after[i].has (variable))
            own[variable] = twin (variable);
        substitute (each.body, own);
      }
    else if (is_host_control (each, after[i]))
      {
        liveness inside = after[i].inside (each);
        separate_kernel_variables (each.body, inside);
        separate_kernel_variables (each.otherwise, inside);
      }
}

class planner
{
public:
  explicit planner (size_t private_bytes) : m_private_bytes (private_bytes) {}

  /* The variables that live in the device's memory.  */
  expr_set resident;

  /* LIST, which AT_END follows, with kernels around what the host cannot do. */
  statements
  divide (const statements &list, const liveness &at_end)
  {
    statements result;
    statements pending;
    std::vector<liveness> after = at_end.after_each (list);
    for (size_t i = 0; i < list.size (); i++)
      {
        statement each = list[i];
        bool is_control = is_host_control (each, after[i]);
        if (each.is (action::declare)
            && (!each.target->type->is_aggregate ()
                || resident.count (each.target)))
          continue;
        if (!is_control && needs_device (each))
          {
            pending.push_back (each);
            continue;
          }
        if (!pending.empty ())
          result.push_back (
              serial_kernel (std::exchange (pending, {}), after[i - 1]));
        if (each.is (action::launch))
          note_kernel (each.body, after[i]);
        else if (is_control)
          {
            liveness inside = after[i].inside (each);
            each.body = divide (each.body, inside);
            each.otherwise = divide (each.otherwise, inside);
          }
        result.push_back (std::move (each));
      }
    if (!pending.empty ())
      result.push_back (serial_kernel (pending, at_end));
    return result;
  }

private:
  bool
  needs_device (const statement &outer) const
  {
    auto is_there = [this] (expr part) {
      return resident.count (part) || is_in_buffer (part)
             || (part.is (op::variable) && part->type->is_aggregate ()
                 && part->where != storage::parameter);
    };
    return contains_statement ({ outer }, [&] (const statement &each) {
      bool found = false;
      for_each_operand (each,
                        [&] (expr e) { found |= contains (e, is_there); });
      return found;
    });
  }

  statement
  serial_kernel (const statements &body, const liveness &after)
  {
    note_kernel (body, after);
    size_t room = m_private_bytes;
    for (expr each : effects (body).assigned)
      if (!each->type->is_aggregate () || resident.count (each))
        continue;
      else if (each->type->size > room)
        resident.insert (each);
      else
        room -= each->type->size;
    return launch ({ { number (1) }, { number (1) } }, body, body[0].where,
                   "In order, on one work-item");
  }

  void
  note_kernel (const statements &body, const liveness &after)
  {
    for (expr each : effects (body).assigned)
      if (each->where != storage::shared
          && (after.has (each) || each->type->size > private_bytes_limit))
        {
          if (each->type->is_handle ())
            throw refusal{ body[0].where,
                           "a pointer that is set in a parallel loop is used "
                           "after it; use a subscript" };
          resident.insert (each);
        }
    for (expr each : exposed_variables (body))
      if (each->type->is_aggregate ()
          && (each->where == storage::named
              || each->where == storage::temporary))
        resident.insert (each);
  }

  size_t m_private_bytes;
};

void
remove_declarations (statements &list, const expr_set &variables)
{
  list.erase (std::remove_if (list.begin (), list.end (),
                              [&] (const statement &each) {
                                return each.is (action::declare)
                                       && variables.count (each.target);
                              }),
              list.end ());
  for (statement &each : list)
    {
      remove_declarations (each.body, variables);
      remove_declarations (each.otherwise, variables);
    }
}

/* Keep VARIABLES in scratch memory throughout BODY.  */
void
move_to_device (statements &body, const expr_set &variables)
{
  remove_declarations (body, variables);
  expr_map homes;
  statements allocations;
  for (expr each : variables)
    {
      auto [allocation, home] = home_in_scratch (each);
      homes[each] = home;
      allocations.push_back (allocation);
    }
  substitute (body, homes);
  body.insert (body.begin (), allocations.begin (), allocations.end ());
}

void
describe_kernel (statement &launch, const std::string &name)
{
  kernel described = *launch.launched;
  described.name = name;
  size_t bytes = 0;
  for (expr each : exposed_variables (launch.body))
    if (each->where != storage::table && each->where != storage::shared)
      {
        described.parameters.push_back (each);
        bytes += (each->type->size + 7) / 8 * 8;
      }
  if (bytes > argument_bytes_limit)
    throw refusal{ launch.where,
                   "a kernel would have over "
                       + std::to_string (argument_bytes_limit)
                       + " bytes of arguments; pass large values in a buffer" };
  launch.launched = std::make_shared<kernel> (described);
}

}

void
make_plan (statements &body, const std::string &name, size_t private_bytes)
{
  report_escapes (body, {});
  separate_kernel_variables (body, {});
  planner host (private_bytes);
  statements plan;
  size_t known;
  do
    {
      known = host.resident.size ();
      plan = host.divide (body, {});
    }
  while (host.resident.size () > known);
  move_to_device (plan, host.resident);
  merge_launches (plan);

  int count = 0;
  for_each_statement (plan, [&] (statement &each) {
    if (each.is (action::launch))
      describe_kernel (each, name + "_" + std::to_string (++count));
  });
  body = std::move (plan);
}

std::pair<statement, expr>
home_in_scratch (expr moved)
{
  type_ref type = moved->type;
  bool is_array = type->kind == category::array;
  expr handle
      = variable (moved->name, handle_to (is_array ? type->element : type),
                  storage::scratch);
  return { { action::allocate,
             {},
             handle,
             number (is_array ? static_cast<int64_t> (type->count) : 1) },
           is_array ? handle : element (handle, number (0)) };
}

std::vector<const statement *>
launches_in (const statements &plan)
{
  std::vector<const statement *> launches;
  for_each_statement (plan, [&] (const statement &each) {
    if (each.is (action::launch))
      launches.push_back (&each);
  });
  return launches;
}

}
