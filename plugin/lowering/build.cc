/* Building functions and variables in GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/build.h"

#include "frontend/modules.h"

// clang-format off
#include "function.h"
#include "cgraph.h"
#include "stor-layout.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

/* While one exists, GCC does not warn of the padding or the size of what it
   lays out.  The user cannot change those of our own data.  */
class quiet_layout
{
public:
  quiet_layout () = default;
  quiet_layout (const quiet_layout &) = delete;
  quiet_layout &operator= (const quiet_layout &) = delete;

  ~quiet_layout ()
  {
    warn_padded = m_padded;
    warn_larger_than_size = m_largest;
  }

private:
  int m_padded = std::exchange (warn_padded, 0);
  HOST_WIDE_INT m_largest
      = std::exchange (warn_larger_than_size, HOST_WIDE_INT_MAX);
};

tree
declare_local_symbol (tree_code code, const std::string &symbol, tree type,
                      location_t where)
{
  quiet_layout quiet;
  tree name = get_identifier (symbol.c_str ());
  tree decl = build_decl (where, code, name, type);
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = TREE_USED (decl) = TREE_ADDRESSABLE (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  return decl;
}

/* PREFIX and a number, which neither this file nor its precompiled header has
   used.  */
std::string
unused_symbol (const std::string &prefix)
{
  static unsigned count;
  std::string symbol;
  do
    symbol = prefix + std::to_string (count++);
  while (maybe_get_identifier (symbol.c_str ()));
  return symbol;
}

tree
function_type_for (const std::vector<tree> &parameters)
{
  std::vector<tree> types (parameters.size ());
  std::transform (parameters.begin (), parameters.end (), types.begin (),
                  [] (tree parm) { return TREE_TYPE (parm); });
  return build_function_type_array (
      void_type_node, static_cast<int> (types.size ()), types.data ());
}

}

tree
string_constant (const std::string &text)
{
  tree literal = build_string_literal (text.size () + 1, text.c_str ());
  /* GCC lays out a literal as it writes it, too late to keep -Wlarger-than
     quiet.  A variable will do instead, but not in code that a module may
     export.  */
  if (static_cast<HOST_WIDE_INT> (text.size ()) < warn_larger_than_size
      || (modules::are_enabled () && current_function_decl))
    return literal;
  tree &characters = TREE_OPERAND (TREE_OPERAND (literal, 0), 0);
  tree variable = declare_variable (unused_symbol ("starpu_gcc.text"),
                                    TREE_TYPE (characters));
  TREE_READONLY (variable) = 1;
  define_variable (variable, std::exchange (characters, variable));
  return literal;
}

tree
aligned_constant (const std::string &bytes)
{
  tree text = build_string (bytes.size (), bytes.data ());
  TREE_TYPE (text) = build_array_type_nelts (
      char_type_node, std::max<size_t> (bytes.size (), 1));
  tree variable
      = declare_variable (unused_symbol ("starpu_gcc.table"), TREE_TYPE (text));
  TREE_READONLY (variable) = DECL_USER_ALIGN (variable) = 1;
  SET_DECL_ALIGN (variable, 16 * BITS_PER_UNIT);
  define_variable (variable, text);
  return address_of (variable);
}

tree
new_parameter (const char *name, tree type, location_t where)
{
  tree parm = build_decl (where, PARM_DECL, get_identifier (name), type);
  DECL_ARG_TYPE (parm) = type;
  TREE_USED (parm) = DECL_ARTIFICIAL (parm) = 1;
  return parm;
}

std::vector<tree>
pointer_parameters (const std::vector<const char *> &names, location_t where)
{
  std::vector<tree> parameters (names.size ());
  std::transform (names.begin (), names.end (), parameters.begin (),
                  [=] (const char *name) {
                    return new_parameter (name, ptr_type_node, where);
                  });
  return parameters;
}

tree
int_constant (HOST_WIDE_INT value)
{
  return build_int_cst (long_long_integer_type_node, value);
}

tree
address_of (tree object)
{
  if (tree base = get_base_address (object); base && DECL_P (base))
    TREE_ADDRESSABLE (base) = 1;
  return build_fold_addr_expr (object);
}

tree
assign (tree place, tree value)
{
  if (!AGGREGATE_TYPE_P (TREE_TYPE (place)))
    value = fold_convert (TREE_TYPE (place), value);
  return build2 (MODIFY_EXPR, void_type_node, place, value);
}

tree
initialize (tree place, tree value)
{
  if (TREE_ADDRESSABLE (TREE_TYPE (place)))
    CALL_EXPR_RETURN_SLOT_OPT (value) = 1;
  return build2 (INIT_EXPR, void_type_node, place, value);
}

tree
return_value (tree function, tree value)
{
  tree result = DECL_RESULT (function);
  if (VOID_TYPE_P (TREE_TYPE (result)))
    return in_sequence (
        { value, build1 (RETURN_EXPR, void_type_node, NULL_TREE) });
  if (!DECL_BY_REFERENCE (result))
    return build1 (RETURN_EXPR, void_type_node,
                   build2 (MODIFY_EXPR, TREE_TYPE (result), result, value));
  return in_sequence ({ initialize (build_simple_mem_ref (result), value),
                        build1 (RETURN_EXPR, void_type_node, result) });
}

tree
in_sequence (const std::vector<tree> &statements)
{
  tree list = alloc_stmt_list ();
  for (tree each : statements)
    append_to_statement_list_force (each, &list);
  return list;
}

tree
with_cleanup (tree body, tree cleanup)
{
  tree result = build2 (TRY_FINALLY_EXPR, void_type_node, body, cleanup);
  TREE_SIDE_EFFECTS (result) = 1;
  return result;
}

