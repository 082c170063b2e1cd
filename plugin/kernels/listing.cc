/* The IR as text, for those who work on the passes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/listing.h"

#include "kernels/tiles.h"

#include "kernels/plan.h"
#include "kernels/schedule.h"

#include <utility>

namespace starpu_gcc::ir
{

std::string
listing::after (const std::string &pass, const statements &body)
{
  std::string previous = std::exchange (m_previous, lines (body, 1));
  return "after " + pass
         + (m_previous == previous ? ": no change\n" : ":\n" + m_previous);
}

std::string
listing::text (expr e)
{
  contains (e, [this] (expr part) {
    type_ref type = part->type->element ? part->type->element : part->type;
    m_printer.record_names.try_emplace (type, type->name);
    if (part.is (op::variable) && !m_printer.names.count (part))
      {
        int uses = ++m_name_uses[part->name];
        m_printer.names[part]
            = part->name + (uses > 1 ? "#" + std::to_string (uses) : "");
      }
    return false;
  });
  return m_printer.text (e);
}

std::string
listing::heading (const statement &each)
{
  std::string target = each.target ? text (each.target) : "";
  std::string value = each.value ? text (each.value) : "";
  std::string result;
  switch (each.kind)
    {
    case action::declare:
      return "declare " + m_printer.declaration (each.target->type, target);
    case action::assign:
      return target + " = " + value;
    case action::atomic:
      return "atomic " + target + " = " + value;
    case action::branch:
      return "if " + value;
    case action::repeat:
      return "while " + value;
    case action::count:
      result = "for " + target + " from " + value
               + (each.down ? " down to " : " up to ") + text (each.limit);
      if (!is_constant (each.step, 1))
        result += " by " + text (each.step);
      return each.is_independent ? result + ", independent" : result;
    case action::block:
      return "block " + std::to_string (each.label);
    case action::exit:
      return "exit " + std::to_string (each.label);
    case action::same_buffer:
      return "same buffer " + value;
    case action::nest:
      result = "nest over";
      for (const dimension &loop : each.nest->band)
        result += " " + text (loop.counter);
      for (const reduction &reduced : each.nest->reductions)
        for (expr place : reduced.places)
          result += ", reducing " + text (place);
      return result;
    case action::allocate:
      return "allocate " + target + "[" + value + "]";
    case action::launch:
      return "launch " + value + " (" + each.launched->summary + ")";
    case action::tiles:
      return "tiles " + value + " (" + each.band->summary + ")";
    case action::barrier:
      return "barrier";
    }
  return result;
}

std::string
listing::lines (const statements &list, size_t depth)
{
  std::string margin (2 * depth, ' ');
  std::string result;
  for (const statement &each : list)
    {
      result.append (margin).append (heading (each));
      if (each.is_loop () && each.where.line)
        result += "  # line " + std::to_string (each.where.line);
      result.append ("\n").append (lines (each.body, depth + 1));
      if (!each.otherwise.empty ())
        result.append (margin).append ("else\n").append (
            lines (each.otherwise, depth + 1));
    }
  return result;
}

}
