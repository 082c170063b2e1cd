/* Letting a task's call return before it has its result.
   SPDX-License-Identifier: GPL-3.0-or-later

   A variable that gets a result is private if no pointer can lead to it at that
   time.  It then need not order calls that may use all of memory, but taking
   its address must wait for the result.  */

#include "lowering/results.h"
#include "lowering/destinations.h"
#include "lowering/runtime.h"
#include "generic/cxx.h"

namespace starpu_gcc
{

namespace
{

/* Whether a result can be stored in PLACE by its address.  */
bool
is_addressable (tree place, const register_uses &uses)
{
  if (TREE_THIS_VOLATILE (place) || TYPE_ATOMIC (TREE_TYPE (place))
      || uses.pinned.count (place) || int_size_in_bytes (TREE_TYPE (place)) <= 0
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (place))))
    return false;
  for (; handled_component_p (place); place = TREE_OPERAND (place, 0))
    if (reverse_storage_order_for_component_p (place)
        || (TREE_CODE (place) != ARRAY_REF
            && TREE_CODE (place) != COMPONENT_REF))
      return false;
    else if (tree field = TREE_OPERAND (place, 1);
             TREE_CODE (place) == COMPONENT_REF
             && (DECL_BIT_FIELD_TYPE (field)
                 || has_attribute (field, "untracked")
                 || (DECL_SIZE (field)
                     && !operand_equal_p (DECL_SIZE (field),
                                          TYPE_SIZE (TREE_TYPE (field)), 0))))
      return false;
  if (TREE_CODE (place) == MEM_REF)
    return TREE_CODE (TREE_OPERAND (place, 0)) != RESULT_DECL;
  return TREE_CODE (place) == SSA_NAME
         || ((VAR_P (place) || TREE_CODE (place) == PARM_DECL)
             && !has_attribute (place, "untracked")
             && !(VAR_P (place) && DECL_HARD_REGISTER (place)));
}

/* Whether STATEMENT is a call that makes one reference from another.  */
bool
only_names (gimple *statement)
{
  tree callee
      = is_gimple_call (statement) ? gimple_call_fndecl (statement) : NULL_TREE;
  return (has_name (callee, "get") || has_name (callee, "move"))
         && cxx::is_in_std (callee) && TREE_NOTHROW (callee)
         && gimple_call_num_args (statement) == 1
         && TREE_CODE (TREE_TYPE (callee)) == FUNCTION_TYPE;
}

/* Whether PLACE is needed right after LAST, with no call in between.  */
bool
is_needed_at_once (gimple *last, tree place)
{
  for (gimple *each = last->next; each; each = each->next)
    if (mentions (each, place))
      return !only_names (each)
             && (gimple_get_lhs (each) != place || !is_gimple_call (each));
    else if (!is_gimple_assign (each) && !is_gimple_debug (each))
      break;
  return false;
}

tree
address_before (const listed_statement &at, tree place)
{
  if (tree base = get_base_address (place); DECL_P (base))
    TREE_ADDRESSABLE (base) = 1;
  tree address = build_fold_addr_expr (unshare_expr (place));
  if (is_gimple_val (address))
    return address;
  tree computed = create_tmp_reg (TREE_TYPE (address));
  at.insert_before (gimple_build_assign (computed, address));
  return computed;
}

class deferrer
{
public:
  explicit deferrer (std::vector<listed_statement> list)
      : m_list (std::move (list)), m_uses (m_list)
  {
    survey ();
  }

  std::unordered_set<gimple *>
  run ()
  {
    for (size_t i = 0; i < m_list.size (); i++)
      if (tree callee = called_task (m_list[i].statement);
          callee && !VOID_TYPE_P (TREE_TYPE (TREE_TYPE (callee)))
          && !m_list[i].is_in_cleanup
          && !(DECL_EXTERNAL (callee) && has_body (callee)))
        plan (i);
    /* Finding destinations needs the registers as they were.  */
    for (auto &[variable, facts] : m_variables)
      if (DECL_P (variable))
        TREE_ADDRESSABLE (variable) = 1;
    for (const planned_call &each : m_calls)
      deliver (each);
    for (const listed_statement &each : m_list)
      if (!m_removed.count (each.statement) && !m_variables.empty ())
        await_uses (each);
    for (const listed_statement &each : m_list)
      if (m_removed.count (each.statement))
        {
          gimple_stmt_iterator position = each.position ();
          gsi_remove (&position, false);
        }
    return std::move (m_deferred);
  }

private:
  struct planned_call
  {
    size_t index;
    destination to;
    /* The private variable that the result goes to, or null.  */
    tree variable;
  };

