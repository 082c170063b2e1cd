/* A model's sets and maps, and the dependences between its blocks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/model.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* About half a second of isl's work.  It is counted in steps, so that builds
   are reproducible.  */
constexpr unsigned long steps_per_budget = 2000000;

/* The condition that an instance x of A runs before an instance y of B.  */
std::string
runs_before (const block_of_code &a, const block_of_code &b)
{
  std::string text = "false";
  std::string same = "true";
  for (size_t level = 0;; level++)
    {
      std::string number = std::to_string (level);
      text.append (" or (")
          .append (same)
          .append (" and x")
          .append (number)
          .append ("<y")
          .append (number)
          .append (")");
      same.append (" and x").append (number).append ("=y").append (number);
      if (a.positions[level] < b.positions[level])
        text.append (" or (").append (same).append (")");
      if (a.positions[level] != b.positions[level] || level + 1 == a.depth)
        return text;
    }
}

std::string
parameter_list (size_t count)
{
  std::string text = "[";
  for (size_t i = 0; i < count; i++)
    text += (i ? ",p" : "p") + std::to_string (i);
  return text + "]->";
}

}

isl_ctx *
scheduling_context ()
{
  static isl_ctx *const shared = [] {
    isl_ctx *created = isl::new_context (steps_per_budget);
    ISL (options_set_schedule_maximize_band_depth) (created, 1);
    ISL (options_set_schedule_whole_component) (created, 1);
    ISL (options_set_schedule_max_coefficient) (created, 16);
    ISL (options_set_schedule_max_constant_term) (created, 64);
    return created;
  }();
  return shared;
}

void
renew_scheduling_budget ()
{
  ISL (ctx_reset_operations) (scheduling_context ());
  ISL (ctx_reset_error) (scheduling_context ());
}

expr
coordinate (size_t level)
{
  static std::vector<expr> all;
  while (all.size () <= level)
    all.push_back (
        counter (":x" + std::to_string (all.size ()), int64 (), false));
  return all[level];
}

expr
model::add_parameter (expr value)
{
  expr added = variable (":p" + std::to_string (parameters.size ()), int64 (),
                         value ? storage::temporary : storage::parameter);
  parameters.push_back (added);
  if (value)
    values[added] = value;
  return added;
}

expr
model::parameter_named (const char *name) const
{
  return parameters.at (std::stoul (name + 1));
}

std::string
model::text (const polynomial &p, char letter) const
{
  std::string sum = "(" + std::to_string (p.coefficient ({}));
  for (const auto &[factors, coefficient] : p.terms ())
    if (!factors.empty ())
      {
        std::string name = factors[0]->name.substr (1);
        if (name[0] == 'x')
          name[0] = letter;
        sum += (coefficient < 0 ? "" : "+") + std::to_string (coefficient) + "*"
               + name;
      }
  return sum + ")";
}

std::string
model::instance (size_t block, char letter) const
{
  std::string text = "S" + std::to_string (block) + "[";
  for (size_t level = 0; level < blocks[block].depth; level++)
    text.append (level ? "," : "")
        .append (1, letter)
        .append (std::to_string (level));
  return text + "]";
}

isl::set
model::read_set (const std::string &text) const
{
  return ISL (set_read_from_str) (
      scheduling_context (),
      (parameter_list (parameters.size ()) + "{" + text + "}").c_str ());
}

isl::map
model::read_map (const std::string &text) const
{
  return ISL (map_read_from_str) (
      scheduling_context (),
      (parameter_list (parameters.size ()) + "{" + text + "}").c_str ());
}

isl::map
model::pairs (size_t from, size_t to, const std::string &condition) const
{
  return read_map (instance (from, 'x') + "->" + instance (to, 'y') + ":"
                   + condition);
}

std::string
model::same_place (const reference &a, const reference &b) const
{
  element_pairs ignored;
  if (root_of (a.place) != root_of (b.place)
      || !pair_elements (a.place, b.place, ignored))
    return "";
  std::string same = "true";
  for (size_t i = 0; i < std::min (a.subscripts.size (), b.subscripts.size ());
       i++)
    if (a.subscripts[i] && b.subscripts[i])
      same += " and " + text (*a.subscripts[i], 'x') + "="
              + text (*b.subscripts[i], 'y');
  return same;
}

/* Any two uses of a place keep their order if one writes.  That is more than
   the flow of values needs, but allows the same bands for less work.  */
dependence_graph
model::find_dependences () const
{
  dependence_graph graph;
  for (size_t from = 0; from < blocks.size (); from++)
    for (size_t to = 0; to < blocks.size (); to++)
      {
        std::set<std::string> conflicts;
        for (const reference &a : blocks[from].references)
          for (const reference &b : blocks[to].references)
            if (a.writes || b.writes)
              conflicts.insert (same_place (a, b));
        conflicts.erase ("");
        if (conflicts.empty ())
          continue;

        std::string any = "false";
        for (const std::string &each : conflicts)
          any += " or (" + each + ")";
        isl_map *found = ISL (map_intersect) (
            pairs (from, to, any).copy (),
            pairs (from, to, runs_before (blocks[from], blocks[to])).copy ());
        found = ISL (map_intersect_domain) (found, blocks[from].domain.copy ());
        found = ISL (map_intersect_range) (found, blocks[to].domain.copy ());
        isl::map dependence = ISL (map_coalesce) (
            ISL (map_intersect_params) (found, context.copy ()));
        if (!isl::holds (ISL (map_is_empty) (dependence)))
          graph[{ from, to }] = dependence;
      }
  return graph;
}

std::vector<group>
components (const group &members, const dependence_graph &graph)
{
  size_t count = members.size ();
  std::vector<std::vector<bool>> reaches (count, std::vector<bool> (count));
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < count; j++)
      reaches[i][j] = i == j || graph.count ({ members[i], members[j] });
  for (size_t k = 0; k < count; k++)
    for (size_t i = 0; i < count; i++)
      for (size_t j = 0; j < count; j++)
        reaches[i][j] = reaches[i][j] || (reaches[i][k] && reaches[k][j]);

  /* Each time, the first in the source that waits for no other component.  */
  std::vector<group> result;
  std::vector<bool> is_placed (count);
  for (size_t i = 0; i < count;)
    {
      bool is_ready = !is_placed[i];
      for (size_t j = 0; j < count; j++)
        is_ready
            = is_ready && (is_placed[j] || !reaches[j][i] || reaches[i][j]);
      if (!is_ready)
        {
          i++;
          continue;
        }
      group &component = result.emplace_back ();
      for (size_t j = 0; j < count; j++)
        if (reaches[i][j] && reaches[j][i])
          {
            component.push_back (members[j]);
            is_placed[j] = true;
          }
      i = 0;
    }
  return result;
}

}
