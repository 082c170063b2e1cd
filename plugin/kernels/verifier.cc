/* Checking that the IR keeps its rules.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/verifier.h"

#include "kernels/divergence.h"
#include "kernels/plan.h"
#include "kernels/printer.h"
#include "kernels/skeletons/grid.h"
#include "kernels/warps.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

bool
is_vector (expr e)
{
  return e->type->kind == category::vector;
}

/* The type of E, or of its lanes.  */
type_ref
lane_type (expr e)
{
  return is_vector (e) ? e->type->element : e->type;
}

bool
is_number (expr e)
{
  return lane_type (e)->is_integer () || lane_type (e)->is_real ();
}

/* Whether E has the operands that expressions.h lays down for its code.  */
bool
is_well_typed (expr e)
{
  size_t count = e->operands.size ();
  auto all_have = [&] (size_t wanted, type_ref type) {
    return count == wanted
           && std::all_of (e->operands.begin (), e->operands.end (),
                           [=] (expr each) { return each->type == type; });
  };
  switch (e->code)
    {
    case op::constant:
    case op::variable:
      return count == 0;
    case op::initializer:
      return e->type->is_aggregate () || is_vector (e);
    case op::element:
      return count >= 2 && count % 2 == 0 && e[0]->type->element == e->type
             && !is_vector (e[0]) && e[1]->type == int64 ();
    case op::member:
      return count == 1
             && (is_packed (e)
                     ? is_vector (e) && e[0].is (op::element)
                     : e[0]->type->fields.at (e->value).type == e->type);
    case op::convert:
      return count == 1 && is_number (e) && is_number (e[0])
             && (!is_vector (e[0]) || e[0]->type->count == e->type->count);
    case op::negate:
      return all_have (1, e->type) && is_number (e);
    case op::complement:
      return all_have (1, e->type) && lane_type (e)->is_integer ();
    case op::add:
    case op::subtract:
    case op::multiply:
    case op::divide:
      return all_have (2, e->type) && is_number (e);
    case op::shift_left:
    case op::shift_right:
      return count == 2 && e[0]->type == e->type && lane_type (e)->is_integer ()
             && lane_type (e[1])->is_integer ();
    case op::remainder:
    case op::bit_and:
    case op::bit_or:
    case op::bit_xor:
    case op::minimum:
    case op::maximum:
      return all_have (2, e->type) && lane_type (e)->is_integer ();
    case op::less:
    case op::less_equal:
    case op::equal:
    case op::not_equal:
      return count == 2 && all_have (2, e[0]->type)
             && !e[0]->type->is_aggregate ();
    case op::logical_not:
      return all_have (1, int32 ());
    case op::logical_and:
    case op::logical_or:
      return all_have (2, int32 ());
    case op::select:
      return count == 3 && e[0]->type == int32 () && e[1]->type == e->type
             && e[2]->type == e->type;
    case op::call:
      return count > 0;
    }
  return false;
}

class verifier
{
public:
  verifier (const std::string &pass, stage reached, device_kind device)
      : m_pass (pass), m_stage (reached), m_device (device)
  {
  }

  void
  check_body (const statements &body)
  {
    check_list (body);
    for (expr each : exposed_variables (body))
      require (each->where != storage::counter
                   && each->where != storage::scratch,
               "is read where it has no value", each);
  }

private:
  void
  require (bool holds, const char *problem, expr subject = {}) const
  {
    if (!holds)
      throw refusal{ m_where,
                     "internal error: after the pass '" + m_pass + "', "
                         + (subject ? "'" + describe (subject) + "' " : "")
                         + problem };
  }

  /* Whether PLACE is in memory that work-items have in common.  The plan moves
     there the aggregates that a kernel is given.  */
  bool
  is_common (expr place) const
  {
    expr root = root_of (place);
    return is_in_buffer (place) || root->where == storage::shared
           || (m_stage == stage::launches && root->type->is_aggregate ());
  }

  void
  check_expression (expr e)
  {
    if (!m_checked.emplace (e, m_launch).second)
      return;
    for (expr operand : e->operands)
      check_expression (operand);
    require (is_well_typed (e), "has operands of the wrong types", e);
    /* The plan makes kernels of the vector code that skeletons leave.  */
    require (m_launch
                 || (e->where != storage::shared
                     && (!is_vector (e) || m_stage == stage::launches)),
             "is outside any kernel", e);
    if (is_vector (e) && m_device == device_kind::gpu)
      require (is_place (e) && e->type->size == widest_access,
               "is a vector that CUDA does not have", e);
    if (m_stage == stage::plan && !m_launch && e.is (op::variable))
      require (!e->type->is_aggregate () || e->where == storage::parameter
                   || e->where == storage::table,
               "is an aggregate on the host", e);
  }

  void
  check_store (const statement &each) const
  {
    require (each.target && each.value && is_place (each.target),
             "a store has no place or no value");
    require (each.target->type == each.value->type,
             "is given a value of another type", each.target);
    storage where = root_of (each.target)->where;
    require (is_in_buffer (each.target)
                 || (where != storage::parameter && where != storage::table),
             "is assigned, though it is constant", each.target);
    require (m_stage != stage::plan || m_launch
                 || each.target.is (op::variable),
             "is stored by the host", each.target);
  }

