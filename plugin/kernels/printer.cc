/* The source of a plan's kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/printer.h"

#include "kernels/driver-faults.h"
#include "kernels/effects.h"
#include "kernels/expression-printer.h"
#include "kernels/liveness.h"
#include "kernels/plan.h"
#include "kernels/warps.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

size_t
alignment_of (type_ref type)
{
  if (type->kind == category::array)
    return alignment_of (type->element);
  size_t alignment = type->kind == category::record ? 1 : type->size;
  for (const field &each : type->fields)
    alignment = std::max (alignment, alignment_of (each.type));
  return alignment;
}

/* The variables that EACH names, other than as a loop's counter.  */
void
add_mentions (const statement &each, expr_set &variables)
{
  if (each.is (action::declare))
    return;
  for_each_operand (each, [&] (expr e) { add_variables (e, variables); });
  for (const statements *list : { &each.body, &each.otherwise })
    for (const statement &inner : *list)
      add_mentions (inner, variables);
}

expr_set
mentions_in (const statements &list)
{
  expr_set variables;
  for (const statement &each : list)
    add_mentions (each, variables);
  return variables;
}

/* Whether EACH adds to a real, atomically.  */
bool
is_real_atomic_sum (const statement &each)
{
  return each.is (action::atomic) && each.target->type->is_real ()
         && each.value.is (op::add) && each.value[0] == each.target;
}

/* How many work-items a group of LAUNCH has on each axis.  */
std::array<int64_t, 3>
group_shape (const statement &launch)
{
  std::array<int64_t, 3> items = { 1, 1, 1 };
  for (size_t axis = 0; 2 * axis < launch.value->operands.size (); axis++)
    items.at (axis) = launch.value[2 * axis + 1]->value;
  return items;
}

class printer
{
public:
  printer (const dialect &language, const std::string &file)
      : m_language (language), m_file (comment_text (file)), m_text (language)
  {
  }

  std::string
  print (const statements &plan)
  {
    std::vector<const statement *> launches = launches_in (plan);
    for (const statement *each : launches)
      m_taken.insert (each->launched->name);
    for (const statement *each : launches)
      for (expr variable : mentions_in (each->body))
        define_global (variable);
    define_loose_vectors (plan);
    if (m_language.real_atomics
        && contains_statement (plan, is_real_atomic_sum))
      m_out += m_language.real_atomics;
    for (const statement *each : launches)
      print_kernel (*each);
    return m_out;
  }

private:
  void
  line (const std::string &text)
  {
    m_out += std::string (2 * m_depth, ' ') + text + "\n";
  }

  std::string
  fresh_name (const std::string &wanted)
  {
    std::string stem = legal_name (wanted);
    std::string name = stem;
    for (int number = 2; !m_taken.insert (name).second; number++)
      name = stem + (stem.back () == '_' ? "" : "_") + std::to_string (number);
    return name;
  }

  /* Name VARIABLE until the present scope ends.  */
  std::string
  introduce (expr variable)
  {
    m_in_scope.push_back (variable);
    return m_text.names[variable] = fresh_name (variable->name);
  }

  void
  end_scope (size_t start)
  {
    for (; m_in_scope.size () > start; m_in_scope.pop_back ())
      {
        m_taken.erase (m_text.names[m_in_scope.back ()]);
        m_text.names.erase (m_in_scope.back ());
      }
  }

  /* Define the records in TYPE, with the host's layout.  */
  void
  define_records (type_ref type)
  {
    if (type->element)
      return define_records (type->element);
    if (type->kind != category::record || m_text.record_names.count (type))
      return;
    bool packed = type->size % alignment_of (type) != 0;
    for (const field &each : type->fields)
      {
        define_records (each.type);
        packed |= each.offset % alignment_of (each.type) != 0;
      }

    m_text.record_names[type] = fresh_name (type->name);
    line ("\n" + m_text.type_name (type) + "\n{");
    size_t end = 0;
    auto pad_to = [&] (size_t offset) {
      if (end < offset)
        line ("  unsigned char _gap" + std::to_string (end) + "["
              + std::to_string (offset - end) + "];");
    };
    for (size_t i = 0; i < type->fields.size (); i++)
      {
        const field &each = type->fields[i];
        pad_to (each.offset);
        line ("  " + m_text.declaration (each.type, m_text.field_name (type, i))
              + ";");
        end = each.offset + each.type->size;
      }
    pad_to (type->size);
    line (packed ? "} __attribute__ ((packed));" : "};");
  }

