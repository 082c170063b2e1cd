/* Starting the interpreter on a task or a caller, and the pragmas that state
   footprints. SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/interpreter.h"

#include "generic/cxx.h"
#include "library/types.h"
#include "generic/bodies.h"
#include "generic/written.h"
#include "footprints/recursion.h"
#include "kernels/solver.h"

namespace starpu_gcc::footprints
{

namespace
{

/* The steps that one task may take, and those that each node of its own body
   adds.  */
constexpr size_t steps_for_task = 400000;
constexpr size_t steps_for_caller = 20000;
constexpr size_t steps_for_node = 30;

size_t
nodes_in (tree function)
{
  size_t count = 0;
  walk_in_order (find_body (function).value_or (written_function{}).body,
                 [&] (tree) { return ++count != 0; });
  return count;
}

}

/* The value that a body is given for BOUND, the parameter with some INDEX.  The
   objects that stand in for vectors are added to VECTORS.  */
formula
interpreter::bind_parameter (const parameter &bound, int index,
                             std::map<symbol, size_t> &vectors)
{
  auto argument = [&] (int64_t offset, tree type, const std::string &name) {
    auto [known, is_new] = m_arguments.try_emplace ({ index, offset });
    atom leaf{ op::argument,
               {},
               8 * static_cast<int> (int_size_in_bytes (type)),
               !POINTER_TYPE_P (type) && TYPE_UNSIGNED (type),
               POINTER_TYPE_P (type),
               offset,
               index };
    leaf.range = range_of (TREE_CODE (type) == BOOLEAN_TYPE ? 1 : leaf.bits,
                           leaf.is_unsigned);
    if (!is_followed (type))
      leaf.type = type;
    leaf.name = name;
    describe_pointee (leaf, POINTER_TYPE_P (type) ? TREE_TYPE (type)
                                                  : void_type_node);
    leaf.is_reference = TREE_CODE (type) == REFERENCE_TYPE;
    leaf.is_valid = leaf.is_reference || bound.name == "this"
                    || bound.name == "__closure";
    leaf.is_untracked = bound.untracked && leaf.is_pointer;
    if (is_new)
      known->second = formula::of (m_atoms.add (leaf));
    if (&bound == m_watched && leaf.is_pointer
        && offset == static_cast<int64_t> (bound.pointer_offset))
      m_found.buffer = known->second.as_symbol ();
    return known->second;
  };
  tree type = bound.copied_class ? bound.copied_class : TREE_TYPE (bound.decl);
  if (is_scalar (type))
    return is_held (type) ? argument (0, type, bound.name) : 0;

  formula object = make_object (bound.decl);
  if (&bound == m_watched && bound.copied_class)
    m_container = object.as_symbol ();
  bool is_whole = for_each_scalar (type, [&] (int64_t offset, tree part,
                                              tree field,
                                              const std::string &path) {
    auto member = [&] (int64_t distance, tree each) {
      return argument (
          offset + distance, each,
          bound.name + path
              + (POINTER_TYPE_P (each) || !path.empty () ? "" : ".size ()"));
    };
    formula value = field && POINTER_TYPE_P (part)
                        ? in_container (field, member)
                        : member (0, part);
    if (field && has_attribute (field, "untracked"))
      m_atoms[m_atoms.base (value)].is_untracked = true;
    store (object + offset, part, value);
  });
  if (!is_whole && !bound.untracked)
    add_contents (object, m_atoms.wild_pointer ());
  m_found.objects[object.as_symbol ()].is_changed = false;
  if (bound.kind == STARPU_GCC_VECTOR)
    vectors[object.as_symbol ()] = index;
  return object;
}

/* The bytes in the extent of parameter INDEX of OWNER, in a call with
   ARGUMENTS.  */
