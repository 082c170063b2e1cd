/* The task graph, for Graphviz.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/output.h"
#include "observation/units.h"

#include <algorithm>
#include <map>

namespace starpu_gcc::observation
{

namespace
{

/* Limits beyond which the picture is unreadable.  */
constexpr uint64_t most_nodes = 2000;
constexpr size_t most_edges = 10000;

/* dot routes an arrow through each row that it crosses.  With many more
   crossings than this it takes minutes, so we place the boxes ourselves.  */
constexpr size_t most_rows_crossed = 4000;

/* In points.  */
constexpr int row_height = 72;
constexpr int column_width = 144;

/* For each venue.  */
constexpr const char *node_colours[venue_count]
    = { "lightblue", "orange", "palegreen", "lightgrey" };

std::string
dot_string (const std::string &text)
{
  std::string result = "\"";
  for (char each : show_as_utf8 (text, false))
    if (each == '"' || each == '\\')
      result += { '\\', each };
    /* Graphviz reads `a&lt;' as `a<'.  */
    else if (each == '&' && text.find (';') != std::string::npos)
      result += "&amp;";
    else
      result += each;
  return result + '"';
}

std::string
node_name (uint64_t number)
{
  return "call" + std::to_string (number);
}

class graph final : public output
{
public:
  explicit graph (output_file &file) : m_file (file) {}

  void
  add (const step &settled) override
  {
    m_calls += settled.number != 0;
    if (settled.facts.kind == event_kind::inner_call)
      m_nested[{ settled.facts.task, settled.facts.place }]++;
    if (!settled.number || settled.number > most_nodes)
      return;
    m_nodes[settled.number] = settled.facts;
    for (const link &each : settled.links)
      if (each.joins_calls ())
        m_edges.emplace_back (settled.number, each.earlier->number);
  }

  void
  finish (const run_summary &summary) override
  {
    std::sort (m_edges.begin (), m_edges.end ());
    limit_edges ();
    std::map<uint64_t, std::string> positions = place_if_tangled ();
    std::string text = "digraph calls {\n  label=" + dot_string (caption ())
                       + (positions.empty () ? "" : ";\n  layout=nop")
                       + ";\n  node [shape=box, style=filled];\n";
    for (const auto &[number, facts] : m_nodes)
      {
        std::string details = text_of (facts.place) + ", "
                              + show_time (facts.duration ()) + " on "
                              + text_of (facts.lane);
        if (summary.ranks > 1)
          details += " of rank " + std::to_string (facts.rank);
        text += "  " + node_name (number)
                + " [label=" + dot_string (text_of (facts.task))
                + ", fillcolor=" + node_colours[facts.venue] + ", tooltip="
                + dot_string (details) + positions[number] + "];\n";
      }
    size_t nested = 0;
    for (const auto &[key, count] : m_nested)
      {
        nested++;
        text += "  nested" + std::to_string (nested)
                + " [shape=ellipse, style=dashed, label="
                + dot_string (text_of (key.first) + ": "
                              + show_count (count, "nested call"))
                + ", tooltip=" + dot_string (text_of (key.second))
                + (positions.empty ()
                       ? ""
                       : ", pos=\"" + std::to_string (2 * nested * column_width)
                             + "," + std::to_string (row_height) + "\"")
                + "];\n";
      }
    for (auto [later, earlier] : m_edges)
      text += "  " + node_name (earlier) + " -> " + node_name (later) + ";\n";
    m_file.write (text + "}\n");
    m_file.close ();
  }

private:
  /* Keep at most most_edges edges.  Calls that lose edges are dropped too, or
     they would look independent.  */
  void
  limit_edges ()
  {
    if (m_edges.size () <= most_edges)
      return;
    uint64_t first_dropped = m_edges[most_edges].first;
    m_nodes.erase (m_nodes.lower_bound (first_dropped), m_nodes.end ());
    while (!m_edges.empty () && m_edges.back ().first >= first_dropped)
      m_edges.pop_back ();
  }

  /* If the graph is too tangled for dot, return a `pos' attribute for each
     call, one row below all its predecessors.  Otherwise return an empty map.
     m_edges must be sorted.  */
  std::map<uint64_t, std::string>
  place_if_tangled () const
  {
    std::vector<int> rows (most_nodes + 1);
    for (auto [later, earlier] : m_edges)
      rows[later] = std::max (rows[later], rows[earlier] + 1);
    size_t crossed = 0;
    for (auto [later, earlier] : m_edges)
      crossed += rows[later] - rows[earlier];
    std::map<uint64_t, std::string> positions;
    if (crossed <= most_rows_crossed)
      return positions;

    std::vector<int> filled (rows.size ());
    for (const auto &[number, facts] : m_nodes)
      positions[number]
          = ", pos=\"" + std::to_string (column_width * filled[rows[number]]++)
            + "," + std::to_string (-row_height * rows[number]) + "\"";
    return positions;
  }

  std::string
  caption () const
  {
    std::string text = show_count (m_calls, "call");
    if (m_calls > m_nodes.size ())
      text = "The first " + std::to_string (m_nodes.size ()) + " of " + text;
    return text + ". Blue: cpu. Orange: opencl. Green: cuda. Grey: caller.";
  }

  output_file &m_file;
  std::map<uint64_t, event> m_nodes;
  std::vector<std::pair<uint64_t, uint64_t>> m_edges;
  uint64_t m_calls = 0;
  /* How many calls tasks have made, by callee and place.  */
  std::map<std::pair<text_id, text_id>, uint64_t> m_nested;
};

}

std::unique_ptr<output>
make_graph (output_file &file)
{
  return std::make_unique<graph> (file);
}

}