  /* PoCL's vload and vstore work in pieces, and are slower.  */
  void
  define_loose_vectors (const statements &plan)
  {
    std::set<std::string> lines;
    auto note = [&] (expr e) {
      if (is_packed (e)
          && m_text.packed_name (e->type) != m_text.type_name (e->type))
        lines.insert ("typedef " + m_text.type_name (e->type) + " "
                      + m_text.packed_name (e->type)
                      + " __attribute__ ((aligned (1)));");
      return false;
    };
    for_each_statement (plan, [&] (const statement &each) {
      for_each_operand (each, [&] (expr e) { contains (e, note); });
    });
    for (const std::string &each : lines)
      line (each);
  }

  void
  define_global (expr variable)
  {
    define_records (variable->type);
    if (variable->where == storage::table && !m_text.names.count (variable))
      line ("\n"
            + (m_language.constant
               + m_text.declaration (variable->type, introduce (variable)))
            + "\n  = " + m_text.text (variable->contents) + ";");
  }

  std::string
  parameter (expr variable, const effects &changed, bool handles_vary,
             bool synchronizes)
  {
    std::string name = introduce (variable);
    if (!variable->type->is_handle () || handles_vary)
      return m_text.declaration (variable->type, name);
    /* `restrict' would say that no other work-item writes the buffer, and so
       let this one keep a value from before a barrier.  */
    bool is_written = changed.stored.count (variable);
    return m_language.global + std::string (is_written ? "" : "const ")
           + m_text.type_name (variable->type->element) + " *"
           + (is_written && synchronizes ? "" : m_language.restricted) + name;
  }

  void
  print_kernel (const statement &launch)
  {
    const kernel &printed = *launch.launched;
    expr_set variables = mentions_in (launch.body);
    effects changed (launch.body);
    bool handles_vary
        = std::any_of (variables.begin (), variables.end (), [] (expr each) {
            return each->type->is_handle () && each->contents;
          });

    bool synchronizes = has_barrier (launch.body);

    size_t scope = m_in_scope.size ();
    std::string list;
    for (expr each : printed.parameters)
      list += (list.empty () ? "\n    " : ",\n    ")
              + parameter (each, changed, handles_vary, synchronizes);
    line ("\n/* " + m_file + ":" + std::to_string (launch.where.line) + ".  "
          + comment_text (printed.summary) + ".  */");
    if (trips_barrier_fault (launch.body))
      m_out += m_language.unoptimized_on_cpu;
    line (m_language.kernel (group_shape (launch), printed.resident_groups)
          + "\n" + printed.name + " (" + (list.empty () ? "void" : list)
          + ")\n{");
    m_depth++;
    for (expr each : variables)
      if (each->where == storage::shared)
        line (m_language.shared
              + m_text.declaration (each->type, introduce (each))
              + " __attribute__ ((aligned (16)));");
    print_list (launch.body);
    m_depth--;
    line ("}");
    end_scope (scope);
  }

  /* Whether VARIABLE, which only EACH has, may be declared further inside.  */
  static bool
  belongs_inside (const statement &each, expr variable)
  {
    bool is_own = false;
    for_each_operand (each, [&] (expr e) { is_own |= mentions (e, variable); });
    return !is_own
           && !(each.is_loop ()
                && exposed_variables (each.body).count (variable));
  }

  void
  print_list (const statements &list)
  {
    std::vector<expr_set> mentioned (list.size ());
    std::map<expr, int> counts;
    for (size_t i = 0; i < list.size (); i++)
      {
        add_mentions (list[i], mentioned[i]);
        for (expr variable : mentioned[i])
          counts[variable]++;
      }

    size_t scope = m_in_scope.size ();
    for (size_t i = 0; i < list.size (); i++)
      {
        const statement &each = list[i];
        bool initializes = false;
        for (expr variable : mentioned[i])
          if (m_text.names.count (variable)
              || (variable->where == storage::counter
                  && (!each.is (action::assign) || each.target != variable))
              || (counts[variable] == 1 && belongs_inside (each, variable)))
            continue;
          else if (each.is (action::assign) && each.target == variable
                   && !mentions (each.value, variable))
            initializes = true;
          else
            line (m_text.declaration (variable->type, introduce (variable))
                  + ";");
        if (initializes)
          line (m_text.declaration (each.target->type, introduce (each.target))
                + " = " + m_text.text (each.value) + ";");
        else
          print_statement (each);
      }
    end_scope (scope);
  }

  void
  print_braced (const statements &list, int indentation = 1)
  {
    m_depth += indentation;
    line ("{");
    m_depth++;
    print_list (list);
    m_depth--;
    line ("}");
    m_depth -= indentation;
  }