std::optional<formula>
interpreter::extent_size (const task &owner, size_t index,
                          const std::vector<formula> &arguments)
{
  const parameter &sized = owner.parameters[index];
  if (!sized.extent && sized.kind != STARPU_GCC_VECTOR)
    return {};
  if (sized.kind == STARPU_GCC_VECTOR)
    {
      formula start = arguments[index] + sized.pointer_offset;
      return fetch (start + sizeof (void *), ptr_type_node)
             - fetch (start, ptr_type_node);
    }

  /* Extents are in terms of the wrapper's parameters.  */
  state before = m_here;
  size_t accesses = m_found.accesses.size ();
  size_t calls = m_calls.size ();
  int depth = m_depth;
  m_calls.push_back ({ owner.function, 0, sized.location });
  for (size_t i = 0; i < arguments.size (); i++)
    if (tree decl = owner.parameters[i].decl; is_scalar (TREE_TYPE (decl)))
      store (m_calls.back ().objects[decl] = make_object (decl),
             TREE_TYPE (decl), arguments[i]);
    else
      m_calls.back ().objects[decl] = arguments[i];
  std::optional<formula> size = size_of (sized.element);
  try
    {
      for (tree factor : *sized.extent)
        size = m_atoms.times (*size, evaluate (factor));
    }
  catch (const lost &)
    {
      size = {};
    }
  m_calls.resize (calls);
  m_depth = depth;
  m_found.accesses.resize (accesses);
  m_here = std::move (before);
  return size;
}

/* A call ends by destroying each OBJECT that it was given by value, for the
   parameter KEPT.  If the caller has moved a container there, that frees memory
   which earlier calls may still use.  */
void
interpreter::destroy_parameter (const parameter &kept, const formula &object)
{
  tree type = kept.element;
  tree destructor = cxx::complete_destructor (type);
  if (!destructor || !m_here.is_reached || kept.untracked)
    return;
  size_t first = m_found.accesses.size ();
  /* Where the destructor's pointers go says nothing about the body's.  */
  auto before
      = std::tuple (m_found.objects, m_found.pool, m_found.unseen, m_changed);
  call_site site{ build0 (ERROR_MARK, void_type_node),
                  destructor,
                  { object },
                  { build_pointer_type (type) },
                  {} };
  try
    {
      dispatch (site);
    }
  catch (const lost &)
    {
    }
  for (const auto &[name, facts] : std::get<0> (before))
    m_found.objects[name] = facts;
  std::tie (std::ignore, m_found.pool, m_found.unseen, m_changed) = before;
  for (size_t i = first; i < m_found.accesses.size (); i++)
    m_found.accesses[i].is_after_body = true;
}

std::vector<std::optional<formula>>
interpreter::run_task (const task &owner, tree function,
                       std::set<size_t> &changed_vectors)
{
  ir::renew_budget ();
  m_most_steps
      = m_steps + steps_for_task + steps_for_node * nodes_in (function);
  m_here = { true };
  m_calls = { { function, 0, DECL_SOURCE_LOCATION (function) } };
  call_site site{ function, function, {}, {}, {} };
  std::map<symbol, size_t> vectors;
  for (const parameter &each : owner.parameters)
    {
      site.arguments.push_back (bind_parameter (
          each, static_cast<int> (site.types.size ()), vectors));
      site.types.push_back (
          each.kind == STARPU_GCC_OBJECT ? TREE_TYPE (each.decl) : each.type);
    }
  std::vector<std::optional<formula>> sizes;
  for (size_t i = 0; i < owner.parameters.size (); i++)
    sizes.push_back (extent_size (owner, i, site.arguments));
  if (!enter (site))
    {
      summarize (site);
      if (m_watched)
        record_use (use_kind::loss, 0);
    }
  for (auto [object, index] : vectors)
    if (m_found.objects[object].is_changed)
      changed_vectors.insert (index);
  for (size_t i = 0; i < owner.parameters.size (); i++)
    if (owner.parameters[i].kind == STARPU_GCC_OBJECT && !m_watched)
      destroy_parameter (owner.parameters[i], site.arguments[i]);
  return sizes;
}

void
interpreter::run_caller (tree function, const task_index &tasks)
{
  m_tasks = &tasks;
  m_most_steps = steps_for_caller + steps_for_node * nodes_in (function);
  m_here = { true };
  m_calls = { { function, 0, DECL_SOURCE_LOCATION (function) } };
  call_site site{ function, function, {}, {}, {} };
  for (tree parm = find_body (function)->parameters; parm;
       parm = DECL_CHAIN (parm))
    {
      tree type = site.types.emplace_back (object_type (parm));
      atom leaf{ op::argument };
      leaf.is_pointer = POINTER_TYPE_P (type);
      site.arguments.push_back (is_scalar (type)
                                    ? formula::of (m_atoms.add (leaf))
                                    : any_value (type));
    }
  enter (site);
}

