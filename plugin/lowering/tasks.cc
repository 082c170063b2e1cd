/* Emitting tasks, and describing them to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/tasks.h"

#include "generic/cxx.h"
#include "frontend/parameters.h"
#include "lowering/body.h"
#include "lowering/codelet.h"
#include "lowering/generated.h"
#include "lowering/launch.h"
#include "lowering/native.h"
#include "lowering/runtime.h"
#include "lowering/wrapper.h"
#include "arguments.h"
#include "lowering/footprints.h"
#include "lowering/clones.h"
#include "targets.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* The earliest priority that a program's own constructors can have.  */
constexpr int constructor_priority = MAX_RESERVED_INIT_PRIORITY + 1;

/* A variable for a structure of SIZE bytes whose value needs its own address,
   and so comes later.  */
tree
declare_structure (const std::string &symbol, size_t size)
{
  return declare_variable (
      symbol, build_array_type_nelts (ptr_type_node, size / sizeof (void *)));
}

void
define_structure (tree variable, tree value)
{
  TREE_TYPE (variable) = TREE_TYPE (value);
  define_variable (variable, value);
}

tree
pointer_to (tree variable)
{
  return fold_convert (ptr_type_node, address_of (variable));
}

tree
pointer_array (const std::string &symbol, const std::vector<tree> &variables)
{
  std::vector<tree> addresses (variables.size ());
  std::transform (variables.begin (), variables.end (), addresses.begin (),
                  pointer_to);
  return address_of (
      static_variable (symbol, array_of (ptr_type_node, addresses)));
}

/* A function called SYMBOL that runs CODE, which is in terms of PARMS.  */
tree
define_operation (const std::string &symbol, location_t where, tree code,
                  const std::vector<tree> &parms)
{
  function_builder operation (symbol, where, parms);
  if (code)
    operation.add (code);
  return operation.finish ();
}

/* The functions that move and destroy objects of the class of KEPT.  */
std::pair<tree, tree>
object_functions (const std::string &symbol, const parameter &kept)
{
  auto operations = kept.kind == STARPU_GCC_OBJECT
                        ? cxx::operations_for (kept.type)
                        : std::nullopt;
  if (!operations)
    return { null_pointer_node, null_pointer_node };
  static std::unordered_map<tree, std::pair<tree, tree>> defined;
  auto &[move, destroy] = defined[operations->move];
  if (!move)
    {
      move
          = define_operation (symbol + ".move", kept.location, operations->move,
                              { operations->to, operations->from });
      destroy = define_operation (symbol + ".destroy", kept.location,
                                  operations->destroy, { operations->object });
    }
  return { address_of (move), address_of (destroy) };
}

/* Whether equal values of DESCRIBED have equal bytes, in any process.  */
bool
is_plain_number (const parameter &described)
{
  tree type = described.type;
  return described.kind == STARPU_GCC_VALUE
         && (INTEGRAL_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (type))
         && int_size_in_bytes (type) <= 8;
}

/* Whether a value of TYPE, which may be null, holds a pointer to data or code.
   Members that are `untracked' count only WITH_UNTRACKED.  */
bool
holds_pointers (tree type, bool with_untracked)
{
  type = type ? strip_array_types (type) : void_type_node;
  if (!RECORD_OR_UNION_TYPE_P (type))
    return POINTER_TYPE_P (type);
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL
        && (with_untracked || !has_attribute (field, "untracked"))
        && holds_pointers (TREE_TYPE (field), with_untracked))
      return true;
  return false;
}

tree
describe_parameter (const task &owner, const parameter &each, size_t index,
                    tree field)
{
  std::string symbol
      = symbol_for (owner.function, "parameter" + std::to_string (index));
  auto [move, destroy] = object_functions (symbol, each);
  bool sized = each.element && COMPLETE_TYPE_P (each.element);
  auto number = each.mode == STARPU_GCC_REDUCE ? number_kind (each.element)
                                               : std::nullopt;
  tree content = each.kind == STARPU_GCC_VALUE ? each.type : each.element;
  using described = starpu_gcc_parameter;
  return static_variable (
      symbol,
      structure (
          "starpu_gcc_parameter", sizeof (described),
          { { MEMBER (described, name), string_constant (each.name) },
            { MEMBER (described, kind), int_constant (each.kind) },
            { MEMBER (described, mode),
              int_constant (each.obstacle ? STARPU_GCC_READ_WRITE
                                          : each.mode) },
            { MEMBER (described, offset), byte_position (field) },
            { MEMBER (described, size), DECL_SIZE_UNIT (field) },
            { MEMBER (described, pointer_offset),
              size_int (each.pointer_offset) },
            { MEMBER (described, element_size),
              int_constant (sized ? int_size_in_bytes (each.element) : 1) },
            { MEMBER (described, element_alignment),
              size_int (sized ? TYPE_ALIGN_UNIT (each.element) : 1) },
            { MEMBER (described, reduction_operator),
              int_constant (each.reduction) },
            { MEMBER (described, reduction_number),
              int_constant (number.value_or (STARPU_GCC_SIGNED)) },
            { MEMBER (described, reduction_replacements),
              int_constant (each.replacements) },
            { MEMBER (described, move), move },
            { MEMBER (described, destroy), destroy },
            { MEMBER (described, is_number),
              int_constant (is_plain_number (each)) },
            { MEMBER (described, has_pointers),
              int_constant (holds_pointers (content, true)) },
            { MEMBER (described, has_tracked_pointers),
              int_constant (holds_pointers (content, false)) },
            { MEMBER (described, origin), int_constant (each.origin) },
            { MEMBER (described, is_implicit),
              int_constant (each.implicit_value.has_value ()) },
            { MEMBER (described, stride_parameter),
              int_constant (each.stride_parameter + 1) },
            { MEMBER (described, is_copyable),
              int_constant (each.is_copyable) } }));
}

