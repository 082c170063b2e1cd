/* All that needs the C++ front end.  Each function is also safe to call in C.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GENERIC_CXX_H
#define STARPU_GCC_PLUGIN_GENERIC_CXX_H

#include "gcc.h"

namespace starpu_gcc::cxx
{

/* Whether the parser is inside a template, whose instances come later.  */
bool in_template ();

bool is_constexpr (tree function);
bool is_overload_set (tree expression);

/* The member of OVERLOADS that has the type of FUNCTION, or null.  */
tree choose_overload (tree overloads, tree function);

/* Have FUNCTION instantiated and emitted, as a call would.  */
void require_definition (tree function);

/* Give FUNCTION, which we declared, what the front end expects of one.  */
void complete_declaration (tree function);

/* Note that the template IMPLEMENTATION is for the template that TASK
   names.  */
void note_template_implementation (tree implementation, tree task);

/* Record those notes on the tasks themselves, where a module's importers find
   them.  */
void export_template_implementations ();

/* The instances of such templates that go with the instance TASK.  */
std::vector<tree> instantiate_implementations (tree task);

/* Do for FUNCTION's parameters what only works while parsing: complete their
   types, and if KEPT, find out how to move and destroy their objects.  */
void prepare_parameters (tree function, bool kept);

/* Code that works on objects of a class, through `void *' parameters.  */
struct object_operations
{
  tree to;
  tree from;
  /* Initializes *TO from *FROM.  */
  tree move;
  tree object;
  /* Destroys *OBJECT; null if there is nothing to do.  */
  tree destroy;
};

/* What prepare_parameters found for TYPE, unless it cannot be moved.  */
std::optional<object_operations> operations_for (tree type);

/* Whether the bytes of a TYPE are all there is to it.  */
bool is_plain (tree type);

bool has_destructor (tree type);

/* That of TYPE, or null.  */
tree destructor_of (tree type);

/* Whether TYPE is an instance of std::NAME.  */
bool is_std (tree type, const char *name);

bool is_in_std (tree decl);
bool is_polymorphic (tree type);
bool is_lambda (tree function);

/* The type of the pointer that TYPE is, or that is all there is to it as an
   iterator; or null.  */
tree contiguous_pointer (tree type);

/* A standard class that is a run of elements.  */
struct container
{
  enum
  {
    array,
    span,
    vector
  } kind;
  tree element;
  /* Where a span or vector has its first pointer, in bytes.  */
  size_t pointer_offset;
  /* The count, if the type fixes it; else where a span keeps it.  */
  tree count;
  size_t count_offset;
};

std::optional<container> as_container (tree type);

/* Under _GLIBCXX_DEBUG, a container of TYPE points to lists of its iterators.
   These are the offsets of those pointers, in bytes.  */
std::vector<size_t> iterator_lists (tree type);

/* While a function is being finished: LEFT and RIGHT with the operator CODE, as
   overloads make it; the statement that moves ITERATOR on by AMOUNT; and
   STATEMENT, with an end to the lives of its temporaries.  The first two may be
   null.  */
tree binary_operation (location_t where, tree_code code, tree left, tree right);
tree advance_iterator (location_t where, tree iterator, tree amount);
tree full_expression (tree statement);

/* The variable that DECL stands for in a lambda, or null.  */
tree captured_variable (tree decl);

/* A thread-local that may need a constructor is reached through a wrapper
   function, which runs that and returns the variable's address.  If T is a call
   of one, the second function gives the variable, and otherwise null.  */
bool is_thread_local_wrapper (tree function);
tree wrapped_thread_local (tree t);

/* Whether code must run to give VARIABLE its first value.  */
bool is_dynamically_initialized (tree variable);

/* The functions that the bodies of coroutines have been moved to.  */
std::vector<tree> coroutine_bodies ();

}

#endif