/* MARKER is a pragma.  If it is `reads' or `writes', make the accesses that it
   states.  */
void
interpreter::state_footprint (tree marker)
{
  const char *spelled = string_value (CALL_EXPR_ARG (marker, 0));
  std::string action = spelled ? spelled : "";
  m_found.registers_memory |= action.rfind ("register", 0) == 0;
  bool writes = action.rfind ("writes", 0) == 0;
  if (m_watched || (!writes && action.rfind ("reads", 0) != 0))
    return;

  /* C++ passes the operand's address; C, a null pointer to its type first.  */
  int next = c_dialect_cxx () ? 1 : 2;
  tree type = TREE_TYPE (TREE_TYPE (CALL_EXPR_ARG (marker, 1)));
  formula at = evaluate (CALL_EXPR_ARG (marker, next++));
  std::optional<cxx::container> elements = cxx::as_container (type);
  tree element = elements ? elements->element : TREE_TYPE (type);
  if (!element)
    return;
  formula count = 1;
  if (elements && elements->kind != cxx::container::array)
    {
      formula object = at;
      std::string whole = name_at (object, type);
      for_each_scalar (
          type, [&] (int64_t offset, tree, tree field, const std::string &) {
            name_member (object + offset, field, whole, "");
          });
      at = read (object + elements->pointer_offset, ptr_type_node);
      count = elements->count ? evaluate (elements->count)
              : elements->kind == cxx::container::span
                  ? read (object + elements->count_offset, size_type_node)
                  : m_atoms.make (op::floor_quotient,
                                  { read (object + elements->pointer_offset
                                              + sizeof (void *),
                                          ptr_type_node)
                                        - at,
                                    size_of (element) });
    }
  else if (!POINTER_TYPE_P (type))
    count = m_atoms.make (op::floor_quotient,
                          { size_of (type), size_of (element) });
  else if (c_dialect_cxx ())
    at = read (at, type);
  bool has_count = action.find ("count") != std::string::npos;
  if (has_count)
    count = evaluate (CALL_EXPR_ARG (marker, next++));

  size_t guards = m_here.guards.size ();
  formula offset;
  for (int i = call_expr_nargs (marker) - 2; i >= next; i -= 2)
    {
      formula runs = evaluate (CALL_EXPR_ARG (marker, i));
      formula stride = evaluate (CALL_EXPR_ARG (marker, i + 1));
      offset = offset + m_atoms.times (counter_below (runs), stride);
    }
  offset = offset + counter_below (count);
  /* A pragma in a recursive function states the accesses of all its deeper
     activations too.  */
  bool is_deep = false;
  bool is_covered = false;
  for (const recursion *each : m_recursions)
    {
      is_deep |= each->is_deep;
      is_covered |= each->is_deep && each->function == m_calls.back ().function;
    }
  if (access *made
      = is_covered ? nullptr
                   : record (at + m_atoms.times (offset, size_of (element)),
                             size_of (element), writes, STARPU_GCC_BYTES,
                             STARPU_GCC_EXISTS
                                 | (holds_data_pointers (element)
                                        ? STARPU_GCC_HAS_POINTERS
                                        : 0)))
    {
      made->is_stated = !is_deep;
      made->is_certain = false;
    }
  m_here.guards.resize (guards);

  /* Decide whether the pragma replaces the inferred accesses through this base.
     It does not if it names a single variable, which says nothing of its
     neighbours, or if another argument of the function has the same base.  */
  symbol base = m_atoms.base (at);
  const std::vector<formula> &arguments = m_calls.back ().arguments;
  if ((!has_count && POINTER_TYPE_P (type) && m_atoms[base].code != op::global)
      || std::count_if (
             arguments.begin (), arguments.end (),
             [&] (const formula &each) { return m_atoms.base (each) == base; })
             > 1)
    return;
  m_stated.insert (m_atoms[base].name);
  if (m_calls.size () == 2)
    m_found.stated.insert (m_atoms[base].name);
}

}
