/* Following the paths through a function, and into those that it calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_PATHS_TRACER_H
#define STARPU_GCC_PLUGIN_PATHS_TRACER_H

#include "paths/memory.h"

#include "frontend/model.h"

/* The tracer proves what a function does with the values in one watched buffer.
   It runs the function as it was written, on formulas, and tells a check what
   happens.  Both arms of a branch are run, and then merged.  Of a loop it runs
   the first iteration, and then a summary that stands for all others.  It takes
   no number to fit its type, and tells the check whenever it cannot follow what
   depends on the buffer.  */

namespace starpu_gcc::paths
{

/* Something that must hold for a path to be taken.  */
struct guard
{
  formula holds;
  /* It only says that a loop runs at all.  */
  bool enters_loop = false;
};

bool has_guard (const std::vector<guard> &guards, const formula &truth);

struct path
{
  bool reached = false;
  cells values{};
  std::vector<guard> guards{};
  /* When the watched buffer was last changed.  */
  int watched_changed = 0;
};

struct byte_run
{
  formula address;
  /* Nothing if it is only known not to be empty.  */
  std::optional<formula> size;
};

struct memory_access
{
  enum action
  {
    read,
    write,
    release
  } kind;
  byte_run bytes;
  /* Of a store of one value: that.  */
  std::optional<formula> stored{};
  /* Whether it is only where a library function's run of bytes begins.  */
  bool may_be_empty = false;
  /* Of a read or a store of one number or pointer: its type.  */
  tree type = NULL_TREE;
};

struct buffer_argument
{
  const parameter *declared;
  byte_run bytes;
  /* The numbers whose product is its extent.  */
  std::vector<formula> factors;
};

/* A function that is being run.  */
struct activation
{
  tree function;

  /* Where it has got to.  */
  location_t location;

  /* Whether nothing that is watched is within its reach.  */
  bool is_unrelated = false;

  std::unordered_map<tree, formula> objects{};
  std::unordered_map<tree, formula> saved{};
  std::unordered_map<tree, formula> array_sizes{};
  std::unordered_map<tree, path> jumps{};
  std::unordered_set<tree> unresolved_labels{};
  std::vector<std::pair<formula, tree>> temporaries{};
  formula result{};
  path returned{};
};

class tracer
{
public:
  virtual ~tracer () = default;

  void trace (tree function);

protected:
  /* What a check is told.  */

  /* The traced function's arguments, as `buffers' takes them.  */
  virtual void on_entry (const std::vector<formula> &arguments) = 0;
  virtual void on_access (const memory_access &access) = 0;
  virtual void on_branch (const formula &value) = 0;

  /* A call that is not followed, of a FUNCTION that is known or null.  */
  virtual void on_unseen_call (tree function,
                               const std::vector<formula> &arguments)
      = 0;

  /* What depends on the watched buffer may not be marked as derived from here
     on.  */
  virtual void on_lost_track () = 0;

  /* VALUE is handed to a function that is not seen, or is otherwise lost from
     sight.  If it is a pointer, it may be WRITABLE.  */
  virtual void on_escape (const formula &value, bool writable) = 0;

  /* What a check may ask.  */

  std::vector<buffer_argument> buffers (const task &called,
                                        const std::vector<formula> &arguments);
  facts known_facts ();
  /* The innermost place that is not in a system header.  */
  location_t user_location () const;

  int
  tick ()
  {
    return ++m_now;
  }

  /* Whether the path depends on an argument that is in none of the EXTENTS, so
     that no call need take it.  */
  bool is_optional (const facts &extents);

  /* Watch BUFFER, for which the traced function got ARGUMENT.  */
  void watch (const buffer_argument &buffer, const formula &argument);
  /* The value of TYPE that is now at ADDRESS in the watched buffer.  */
  formula watched_element (const formula &address, tree type);
  /* Whether one of the GUARDS is derived, other than the EARLIER ones.  */
  bool any_derived (const std::vector<guard> &guards,
                    const std::vector<guard> &earlier = {});

  symbol_table symbols;
  path here;
  std::deque<activation> calls;

private:
  /* tracer.cc */
  bool spend (size_t steps);
  void lose_track (bool is_harmless = false);
  std::optional<bool> decide (const formula &truth);
  void assume (const formula &truth, bool enters_loop = false);
  bool merge (path &into, path other, symbol before_loop = INT_MAX);
  formula conjunction (const std::vector<guard> &guards,
                       const std::vector<guard> &left_out);
  void restore_guards (const std::vector<guard> &earlier, int departures);
  void branch (const formula &truth, const std::function<void ()> &if_true,
               const std::function<void ()> &if_false);
  void leave_for (path *destination);

