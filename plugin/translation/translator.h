/* The state of translating one task's body into the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_TRANSLATION_TRANSLATOR_H
#define STARPU_GCC_TRANSLATION_TRANSLATOR_H

#include "kernels/statements.h"

/* The translator knows the C++ front end's trees too.  */
#define STARPU_GCC_WITH_CXX_FRONT_END
#include "generic/calls.h"
#include "generic/loops.h"
#include "generic/records.h"
#include "trees.h"

/* The IR has no pointers and no calls.  Functions are inlined, and a pointer
   becomes the place that it points to, with variables for its subscripts.  */

namespace starpu_gcc::translation
{

using ir::expr;
using ir::op;

struct compound;
struct shared_record;
class implicit_parameters;

/* What an expression stands for.  With no member set, it is nothing: what a
   statement gives, or an object of an empty class.  */
struct object
{
  /* A number, or data in memory.  An array is its first element.  */
  expr data{};
  std::shared_ptr<compound> parts{};
  tree function = NULL_TREE;
};

/* A pointer; or a local record or array of pointers, whose parts are objects of
   their own.  */
struct compound
{
  tree type = NULL_TREE;
  std::string name{};
  /* The parts of a record, by field, or of an array, by index.  */
  std::vector<std::pair<tree, object>> members{};
  /* What a pointer points to, once that is known.  */
  std::optional<object> target{};
  /* Whether TARGET is only a copy of the object that the pointer should point
     to.  */
  bool points_to_copy = false;
  /* For a record that the task does not own, in place of its members.  */
  std::shared_ptr<shared_record> shared{};
};

/* One call that is being inlined.  */
struct call_frame
{
  tree function = NULL_TREE;
  /* The call and its place, unless FUNCTION is the task.  */
  tree call = NULL_TREE;
  location_t called_at = UNKNOWN_LOCATION;
  /* The call's objects, by their declarations or by the trees that are
     evaluated once.  */
  std::unordered_map<tree, object> objects{};
  object result{};
  /* Whether RESULT is the value that a returned reference refers to.  */
  bool returns_copy = false;
  int return_label = 0;
  int break_label = 0;
  int continue_label = 0;
  /* The block that each of GCC's own labels ends.  */
  std::unordered_map<tree, int> labels{};
};

class translator
{
public:
  /* In translation/expressions.cc.  */
  object evaluate (tree t);
  expr value (tree t);
  expr condition (tree t);
  object pointee (tree t);

  /* In translation/types.cc.  */
  ir::type_ref type_of (tree type);
  /* The same for the elements of TYPE, if it is an array.  */
  ir::type_ref element_type (tree type);
  expr constant_data (tree initial, tree type);

  /* In translation/objects.cc.  */
  object make_object (tree type, const std::string &name, ir::storage where);
  static object pointer_to (const object &target);
  void store (const object &to, const object &from, tree type);
  void initialize (const object &to, tree initial, tree type);
  object field_of (const object &record, tree field);

  /* In translation/calls.cc.  Run FUNCTION, whose parameters BIND has to give
     their objects in the new frame.  */
  using binder = std::function<object (size_t index, tree parameter)>;
  object inline_function (tree function, const binder &bind,
                          tree call = NULL_TREE);

  /* In translation/refusals.cc.  Give up on the task, for REASON.  Inside a
     library's function or macro, the message names that function or macro
     instead, and goes on with "which" and CAUSE.  An empty CAUSE is derived
     from REASON.  */
  [[noreturn]] void refuse (const std::string &reason,
                            const std::string &cause = {}) const;

  void emit (ir::statement added);
  void set_position (location_t where);

  ir::statements code;
  /* Every loop of the source, in the order that they were met.  */
  std::vector<ir::position> loops;
  std::vector<call_frame> frames = { {} };
  /* The source of parameters for members and globals, or null if their use is
     refused.  */
  implicit_parameters *implicit = nullptr;

private:
  /* In translation/expressions.cc.  */
  object dispatch (tree t);
  object conversion (tree t);
  object variable (tree decl);
  object global_variable (tree decl);
  object temporary (tree t);
  object saved (tree t);
  object assignment (tree t);
  object increment (tree t);
  object conditional (tree t);

