/* What a statement does that may conflict with a pending call.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/uses.h"

#include "guards/callees.h"
#include "guards/library.h"

namespace starpu_gcc::guards
{

namespace
{

bool
may_variable_be_in_use (tree decl)
{
  if (!may_be_aliased (decl) || has_attribute (decl, "untracked"))
    return false;
  if (is_global_var (decl))
    return VAR_P (decl) && !TREE_READONLY (decl)
           && !(DECL_EXTERNAL (decl) && DECL_IN_SYSTEM_HEADER (decl)
                && !RECORD_OR_UNION_TYPE_P (TREE_TYPE (decl)));
  return !is_quiet (current_function_decl)
         && (!optimize || flag_ipa_pta
             || pt_solution_includes (&cfun->gimple_df->escaped, decl));
}

bool
has_untracked_member (tree reference)
{
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (TREE_CODE (reference) == COMPONENT_REF
        && has_attribute (TREE_OPERAND (reference, 1), "untracked"))
      return true;
  return false;
}

/* The address that the TARGET_MEM_REF or MEM_REF BASE starts from.  */
tree
base_address (tree base)
{
  tree address = as_size (TREE_OPERAND (base, 0));
  if (TREE_CODE (base) == MEM_REF)
    return address;
  if (TMR_INDEX (base))
    address
        = size_sum (address, size_product (TMR_INDEX (base),
                                           TMR_STEP (base) ? TMR_STEP (base)
                                                           : size_one_node));
  return TMR_INDEX2 (base) ? size_sum (address, TMR_INDEX2 (base)) : address;
}

void
add_memory_uses (gimple *statement, use_list &uses)
{
  struct found_uses
  {
    use_list loads;
    use_list stores;
  } found;
  walk_stmt_load_store_ops (
      statement, &found,
      [] (gimple *, tree, tree reference, void *result) {
        if (may_be_in_use (reference))
          static_cast<found_uses *> (result)->loads.push_back (
              use_of (reference, STARPU_GCC_LOAD));
        return false;
      },
      [] (gimple *, tree, tree reference, void *result) {
        if (may_be_in_use (reference))
          static_cast<found_uses *> (result)->stores.push_back (
              use_of (reference, STARPU_GCC_STORE));
        return false;
      });
  uses.insert (uses.end (), found.loads.begin (), found.loads.end ());
  uses.insert (uses.end (), found.stores.begin (), found.stores.end ());
}

/* Whether the atomic operation CALL only serves the implementation: a smart
   pointer's count, a static variable's guard or a profile's counter.  */
bool
is_private_atomic (gcall *call)
{
  if (const char *file = LOCATION_FILE (gimple_location (call)))
    for (const char *pattern :
         { "*/ext/atomicity.h", "*/bits/shared_ptr_base.h" })
      if (fnmatch (pattern, file, 0) == 0)
        return true;
  tree first
      = gimple_call_num_args (call) > 0 ? gimple_call_arg (call, 0) : NULL_TREE;
  tree base = first && TREE_CODE (first) == ADDR_EXPR
                  ? get_base_address (TREE_OPERAND (first, 0))
                  : NULL_TREE;
  return base && VAR_P (base) && DECL_ARTIFICIAL (base) && is_global_var (base);
}

void
add_internal_call_uses (gcall *call, use_list &uses)
{
  internal_fn function = gimple_call_internal_fn (call);
  std::string name = internal_fn_name (function);
  if (function == IFN_MASK_LOAD || function == IFN_MASK_STORE)
    {
      bool is_load = function == IFN_MASK_LOAD;
      tree value = is_load ? gimple_call_lhs (call)
                           : gimple_call_arg (
                               call, internal_fn_stored_value_index (function));
      if (value)
        uses.push_back (use_at (gimple_call_arg (call, 0),
                                is_load ? STARPU_GCC_LOAD : STARPU_GCC_STORE,
                                TYPE_SIZE_UNIT (TREE_TYPE (value))));
    }
  else if (name.rfind ("ATOMIC_", 0) == 0)
    {
      if (!is_private_atomic (call))
        uses.push_back ({ STARPU_GCC_SYNCHRONIZE });
    }
  else if (internal_load_fn_p (function) || internal_store_fn_p (function)
           || name == "RAWMEMCHR")
    uses.push_back ({ STARPU_GCC_UNKNOWN_BYTES });
}

/* The uses of a CALL of the built-in CALLEE, which is not in the table.  */
void
add_builtin_uses (gcall *call, tree callee, use_list &uses)
{
  bool has_pointer = false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    has_pointer |= POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, i)));
  tree result = TREE_TYPE (TREE_TYPE (callee));
  /* Mathematics, which at most sets errno.  */
  if (!has_pointer
      && (FLOAT_TYPE_P (result)
          || (gimple_call_num_args (call) > 0
              && FLOAT_TYPE_P (TREE_TYPE (gimple_call_arg (call, 0))))))
    return;
  uses.push_back ({ fndecl_built_in_p (callee, BUILT_IN_MD)
                        ? STARPU_GCC_UNKNOWN_BYTES
                        : STARPU_GCC_UNKNOWN_CODE });
}