  /* statements.cc */
  struct jump_targets;
  struct loop_parts;
  std::optional<formula> run_statement (tree t);
  std::optional<formula> run_control (tree t);
  formula run_list (const std::vector<tree> &list);
  void run_switch (tree t);
  void run_case (tree label);
  void run_label (tree label);
  void run_try (tree t);
  void run_cleanup (tree type);
  void declare (tree decl);
  void end_scope (tree variables);

  /* loops.cc */

  void run_loop (const loop_parts &loop);
  void run_iteration (const loop_parts &loop, path &exits);
  void enter_iteration (const loop_parts &loop, path &exits, bool enters_loop);
  void run_summary (const loop_parts &loop, path &exits);

  /* expressions.cc */
  formula evaluate (tree t);
  formula evaluate_node (tree t);
  formula condition (tree t);
  formula choose (tree test, tree if_true, tree if_false, tree type,
                  formula (tracer::*arm) (tree));
  formula logical (tree t);
  formula increment (tree t);

  /* arithmetic.cc */
  formula converted (const formula &value, tree from, tree to);
  formula compare (tree_code code, tree type, const formula &a,
                   const formula &b);
  formula compute (tree_code code, tree type, const formula &a,
                   const formula &b);

  /* objects.cc */
  formula address (tree t);
  formula address_of_decl (tree decl);
  formula make_object (tree decl, tree type);

  void end_life (const formula &object);
  formula allocate (const std::optional<formula> &size);
  std::optional<formula> size_in_bytes (tree type);
  void fix_array_sizes (tree type);
  void escape (const formula &value, bool writable);
  void note_pointer_store (const formula &to, const formula &pointer);
  void touch (const memory_access &access);
  formula read (const formula &from, tree type);
  void write (const formula &to, tree type, const formula &value);
  void copy_members (const formula &to, const formula &from, tree type);
  void initialize (const formula &to, tree type, tree value);
  void construct (const formula &to, tree type, tree elements);
  formula assign (tree t);
  byte_run object_bytes (const formula &object, tree type);

  /* calls.cc */
  formula call (tree t, const std::optional<formula> &given);
  std::optional<formula> enter (tree function,
                                const std::vector<formula> &arguments,
                                const std::optional<formula> &into);
  void run_body (tree body);

  void pass_unseen (tree t, const std::vector<formula> &arguments,
                    bool harmless);

  /* library.cc */
  std::optional<formula> call_library (tree function,
                                       const std::vector<formula> &arguments);
  std::optional<formula> call_vector (tree function,
                                      const std::vector<formula> &arguments);
  void transfer_by_stream (tree function,
                           const std::vector<formula> &arguments);
  static bool is_harmless (tree function);
  static std::optional<memory_access::action> formatted_access (tree call);

  /* watching.cc */
  formula convert_exactly (const formula &value, tree from, tree to);
  formula compare_exactly (tree_code code, tree type, const formula &a,
                           const formula &b);
  formula compute_exactly (tree_code code, tree type, const formula &a,
                           const formula &b);
  std::optional<formula> call_exactly (tree function, const std::string &name,
                                       const std::vector<formula> &arguments);
  bool is_unrelated (tree t);
  bool are_unrelated (const std::vector<formula> &arguments);
  formula nan_tests (const std::vector<guard> &guards);
  bool merge_watched (path &into, const path &other, symbol before_loop);
  void note_dropped_guards (const path &ended,
                            const std::vector<guard> &earlier);

  memory m_memory{ symbols };
  std::unordered_map<tree, formula> m_globals;
  jump_targets *m_targets = nullptr;
  int m_now = 0;
  /* How many loops are being run.  */
  int m_loops = 0;
  int m_depth = 0;

  /* While this is positive, the check is told of no access.  */
  int m_silent = 0;
  /* Counts the paths that have left their function, by any way, and those of
     them that did not return.  */
  int m_departures = 0;
  int m_endings = 0;
  size_t m_steps = 0;
  size_t m_most_steps = 0;
  size_t m_inlining_ends = 0;
};

/* Where `break', `continue' and `case' lead.  */
struct tracer::jump_targets
{
  path *breaks;
  path *continues;
  /* The path at the innermost `switch', and its value.  */
  const path *selecting = nullptr;
  formula selector{};
  /* Whether one of the labels is known to have that value.  */
  bool is_matched = false;
  bool has_default = false;
};

struct tracer::loop_parts
{
  tree test;
  tree body;
  tree step;
  bool tests_first;
};

/* VALUE as the integer TYPE holds it.  What is not constant is taken to fit. */
formula fitted (const formula &value, tree type);

/* The number of nodes in FUNCTION as it was written.  */
size_t body_size (tree function);

/* The type of the number in TYPE, if that is a std::complex; else null.  */
tree complex_member (tree type);

/* Whether TYPE is one of the C++ library's streams.  */
bool is_stream (tree type);

}

#endif
