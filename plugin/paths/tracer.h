/* Following the paths through a function, and into those that it calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_PATHS_TRACER_H
#define STARPU_GCC_PLUGIN_PATHS_TRACER_H

#include "paths/memory.h"

#include "frontend/model.h"

/* The tracer runs a function as it was written, on formulas, and tells a check
   what happens.  Both arms of a branch are run, and then merged.  Of a loop it
   runs the first iterations and the last as samples, and between them a
   summary, which stands for all others and is only good for what may happen.
   It gives up after a number of steps that is linear in the function's size.

   That is enough for warnings, which need not find everything.  An exact trace
   is for a proof about one watched buffer.  It takes no number to fit its type,
   and tells the check whenever it cannot follow what depends on the buffer.  */

namespace starpu_gcc::paths
{

/* Something that must hold for a path to be taken.  */
struct guard
{
  formula holds;
  /* It only says that a loop runs at all.  */
  bool enters_loop = false;
  /* It only says that a loop runs twice.  */
  bool repeats_loop = false;
  /* It only says that some of the function's sizes are large enough.  */
  bool lower_bound = false;
  /* When the sample around it began, and when the outermost loop did.  */
  int sample = 0;
  int outermost_loop = 0;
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

/* A statement that is being run.  */
struct running_statement
{
  location_t location;
  int began;
};

/* A function that is being run.  */
struct activation
{
  tree function;
  int began;
  /* Where it has got to, and the statements around that.  */
  location_t location;
  std::vector<running_statement> statements{};
  /* In an exact trace: whether nothing that is watched is within its reach.  */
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

struct running_loop
{
  /* Its condition, or null.  */
  tree test;
  int began;
  symbol newest_symbol;
  int sample = 0;
  bool in_last_sample = false;
  /* In that sample: what is not negative if it is not the first iteration too.
   */
  formula repeats{};
  /* Whether this sample has come by an `if' or the like, even a decided one. */
  bool has_chosen = false;
  /* Whether any path has left it by a jump.  */
  bool is_left_early = false;
};

using task_index = std::unordered_map<tree, const task *>;

class tracer
{
public:
  explicit tracer (const task_index &tasks, bool is_exact = false)
      : m_tasks (tasks), m_is_exact (is_exact)
  {
  }
  virtual ~tracer () = default;

  /* Returns whether all of FUNCTION was seen and understood.  */
  bool trace (tree function);

protected:
  /* What a check is told.  */

  /* The traced function's arguments, as `buffers' takes them.  */
  virtual void
  on_entry (const std::vector<formula> &)
  {
  }

  virtual void on_access (const memory_access &) = 0;
  virtual void on_task_call (const task &, const std::vector<formula> &) = 0;

  /* A pragma, with its operand if it has one.  */
  virtual void
  on_pragma (const std::string &, const std::optional<byte_run> &)
  {
  }

  /* A call of any function.  */
  virtual void
  on_call (tree)
  {
  }

  /* Code that is not seen, and may wait or register.  */
  virtual void
  on_unseen_code ()
  {
  }

  /* Likewise a destructor, which runs on the paths that have jumped too.  */
  virtual void
  on_cleanup ()
  {
  }

  /* A call that is not followed, of a function that is known or null.  */
  virtual void
  on_unseen_call (tree, const std::vector<formula> &)
  {
  }

  /* What depends on the watched buffer may not be marked as derived from here
     on.  */
  virtual void
  on_lost_track ()
  {
  }

  /* A value is handed to a function that is not seen, or is otherwise lost
     from sight.  If it is a pointer, it may or may not be written through.  */
  virtual void
  on_escape (const formula &, bool /* writable */)
  {
  }

  /* A library's function changes the object at that address.  */
  virtual void
  on_library_change (const formula &)
  {
  }

  virtual void
  on_branch (const formula &)
  {
  }

  virtual void
  on_life_begins (symbol)
  {
  }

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

  bool
  in_summary () const
  {
    return m_summaries > 0;
  }

  /* Whether the path is known to come here in the samples that it is in.
     The SIZES are not negative.  */
  bool is_sure (const facts &sizes);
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
  std::vector<running_loop> loops;

private:
  /* tracer.cc */
  bool spend (size_t steps);
  void lose_track (bool is_harmless = false);
  std::optional<bool> decide (const formula &truth);
  void assume (const formula &truth, guard described = {});
  bool merge (path &into, path other, symbol before_loop = INT_MAX);
  formula conjunction (const std::vector<guard> &guards,
                       const std::vector<guard> &left_out);
  void restore_guards (const std::vector<guard> &earlier, int departures);
  void note_choice ();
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
  struct counter;
  void run_loop (const loop_parts &loop);
  void run_iteration (const loop_parts &loop, path &exits);
  bool enter_iteration (const loop_parts &loop, path &exits, guard described);
  formula loop_condition (const loop_parts &loop);
  std::optional<counter> find_counter (const loop_parts &loop);
  std::optional<formula> last_count (const loop_parts &loop,
                                     const counter &counted,
                                     const formula &first, const formula &step);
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
  std::optional<formula> compare_unsigned (tree_code code, tree type,
                                           const formula &a, const formula &b);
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
  void run_pragma (tree marker);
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

  const task_index &m_tasks;
  const bool m_is_exact;
  memory m_memory{ symbols };
  std::unordered_map<tree, formula> m_globals;
  jump_targets *m_targets = nullptr;
  int m_now = 0;
  int m_summaries = 0;
  int m_depth = 0;
  /* Whether a loop's condition is being evaluated.  */
  bool m_in_loop_test = false;
  /* While this is positive, the check is told of no access.  */
  int m_silent = 0;
  /* Counts the paths that have left their function, by any way, and those of
     them that did not return.  */
  int m_departures = 0;
  int m_endings = 0;
  size_t m_steps = 0;
  size_t m_most_steps = 0;
  size_t m_inlining_ends = 0;
  bool m_understood = true;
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
