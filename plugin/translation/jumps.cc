/* Translating loops that GCC has already turned into labels and jumps.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "translation/translator.h"

#include "compat.h"
#include "generic/loops.h"

/* Most code reaches the translator as it was written (see bodies.h).  A
   statement expression inside a SAVE_EXPR does not, as that is not copied.
   Loops that were restored keep their `break' and `continue' labels too.  Each
   loop is a list of this shape, where any part may be missing:

         goto entry;
       top:
         BODY
       continue:
         STEP
       entry:
         if (TEST) goto top; else goto break;
       break:  */

namespace starpu_gcc::translation
{

namespace
{

/* Whether LABEL is where a `break' or a `continue' goes.  */
bool
is_exit_label (tree label)
{
  return label && (LABEL_DECL_BREAK (label) || LABEL_DECL_CONTINUE (label));
}

/* If the statement T is the jump back to a loop's top, that label.  */
tree
loop_top (tree t)
{
  tree label = artificial_label (
      TREE_CODE (t) == COND_EXPR ? COND_EXPR_THEN (t) : t, GOTO_EXPR);
  return label && !is_exit_label (label) && !is_constructor_end (label)
             ? label
             : NULL_TREE;
}

}

bool
is_lowered_loop (const std::vector<tree> &list)
{
  if (list.empty ())
    return false;
  tree label = artificial_label (list.back (), LABEL_EXPR);
  if (is_exit_label (label))
    return !SWITCH_BREAK_LABEL_P (label);
  return loop_top (list.back ());
}

object
translator::sequence (const std::vector<tree> &list)
{
  /* A loop that is the whole body of another shares that one's list.  */
  auto rest = list.end ();
  while (rest != list.begin () && !is_lowered_loop ({ rest[-1] }))
    --rest;
  if (rest != list.begin ())
    lowered_loop ({ list.begin (), rest });
  object result;
  for (; rest != list.end (); ++rest)
    result = evaluate (*rest);
  return result;
}

/* LIST ends with the jump back to a loop's top, or with an exit's label.  */
void
translator::lowered_loop (const std::vector<tree> &list)
{
  auto last = list.end () - 1;
  if (tree label = artificial_label (*last, LABEL_EXPR))
    {
      int end = frames.back ().labels[label] = ir::new_label ();
      return emit (ir::block (end, collect ([&] {
                                sequence ({ list.begin (), last });
                              })));
    }

  tree label = loop_top (*last);
  auto top = std::find_if (list.begin (), last, [=] (tree each) {
    return artificial_label (each, LABEL_EXPR) == label;
  });
  if (top == last)
    return jump (label);
  tree test = TREE_CODE (*last) == COND_EXPR ? COND_EXPR_COND (*last) : nullptr;
  bool has_entry
      = test && top != list.begin () && artificial_label (top[-1], GOTO_EXPR);
  sequence ({ list.begin (), top - has_entry });
  set_position (DECL_SOURCE_LOCATION (label));
  repeat (
      test, has_entry || !test,
      [&] {
        sequence ({ top, last });
      },
      ir::new_label ());
}

void
translator::jump (tree label)
{
  const call_frame &frame = frames.back ();
  bool is_gccs = TREE_CODE (label) == LABEL_DECL && !DECL_NAME (label);
  if (frame.labels.count (label))
    emit (ir::exit_block (frame.labels.at (label)));
  /* These leave a `switch', or a loop that is still as it was written.  */
  else if (is_gccs && LABEL_DECL_BREAK (label))
    emit (ir::exit_block (frame.break_label));
  else if (is_gccs && LABEL_DECL_CONTINUE (label))
    emit (ir::exit_block (frame.continue_label));
  else if (is_gccs && is_constructor_end (label))
    emit (ir::exit_block (frame.return_label));
  else if (is_gccs || from_macro_expansion_at (m_location))
    refuse ("it jumps to a label; use 'break', 'continue' or 'return'");
  else
    refuse ("it uses 'goto'; use 'break', 'continue' or 'return'",
            "jumps to a label");
}

}