void
add_call_uses (gcall *call, use_list &uses)
{
  if (gimple_call_flags (call) & (ECF_CONST | ECF_NOVOPS | ECF_RETURNS_TWICE))
    return;
  if (gimple_call_internal_p (call))
    return add_internal_call_uses (call, uses);
  tree callee = gimple_call_fndecl (call);
  if (!callee)
    {
      tree code = gimple_call_fn (call);
      return uses.push_back (use_at (
          TREE_CODE (code) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR (code) : code,
          STARPU_GCC_CALL));
    }
  if (is_untracked_function (callee) || is_runtime_function (callee))
    return;

  if (const known_function *known = find_known (callee))
    {
      if (known->action == STARPU_GCC_SYNCHRONIZE && is_private_atomic (call))
        {
          /* A call may release the last owner of what a weak pointer asks
             about.  */
          if (fndecl_built_in_p (callee, BUILT_IN_ATOMIC_LOAD_4))
            uses.push_back (use_at (gimple_call_arg (call, 0), STARPU_GCC_LOAD,
                                    size_int (4)));
          return;
        }
      if (std::optional<use_list> found = known_uses (*known, call))
        return void (uses.insert (uses.end (), found->begin (), found->end ()));
    }
  if (is_own_definition (callee))
    {
      if (!is_guarded (
              cgraph_node::get (callee)->ultimate_alias_target ()->decl))
        uses.push_back ({ STARPU_GCC_UNKNOWN_CODE });
    }
  else if (fndecl_built_in_p (callee))
    add_builtin_uses (call, callee, uses);
  else
    uses.push_back (use_at (build_fold_addr_expr (callee), STARPU_GCC_CALL));
}

tree
builtin_value (built_in_function function, tree argument = NULL_TREE)
{
  return build_call_expr (builtin_decl_explicit (function), argument ? 1 : 0,
                          argument);
}

use
return_use (starpu_gcc_action action)
{
  return { action,
           as_size (builtin_value (BUILT_IN_RETURN_ADDRESS,
                                   build_zero_cst (unsigned_type_node))) };
}

/* Drop from USES the ones that an `untracked' function does not wait for.  It
   waits only for uses that name their bytes.  */
use_list
without_vouched (use_list uses)
{
  if (is_untracked_function (current_function_decl))
    uses.erase (std::remove_if (uses.begin (), uses.end (),
                                [] (const use &each) {
                                  return each.action >= STARPU_GCC_CALL
                                         && each.action <= STARPU_GCC_READ_CLOCK
                                         && each.action
                                                != STARPU_GCC_ENTER_HANDLER;
                                }),
                uses.end ());
  return uses;
}

}

tree
use::address () const
{
  return size_sum (base, size_int (offset));
}

bool
may_be_in_use (tree reference)
{
  tree base = get_base_address (reference);
  if (has_untracked_member (reference)
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (reference))))
    return false;
  if (!base || TREE_CODE (base) == TARGET_MEM_REF)
    return true;
  if (DECL_P (base))
    return may_variable_be_in_use (base);
  return TREE_CODE (base) == MEM_REF
         && may_point_to_used (TREE_OPERAND (base, 0));
}

bool
may_point_to_used (tree pointer)
{
  if (TREE_CODE (pointer) == ADDR_EXPR)
    return may_be_in_use (TREE_OPERAND (pointer, 0));
  if (TREE_CODE (pointer) != SSA_NAME || !POINTER_TYPE_P (TREE_TYPE (pointer)))
    return !integer_zerop (pointer);
  if (gimple *definition = SSA_NAME_DEF_STMT (pointer);
      gimple_assign_load_p (definition))
    if (tree from = gimple_assign_rhs1 (definition);
        has_untracked_member (from)
        || (DECL_P (from) && has_attribute (from, "untracked")))
      return false;
  const ptr_info_def *info = SSA_NAME_PTR_INFO (pointer);
  return !info || flag_ipa_pta || info->pt.anything || info->pt.nonlocal
         || info->pt.escaped || info->pt.ipa_escaped
         || info->pt.vars_contains_nonlocal || info->pt.vars_contains_escaped;
}