  /* A local or a register that results go to.  */
  struct variable_facts
  {
    /* The variable in memory that holds the result, and whether the original
       was a register.  */
    tree memory;
    bool was_register;
    bool is_private = false;
    /* For an object: the byte that says whether it has been built.  */
    tree mark = NULL_TREE;
  };

  void
  survey ()
  {
    std::unordered_map<tree, size_t> labels;
    for (size_t i = 0; i < m_list.size (); i++)
      {
        gimple *each = m_list[i].statement;
        m_indexes[each] = i;
        if (auto *label = dyn_cast<glabel *> (each))
          labels[gimple_label_label (label)] = i;
        for (tree target : jump_targets (each))
          if (TREE_CODE (target) != LABEL_DECL || labels.count (target))
            m_loops.emplace_back (
                TREE_CODE (target) == LABEL_DECL ? labels[target] : 0, i);
        if (auto *scope = dyn_cast<gbind *> (each))
          for (tree local = gimple_bind_vars (scope); local;
               local = DECL_CHAIN (local))
            m_scopes[local] = i;
        if (!is_gimple_call (each) || !gimple_call_internal_p (each))
          for_each_operand (each, [&] (tree t) {
            if (TREE_CODE (t) == ADDR_EXPR)
              /* A structured binding only names the parts, and should not
                 wait.  */
              m_first_addresses.try_emplace (
                  get_base_address (TREE_OPERAND (t, 0)),
                  only_names (each) ? 0 : i);
            return true;
          });
      }
  }

  /* Whether no pointer can lead to VARIABLE at statement INDEX.  */
  bool
  is_private (tree variable, size_t index)
  {
    auto taken = m_first_addresses.find (variable);
    if (taken == m_first_addresses.end ())
      return true;
    return taken->second > index
           && (DECL_ARTIFICIAL (variable)
               || std::none_of (
                   m_loops.begin (), m_loops.end (), [&] (auto loop) {
                     return m_scopes[variable] < loop.first
                            && loop.first < index && index < loop.second;
                   }));
  }

  void
  plan (size_t index)
  {
    auto *call = as_a<gcall *> (m_list[index].statement);
    tree result = gimple_call_lhs (call);
    bool is_object = TREE_ADDRESSABLE (gimple_call_return_type (call));
    if (!result && !is_object)
      return m_calls.push_back (
          { index,
            { NULL_TREE, STARPU_GCC_COPY_RESULT, call, {} },
            NULL_TREE });
    if (!result || (is_object && (!VAR_P (result) || !auto_var_p (result))))
      return;

    destination to
        = is_object ? destination{ result, STARPU_GCC_BUILD_RESULT, call, {} }
                    : find_destination (call, m_uses);
    /* Two calls cannot both be left to one addition.  */
    if (!is_addressable (to.place, m_uses)
        || std::any_of (
            to.replaced.begin (), to.replaced.end (),
            [this] (gimple *each) { return m_removed.count (each); }))
      return;
    if ((to.how & 0xff) <= STARPU_GCC_ASSIGN_RESULT
        && is_needed_at_once (to.last, to.place))
      return;

    tree base = TREE_CODE (to.place) == SSA_NAME ? to.place
                                                 : get_base_address (to.place);
    tree variable = NULL_TREE;
    if (TREE_CODE (base) == SSA_NAME || auto_var_p (base))
      {
        variable_facts &facts
            = m_variables
                  .try_emplace (base,
                                variable_facts{ base, is_gimple_reg (base) })
                  .first->second;
        if (TREE_CODE (facts.memory) == SSA_NAME)
          TREE_ADDRESSABLE (facts.memory
                            = create_tmp_var (TREE_TYPE (base), "result"))
              = 1;
        if (is_private (base, index))
          variable = facts.memory;
        facts.is_private |= variable != NULL_TREE;
      }
    m_removed.insert (to.replaced.begin (), to.replaced.end ());
    m_calls.push_back ({ index, to, variable });
  }

