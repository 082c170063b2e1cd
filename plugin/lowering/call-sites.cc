/* Telling the runtime where each task is called from, and what surrounds that.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/middle-end.h"

#include "checks/verbose.h"
#include "guards/pass.h"
#include "lowering/blocks.h"
#include "lowering/call-sites.h"
#include "lowering/relays.h"
#include "lowering/runtime.h"
#include "lowering/untracked.h"
#include "arguments.h"
#include "guards/checking.h"
#include "lowering/joins.h"
#include "footprints/effects.h"
#include "generic/cxx.h"
#include "lowering/results.h"
#include "lowering/clones.h"

#include "asan.h"
#include "context.h"

namespace starpu_gcc
{

namespace
{

bool enabled;
bool is_file_guarded;

/* The shapes of the tasks' parameter lists.  Trees would need to be kept from
   the collector.  */
std::set<std::string> task_shapes;

/* By DECL_UID: the parameters of each task that may get a copy of a local, as a
   mask.  */
std::unordered_map<unsigned, uint64_t> copyable_parameters;

constexpr HOST_WIDE_INT largest_copied_local = 4096;

std::string
shape_of (tree function_type)
{
  std::string shape;
  for (tree type : parameter_types (function_type))
    shape += get_tree_code_name (TREE_CODE (type));
  return shape;
}

void
insert_call (gimple_stmt_iterator *before, tree function,
             const std::vector<tree> &arguments)
{
  auto_vec<tree> list;
  for (tree each : arguments)
    list.safe_push (each);
  gcall *added = gimple_build_call_vec (function, list);
  gimple_set_location (added, gimple_location (gsi_stmt (*before)));
  gsi_insert_before (before, added, GSI_SAME_STMT);
}

bool
is_starpus (tree callee, std::initializer_list<const char *> names)
{
  return std::any_of (
             names.begin (), names.end (),
             [=] (const char *name) { return has_name (callee, name); })
         && DECL_EXTERNAL (callee);
}

/* Whether CALLEE would go wrong on a worker, which blocks signals.  */
bool
depends_on_signal_mask (tree callee)
{
  for (const char *name : { "raise", "posix_spawn", "posix_spawnp" })
    if (has_name (callee, name))
      return DECL_IN_SYSTEM_HEADER (callee);
  return false;
}

bool
starts_threads (gimple *statement)
{
  tree callee
      = is_gimple_call (statement) ? gimple_call_fndecl (statement) : NULL_TREE;
  return gimple_code (statement) == GIMPLE_OMP_PARALLEL
         || has_name (callee, "pthread_create")
         || has_name (callee, "thrd_create")
         || has_name (callee, "_M_start_thread");
}

/* Whether FUNCTION gets guards.  The body of a task that calls none has nothing
   to wait for, nor has a clone, nor anything else that we generate but for the
   tasks' wrappers.  */
bool
needs_guards (tree function)
{
  bool is_generated
      = DECL_ARTIFICIAL (function)
        && DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (function)
        && DECL_NAME (function)
        && strchr (IDENTIFIER_POINTER (DECL_NAME (function)), '.');
  return is_file_guarded
         && (is_task (function)
             || !(is_generated || is_clone (function)
                  || (is_in_task_body (function) && !is_in_parent (function))));
}

/* Marks the calls of one function, in their order.  */
class call_marker
{
public:
  call_marker (tree function, std::unordered_set<gimple *> deferred)
      : m_in_task (is_in_task_body (function)),
        m_is_guarded (needs_guards (function)),
        m_is_clone (is_clone (function)),
        m_is_at_poll (begins_with_poll (function)),
        m_deferred (std::move (deferred))
  {
  }

  /* The result tells whether the statements inside this one are to be skipped.
   */
  bool
  visit (gimple_stmt_iterator *position)
  {
    gimple *visited = gsi_stmt (*position);
    if (auto *block = dyn_cast<gtry *> (visited); block && m_is_guarded)
      bracket_block (block);
    if (is_file_guarded && starts_threads (visited))
      insert_call (position, RUNTIME_FUNCTION (starpu_gcc_note_threads), {});
    if (auto *assignment = dyn_cast<gassign *> (visited))
      m_untracked.note_assignment (assignment);
    auto *call = dyn_cast<gcall *> (visited);
    if (call && !(m_is_guarded && m_untracked.suspend_guards (position, call)))
      visit_call (position, call);
    return call != nullptr;
  }

private:
  void
  visit_call (gimple_stmt_iterator *position, gcall *visited)
  {
    tree callee = gimple_call_fndecl (visited);
    if (m_is_guarded && asan_mark_p (visited, ASAN_MARK_POISON)
        && TREE_CODE (gimple_call_arg (visited, 1)) == ADDR_EXPR)
      end_scope (position, visited);
    else if (has_name (callee, "starpu_gcc_call_options"))
      hold_options (position, visited);
    else if (is_starpus (callee, { "starpu_shutdown" }))
      redirect_shutdown (position);
    else if (is_starpus (callee,
                         { "starpu_data_acquire", "starpu_data_release" }))
      note_acquire (position, visited);
    else if (is_starpus (callee, { "starpu_vector_data_register",
                                   "starpu_variable_data_register",
                                   "starpu_matrix_data_register",
                                   "starpu_block_data_register" }))
      note_handle (position, visited, true);
    else if (is_starpus (callee, { "starpu_data_unregister",
                                   "starpu_data_unregister_no_coherency",
                                   "starpu_data_unregister_submit",
                                   "starpu_data_partition",
                                   "starpu_data_partition_plan",
                                   "starpu_data_map_filters" }))
      note_handle (position, visited, false);
    else if (depends_on_signal_mask (callee))
      admit_signals (position);
    else if (m_is_clone)
      simplify_in_clone (position, visited);
    else if (callee ? is_task (callee) : is_indirect_task_call (visited))
      mark (position, callee);
  }