void
finish_record (tree type, const char *name, tree fields, tree aligned_as)
{
  /* The runtime expects aligned fields, whatever -fpack-struct or a `pack'
     pragma says.  */
  unsigned packing = std::exchange (maximum_field_alignment, 0);
  quiet_layout quiet;
  finish_builtin_struct (type, name, fields, aligned_as);
  maximum_field_alignment = packing;
}

tree
local_variable (tree function, tree type, const char *name)
{
  quiet_layout quiet;
  tree variable = build_decl (DECL_SOURCE_LOCATION (function), VAR_DECL,
                              get_identifier (name), type);
  DECL_CONTEXT (variable) = function;
  TREE_USED (variable) = DECL_READ_P (variable) = 1;
  DECL_ARTIFICIAL (variable) = DECL_IGNORED_P (variable) = 1;
  return variable;
}

std::string
symbol_for (tree function, const std::string &suffix)
{
  const char *name = IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (function));
  /* A star marks a name given with `asm'.  */
  return (name + (name[0] == '*')) + ("." + suffix);
}

tree
declare_variable (const std::string &symbol, tree type)
{
  return declare_local_symbol (VAR_DECL, symbol, type, BUILTINS_LOCATION);
}

void
define_variable (tree variable, tree initial)
{
  DECL_INITIAL (variable) = initial;
  varpool_node::finalize_decl (variable);
}

tree
static_variable (const std::string &symbol, tree initial)
{
  tree variable = declare_variable (symbol, TREE_TYPE (initial));
  define_variable (variable, initial);
  return variable;
}

tree
array_of (tree element, const std::vector<tree> &values)
{
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (size_t i = 0; i < values.size (); i++)
    CONSTRUCTOR_APPEND_ELT (elements, size_int (i),
                            fold_convert (element, values[i]));
  tree type
      = build_array_type_nelts (element, std::max<size_t> (values.size (), 1));
  tree result = build_constructor (type, elements);
  TREE_STATIC (result) = TREE_CONSTANT (result);
  return result;
}

function_builder::function_builder (
    const std::string &symbol, location_t where,
    const std::vector<const char *> &pointer_names)
    : function_builder (symbol, where,
                        pointer_parameters (pointer_names, where))
{
}

function_builder::function_builder (const std::string &symbol, location_t where,
                                    const std::vector<tree> &parameters)
    : function_builder (declare_local_symbol (FUNCTION_DECL, symbol,
                                              function_type_for (parameters),
                                              where),
                        parameters)
{
  /* If this function were ignored for debugging, a body that is inlined into it
     would lose its debugging information.  */
  DECL_IGNORED_P (m_function) = 0;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (m_function) = 1;
}

function_builder::function_builder (tree function,
                                    const std::vector<tree> &parameters)
    : m_function (function), m_parameters (parameters)
{
}

tree
function_builder::local (tree type, const char *name)
{
  tree variable = local_variable (m_function, type, name);
  DECL_CHAIN (variable) = m_locals;
  return m_locals = variable;
}

void
function_builder::declare (tree variable)
{
  DECL_CHAIN (variable) = std::exchange (m_locals, variable);
  add (build1 (DECL_EXPR, void_type_node, variable));
}

tree
function_builder::evaluate (tree value, const char *name)
{
  tree variable = local (TYPE_MAIN_VARIANT (TREE_TYPE (value)), name);
  add (assign (variable, value));
  return variable;
}

void
function_builder::add (tree statement)
{
  protected_set_expr_location (statement, DECL_SOURCE_LOCATION (m_function));
  m_statements.push_back (statement);
}

void
function_builder::make_current ()
{
  if (std::exchange (m_is_current, true))
    return;
  location_t where = DECL_SOURCE_LOCATION (m_function);
  tree *link = &DECL_ARGUMENTS (m_function);
  for (tree parm : m_parameters)
    {
      DECL_CONTEXT (parm) = m_function;
      *link = parm;
      link = &DECL_CHAIN (parm);
    }
  *link = NULL_TREE;

  tree result
      = build_decl (where, RESULT_DECL, NULL_TREE,
                    TYPE_MAIN_VARIANT (TREE_TYPE (TREE_TYPE (m_function))));
  DECL_CONTEXT (result) = m_function;
  DECL_ARTIFICIAL (result) = DECL_IGNORED_P (result) = 1;
  DECL_RESULT (m_function) = result;
  push_struct_function (m_function);
  /* The ABI passes the place for such a class.  */
  if (TREE_ADDRESSABLE (TREE_TYPE (result)))
    {
      TREE_TYPE (result) = build_reference_type (TREE_TYPE (result));
      DECL_BY_REFERENCE (result) = 1;
      relayout_decl (result);
    }
}

tree
function_builder::finish ()
{
  make_current ();

  tree block = make_node (BLOCK);
  BLOCK_SUPERCONTEXT (block) = m_function;
  BLOCK_VARS (block) = m_locals;
  TREE_USED (block) = 1;
  DECL_INITIAL (m_function) = block;
  tree body = build3 (BIND_EXPR, void_type_node, m_locals,
                      in_sequence (m_statements), block);
  TREE_SIDE_EFFECTS (body) = 1;
  DECL_SAVED_TREE (m_function) = body;

  cfun->last_clique = buffer_clique;
  cfun->function_start_locus = cfun->function_end_locus
      = DECL_SOURCE_LOCATION (m_function);
  pop_cfun ();

  /* A task whose body has moved out is known to the compiler already.  */
  cgraph_node *node = cgraph_node::get (m_function);
  if (!node || !node->definition)
    {
      DECL_EXTERNAL (m_function) = 0;
      TREE_STATIC (m_function) = 1;
      cgraph_node::finalize_function (m_function, true);
    }
  return m_function;
}

}
