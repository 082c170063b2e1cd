/* Decoding loops as they were written, before GCC turns them into jumps.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GENERIC_LOOPS_H
#define STARPU_GCC_PLUGIN_GENERIC_LOOPS_H

#include "gcc.h"

namespace starpu_gcc
{

/* A `for', `while' or `do' statement.  A part that it lacks is null.  */
struct written_loop
{
  tree statement;
  tree start;
  tree test;
  tree body;
  tree step;
  /* False for a `do' loop.  */
  bool tests_first;
};

inline bool
is_written_loop (tree t)
{
  return TREE_CODE (t) == FOR_STMT || TREE_CODE (t) == WHILE_STMT
         || TREE_CODE (t) == DO_STMT;
}

/* The label that the statement T defines or jumps to, if T is of that KIND and
   GCC made the label; or null.  */
inline tree
artificial_label (tree t, tree_code kind)
{
  tree label = t && TREE_CODE (t) == kind ? TREE_OPERAND (t, 0) : NULL_TREE;
  return label && TREE_CODE (label) == LABEL_DECL && !DECL_NAME (label)
             ? label
             : NULL_TREE;
}

/* The parts of T, which is such a loop.  */
inline written_loop
decode_loop (tree t)
{
  if (TREE_CODE (t) == FOR_STMT)
    return { t,   FOR_INIT_STMT (t), FOR_COND (t), FOR_BODY (t), FOR_EXPR (t),
             true };
  if (TREE_CODE (t) == WHILE_STMT)
    return { t, NULL_TREE, WHILE_COND (t), WHILE_BODY (t), NULL_TREE, true };
  return { t, NULL_TREE, DO_COND (t), DO_BODY (t), NULL_TREE, false };
}

}

#endif