  void
  print_counted (const statement &loop)
  {
    size_t scope = m_in_scope.size ();
    std::string name = introduce (loop.target);
    bool inclusive
        = (loop.down ? loop.limit.is (op::subtract) : loop.limit.is (op::add))
          && is_constant (loop.limit[1], 1);
    std::string bound
        = bound_text (loop.target, inclusive ? loop.limit[0] : loop.limit);
    if (bound.find_first_of ("?&|^<>=") != std::string::npos)
      bound = "(" + bound + ")";
    std::string step
        = is_constant (loop.step, 1)
              ? (loop.down ? "--" : "++")
              : (loop.down ? " -= " : " += ") + m_text.value_text (loop.step);
    if (trips_epilogue_fault (loop))
      m_out += m_language.scalar_loop;
    if (loop.unrolling)
      m_out += "#pragma unroll " + std::to_string (loop.unrolling) + "\n";
    line ("for (" + m_text.declaration (loop.target->type, name) + " = "
          + m_text.value_text (loop.value) + "; " + name
          + (loop.down ? " >" : " <") + (inclusive ? "= " : " ") + bound + "; "
          + name + step + ")" + origin (loop));
    print_braced (loop.body);
    end_scope (scope);
  }

  /* BOUND keeps its cast if the comparison with COUNTER would be unsigned
     without it.  */
  std::string
  bound_text (expr counter, expr bound) const
  {
    return bound.is (op::convert) && bound[0]->type == integer_of (4, false)
                   && counter->type == int32 ()
               ? m_text.text (bound)
               : m_text.value_text (bound);
  }

  static std::string
  origin (const statement &loop)
  {
    return loop.where.line
               ? " /* Line " + std::to_string (loop.where.line) + ".  */"
               : "";
  }

  void
  print_atomic (const statement &update)
  {
    type_ref type = update.target->type;
    expr value = update.value.is (op::convert) ? update.value[0] : update.value;
    type_ref bits = integer_of (type->size, false);
    std::string bits_name
        = type->size == 8 ? m_language.atomic_long : m_text.type_name (bits);
    const char *space = root_of (update.target)->where == storage::shared
                            ? m_language.shared_pointer
                            : m_language.global;
    std::string address = "&" + m_text.text (update.target);
    std::string as_bits = "(" + (space + bits_name) + " *) " + address;

    if (m_language.real_atomics && is_real_atomic_sum (update))
      return line ("_add_atomically (" + address + ", " + m_text.text (value[1])
                   + ");");
    if (std::optional<std::string> name
        = type->is_integer () ? m_language.atomic (value->code, type)
                              : std::nullopt)
      return line (*name + " (" + (value->type == bits ? as_bits : address)
                   + ", " + m_text.text (value[1]) + ");");

    /* Try until no other work-item has come between.  */
    size_t scope = m_in_scope.size ();
    expr seen = variable ("seen", bits);
    expr before = variable ("before", type);
    std::string old = introduce (seen);
    std::string expected = introduce (variable ("expected", bits));
    std::string current = introduce (before);
    std::string result = m_text.text (
        substitute (update.value, { { update.target, before } }));
    line ("for (" + bits_name + " " + old + " = 0, " + expected + " = 1; " + old
          + " != " + expected + ";)");
    line ("  {");
    line ("    " + expected + " = " + old + ";");
    line ("    " + m_text.declaration (type, current) + " = "
          + (type->is_real () ? m_language.reinterpret (old, bits, type) : old)
          + ";");
    line ("    " + old + " = " + m_language.exchange (type->size) + " ("
          + as_bits + ", " + expected + ", (" + bits_name + ") ("
          + (type->is_real () ? m_language.reinterpret (result, type, bits)
                              : result)
          + "));");
    line ("  }");
    end_scope (scope);
  }

  std::string
  label (int number)
  {
    return "done_" + std::to_string (m_labels.at (number));
  }

  void
  print_statement (const statement &each)
  {
    switch (each.kind)
      {
      case action::assign:
        return line (m_text.assignment (each.target, each.value) + ";");
      case action::branch:
        line ("if (" + m_text.text (each.value) + ")");
        print_braced (each.body);
        if (each.otherwise.empty ())
          return;
        line ("else");
        return print_braced (each.otherwise);
      case action::repeat:
        line ("while (" + m_text.text (each.value) + ")" + origin (each));
        return print_braced (each.body);
      case action::count:
        return print_counted (each);
      case action::block:
        /* A block may have been copied, and a label may not.  */
        m_labels[each.label] = ++m_label_count;
        print_braced (each.body, 0);
        if (contains_statement (each.body, [&] (const statement &inner) {
              return inner.is (action::exit) && inner.label == each.label;
            }))
          line (label (each.label) + ":;");
        return;
      case action::exit:
        return line ("goto " + label (each.label) + ";");
      case action::barrier:
        return line (m_language.barrier + std::string (";"));
      case action::atomic:
        return print_atomic (each);
      default:
        return;
      }
  }