/* The result of OWNER is described as a buffer that it writes.  */
tree
describe_result (const task &owner, const packed_arguments &packed)
{
  if (!owner.result ())
    return null_pointer_node;
  parameter result;
  result.type = ptr_type_node;
  result.name = "its result";
  result.kind = STARPU_GCC_BUFFER;
  result.mode = STARPU_GCC_WRITE;
  result.element = owner.result ();
  return pointer_to (describe_parameter (
      owner, result, owner.parameters.size (), packed.result_field ()));
}

tree
describe_loop_sizes (const std::string &symbol, const implementation &owner,
                     const packed_arguments &packed)
{
  using described = starpu_gcc_integer;
  std::vector<tree> integers;
  for (const loop_size &each : owner.loop_sizes)
    integers.push_back (static_variable (
        symbol + std::to_string (integers.size ()),
        structure (
            "starpu_gcc_integer", sizeof (described),
            { { MEMBER (described, offset),
                int_constant (int_byte_position (packed.field (each.parameter))
                              + each.offset) },
              { MEMBER (described, size), TYPE_SIZE_UNIT (each.type) },
              { MEMBER (described, is_signed),
                int_constant (!TYPE_UNSIGNED (each.type)) } })));
  return integers.empty () ? null_pointer_node
                           : pointer_array (symbol + "s", integers);
}

/* What tells FUNCTION from the other implementations in the program.  A static
   one from a header is the same in each file that includes it.  */
std::string
implementation_key (tree function)
{
  if (TREE_PUBLIC (function))
    return symbol_for (function, "");
  return symbol_for (function, lbasename (DECL_SOURCE_FILE (function))) + ":"
         + std::to_string (DECL_SOURCE_LINE (function));
}

/* Emit implementation INDEX of OWNER, and return its thunk and description.  */
std::pair<tree, tree>
lower_implementation (const task &owner, size_t index,
                      const packed_arguments &packed, tree task_description)
{
  const implementation &each = owner.implementations[index];
  std::string key = implementation_key (each.function);
  tree function = each.function;
  tree clone = NULL_TREE;
  if (each.generated)
    key += target_names ()[each.target];
  else if (function == owner.function)
    {
      clone = define_clone (owner);
      function = move_body (function);
      set_sequential_body (owner, clone ? clone : function);
    }
  else if (each.launch && !has_body (function))
    define_launcher (owner, each);

  std::string symbol = symbol_for (
      owner.function, target_names ()[each.target] + std::to_string (index));
  using described = starpu_gcc_implementation;
  tree description = declare_structure (symbol, sizeof (described));
  tree thunk = define_thunk (symbol + ".thunk", DECL_SOURCE_LOCATION (function),
                             description);
  tree invoker = null_pointer_node;
  tree generated = null_pointer_node;
  if (each.generated)
    generated = pointer_to (define_generated (symbol, owner, packed, each));
  else
    invoker = address_of (
        define_invoker (symbol + ".invoke", owner, packed, function));
  define_structure (
      description,
      structure ("starpu_gcc_implementation", sizeof (described),
                 { { MEMBER (described, key), string_constant (key) },
                   { MEMBER (described, target), int_constant (each.target) },
                   { MEMBER (described, thunk), address_of (thunk) },
                   { MEMBER (described, invoke), invoker },
                   { MEMBER (described, invoke_clone),
                     clone ? address_of (define_invoker (
                         symbol + ".invoke_clone", owner, packed, clone))
                           : null_pointer_node },
                   { MEMBER (described, generated), generated },
                   { MEMBER (described, native),
                     each.native ? address_of (define_native (
                         symbol + ".native", owner, packed, *each.native))
                                 : null_pointer_node },
                   { MEMBER (described, task), pointer_to (task_description) },
                   { MEMBER (described, body_hash),
                     build_int_cstu (uint64_type_node, each.body_hash) },
                   { MEMBER (described, asks_for_worker),
                     build_int_cst (integer_type_node, each.asks_for_worker) },
                   { MEMBER (described, loop_size_count),
                     size_int (each.loop_sizes.size ()) },
                   { MEMBER (described, loop_sizes),
                     describe_loop_sizes (symbol + ".size", each, packed) } }));
  return { thunk, description };
}