  /* The mark of the object VARIABLE.  It is set unless a call has yet to build
     that.  */
  tree
  mark_of (tree variable)
  {
    tree &mark = m_variables.at (variable).mark;
    if (mark)
      return mark;
    TREE_ADDRESSABLE (mark = create_tmp_var (char_type_node, "is_built")) = 1;
    add_attribute (mark, "untracked");
    m_list[m_list.size () > 1].insert_before (
        gimple_build_assign (mark, build_one_cst (char_type_node)));
    return mark;
  }

  void
  deliver (const planned_call &planned)
  {
    const listed_statement &at = m_list[planned.index];
    auto *call = as_a<gcall *> (at.statement);
    const destination &to = planned.to;
    m_deferred.insert (call);

    /* The delivery goes before this, which stands right after the last
       statement.  */
    listed_statement end = at;
    m_list[m_indexes[to.last]].insert_after (end.statement
                                             = gimple_build_nop ());
    tree value;
    if (to.how == STARPU_GCC_BUILD_RESULT)
      at.insert_before (gimple_build_assign (value = mark_of (to.place),
                                             build_zero_cst (char_type_node)));
    else
      {
        tree type = TYPE_MAIN_VARIANT (gimple_call_return_type (call));
        add_attribute (value = create_tmp_var (type, "value"), "untracked");
        TREE_ADDRESSABLE (value) = 1;
        if (to.place)
          gimple_call_set_lhs (
              call, is_gimple_reg_type (type) ? create_tmp_reg (type) : value);
        if (to.place && is_gimple_reg_type (type))
          at.insert_after (gimple_build_assign (value, gimple_call_lhs (call)));
      }

    tree place = to.place && m_variables.count (to.place)
                     ? m_variables.at (to.place).memory
                     : to.place;
    tree address = null_pointer_node;
    if (place)
      {
        /* The place's subscripts may themselves be results of tasks.  */
        place = unshare_expr (place);
        if (!DECL_P (place))
          walk (place, [&] (tree &each) { return load_register (end, each); });
        address = address_before (end, place);
      }
    tree variable = planned.variable;
    end.insert_before (gimple_build_call (
        RUNTIME_FUNCTION (starpu_gcc_deliver), 6, build_fold_addr_expr (value),
        address, place ? TYPE_SIZE_UNIT (TREE_TYPE (place)) : size_zero_node,
        build_int_cstu (unsigned_type_node, to.how),
        variable ? build_fold_addr_expr (variable) : null_pointer_node,
        variable ? DECL_SIZE_UNIT (variable) : size_zero_node));
  }

  /* Wait before AT for the results that go to PLACE.  */
  static void
  await (const listed_statement &at, tree place)
  {
    tree function = at.is_in_cleanup || !flag_exceptions
                        ? RUNTIME_FUNCTION (starpu_gcc_await_result)
                        : RUNTIME_FUNCTION (starpu_gcc_use_result);
    at.insert_before (call_for (
        at.statement, function,
        { address_before (at, place), TYPE_SIZE_UNIT (TREE_TYPE (place)) }));
  }

  /* If OPERAND of AT was a register that results go to, load it.  The result
     tells whether it has parts to look at.  */
  bool
  load_register (const listed_statement &at, tree &operand)
  {
    auto found = m_variables.find (operand);
    if (found == m_variables.end () || !found->second.was_register)
      return true;
    if (flag_exceptions)
      await (at, found->second.memory);
    operand = create_tmp_reg (TYPE_MAIN_VARIANT (TREE_TYPE (operand)));
    at.insert_before (gimple_build_assign (operand, found->second.memory));
    return false;
  }

