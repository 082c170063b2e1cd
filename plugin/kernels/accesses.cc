/* The reads and writes in a loop, and what each is inside.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/accesses.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

class collector
{
public:
  explicit collector (const std::function<bool (expr)> &wanted)
      : m_wanted (wanted)
  {
  }

  std::vector<access> found;

  void
  scan_loop (const statement &loop)
  {
    m_path = { { &loop } };
    for (m_part = 0; m_part < loop.body.size (); m_part++)
      scan (loop.body[m_part]);
  }

private:
  void
  scan (const statement &each)
  {
    m_owner = &each;
    for (expr operand : { each.value, each.limit, each.step })
      if (operand)
        scan_value (operand, false);
    if (each.is (action::assign))
      scan_place (each.target, true, false);
    /* This overrates what an exit skips, which is safe.  */
    m_after_exit |= each.is (action::exit);

    for (bool otherwise : { false, true })
      {
        m_path.push_back ({ &each, otherwise });
        for (const statement &inner : otherwise ? each.otherwise : each.body)
          scan (inner);
        m_path.pop_back ();
      }
  }

  void
  scan_value (expr e, bool conditional)
  {
    if (is_place (e))
      return scan_place (e, false, conditional);
    bool chooses
        = e.is (op::select) || e.is (op::logical_and) || e.is (op::logical_or);
    expr outer = m_guard;
    for (size_t i = 0; i < e->operands.size (); i++)
      {
        if (chooses && i > 0)
          m_guard = both (
              outer, i == 2 || e.is (op::logical_or) ? negation (e[0]) : e[0]);
        scan_value (e[i], conditional || (chooses && i > 0));
      }
    m_guard = outer;
  }

  void
  scan_place (expr place, bool writes, bool conditional)
  {
    for (expr part = place; !part->operands.empty (); part = part[0])
      if (part.is (op::element))
        scan_value (part[1], conditional);
    expr root = root_of (place);
    if (root != place && root->type->is_handle ())
      scan_place (root, false, conditional);
    if (m_wanted (root))
      found.push_back ({ place, writes, m_owner, m_path, m_part,
                         conditional || m_after_exit, m_guard });
  }

  const std::function<bool (expr)> &m_wanted;
  frames m_path;
  const statement *m_owner = nullptr;
  size_t m_part = 0;
  bool m_after_exit = false;
  expr m_guard = truth_value (true);
};

/* The places from the root to PLACE, without the root.  */
std::vector<expr>
way_to (expr place)
{
  std::vector<expr> steps;
  for (; !place->operands.empty (); place = place[0])
    steps.push_back (place);
  std::reverse (steps.begin (), steps.end ());
  return steps;
}

}

std::vector<access>
find_accesses (const statement &loop, const std::function<bool (expr)> &wanted)
{
  collector scanner (wanted);
  scanner.scan_loop (loop);
  return std::move (scanner.found);
}

std::vector<access>
find_handle_accesses (const statement &loop)
{
  return find_accesses (loop,
                        [] (expr root) { return root->type->is_handle (); });
}

expr
shape_of (expr place)
{
  if (place.is (op::element))
    return element (shape_of (place[0]), number (0));
  return place.is (op::member) ? member (shape_of (place[0]), place->value)
                               : place;
}

bool
pair_elements (expr a, expr b, element_pairs &pairs)
{
  std::vector<expr> left = way_to (a);
  std::vector<expr> right = way_to (b);
  /* A handle is not a part of its buffer.  */
  if (root_of (a)->type->is_handle () && left.empty () != right.empty ())
    return false;
  for (size_t i = 0; i < std::min (left.size (), right.size ()); i++)
    if (left[i].is (op::element))
      pairs.emplace_back (left[i], right[i]);
    else if (left[i]->value != right[i]->value)
      return false;
  return true;
}

std::vector<const statement *>
loops_in (const frames &list)
{
  std::vector<const statement *> loops;
  for (const frame &each : list)
    if (each.owner->is (action::count))
      loops.push_back (each.owner);
  return loops;
}

}
