/* Functions' bodies as they were written.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "generic/bodies.h"

#include "generic/loops.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* A vector takes less room than a list, and GCC reuses lists that it has
   emptied.  */
tree
make_block (std::vector<tree>::const_iterator first,
            std::vector<tree>::const_iterator limit, tree type)
{
  tree block = make_tree_vec (static_cast<int> (limit - first));
  TREE_TYPE (block) = type;
  std::copy (first, limit, block->vec.a);
  return block;
}

/* If STATEMENTS end with a loop that GCC has turned into jumps, put a `while'
   or a `do' statement in its place.  Such a loop has this shape, where the test
   and the two lines that name `entry' may be missing:

         goto entry;
       top:
         BODY
       entry:
         if (TEST) goto top; else goto end;

   A `break' or a `continue' stays a forward jump.  */
void
restore_loop (std::vector<tree> &statements)
{
  tree last = statements.back ();
  bool has_test = TREE_CODE (last) == COND_EXPR;
  tree label
      = artificial_label (has_test ? COND_EXPR_THEN (last) : last, GOTO_EXPR);
  if (!label)
    return;
  auto limit = statements.end () - 1;
  auto top = std::find_if (statements.begin (), limit, [=] (tree each) {
    return artificial_label (each, LABEL_EXPR) == label;
  });
  if (top == limit)
    return;

  tree entry = top == statements.begin ()
                   ? NULL_TREE
                   : artificial_label (top[-1], GOTO_EXPR);
  bool tests_first = entry && entry == artificial_label (limit[-1], LABEL_EXPR);
  tree loop = make_node (tests_first || !has_test ? WHILE_STMT : DO_STMT);
  tree test = has_test ? COND_EXPR_COND (last) : boolean_true_node;
  tree body = make_block (top + 1, limit - tests_first, void_type_node);
  if (TREE_CODE (loop) == WHILE_STMT)
    std::tie (WHILE_COND (loop), WHILE_BODY (loop)) = std::pair (test, body);
  else
    std::tie (DO_COND (loop), DO_BODY (loop)) = std::pair (test, body);
  TREE_TYPE (loop) = void_type_node;
  TREE_SIDE_EFFECTS (loop) = 1;
  SET_EXPR_LOCATION (loop, DECL_SOURCE_LOCATION (label));
  statements.erase (top - tests_first, statements.end ());
  statements.push_back (loop);
}

class copier
{
public:
  tree
  copy (tree t)
  {
    if (!t)
      return t;
    if (TREE_CODE (t) == STATEMENT_LIST)
      return copy_list (t);
    if (TREE_CODE (t) == CONSTRUCTOR && !TREE_CONSTANT (t))
      return copy_constructor (t);
    /* A type's size may share a SAVE_EXPR with the code.  */
    if (!EXPR_P (t) || TREE_CODE (t) == SAVE_EXPR)
      return t;

    if (TREE_CODE (t) == TARGET_EXPR && m_temporaries.count (t))
      return m_temporaries[t];
    tree result = copy_node (t);
    if (TREE_CODE (t) == TARGET_EXPR)
      m_temporaries[t] = result;
    for (int i = 0; i < TREE_OPERAND_LENGTH (t); i++)
      TREE_OPERAND (result, i) = copy (TREE_OPERAND (t, i));
    return result;
  }

private:
  tree
  copy_list (tree list)
  {
    std::vector<tree> kept;
    for (tree_stmt_iterator i = tsi_start (list); !tsi_end_p (i); tsi_next (&i))
      if (TREE_CODE (tsi_stmt (i)) != DEBUG_BEGIN_STMT)
        {
          kept.push_back (copy (tsi_stmt (i)));
          restore_loop (kept);
        }
    return make_block (kept.begin (), kept.end (), TREE_TYPE (list));
  }

  tree
  copy_constructor (tree original)
  {
    tree result = copy_node (original);
    CONSTRUCTOR_ELTS (result) = vec_safe_copy (CONSTRUCTOR_ELTS (original));
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS (result); i++)
      CONSTRUCTOR_ELT (result, i)->value
          = copy (CONSTRUCTOR_ELT (result, i)->value);
    return result;
  }

  std::unordered_map<tree, tree> m_temporaries;
};

written_function
copy_of (tree function)
{
  return { DECL_ARGUMENTS (function),
           copier ().copy (DECL_SAVED_TREE (function)) };
}

}

void
keep_body (tree function)
{
  written_function copy = copy_of (function);
  tree &list = kept_tree ("bodies");
  list = tree_cons (function, build_tree_list (copy.parameters, copy.body),
                    list);
}

void
walk_in_order (tree body, const std::function<bool (tree)> &visit)
{
  walk (body, [&] (tree t) {
    if (TREE_CODE (t) != TREE_VEC)
      return visit (t);
    for (int i = 0; i < TREE_VEC_LENGTH (t); i++)
      walk_in_order (TREE_VEC_ELT (t, i), visit);
    return false;
  });
}

std::vector<tree>
kept_functions ()
{
  std::vector<tree> functions;
  for (tree each = kept_tree ("bodies"); each; each = TREE_CHAIN (each))
    functions.push_back (TREE_PURPOSE (each));
  std::reverse (functions.begin (), functions.end ());
  return functions;
}

std::optional<written_function>
find_body (tree function)
{
  static const auto bodies = [] {
    std::unordered_map<tree, written_function> all;
    for (tree each = kept_tree ("bodies"); each; each = TREE_CHAIN (each))
      all.try_emplace (TREE_PURPOSE (each),
                       written_function{ TREE_PURPOSE (TREE_VALUE (each)),
                                         TREE_VALUE (TREE_VALUE (each)) });
    return all;
  }();
  if (auto found = bodies.find (function); found != bodies.end ())
    return found->second;
  /* No copy was kept of a function that is imported from a module, or that GCC
     made without a plugin event.  */
  if (has_body (function))
    return copy_of (function);
  return {};
}

}
