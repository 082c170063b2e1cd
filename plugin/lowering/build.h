/* Building functions and variables in GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_BUILD_H
#define STARPU_GCC_PLUGIN_LOWERING_BUILD_H

#include "gcc.h"

namespace starpu_gcc
{

tree string_constant (const std::string &text);
/* The address of a constant with BYTES, which is aligned for any number.  */
tree aligned_constant (const std::string &bytes);
tree int_constant (HOST_WIDE_INT value);
tree address_of (tree object);
tree assign (tree place, tree value);

/* Make PLACE the result of the call VALUE.  */
tree initialize (tree place, tree value);

tree in_sequence (const std::vector<tree> &statements);

/* Run BODY, then CLEANUP however BODY is left.  */
tree with_cleanup (tree body, tree cleanup);

/* Lay out the record TYPE, which is called NAME and has the chain FIELDS, last
   first.  It is at least as aligned as ALIGNED_AS, if that is given.  */
void finish_record (tree type, const char *name, tree fields,
                    tree aligned_as = NULL_TREE);

/* An automatic variable of FUNCTION, which a BIND_EXPR has yet to declare.  */
tree local_variable (tree function, tree type, const char *name);

/* A name for a symbol that belongs with FUNCTION.  */
std::string symbol_for (tree function, const std::string &suffix);

/* Define a variable of this file called SYMBOL, with the value INITIAL.  */
tree static_variable (const std::string &symbol, tree initial);

/* Like `static_variable', but in two steps, for variables that point to each
   other.  */
tree declare_variable (const std::string &symbol, tree type);
void define_variable (tree variable, tree initial);

/* A constant array of VALUES, converted to ELEMENT.  */
tree array_of (tree element, const std::vector<tree> &values);

tree new_parameter (const char *name, tree type, location_t where);
std::vector<tree> pointer_parameters (const std::vector<const char *> &names,
                                      location_t where);

/* In a function that we build, references with this clique and different bases
   do not alias.  */
constexpr unsigned short buffer_clique = 2;

/* The statement with which FUNCTION returns VALUE, which may be a call that
   returns nothing.  */
tree return_value (tree function, tree value);

/* Builds the body of a function.  A function that the builder declares itself
   returns void.  */
class function_builder
{
public:
  /* For a new function of this file, whose parameters are POINTER_NAMES.  */
  function_builder (const std::string &symbol, location_t where,
                    const std::vector<const char *> &pointer_names);

  /* For one whose parameters have been made already.  */
  function_builder (const std::string &symbol, location_t where,
                    const std::vector<tree> &parameters);

  /* For FUNCTION, which the user declared.  */
  function_builder (tree function, const std::vector<tree> &parameters);

  tree
  function () const
  {
    return m_function;
  }

  tree
  parameter (size_t index) const
  {
    return m_parameters[index];
  }

  tree local (tree type, const char *name);
  /* Declare VARIABLE, which is the function's, here.  */
  void declare (tree variable);

  /* A new local, set here to VALUE.  */
  tree evaluate (tree value, const char *name);

  void add (tree statement);
  /* Add STATEMENT before all those that have been added so far.  */
  void
  add_first (tree statement)
  {
    m_statements.insert (m_statements.begin (), statement);
  }

  /* Make it GCC's current function, until it is finished.  */
  void make_current ();
  /* Hand the function to the compiler.  */
  tree finish ();

private:
  tree m_function;
  std::vector<tree> m_parameters;
  tree m_locals = NULL_TREE;
  bool m_is_current = false;
  std::vector<tree> m_statements;
};

}

#endif
