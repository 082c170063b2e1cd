/* Reading and comparing the expressions in a parallel loop.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_EXPRESSIONS_H
#define STARPU_GCC_LOOPS_EXPRESSIONS_H

#include "generic/written.h"

namespace starpu_gcc::loops
{

/* E without what only wraps it: a sanitizer's checks, temporaries for numbers,
   and conversions that keep to integers, to reals or to pointers.  */
tree bare (tree e);

/* Whether A and B are the same expression, once the variable FROM in A is
   replaced by TO.  */
bool same (tree a, tree b, tree from = NULL_TREE, tree to = NULL_TREE);

/* Whether any part of E is the same as PART.  */
bool mentions (tree e, tree part);

/* The call that E is, or the call that initialises the object E.  Otherwise
   null.  */
tree call_in (tree e);

/* Whether FUNCTION, which may be null, is C++'s operator SYMBOL.  */
bool is_operator (tree function, const char *symbol);

/* Whether FUNCTION is one of GCC's own, with PART in its name.  */
bool is_builtin_with (tree function, const char *part);

/* Whether CALLED only gives a part of its first argument, as `operator[]' and
   `data' do.  */
bool is_accessor (tree called);

/* For a message: the last name in the reference PLACE, in quotes.  */
std::string quoted_name (tree place);

/* Whether the value E is an integer or a real.  */
bool is_number (tree e);

/* Whether the reference PLACE is to an `untracked' variable or member, or to
   what one points to.  */
bool is_untracked (tree place);

/* Whether T is one of the program's own thread-local variables, and is not
   `untracked'.  */
bool is_tracked_thread_local (tree t);

/* If CALLED is a call of a function that only returns an expression with no
   calls or assignments, that expression in terms of the arguments; otherwise
   null.  */
tree expand_call (tree called);

/* Whether DECL is a variable that lives in some function's frame.  */
bool is_local (tree decl);

/* The statement that runs CODE if CONDITION holds, and else OTHERWISE.  */
tree when (tree condition, tree code, tree otherwise = NULL_TREE);

}

#endif
