/* A function's statements in their written order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/statement-list.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

bool
append (gimple_seq *sequence, bool is_in_cleanup, bool is_aside,
        std::vector<listed_statement> &list)
{
  bool is_plain = true;
  auto inner = [&] (gimple_seq *part, bool is_cleanup, bool is_handler) {
    is_plain = is_plain
               && append (part, is_in_cleanup || is_cleanup,
                          is_aside || is_cleanup || is_handler, list);
  };
  for (gimple *each = *sequence; each && is_plain; each = each->next)
    {
      list.push_back ({ each, sequence, is_in_cleanup, is_aside });
      if (auto *scope = dyn_cast<gbind *> (each))
        inner (gimple_bind_body_ptr (scope), false, false);
      else if (auto *handler = dyn_cast<gcatch *> (each))
        inner (gimple_catch_handler_ptr (handler), false, true);
      else if (auto *choice = dyn_cast<geh_else *> (each))
        {
          inner (gimple_eh_else_n_body_ptr (choice), true, false);
          inner (gimple_eh_else_e_body_ptr (choice), true, false);
        }
      else if (is_a<geh_filter *> (each))
        inner (gimple_eh_filter_failure_ptr (each), true, false);
      else if (is_a<gtry *> (each))
        {
          gimple *first = gimple_try_cleanup (each);
          inner (gimple_try_eval_ptr (each), false, false);
          inner (gimple_try_cleanup_ptr (each),
                 !first || !is_a<gcatch *> (first), true);
        }
      else
        is_plain = !gimple_has_substatements (each) && !is_gimple_omp (each);
    }
  return is_plain;
}

}

void
listed_statement::insert_before (gimple *added) const
{
  gimple_set_location (added, gimple_location (statement));
  gimple_stmt_iterator at = position ();
  gsi_insert_before_without_update (&at, added, GSI_SAME_STMT);
}

void
listed_statement::insert_after (gimple *added) const
{
  gimple_set_location (added, gimple_location (statement));
  gimple_stmt_iterator at = position ();
  gsi_insert_after_without_update (&at, added, GSI_SAME_STMT);
}

std::vector<listed_statement>
list_statements (gimple_seq *body)
{
  std::vector<listed_statement> list;
  if (!append (body, false, false, list))
    list.clear ();
  return list;
}

std::vector<tree>
jump_targets (gimple *statement)
{
  std::vector<tree> labels;
  if (auto *test = dyn_cast<gcond *> (statement))
    labels = { gimple_cond_true_label (test), gimple_cond_false_label (test) };
  else if (is_a<ggoto *> (statement))
    labels = { gimple_goto_dest (statement) };
  else if (auto *choice = dyn_cast<gswitch *> (statement))
    for (unsigned i = 0; i < gimple_switch_num_labels (choice); i++)
      labels.push_back (CASE_LABEL (gimple_switch_label (choice, i)));
  return labels;
}

tree
called_task (gimple *statement)
{
  tree callee
      = is_gimple_call (statement) ? gimple_call_fndecl (statement) : NULL_TREE;
  return is_task (callee) ? callee : NULL_TREE;
}

void
for_each_operand (gimple *statement, const std::function<bool (tree &)> &visit)
{
  for (unsigned i = 0;
       gimple_has_ops (statement) && i < gimple_num_ops (statement); i++)
    walk_tree (
        gimple_op_ptr (statement, i),
        [] (tree *place, int *go_in, void *data) -> tree {
          *go_in = !TYPE_P (*place)
                   && (*static_cast<const std::function<bool (tree &)> *> (
                       data)) (*place);
          return NULL_TREE;
        },
        const_cast<std::function<bool (tree &)> *> (&visit), nullptr);
}

bool
mentions (gimple *statement, tree t)
{
  bool found = false;
  for_each_operand (statement,
                    [&] (tree each) { return !(found |= each == t); });
  return found;
}

gcall *
call_for (gimple *at, tree function, const std::vector<tree> &arguments)
{
  location_t where = gimple_has_location (at)
                         ? gimple_location (at)
                         : DECL_SOURCE_LOCATION (current_function_decl);
  auto_vec<tree> list;
  list.safe_push (file_constant (where));
  list.safe_push (line_constant (where));
  for (tree each : arguments)
    list.safe_push (each);
  return gimple_build_call_vec (function, list);
}

}
