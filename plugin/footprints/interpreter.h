/* Running a function on symbolic values, to list every use that it may make of
   memory. SPDX-License-Identifier: GPL-3.0-or-later

   This is an abstract interpreter, and it is sound: what it cannot tell becomes
   an unknown value, or a pointer that may be anywhere.  Both arms of a branch
   are run and merged.  A loop's body is run for one iteration that stands for
   all, and a callee's body is run at each call.

   Locals, temporaries and what the call allocates are private objects.  Their
   integers and pointers are followed, in cells.  All other memory is shared,
   and each use of it is an `access'.  A value that is loaded from there stands
   for what is in that place when the task is called.  The runtime checks that
   the call does not write it.

   A run may also watch the buffer of one `reduction' parameter.  It then
   follows reals too, and lists what becomes of the buffer's values
   (watching.cc).  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_INTERPRETER_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_INTERPRETER_H

#include "footprints/accesses.h"
#include "footprints/effects.h"
#include "footprints/invariants.h"
#include "frontend/model.h"
#include "generic/bodies.h"
#include "generic/loops.h"

namespace starpu_gcc::footprints
{

using task_index = std::unordered_map<tree, const task *>;

class interpreter
{
public:
  explicit interpreter (findings &found, const parameter *watched = nullptr)
      : m_found (found), m_atoms (found.atoms), m_watched (watched)
  {
  }

  /* Run FUNCTION, which implements OWNER.  The result has the size of each
     parameter's extent, where that is known.  Vectors that it changes as
     objects are added to CHANGED_VECTORS.  */
  std::vector<std::optional<formula>>
  run_task (const task &owner, tree function,
            std::set<size_t> &changed_vectors);

  /* Run FUNCTION, and list its calls of TASKS instead of following them.  */
  void run_caller (tree function, const task_index &tasks);

