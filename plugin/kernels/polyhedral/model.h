/* A loop nest as sets of integer points, and the dependences between them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_MODEL_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_MODEL_H

#include "kernels/dependences.h"
#include "kernels/isl.h"

namespace starpu_gcc::ir::polyhedral
{

/* Thrown for a nest that has no model.  */
struct not_affine
{
};

/* A statement's instances are points, with a coordinate for each loop around
   it.  These are the variables for them.  A coordinate grows by one with each
   iteration.  */
expr coordinate (size_t level);

struct reference
{
  /* In terms of the coordinates.  */
  expr place;
  bool writes;
  /* For a buffer or an array that the nest writes: its subscripts, of which any
     may be unknown.  */
  std::vector<std::optional<polynomial>> subscripts{};
};

/* Some statements in a row, which run as one.  */
struct block_of_code
{
  /* SOURCES are the nest's own statements.  CODE is a copy of them in terms of
     the coordinates.  */
  std::vector<const statement *> sources;
  statements code;
  size_t depth = 0;
  /* Its place in the body of each loop around it.  */
  std::vector<int64_t> positions;
  isl::set domain;
  std::vector<reference> references;
};

/* Some of a model's blocks, by their numbers, in ascending order.  */
using group = std::vector<size_t>;
/* For each pair of blocks that has any: the pairs of instances that must keep
   their order.  */
using dependence_graph = std::map<std::pair<size_t, size_t>, isl::map>;

class model
{
public:
  /* LOOP must outlive the model.  The constructor, and any code that uses the
     model, may throw not_affine or over_budget.  */
  model (const statement &loop, const surroundings &outside);

  dependence_graph find_dependences () const;

  /* The condition that A in an instance x, and B in an instance y, are one
     place; or nothing if they never are.  */
  std::string same_place (const reference &a, const reference &b) const;

  /* These use isl's notation.  `text' prints the affine P, and `instance' an
     instance of BLOCK, naming each coordinate by LETTER and a number.
     `read_set' and `read_map' parse TEXT, which is what goes between the
     braces.  */
  std::string text (const polynomial &p, char letter) const;
  std::string instance (size_t block, char letter) const;
  isl::set read_set (const std::string &text) const;
  isl::map read_map (const std::string &text) const;
  /* The pairs of instances of the blocks FROM and TO for which CONDITION
     holds.  */
  isl::map pairs (size_t from, size_t to, const std::string &condition) const;

  /* `add_parameter' makes a new parameter, which stands for VALUE unless that
     is null.  `parameter_named' finds the parameter that isl calls NAME.  */
  expr add_parameter (expr value);
  expr parameter_named (const char *name) const;

  std::vector<block_of_code> blocks;
  /* The variables that are parameters of the sets, and their values, which the
     nest does not change.  */
  std::vector<expr> parameters;
  expr_map values;
  /* The known constraints on the parameters.  */
  isl::set context;
  /* The model is right only if this holds as the nest starts.  */
  expr assumed = truth_value (true);
};

/* All models share one context, and a budget for its work.  */
isl_ctx *scheduling_context ();
void renew_scheduling_budget ();

/* The strongly connected components of MEMBERS, each after those that it
   depends on.  */
std::vector<group> components (const group &members,
                               const dependence_graph &graph);

}

#endif
