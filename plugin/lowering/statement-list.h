/* A function's statements in their written order, while those are still nested
   in scopes and `try' blocks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_STATEMENT_LIST_H
#define STARPU_GCC_PLUGIN_LOWERING_STATEMENT_LIST_H

#include "guards/middle-end.h"

namespace starpu_gcc
{

struct listed_statement
{
  gimple *statement;
  /* The sequence that it is in.  */
  gimple_seq *sequence;
  /* IS_IN_CLEANUP says that the statement is in a cleanup, which must not
     throw.  IS_ASIDE says that it is in a cleanup or in a handler.  */
  bool is_in_cleanup;
  bool is_aside;

  gimple_stmt_iterator
  position () const
  {
    return gsi_for_stmt (statement, sequence);
  }
  void insert_before (gimple *added) const;
  void insert_after (gimple *added) const;
};

/* The statements of BODY, each before the ones inside it.  The list is empty if
   BODY has an OpenMP construct or a transaction.  */
std::vector<listed_statement> list_statements (gimple_seq *body);

/* The labels that STATEMENT may jump to.  */
std::vector<tree> jump_targets (gimple *statement);

/* The task that STATEMENT calls directly, or null.  */
tree called_task (gimple *statement);

/* Call VISIT on the place of each tree in STATEMENT's own operands.  It returns
   whether to go into that tree.  */
void for_each_operand (gimple *statement,
                       const std::function<bool (tree &)> &visit);

/* Whether the operands of STATEMENT include T.  */
bool mentions (gimple *statement, tree t);

/* A call of the runtime's FUNCTION for the statement AT, whose file and line
   come before the other ARGUMENTS.  */
gcall *call_for (gimple *at, tree function, const std::vector<tree> &arguments);

}

#endif