private:
  /* Where a cell is.  In a private object, this is the object and an offset.
     For a pointer in shared memory, it is the pointer's number in
     `findings::cells', negated, and 0.  */
  using place = std::pair<symbol, int64_t>;

  struct cell
  {
    formula value;
    tree type;
  };

  struct state
  {
    bool is_reached = false;
    std::map<place, cell> cells{};
    /* The path condition: these all hold on this path, and on no other.  */
    std::vector<formula> guards{};
    /* While a buffer is watched: the versions of shared memory.  */
    std::array<formula, 2> versions{};
  };
  static constexpr size_t of_buffer = 0;
  static constexpr size_t of_other_memory = 1;

  /* How a loop changes a cell, from the best known to the least.  */
  enum class change
  {
    drifts,
    jumps,
    varies,
    carries_derived,
    vanishes
  };

  enum class jump_kind
  {
    leaves,
    repeats,
    returns,
    throws
  };

  /* A path that is on its way to the end of a loop, a label or a function.  */
  struct jump
  {
    tree target;
    jump_kind kind;
    state path;
  };

  struct call_site
  {
    tree call;
    tree function;
    std::vector<formula> arguments;
    std::vector<tree> types;
    std::optional<formula> into;
  };

  struct activation
  {
    tree function;
    /* A number that identifies the chain of calls which led here.  */
    int context;
    location_t location;
    formula result{};
    std::unordered_map<tree, formula> objects{};
    /* The values of the current statement's SAVE_EXPRs and temporaries, and of
       those in arrays' sizes.  */
    std::unordered_map<tree, formula> saved{};
    std::unordered_map<tree, formula> sizes{};
    std::vector<tree> cleanups{};
    std::unordered_set<tree> passed_labels{};
    std::vector<formula> arguments{};
    /* The call itself, if the function takes variable arguments.  */
    std::optional<call_site> variadic{};
    tree break_target = NULL_TREE;
    tree continue_target = NULL_TREE;
    /* The first of the jumps that a label in the innermost loop may take.  */
    size_t first_jump = 0;
  };

  struct switch_facts;
  struct loop_run;
  struct recursion;

  /* Thrown to give up on interpreting the innermost function.  Its coarse
     summary (effects.h) is then used instead.  */
  struct lost
  {
  };

  /* Thrown to start again on FUNCTION, which has turned out to call itself.  */
  struct recursion_found
  {
    tree function;
  };

  /* entry.cc */
  formula bind_parameter (const parameter &bound, int index,
                          std::map<symbol, size_t> &vectors);
  void destroy_parameter (const parameter &kept, const formula &object);
  std::optional<formula> extent_size (const task &owner, size_t index,
                                      const std::vector<formula> &arguments);
  void state_footprint (tree marker);

  /* statements.cc */
  void spend (size_t steps);
  void add_guard (const formula &truth);
  void merge (state &into, state other);
  void branch (const formula &truth, const std::function<void ()> &if_true,
               const std::function<void ()> &if_false);
  void leave (tree target, jump_kind kind);
  void arrive (tree target, jump_kind kind, size_t first);
  void stop (bool throws);
  formula run_full (tree t);
  std::optional<formula> run_statement (tree t);
  std::optional<formula> run_control (tree t);
  void run_scope (tree variables);
  void run_with_cleanup (tree body, tree cleanup, bool is_for_exceptions);
  void run_try (tree t);
  void run_switch (tree t);
  void run_case (tree label);
  void run_assembly (tree t);

  /* loops.cc and recurrences.cc */
  void run_loop (const written_loop &loop);
  std::pair<tree, int64_t> identity_of (place where);
  void begin_iteration (loop_run &run);
  bool note_changes (loop_run &run);
  void finish_loop (loop_run &run);
  void solve_steps (loop_run &run);
  bool bound_counter (loop_run &run);
  std::optional<formula> last_iteration (loop_run &run, const formula &truth);
  void bound_drift (loop_run &run, symbol drift, const formula &first,
                    const formula &next);
  formula with_own_loads (const formula &value);

  /* expressions.cc */
  formula evaluate (tree t);
  formula evaluate_node (tree t);
  formula condition (tree t);
  formula choose (tree t, formula (interpreter::*arm) (tree));
  formula logical (tree t);
  formula increment (tree t);
  formula any_value (tree type);
  formula fit (const formula &value, tree type);
  formula convert (const formula &value, tree from, tree to);
  formula compare (tree_code code, tree type, const formula &a,
                   const formula &b);
  formula compute (tree_code code, tree type, const formula &a,
                   const formula &b);

  /* objects.cc */
  formula address (tree t);
  formula address_of_member (tree t);
  formula address_of_variable (tree decl);
  formula make_object (tree origin, bool is_valid = true);
  formula size_of (tree type);
  void fix_sizes (tree type);
  void declare (tree decl);
  formula assign (tree t, formula *value = nullptr);
  formula size_of_bit_field (tree t);
  void initialize (const formula &to, tree type, tree value);
  void construct (const formula &to, tree type, tree elements);
  void copy (const formula &to, const formula &from, tree type);
  bool for_each_scalar (tree type,
                        const std::function<void (int64_t, tree, tree,
                                                  const std::string &)> &visit);

  void name_member (const formula &at, tree field, const std::string &whole,
                    const std::string &path);

  /* memory.cc */
  access *record (const formula &at, const formula &width, bool writes,
                  starpu_gcc_shape shape = STARPU_GCC_BYTES, int flags = 0);
  void touch (const formula &at, const formula &size, bool writes,
              int flags = 0);
  formula counter_below (const formula &count);
  bool is_inexact (const formula &pointer);
  std::string name_at (const formula &at, tree type);
  formula read (const formula &at, tree type);
  formula fetch (const formula &at, tree type);
  formula fetch_private (symbol object, const formula &offset, tree type);
  std::optional<formula> fetch_constant (tree decl, const formula &offset,
                                         tree type);
  formula entry_value (const formula &at, tree type);
  formula in_container (tree field,
                        const std::function<formula (int64_t, tree)> &member);
  void write (const formula &at, tree type, const formula &value);
  void store (const formula &at, tree type, const formula &value);
  void overwrite (const formula &at, const std::optional<formula> &size);
  void add_contents (const formula &at, const formula &pointer);
  formula choice_of (std::vector<formula> values, choice_kind kind = of_values);
  void escape (const formula &value);
  using cell_position = std::map<place, cell>::iterator;
  cell_position forget_cell (state &path, cell_position position);
  void forget_object (symbol object);

  /* calls.cc */
  formula call (tree t, const std::optional<formula> &into);
  bool calls_program (const call_site &site);
  formula dispatch (call_site &site);
  std::optional<formula> enter (call_site site);
  std::optional<formula> activate (const call_site &site,
                                   const written_function &written);
  void run_body (const call_site &site, tree parameters, tree body);

  /* recursion.cc */
  std::optional<formula> run_recursion (const call_site &site,
                                        const written_function &written);
  std::optional<formula> run_activation (recursion &run, call_site site,
                                         const written_function &written,
                                         std::vector<recursive_call> &calls);
  formula call_again (recursion &run, const call_site &site);
  void find_slots (recursion &run, const call_site &site, tree parameters);
  void note_changes (recursion &run);
  void forget_changes (const recursion &run);
  std::optional<size_t> source_of (const recursion &run, size_t index,
                                   const formula &value);
  void follow_pointer (recursion &run, size_t index, const task_call &made);
  std::vector<recursion_variable> generalise (recursion &run);
  std::vector<formula> values_at (const recursion &run, const task_call &made);

  /* unseen.cc */
  formula summarize (const call_site &site);
  void apply_effects (tree function);
  void pass_value (const formula &value, tree type, bool may_store,
                   int depth = 0);
  void pass_pointer (const formula &pointer, tree type, bool may_store,
                     int depth);
  void pass_private (const formula &pointer, tree type, bool is_single,
                     bool may_store, int depth);
  void pass_members (const formula &at, tree type, bool writes, bool may_store,
                     int depth);
  void pass_vector (const formula &at, tree type, bool writes, bool may_store,
                    int depth);
  formula
  anywhere_in (const formula &pointer)
  {
    return pointer + m_atoms.unknown ();
  }

  /* library.cc */
  std::optional<formula> call_builtin (const call_site &site);
  std::optional<formula> call_algorithm (const call_site &site);
  std::optional<formula> call_merge (const call_site &site);
  std::optional<formula> call_known (const call_site &site,
                                     const known_function &known);
  void use_argument (const call_site &site, const char *letters, size_t index);
  void use_formatted (const call_site &site, size_t format, bool prints);
  void start_argument_list (const formula &list);
  void print_argument_list (const formula &format, const formula &list);
  void synchronize (const call_site &site);
  formula known_result (const call_site &site, const char *letters);

  /* streams.cc */
  std::optional<formula> call_stream (const call_site &site);
  std::optional<formula> call_string (const call_site &site);
  void use_stream (const formula &stream, starpu_gcc_shape shape);
  void use_state (int digit);
  void use_text (const formula &text, bool writes);
  void use_c_string (const formula &text, const formula &limit);

  /* containers.cc */
  std::optional<formula> call_container (const call_site &site);

  /* blas.cc */
  bool call_blas (const call_site &site);

  /* watched-values.cc */
  bool is_held (tree type) const;
  bool needs_exactness (tree type, const formula &a, const formula &b) const;
  formula exact (tree_code operation, tree type, std::vector<formula> operands);
  formula exact_constant (tree t);
  formula complex_part (const formula &value, tree type, int index);
  formula convert_exactly (const formula &value, tree from, tree to);
  formula compare_exactly (tree_code code, tree type, const formula &a,
                           const formula &b);
  formula compute_exactly (tree_code code, tree type, const formula &a,
                           const formula &b);
  std::optional<formula> call_exactly (const call_site &site);

  /* watching.cc */
  access *record_use (use_kind kind, const formula &value);
  void record_value (const formula &at, tree type, bool writes,
                     const formula &value);
  void lose (const formula &value);
  void note_overwrite (const formula &at);
  std::optional<formula> fetch_watched (const formula &at, tree type);
  void write_watched (const formula &at, tree type, const formula &value);
  bool copy_watched (const formula &to, const formula &from, tree type);
  void hand_over (const formula &value, tree type, tree callee);
  void note_unfollowed (tree callee);
  formula dispatch_watched (call_site &site);
  formula skip_watched (tree t);
  formula merge_watched (state &into, const state &other,
                         const formula &is_ours, const formula &is_theirs,
                         const formula &chooses);
  std::optional<change> watched_change (const cell &before, const cell &after);
  void finish_watched_loop (loop_run &run);

  findings &m_found;
  atom_table &m_atoms;
  /* The parameter whose buffer is watched, or null; and the private copy of its
     vector or span, if it is a reference to one.  */
  const parameter *m_watched;
  symbol m_container = 0;
  /* M_REALS has the real constants that have been given atoms.  M_FOLLOWED_CALL
     is the latest call, if it was interpreted to its end.  */
  std::vector<tree> m_reals;
  tree m_followed_call = NULL_TREE;
  const task_index *m_tasks = nullptr;
  state m_here;
  std::deque<activation> m_calls;
  std::vector<jump> m_jumps;
  switch_facts *m_switch = nullptr;

  /* The functions that are known to be recursive, and the recursions that are
     being interpreted now.  */
  std::unordered_set<tree> m_recursive;
  std::vector<recursion *> m_recursions;
  std::unordered_map<tree, formula> m_globals;
  /* The values of the task's arguments, by parameter and by offset in its
     slot.  */
  std::map<std::pair<int, int64_t>, formula> m_arguments;
  /* The member at each address in shared memory, by its type, and how the user
     would spell it.  */
  std::map<std::pair<formula, tree>, std::pair<tree, std::string>> m_members;
  std::map<int, std::pair<formula, tree>> m_shared_cells;
  /* The latest pointer that was stored in shared memory but in no cell: where,
     its value, and the version that it lasts for.  */
  std::pair<formula, std::pair<formula, int64_t>> m_last_store;
  /* The range of the integers in each constant table, if it holds nothing that
     can change.  */
  std::unordered_map<tree, std::optional<interval>> m_constants;
  std::set<std::string> m_stated;
  /* Where each size of an array is evaluated.  */
  std::unordered_map<tree, location_t> m_sized_by;
  /* How each loop changes each cell.  Loops are keyed by calling context and
     statement, and cells by `identity_of', so that the keys stay the same each
     time the loop is run.  */
  std::map<std::pair<int, tree>, std::map<std::pair<tree, int64_t>, change>>
      m_changes;
  std::map<std::pair<int, tree>, int> m_contexts;
  /* While a `try' block runs: the cells that it changes.  */
  std::vector<place> *m_stores = nullptr;
  /* The private objects in which an unseen callee may leave pointers.  */
  std::vector<formula> m_changed;
  /* The function whose accesses are being guessed at, or null.  */
  tree m_callee = NULL_TREE;
  /* The version of shared memory.  It changes whenever an integer or a pointer
     there may have been written.  */
  int64_t m_version = 0;
  /* M_STOPS counts the paths that have ended without returning.  M_LOSSES lists
     the objects about which knowledge has been lost.  A loop or a recursion is
     run again if it adds an object that is older than itself.  */
  size_t m_stops = 0;
  std::vector<symbol> m_losses;
  /* How many of the program's own handlers and destructors would see an
     exception.  */
  int m_catchers = 0;
  int m_depth = 0;
  size_t m_steps = 0;
  size_t m_most_steps = 0;
};

/* The name of the member FIELD of the object called OBJECT.  For a base class
   or a library's member, this is just OBJECT.  */
std::string member_name (const std::string &object, tree field);

/* Record in the atom POINTER that it points to objects of TYPE.  */
void describe_pointee (atom &pointer, tree type);

/* Whether values of TYPE are followed: it is an integer of up to 64 bits, or a
   pointer.  */
bool is_followed (tree type);

/* How many bits an integer of TYPE can hold.  An enumeration may have all the
   values of its size.  */
int bits_of (tree type);

/* Whether arithmetic in that TYPE wraps around, short of 64 bits.  */
bool wraps (tree type);

}

#endif