use
use_of (tree reference, starpu_gcc_action action)
{
  /* A bit-field is stored together with its neighbours.  */
  if (TREE_CODE (reference) == COMPONENT_REF)
    if (tree field = TREE_OPERAND (reference, 1);
        DECL_BIT_FIELD_TYPE (field) && DECL_BIT_FIELD_REPRESENTATIVE (field))
      {
        field = DECL_BIT_FIELD_REPRESENTATIVE (field);
        reference = build3 (COMPONENT_REF, TREE_TYPE (field),
                            TREE_OPERAND (reference, 0), field,
                            TREE_OPERAND (reference, 2));
      }

  poly_int64 any_size;
  poly_int64 any_position;
  tree variable_offset;
  machine_mode mode;
  int ignored = 0;
  tree base = get_inner_reference (reference, &any_size, &any_position,
                                   &variable_offset, &mode, &ignored, &ignored,
                                   &ignored);
  HOST_WIDE_INT bits;
  HOST_WIDE_INT position;
  if (!any_size.is_constant (&bits) || bits < 0
      || !any_position.is_constant (&position))
    return { STARPU_GCC_UNKNOWN_BYTES };

  use found{ action };
  found.offset = position >> 3;
  found.size = size_int (((position & 7) + bits + 7) / 8);
  if (DECL_P (base))
    {
      TREE_ADDRESSABLE (base) = 1;
      found.base = as_size (build_fold_addr_expr (base));
    }
  else
    {
      found.base = base_address (base);
      found.offset += mem_ref_offset (base).force_shwi ().to_constant ();
    }
  if (variable_offset)
    found.base = size_sum (found.base, variable_offset);
  return found;
}

use
use_at (tree pointer, starpu_gcc_action action, tree size)
{
  return { action, as_size (pointer), 0, as_size (size) };
}

use_list
uses_of (gimple *statement)
{
  use_list uses;
  if (gimple_clobber_p (statement))
    {
      tree ended = gimple_assign_lhs (statement);
      if (DECL_P (ended) && !is_global_var (ended) && may_be_in_use (ended))
        uses.push_back (use_of (ended, STARPU_GCC_END_LIFE));
    }
  else if (!is_gimple_debug (statement))
    add_memory_uses (statement, uses);

  if (auto *assembly = dyn_cast<gasm *> (statement);
      assembly && gimple_asm_clobbers_memory_p (assembly))
    uses.push_back ({ STARPU_GCC_UNKNOWN_BYTES });
  if (auto *call = dyn_cast<gcall *> (statement))
    add_call_uses (call, uses);
  return without_vouched (std::move (uses));
}

use_list
entry_uses ()
{
  tree function = current_function_decl;
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  bool may_be_handler
      = VOID_TYPE_P (TREE_TYPE (TREE_TYPE (function)))
        && (TREE_PUBLIC (function) || TREE_ADDRESSABLE (function))
        && (types.empty ()
                ? !prototype_p (TREE_TYPE (function))
                : TYPE_MAIN_VARIANT (types[0]) == integer_type_node
                      && (types.size () == 1
                          || (types.size () == 3 && POINTER_TYPE_P (types[1])
                              && POINTER_TYPE_P (types[2])
                              && VOID_TYPE_P (TREE_TYPE (types[2])))));
  if (!may_be_handler || is_task (function))
    return {};
  return { return_use (STARPU_GCC_ENTER_HANDLER) };
}

/* The optimisers may drop a local's clobber, and parameters have none.  */
use_list
exit_uses (tree result)
{
  use_list uses;
  tree function = current_function_decl;
  bool has_frame = cfun->calls_alloca;
  unsigned index;
  tree each;
  FOR_EACH_LOCAL_DECL (cfun, index, each)
  if (VAR_P (each) && !is_global_var (each) && !DECL_HAS_VALUE_EXPR_P (each)
      && may_be_in_use (each))
    {
      has_frame = true;
      /* AddressSanitizer may keep it off the stack.  */
      if (flag_sanitize & SANITIZE_ADDRESS)
        uses.push_back (use_of (each, STARPU_GCC_END_LIFE));
    }
  for (each = DECL_ARGUMENTS (function); each; each = DECL_CHAIN (each))
    if (!DECL_HAS_VALUE_EXPR_P (each) && may_be_in_use (each))
      uses.push_back (use_of (each, STARPU_GCC_END_LIFE));
  /* The caller may assume that the result's address is private, and so have no
     guard for it.  Wait for the result here.  */
  if (each = DECL_RESULT (function); !DECL_BY_REFERENCE (each)
                                     && TREE_ADDRESSABLE (each)
                                     && may_be_in_use (each))
    uses.push_back (use_of (each, STARPU_GCC_UPDATE));

  /* A rank that fails must not wait for the others.  */
  if (DECL_NAME (function) && MAIN_NAME_P (DECL_NAME (function))
      && TREE_PUBLIC (function) && result && is_gimple_val (result)
      && INTEGRAL_TYPE_P (TREE_TYPE (result)))
    uses.push_back ({ STARPU_GCC_EXIT, as_size (result) });
  else
    uses.push_back (return_use (STARPU_GCC_RETURN));
  if (has_frame)
    uses.insert (
        uses.end () - 1,
        { STARPU_GCC_POP_STACK, as_size (builtin_value (BUILT_IN_DWARF_CFA)) });
  return without_vouched (std::move (uses));
}

}
