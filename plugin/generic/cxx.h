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

/* Record what `note_template_implementation' has noted on the tasks themselves,
   where a module's importers find it.  */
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

/* Whether an object of TYPE can be copied as plain bytes.  */
bool is_plain (tree type);

bool has_destructor (tree type);

/* The destructor of TYPE, or null.  */
tree destructor_of (tree type);

/* The variant of that destructor which destroys a whole object, or null if
   there is nothing to do.  */
tree complete_destructor (tree type);

/* Whether TYPE is an instance of std::NAME.  */
bool is_std (tree type, const char *name);

bool is_in_std (tree decl);
bool is_polymorphic (tree type);
bool is_lambda (tree function);

/* TYPE if it is a pointer, or the pointer type that it wraps if it is an
   iterator which holds nothing else.  Otherwise null.  */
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
  /* COUNT is the number of elements, if the type fixes it.  Otherwise a span
     keeps its count at COUNT_OFFSET.  */
  tree count;
  size_t count_offset;
};

std::optional<container> as_container (tree type);

/* Under _GLIBCXX_DEBUG, a container of TYPE points to lists of its iterators.
   These are the offsets of those pointers, in bytes.  */
std::vector<size_t> iterator_lists (tree type);

/* These may be called only while a function is being finished.
   `binary_operation' applies the operator CODE to LEFT and RIGHT, resolving
   overloads.  `advance_iterator' builds the statement that moves ITERATOR on by
   AMOUNT.  Both may return null.  `full_expression' wraps STATEMENT so that its
   temporaries are destroyed at its end.  */
tree binary_operation (location_t where, tree_code code, tree left, tree right);
tree advance_iterator (location_t where, tree iterator, tree amount);
tree full_expression (tree statement);

/* The variable that DECL stands for in a lambda, or null.  */
tree captured_variable (tree decl);

/* A thread-local that may need a constructor is reached through a wrapper
   function, which runs the constructor and returns the variable's address.
   `wrapped_thread_local' gives the variable if T is a call of such a wrapper,
   and otherwise null.  */
bool is_thread_local_wrapper (tree function);
tree wrapped_thread_local (tree t);

/* Whether code must run to give VARIABLE its first value.  */
bool is_dynamically_initialized (tree variable);

/* The functions that the bodies of coroutines have been moved to.  */
std::vector<tree> coroutine_bodies ();

}

#endif