  /* In translation/operators.cc.  */
  expr operation (tree t);
  expr arithmetic (tree_code code, tree type, expr left, expr right);
  expr comparison (tree_code code, expr left, expr right);
  expr short_circuit (tree t);
  expr compare_pointers (tree t);
  expr compare_places (tree_code code, const object &a, const object &b);
  object three_way (tree t);
  expr packed_fields (tree t);
  std::pair<expr, expr> operands_of (tree t);

  /* In translation/objects.cc.  */
  expr snapshot (expr value, const std::string &name = ":t");
  expr pin (expr place);
  object target_of (const object &pointer);
  object view_as (object viewed, tree type);
  object advance (const object &start, expr bytes, tree type);
  object subscript (tree t);
  void point (compound &pointer, const object &target);
  void for_each_element (tree array_type,
                         const std::function<void (expr)> &action);
  void clear (const object &to, tree type);
  void construct (const object &to, tree constructor, tree type);

  /* In translation/statements.cc.  */
  std::optional<object> statement (tree t);
  ir::statements collect (const std::function<void ()> &action);
  void declaration (tree decl);
  void loop (const written_loop &parts);
  void repeat (tree test, bool tests_first, const std::function<void ()> &body,
               int end);
  void selection (tree chooser, tree body);
  void leave (tree returned);
  void return_copy (tree reference);

  /* In translation/jumps.cc.  */
  object sequence (const std::vector<tree> &list);
  void lowered_loop (const std::vector<tree> &list);
  void jump (tree label);

  /* In translation/refusals.cc.  The first is for a REASON that names DECL,
     which may be the user's even inside a library.  */
  [[noreturn]] void refuse_use_of (tree decl, const std::string &reason,
                                   const std::string &cause = {}) const;
  [[noreturn]] void refuse_verbatim (const std::string &reason) const;
  const call_frame *library_entry () const;
  /* The name of DECL in the IR.  A library's variable is named after the
     function that the user called, and is marked as not the user's.  */
  std::string variable_name (tree decl) const;

  /* In translation/iterators.cc.  */
  object iterator_target (tree argument, tree type);
  std::optional<object> order_iterators (tree function,
                                         const std::vector<tree> &arguments);
  std::optional<object> reverse_range (tree function,
                                       const std::vector<tree> &arguments);

  /* In translation/calls.cc.  */
  object call (tree t);
  void refuse_external (tree function);

  /* In translation/library.cc.  */
  std::optional<object>
  library_call (tree function, const std::vector<tree> &arguments, tree type);
  object fill_or_copy (const std::string &name,
                       const std::vector<tree> &arguments);
  expr sine_or_cosine (tree t);
  expr math_call (std::string name, const std::vector<tree> &arguments,
                  tree type);

  /* The user's line, and the exact place, which may be inside a library.  */
  ir::position m_where;
  location_t m_location = UNKNOWN_LOCATION;
  int m_depth = 0;
  int m_nesting = 0;
  int m_loop_nesting = 0;
  size_t m_work = 0;
  /* Whether a `#pragma starpu parallel' has been seen whose loop has not yet
     begun.  */
  bool m_promised = false;
  std::unordered_map<tree, object> m_globals;
};

/* The name of DECL for the user.  */
std::string name_of (tree decl);
std::string type_text (tree type);

/* The library's NAME without its leading "__" or "_M_".  */
std::string without_prefix (std::string name);

/* What the user wrote to make the call ENTRY, which enters a library.  The text
   lasts for good.  */
const char *entry_name (const call_frame &entry);

/* Whether LIST is a loop that GCC has turned into labels and jumps.  */
bool is_lowered_loop (const std::vector<tree> &list);

/* Whether a local of TYPE is a compound.  */
bool is_taken_apart (tree type);

}

#endif