  void
  check_counted (const statement &loop) const
  {
    require (loop.target && loop.target->where == storage::counter,
             "a counted loop has no counter");
    effects changed (loop.body);
    require (!changed.assigned.count (loop.target), "is assigned in its loop",
             loop.target);
    for (expr each : { loop.value, loop.limit, loop.step })
      require (each && each->type == int64 (),
               "counts with other than 64-bit bounds", loop.target);
    /* Skeletons store into buffers that bounds are read from, where they have
       proved the places apart.  */
    if (m_stage != stage::loops)
      changed.stored.clear ();
    require (!changed.changes (loop.limit) && !changed.changes (loop.step),
             "has a loop that changes its own bounds", loop.target);
    require (!loop.step.is (op::constant) || loop.step->value > 0,
             "has a step that is not positive", loop.target);
  }

  void
  check_nest (const statement &nest) const
  {
    require (m_stage == stage::nests, "there is a nest");
    require (nest.body.size () == 1 && !find_escape (nest.body),
             "a nest is not one loop");
    const statement *loop = &nest;
    for (const dimension &each : nest.nest->band)
      {
        while (loop->target != each.counter && !loop->body.empty ())
          loop = &loop->body.back ();
        require (loop->is (action::count) && loop->target == each.counter,
                 "is in a band that does not have its loop", each.counter);
      }
  }

  void
  check_launch (const statement &launch)
  {
    require (m_stage >= stage::launches && !m_launch, "a launch is misplaced");
    require (!find_escape (launch.body), "a kernel leaves a block of the host");
    require (shared_bytes (launch.body) <= shared_bytes_limit,
             "a kernel has too much shared memory");
    const std::vector<expr> &sizes = launch.value->operands;
    for (size_t items = 1; items < sizes.size (); items += 2)
      require (sizes[items].is (op::constant),
               "is a size of a group, but no constant", sizes[items]);
    if (m_stage == stage::plan)
      check_parameters (launch);
    if (const statement *found = find_unsynchronised (launch))
      require (false,
               !found->target ? "only some work-items reach a barrier"
               : is_shuffle (found->value)
                   ? "is shuffled by only some work-items"
                   : "is stored by all the work-items of a group",
               found->target);
    m_launch = &launch;
    check_list (launch.body);
    m_launch = nullptr;
  }

  void
  check_parameters (const statement &launch) const
  {
    const std::vector<expr> &given = launch.launched->parameters;
    for (expr each : exposed_variables (launch.body))
      require (each->where == storage::table || each->where == storage::shared
                   || std::count (given.begin (), given.end (), each) == 1,
               "is not passed to the kernel that reads it", each);
  }

  void
  check_statement (const statement &each)
  {
    if (each.where.location)
      m_where = each.where;
    for_each_operand (each, [this] (expr e) { check_expression (e); });
    switch (each.kind)
      {
      case action::declare:
        return require (each.target.is (op::variable),
                        "is declared, though it is no variable", each.target);
      case action::atomic:
        require (m_launch && is_common (each.target)
                     && each.target->type->size >= 4,
                 "cannot be updated atomically", each.target);
        return check_store (each);
      case action::assign:
        return check_store (each);
      case action::branch:
      case action::repeat:
        require (each.value->type == int32 (), "is no condition", each.value);
        break;
      case action::count:
        check_counted (each);
        break;
      case action::block:
        m_labels.push_back (each.label);
        check_list (each.body);
        return m_labels.pop_back ();
      case action::exit:
        return require (
            std::count (m_labels.begin (), m_labels.end (), each.label) > 0,
            "an exit is outside its block");
      case action::same_buffer:
        return require (m_stage == stage::loops, "pointers are still compared");
      case action::nest:
        check_nest (each);
        break;
      case action::allocate:
        return require (m_stage >= stage::nests
                            && (!m_launch || m_device == device_kind::host)
                            && each.target->where == storage::scratch,
                        "cannot be allocated here", each.target);
      case action::launch:
        return check_launch (each);
      case action::tiles:
        require (m_device == device_kind::host && m_stage >= stage::nests,
                 "there are tiles");
        break;
      case action::barrier:
        return require (m_launch, "a barrier is outside any kernel");
      }
    check_list (each.body);
    check_list (each.otherwise);
  }

  void
  check_list (const statements &list)
  {
    for (const statement &each : list)
      check_statement (each);
  }

  const std::string &m_pass;
  stage m_stage;
  device_kind m_device;
  position m_where;
  /* The launch that the present statement is in, or null on the host.  */
  const statement *m_launch = nullptr;
  std::vector<int> m_labels;
  std::set<std::pair<expr, const statement *>> m_checked;
};

}

void
verify (const std::string &pass, stage reached, device_kind device,
        const statements &body)
{
  verifier (pass, reached, device).check_body (body);
}

}