  const dialect &m_language;
  std::string m_file;
  expression_printer m_text;
  std::set<std::string> m_taken;
  std::vector<expr> m_in_scope;
  std::map<int, int> m_labels;
  int m_label_count = 0;
  std::string m_out;
  size_t m_depth = 0;
};

std::string
terse_text (expr e)
{
  expression_printer printer (opencl_dialect);
  printer.terse = true;
  return printer.text (e);
}

/* Whether E is a member that the user does not spell: a base class, or a
   library's own, such as the array in a std::array.  */
bool
is_unwritten_member (expr e)
{
  if (!e.is (op::member) || is_packed (e))
    return false;
  const field &chosen = e[0]->type->fields[e->value];
  return chosen.name.rfind ("_M_", 0) == 0
         || (chosen.name == "base" && chosen.type->kind == category::record);
}

/* Whether the user wrote all the names in E.  */
bool
is_written (expr e)
{
  return !contains (e, [] (expr part) {
    return is_unwritten_member (part)
           || (part.is (op::variable)
               && written_part (part->name) != part->name);
  });
}

bool
ends_with (const std::string &text, const std::string &end)
{
  return text.size () >= end.size ()
         && text.compare (text.size () - end.size (), end.size (), end) == 0;
}

/* A subscript, as a distance from where one of the user's pointers points.  */
struct pointer_offset
{
  /* The variable that holds the pointer's own subscript.  */
  expr pointer;
  /* Empty for none.  */
  std::string distance;
};

std::optional<pointer_offset>
as_pointer_offset (expr index)
{
  /* A counter is named after one pointer, but stands for all that move with it
     in its loop.  */
  if (index.is (op::variable) && index->where != storage::counter
      && !written_part (index->name).empty ()
      && (ends_with (index->name, pointer_suffix)
          || ends_with (index->name, reference_suffix)))
    return pointer_offset{ index, "" };
  bool adds = index.is (op::add);
  if (!adds && !index.is (op::subtract))
    return {};

  size_t side = adds && is_written (index[0]) ? 1 : 0;
  expr term = index[1 - side];
  std::optional<pointer_offset> found = as_pointer_offset (index[side]);
  if (!found || !is_written (term))
    return {};
  std::string text = terse_text (term);
  bool is_first = found->distance.empty ();
  if (!(adds && is_first) && text.find (' ') != std::string::npos)
    text = "(" + text + ")";
  if (is_first)
    found->distance = adds ? text : "-" + text;
  else
    found->distance += (adds ? " + " : " - ") + text;
  return found;
}

std::optional<std::string>
element_as_written (expr place)
{
  if (std::optional<pointer_offset> found = as_pointer_offset (place[1]))
    {
      const std::string &name = found->pointer->name;
      if (!found->distance.empty ())
        return written_part (name) + "[" + found->distance + "]";
      return written_part (name)
             + (ends_with (name, reference_suffix) ? "" : "[0]");
    }
  std::optional<std::string> array = as_written (place[0]);
  if (!array || (place[0]->is_reference && is_constant (place[1], 0)))
    return array;
  return *array + "[" + (is_written (place[1]) ? terse_text (place[1]) : "...")
         + "]";
}

}

std::string
print_kernels (const statements &plan, const dialect &language,
               const std::string &file)
{
  statements chosen = plan;
  choose_shuffles (chosen, language.has_shuffles);
  return printer (language, file).print (chosen);
}

std::string
written_part (const std::string &name)
{
  return name.substr (0, name.find (':'));
}

std::optional<std::string>
as_written (expr place)
{
  if (place.is (op::element))
    return element_as_written (place);
  if (place.is (op::member) && !is_packed (place))
    {
      std::optional<std::string> record = as_written (place[0]);
      if (!record || is_unwritten_member (place))
        return record;
      return *record + "." + place[0]->type->fields[place->value].name;
    }
  if (!place.is (op::variable) || written_part (place->name).empty ())
    return {};
  return written_part (place->name);
}

std::string
describe (expr e)
{
  std::optional<std::string> written = as_written (e);
  return written ? *written : terse_text (e);
}

std::string
comment_text (const std::string &text)
{
  std::string safe;
  for (char each : text)
    {
      bool is_plain = each != '*' && each != '\\' && each != '?'
                      && static_cast<unsigned char> (each) >= ' ';
      safe += is_plain ? each : '_';
    }
  return safe;
}

}