  /* AT destroys an object, which a call that has failed has not built.  */
  static void
  skip_if_unbuilt (const listed_statement &at, tree mark)
  {
    tree is_built = create_tmp_reg (char_type_node);
    tree destroy = create_artificial_label (UNKNOWN_LOCATION);
    tree done = create_artificial_label (UNKNOWN_LOCATION);
    at.insert_before (gimple_build_assign (is_built, mark));
    at.insert_before (
        gimple_build_assign (mark, build_one_cst (char_type_node)));
    at.insert_before (gimple_build_cond (
        NE_EXPR, is_built, build_zero_cst (char_type_node), destroy, done));
    at.insert_before (gimple_build_label (destroy));
    at.insert_after (gimple_build_label (done));
  }

  /* Guards wait for memory, but they cannot throw, nor see that an address is
     taken.  */
  void
  await_uses (const listed_statement &at)
  {
    gimple *statement = at.statement;
    if (gimple_clobber_p (statement)
        || (is_gimple_call (statement)
            && gimple_call_internal_p (statement, IFN_ASAN_MARK)))
      return;

    tree result = gimple_get_lhs (statement);
    if (auto found = m_variables.find (result);
        found != m_variables.end () && found->second.was_register)
      {
        tree computed = create_tmp_reg (TYPE_MAIN_VARIANT (TREE_TYPE (result)));
        gimple_set_lhs (statement, computed);
        at.insert_after (gimple_build_assign (found->second.memory, computed));
      }
    for_each_operand (statement,
                      [&] (tree &each) { return load_register (at, each); });

    for_each_operand (statement, [&] (tree &each) {
      bool is_address = TREE_CODE (each) == ADDR_EXPR;
      if (!is_address && !DECL_P (each) && !handled_component_p (each)
          && TREE_CODE (each) != MEM_REF)
        return true;
      auto found = m_variables.find (
          get_base_address (is_address ? TREE_OPERAND (each, 0) : each));
      if (found == m_variables.end ()
          || (gimple_get_lhs (statement)
              && &each == gimple_op_ptr (statement, 0)))
        return false;
      const variable_facts &facts = found->second;
      if (is_address ? facts.is_private || facts.mark : flag_exceptions)
        await (at, !is_address && is_addressable (each, m_uses) ? each
                                                                : facts.memory);
      if (tree callee = is_gimple_call (statement)
                            ? gimple_call_fndecl (statement)
                            : NULL_TREE;
          callee && facts.mark && at.is_in_cleanup
          && DECL_CXX_DESTRUCTOR_P (callee))
        skip_if_unbuilt (at, facts.mark);
      return false;
    });
  }

  std::vector<listed_statement> m_list;
  register_uses m_uses;
  std::unordered_map<gimple *, size_t> m_indexes;
  /* The ends of each backward jump; where each local's scope begins; and where
     each address is first taken.  */
  std::vector<std::pair<size_t, size_t>> m_loops;
  std::unordered_map<tree, size_t> m_scopes;
  std::unordered_map<tree, size_t> m_first_addresses;

  std::vector<planned_call> m_calls;
  std::unordered_map<tree, variable_facts> m_variables;
  std::unordered_set<gimple *> m_removed;
  std::unordered_set<gimple *> m_deferred;
};

}

std::unordered_set<gimple *>
defer_results (gimple_seq *body)
{
  std::vector<listed_statement> list = list_statements (body);
  /* A coroutine's locals, and what follows a longjmp, are beyond this.  */
  if (cfun->coroutine_component || cfun->calls_setjmp
      || cfun->has_nonlocal_label
      || std::none_of (list.begin (), list.end (),
                       [] (const listed_statement &each) {
                         return called_task (each.statement)
                                && !VOID_TYPE_P (gimple_call_return_type (
                                    as_a<gcall *> (each.statement)));
                       }))
    return {};
  if (put_calls_first (list, register_uses (list)))
    list = list_statements (body);
  std::vector<tree> names;
  for (const listed_statement &each : list)
    if (tree result = gimple_get_lhs (each.statement);
        result && TREE_CODE (result) == SSA_NAME)
      names.push_back (result);
  std::unordered_set<gimple *> deferred = deferrer (std::move (list)).run ();

  /* GCC expects each name that it knows to have a definition.  */
  register_uses left (list_statements (body));
  for (tree each : names)
    if (!left.mentions.count (each) && !SSA_NAME_IN_FREE_LIST (each))
      release_ssa_name (each);
  return deferred;
}

}
