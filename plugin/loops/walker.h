/* Following the body of a parallel loop, and the functions that it passes its
   locals to.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_WALKER_H
#define STARPU_GCC_LOOPS_WALKER_H

#include "loops/callees.h"
#include "loops/uses.h"

namespace starpu_gcc::loops
{

/* Walks lowered code in the order of its text, and repeats the walk until it
   reaches a fixed point.  */
class walker
{
public:
  /* Walk CODE, in which COUNTERS differ between iterations.  The variables that
     CODE does not declare are tracked, or only WATCHED if that is not null.
     Once the walk passes the region FORGETFUL, WATCHED counts as not yet
     written.  */
  walker (tree code, const std::vector<tree> &counters,
          tree watched = NULL_TREE, tree forgetful = NULL_TREE);

  body_uses found;

private:
  /* What is surely written at a point, unless nothing reaches it.  */
  struct flow
  {
    bool is_reached = true;
    std::map<tree, std::set<cell>> written;

    /* Keep only what OTHER has written too.  Return true if that changes
       anything.  */
    bool meet (const flow &other);
  };

  /* Where a reference or a pointer leads.  */
  struct target
  {
    tree root = NULL_TREE;
    cell part{};
    bool is_indexed = false;
    std::string path{};
    variation address = variation::none;
    bool is_own = false;
    /* Whether it is in a variable that the iteration has to itself.  */
    bool is_inner = false;
    /* Whether the pointer was read from the iteration's own element, as that of
       a row is.  */
    bool is_own_pointer = false;
  };

  /* These are in walker.cc.  */
  void statement (tree t);
  variation conditional (tree t, const std::function<void (tree)> &arm);
  target either (const std::optional<target> &first, target second,
                 tree pointer);
  void jump (tree label);
  void arrive (tree label);
  void assignment (tree place, tree stored,
                   std::shared_ptr<const update> with = nullptr);
  bool accumulation (tree t);
  use *record (use::kind_type kind, tree place, const target &at);
  void note_value (tree variable, tree value, variation level);
  bool
  is_divergent () const
  {
    return m_divergent_branches > 0 || !m_open_jumps.empty ();
  }

  /* These are in values.cc.  */
  variation value (tree t);
  variation operation (tree t);
  target place_of (tree reference);
  target pointee (tree pointer);
  target variable (tree decl);
  variation read (tree reference, const target &at);
  void subscript (target &at, tree index);
  bool keeps_apart (tree index) const;
  void look_through_call (tree called, target &at);
  void escape (tree pointer, const target &at);

  /* These are in calls.cc.  */
  target call (tree called, variation &level);
  void check_call (tree callee, const callee_facts &facts,
                   const std::vector<tree> &arguments,
                   const std::vector<target> &targets);
  target follow_call (tree callee, const std::vector<tree> &arguments,
                      const std::vector<target> &targets,
                      const std::vector<variation> &levels);
  void pass_to_unseen (tree called, const std::vector<tree> &arguments,
                       const std::vector<target> &targets);

  std::set<tree> m_counters;
  tree m_watched;
  tree m_forgetful;
  /* The variables that the code declares.  */
  std::set<tree> m_inner;

  /* What lasts from one pass to the next.  */
  bool m_has_changed = false;
  std::map<tree, flow> m_at_labels;
  std::map<tree, variation> m_levels;
  /* The value of each variable that is given only one, and null for the
     others.  */
  std::map<tree, tree> m_definitions;
  std::set<tree> m_divergent_loops;

  /* The present pass.  */
  flow m_flow;
  std::map<tree, std::set<cell>> m_touched_arrays;
  std::map<tree, target> m_pointers;
  /* Nodes that are evaluated once, wherever they appear.  */
  std::map<tree, std::pair<variation, target>> m_evaluated;
  /* For each label that has been passed, how many uses came before it.  */
  std::map<tree, size_t> m_passed;
  /* How many uses came before the last call that may use any memory.  */
  size_t m_before_call = 0;
  bool m_has_call = false;
  /* Whether the last 'vector<bool>' that was subscripted is shared.  */
  bool m_has_shared_bits = false;
  int m_divergent_branches = 0;
  /* The labels that only some iterations jump to, while those are ahead.  */
  std::set<tree> m_open_jumps;
  std::vector<flow> m_switches;
  std::vector<flow> m_loop_exits;
  /* The iteration's own variables whose addresses have been taken for the
     present call.  */
  std::vector<tree> m_addressed;
  /* The nodes of the present update's place.  */
  std::set<tree> m_skipped;
  location_t m_where = UNKNOWN_LOCATION;

  /* The calls that are being followed: what each returns, and where.  */
  struct frame
  {
    tree callee;
    std::optional<target> result{};
    flow at_return{ false, {} };
  };
  std::vector<frame> m_frames;
  int m_calls_left = 0;
};

/* The variables, temporaries and labels that CODE declares.  */
std::set<tree> declared_in (tree code);

}

#endif