  /* In a sequential clone, every task call has ended when it returns.  So
     remove waits, and call the callee's sequential body directly.  */
  void
  simplify_in_clone (gimple_stmt_iterator *position, gcall *visited)
  {
    tree callee = gimple_call_fndecl (visited);
    if (has_name (callee, "starpu_gcc_wait_in_task"))
      gsi_replace (position, gimple_build_nop (), false);
    else if (is_task (callee) && !std::exchange (m_is_at_poll, false)
             && sequential_body (callee))
      gimple_call_set_fndecl (visited, sequential_body (callee));
  }

  /* Name the locals whose addresses VISITED passes, and that the runtime may
     copy.  */
  static void
  name_locals (gimple_stmt_iterator *position, gcall *visited)
  {
    uint64_t copyable
        = copyable_parameters[DECL_UID (gimple_call_fndecl (visited))];
    for (unsigned i = 0; i < gimple_call_num_args (visited) && i < 64; i++)
      if (tree argument = gimple_call_arg (visited, i);
          (copyable >> i & 1) && TREE_CODE (argument) == ADDR_EXPR)
        if (tree local = get_base_address (TREE_OPERAND (argument, 0));
            local && auto_var_p (local) && cxx::is_plain (TREE_TYPE (local))
            && !TREE_THIS_VOLATILE (local)
            && int_size_in_bytes (TREE_TYPE (local)) > 0
            && int_size_in_bytes (TREE_TYPE (local)) <= largest_copied_local)
          insert_call (position, RUNTIME_FUNCTION (starpu_gcc_call_local),
                       { build_int_cst (integer_type_node, i),
                         build_fold_addr_expr (local),
                         TYPE_SIZE_UNIT (TREE_TYPE (local)) });
  }

  bool
  is_indirect_task_call (gcall *visited) const
  {
    if (gimple_call_internal_p (visited))
      return false;
    tree type = gimple_call_fntype (visited);
    return VOID_TYPE_P (TREE_TYPE (type))
           && (!m_options.empty () || task_shapes.count (shape_of (type)));
  }

  /* Copy the priority to a temporary, because evaluating the call's arguments
     may change the variable that holds it.  */
  void
  hold_options (gimple_stmt_iterator *position, gcall *options)
  {
    tree priority = create_tmp_var (integer_type_node, "priority");
    m_options = { priority, gimple_call_arg (options, 1) };
    gsi_replace (position,
                 gimple_build_assign (priority, gimple_call_arg (options, 0)),
                 false);
  }

  static void
  redirect_shutdown (gimple_stmt_iterator *position)
  {
    location_t where = gimple_location (gsi_stmt (*position));
    insert_call (position, RUNTIME_FUNCTION (starpu_gcc_stop_starpu),
                 { file_constant (where), line_constant (where) });
    gsi_replace (position, gimple_build_nop (), false);
  }

  /* Under AddressSanitizer, the POISONING of a local takes the place of its
     clobber.  It is plain stores by the time that guards are added.  */
  static void
  end_scope (gimple_stmt_iterator *position, gcall *poisoning)
  {
    tree local = gimple_call_arg (poisoning, 1);
    location_t where = DECL_SOURCE_LOCATION (TREE_OPERAND (local, 0));
    std::string text
        = std::string (LOCATION_FILE (where) ? LOCATION_FILE (where) : "")
          + std::string (1, '\0');
    insert_call (position, RUNTIME_FUNCTION (starpu_gcc_end_of_scope),
                 { build_string_literal (text.size () + 1, text.c_str ()),
                   line_constant (where), unshare_expr (local),
                   gimple_call_arg (poisoning, 2) });
  }

