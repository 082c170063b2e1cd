/* Combining a value over the work-items of a team, on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/totals.h"

#include "kernels/warps.h"

namespace starpu_gcc::ir
{

namespace
{

/* With no shuffles, a group's values are combined this many at a time, so two
   levels do.  */
constexpr int64_t fan_in = 16;

class combiner
{
public:
  combiner (accumulation kind, expr own, const team &workers)
      : m_kind (kind), m_own (own), m_team (workers)
  {
    /* One array for each type, so that many reductions fit.  */
    static std::map<type_ref, expr> arrays;
    expr &tree = arrays[own->type];
    if (!tree)
      tree = variable ("tree", array_of (own->type, gpu_group_size),
                       storage::shared);
    m_tree = tree;
  }

  statements
  with_shuffles () const
  {
    statements code;
    for (int64_t distance = warp_size / 2; distance > 0; distance /= 2)
      {
        expr other = variable ("other", m_own->type);
        statements step
            = { assign (other, shuffle_down (m_own, distance)), add (other) };
        if (m_team.is_whole_group ())
          append (code, step);
        else
          code.push_back (branch (less (number (distance), m_team.size), step));
      }
    if (!m_team.is_whole_group ())
      {
        code.push_back (assign (m_own, shuffle (m_own, leader ())));
        return code;
      }

    expr warp = number (warp_size);
    append (code,
            { branch (equal (m_item % warp, number (0)),
                      { assign (element (m_tree, m_item / warp), m_own) }),
              barrier (), assign (m_own, element (m_tree, number (0))),
              gather (number (0), number (gpu_group_size / warp_size), 1),
              barrier () });
    return code;
  }

  statements
  without_shuffles () const
  {
    statement publish = assign (element (m_tree, m_item), m_own);
    statements code = { publish, barrier () };
    auto level = [&] (expr takes_part, expr count, int64_t stride) {
      append (code, { branch (takes_part,
                              { gather (m_item, count, stride), publish }),
                      barrier () });
    };
    if (m_team.is_whole_group ())
      level (less (m_item, number (fan_in)), number (fan_in), fan_in);
    level (equal (m_team.member (), number (0)),
           m_team.is_whole_group () ? number (fan_in) : m_team.size, 1);
    append (code, { assign (m_own, element (m_tree, leader ())), barrier () });
    return code;
  }

private:
  expr
  leader () const
  {
    return m_item - m_team.member ();
  }

  statement
  add (expr part) const
  {
    return assign (m_own, accumulate (m_kind, m_own, part));
  }

  /* Of COUNT values in the tree, STRIDE apart from FIRST on, add all but the
     first.  */
  statement
  gather (expr first, expr count, int64_t stride) const
  {
    expr other = counter ("other", int32 (), true);
    return count_up (
        other, number (1), count,
        { add (element (m_tree, first + wide (other) * number (stride))) });
  }

  accumulation m_kind;
  expr m_own;
  team m_team;
  expr m_item = local_id (0);
  expr m_tree;
};

}

expr
team::member () const
{
  return is_whole_group ()
             ? local_id (0)
             : binary (op::bit_and, local_id (0), size - number (1));
}

statement
total_in_team (accumulation kind, expr own, const team &workers)
{
  combiner code (kind, own, workers);
  return if_shuffles (code.with_shuffles (), code.without_shuffles ());
}

}