/* Emit OWNER, which belongs to UNIT, and return its description.  */
tree
lower_task (const task &owner, tree unit)
{
  tree function = owner.function;
  location_t where = DECL_SOURCE_LOCATION (function);
  /* The file with the body has the last word, if there is one.  */
  if (TREE_PUBLIC (function) && !has_body (function))
    DECL_WEAK (function) = 1;

  using described = starpu_gcc_task;
  tree description
      = declare_structure (symbol_for (function, "task"), sizeof (described));
  packed_arguments packed (owner);
  std::vector<tree> parameters;
  for (size_t i = 0; i < owner.parameters.size (); i++)
    parameters.push_back (
        describe_parameter (owner, owner.parameters[i], i, packed.field (i)));
  std::vector<tree> thunks (owner.implementations.size ());
  std::vector<tree> implementations (thunks.size ());
  for (size_t i = 0; i < thunks.size (); i++)
    std::tie (thunks[i], implementations[i])
        = lower_implementation (owner, i, packed, description);

  auto [narrow, wide] = define_listers (owner, packed);
  tree codelet = define_codelet (owner, thunks);
  tree inserter
      = define_inserter (symbol_for (function, "insert"), where, codelet);
  define_wrapper (owner, packed, description);

  /* An inline definition may have no external one to take the address of.  */
  tree wrapper
      = DECL_EXTERNAL (function) ? null_pointer_node : address_of (function);
  define_structure (
      description,
      structure (
          "starpu_gcc_task", sizeof (described),
          { { MEMBER (described, name), string_constant (owner.name) },
            { MEMBER (described, file), file_constant (where) },
            { MEMBER (described, line), line_constant (where) },
            { MEMBER (described, wrapper), wrapper },
            { MEMBER (described, codelet), address_of (codelet) },
            { MEMBER (described, insert), address_of (inserter) },
            { MEMBER (described, arguments_size),
              TYPE_SIZE_UNIT (packed.type ()) },
            { MEMBER (described, arguments_alignment),
              size_int (TYPE_ALIGN_UNIT (packed.type ())) },
            { MEMBER (described, parameter_count),
              size_int (parameters.size ()) },
            { MEMBER (described, parameters),
              pointer_array (symbol_for (function, "parameters"), parameters) },
            { MEMBER (described, implementation_count),
              size_int (implementations.size ()) },
            { MEMBER (described, implementations),
              pointer_array (symbol_for (function, "implementations"),
                             implementations) },
            { MEMBER (described, unit), pointer_to (unit) },
            { MEMBER (described, narrow_footprint), narrow },
            { MEMBER (described, wide_footprint), wide },
            { MEMBER (described, is_checked), int_constant (settings.check) },
            { MEMBER (described, is_thrower),
              int_constant (has_attribute (function, throwing_attribute)) },
            { MEMBER (described, result), describe_result (owner, packed) },
            { MEMBER (described, builds_result),
              int_constant (owner.result ()
                            && TREE_ADDRESSABLE (owner.result ())) },
            { MEMBER (described, can_throw),
              int_constant (flag_exceptions && !TREE_NOTHROW (function)) } }));
  return description;
}

/* Have the runtime told of UNIT when its file is loaded and unloaded.  */
void
announce_unit (tree unit, location_t where)
{
  function_builder add ("starpu_gcc.load", where, std::vector<tree>{});
  DECL_STATIC_CONSTRUCTOR (add.function ()) = 1;
  decl_init_priority_insert (add.function (), constructor_priority);
  add.add (call (where, RUNTIME_FUNCTION (starpu_gcc_add_unit),
                 { address_of (unit) }));
  add.finish ();

  function_builder remove ("starpu_gcc.unload", where, std::vector<tree>{});
  DECL_STATIC_DESTRUCTOR (remove.function ()) = 1;
  remove.add (call (where, RUNTIME_FUNCTION (starpu_gcc_remove_unit),
                    { address_of (unit) }));
  remove.finish ();
}

}

void
lower_tasks (const std::vector<task> &tasks)
{
  using described = starpu_gcc_unit;
  tree unit = NULL_TREE;
  std::vector<tree> descriptions;
  for (const task &each : tasks)
    if (each.emitted)
      {
        if (!unit)
          unit = declare_structure ("starpu_gcc.unit", sizeof (described));
        descriptions.push_back (lower_task (each, unit));
      }
  if (!unit)
    return;

  define_structure (
      unit,
      structure (
          "starpu_gcc_unit", sizeof (described),
          { { MEMBER (described, abi_version),
              int_constant (STARPU_GCC_ABI_VERSION) },
            { MEMBER (described, starpu_major),
              int_constant (STARPU_MAJOR_VERSION) },
            { MEMBER (described, starpu_minor),
              int_constant (STARPU_MINOR_VERSION) },
            { MEMBER (described, codelet_size), size_int (codelet_size ()) },
            { MEMBER (described, task_count), size_int (descriptions.size ()) },
            { MEMBER (described, tasks),
              pointer_array ("starpu_gcc.tasks", descriptions) } }));
  announce_unit (unit, DECL_SOURCE_LOCATION (tasks.front ().function));
}

}