  /* Guards must skip the calls that StarPU's own acquire holds back.  */
  static void
  note_acquire (gimple_stmt_iterator *position, gcall *visited)
  {
    location_t where = gimple_location (visited);
    tree mode = gimple_call_num_args (visited) > 1
                    ? gimple_call_arg (visited, 1)
                    : integer_zero_node;
    gsi_insert_after (
        position,
        gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_note_acquire), 4,
                           file_constant (where), line_constant (where),
                           gimple_call_arg (visited, 0), mode),
        GSI_NEW_STMT);
  }

  /* Tell the runtime that the program's own StarPU handle now stands for its
     memory, if VISITED REGISTERS the handle; or else that it no longer
     does.  */
  static void
  note_handle (gimple_stmt_iterator *position, gcall *visited, bool registers)
  {
    location_t where = gimple_location (visited);
    std::vector<tree> arguments
        = { file_constant (where), line_constant (where),
            unshare_expr (gimple_call_arg (visited, 0)) };
    if (!registers)
      return insert_call (position, RUNTIME_FUNCTION (starpu_gcc_disown_handle),
                          arguments);
    gsi_insert_after (
        position,
        gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_adopt_handle), 3,
                           arguments[0], arguments[1], arguments[2]),
        GSI_NEW_STMT);
  }

  static void
  admit_signals (gimple_stmt_iterator *position)
  {
    tree function = RUNTIME_FUNCTION (starpu_gcc_admit_signals);
    insert_call (position, function, { integer_one_node });
    gsi_insert_after (position,
                      gimple_build_call (function, 1, integer_zero_node),
                      GSI_NEW_STMT);
  }

  void
  mark (gimple_stmt_iterator *position, tree callee)
  {
    auto *marked = as_a<gcall *> (gsi_stmt (*position));
    location_t where = gimple_location (gsi_stmt (*position));
    if (callee)
      describe_call (where, callee);
    tree relay = wants_relays () ? define_relay (current_function_decl, where)
                                 : null_pointer_node;
    insert_call (position, RUNTIME_FUNCTION (starpu_gcc_call_site),
                 { file_constant (where), line_constant (where),
                   build_int_cst (integer_type_node, m_in_task && callee),
                   relay });
    if (!m_options.empty ())
      insert_call (position, RUNTIME_FUNCTION (starpu_gcc_call_options),
                   std::exchange (m_options, {}));
    if (callee && m_is_guarded)
      name_locals (position, marked);
    if (m_deferred.count (marked))
      insert_call (position, RUNTIME_FUNCTION (starpu_gcc_expect_result),
                   { build_fold_addr_expr (callee) });
    /* If the pointer led to no task, the relay must not be left for a later
       call, by when its library may be closed.  */
    if (!callee && wants_relays ())
      gsi_insert_after (
          position,
          gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_call_site), 4,
                             null_pointer_node, integer_zero_node,
                             integer_zero_node, null_pointer_node),
          GSI_NEW_STMT);
  }

  bool m_in_task;
  bool m_is_guarded;
  bool m_is_clone;
  /* Whether the next task call is the one with which a clone polls.  */
  bool m_is_at_poll;
  /* The calls whose results are delivered later.  */
  std::unordered_set<gimple *> m_deferred;
  untracked_calls m_untracked;
  /* The arguments of a `task' pragma that awaits its call.  */
  std::vector<tree> m_options;
};

const pass_data call_site_pass_data
    = { GIMPLE_PASS, "starpu", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0,
        0,           0 };

class call_site_pass : public gimple_opt_pass
{
public:
  call_site_pass () : gimple_opt_pass (call_site_pass_data, g) {}

  bool
  gate (function *current) override
  {
    return enabled && !is_relay (current->decl);
  }

  unsigned
  execute (function *current) override
  {
    if (needs_guards (current->decl))
      guards::mark_as_guarded (current->decl);
    if (settings.check && flag_hosted)
      guards::mark_as_checked (current->decl);
    gimple_seq body = gimple_body (current->decl);
    std::unordered_set<gimple *> deferred;
    if (needs_guards (current->decl) && !settings.check)
      {
        deferred = defer_results (&body);
        join_throwers (&body);
      }
    call_marker marker (current->decl, std::move (deferred));
    walk_stmt_info info = {};
    info.info = &marker;
    walk_gimple_seq_mod (
        &body,
        [] (gimple_stmt_iterator *position, bool *is_handled,
            walk_stmt_info *walked) {
          *is_handled
              = static_cast<call_marker *> (walked->info)->visit (position);
          return static_cast<tree> (NULL_TREE);
        },
        nullptr, &info);
    gimple_set_body (current->decl, body);
    return 0;
  }
};

}

void
register_call_site_pass (const char *plugin)
{
  /* OpenMP regions are still part of their functions there.  */
  register_pass_info position
      = { new call_site_pass, "omplower", 1, PASS_POS_INSERT_BEFORE };
  register_callback (plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

void
mark_call_sites (const std::vector<task> &tasks, bool with_guards)
{
  enabled = true;
  is_file_guarded = with_guards;
  if (with_guards)
    find_rethrowing_functions ();
  for (const task &each : tasks)
    {
      task_shapes.insert (shape_of (TREE_TYPE (each.function)));
      uint64_t &copyable = copyable_parameters[DECL_UID (each.function)];
      for (size_t i = 0; i < each.parameters.size () && i < 64; i++)
        if (const parameter &one = each.parameters[i];
            each.footprint
                ? one.is_copyable
                : one.kind == STARPU_GCC_BUFFER && one.mode == STARPU_GCC_READ)
          copyable |= uint64_t{ 1 } << i;
      if (flag_exceptions && !TREE_NOTHROW (each.function)
          && (!has_body (each.function)
              || footprints::effects_of (each.function).throws))
        add_attribute (each.function, throwing_attribute);
    }
}

}
