/* What the annotations say about each task.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_MODEL_H
#define STARPU_GCC_PLUGIN_FRONTEND_MODEL_H

#include "gcc.h"
#include "formula.h"

/* The model is made when parsing ends, and is lowered before the collector
   runs again.  So it may point to trees that nothing else does.  */

namespace starpu_gcc
{

/* What keeps the calls of a reduction from having private copies.  */
struct reduction_obstacle
{
  location_t location;
  /* The end of a message that begins "the buffer's value ...".  */
  const char *problem;
  /* Whether the body surely does more than accumulate.  */
  bool is_mistake;
};

struct parameter
{
  /* The wrapper's own parameter, which extents are in terms of.  */
  tree decl = NULL_TREE;
  /* The parameter's type as the user declared it.  */
  tree type = NULL_TREE;
  std::string name;
  location_t location = UNKNOWN_LOCATION;

  starpu_gcc_kind kind = STARPU_GCC_VALUE;
  starpu_gcc_mode mode = STARPU_GCC_READ;
  starpu_gcc_operator reduction = STARPU_GCC_ADD;
  /* For a reduction, REPLACEMENTS says how private copies are merged, as a set
     of starpu_gcc_replacement.  If there is an OBSTACLE, the calls instead run
     in order, on the buffer itself.  */
  int replacements = 0;
  std::optional<reduction_obstacle> obstacle;
  bool untracked = false;
  /* Whether a call may be given a copy of what it points to.  */
  bool is_copyable = false;
  starpu_gcc_origin origin = STARPU_GCC_DECLARED;
  /* The parameter that a pragma gives as its stride, or -1.  */
  int stride_parameter = -1;
  /* For an implicit parameter, which generated code takes in place of a member
     or a global: its value, as a formula of the task's footprint.  Implicit
     parameters come after all the others.  */
  std::optional<formula> implicit_value;

  /* For a reference to a span or a vector: that class.  The packed arguments
     hold a copy of its bytes.  */
  tree copied_class = NULL_TREE;
  size_t pointer_offset = 0;

  /* A buffer's element type, without array bounds; or the type of a constant or
     an object.  */
  tree element = NULL_TREE;

  /* The numbers whose product counts its elements, if it has an extent.  */
  std::optional<std::vector<tree>> extent;

  bool
  is_buffer () const
  {
    return kind == STARPU_GCC_BUFFER || kind == STARPU_GCC_VECTOR;
  }
};

/* A kernel that an implementation does nothing but launch.  */
struct kernel_launch
{
  location_t location;
  std::string file;
  std::string source;
  std::string kernel;
  tree size;
};

struct offloaded_task;
namespace footprints
{
struct task_footprint;
}

/* An integer of TYPE, OFFSET bytes into a parameter, that sizes a loop.  */
struct loop_size
{
  size_t parameter;
  HOST_WIDE_INT offset;
  tree type;
};

struct implementation
{
  /* The implementing function.  For the task's body, and for code that is
     generated from the body, this is the task itself.  */
  tree function;
  starpu_gcc_target target;
  std::optional<kernel_launch> launch;
  std::shared_ptr<const offloaded_task> generated{};
  /* For the task's body: the offloaded task whose native code may run in the
     body's place.  */
  std::shared_ptr<const offloaded_task> native{};

  /* A hash of the implementation's code.  The history of its calls' durations
     is keyed on this.  */
  uint64_t body_hash = 0;
  bool asks_for_worker = false;
  std::vector<loop_size> loop_sizes{};
};

struct task
{
  tree function;
  std::string name;
  std::vector<parameter> parameters;

  /* The implementations that this file declares, with the task's body first.
     `check_task' removes those whose target StarPU lacks.  */
  std::vector<implementation> implementations;

  /* Whether this file emits the task.  */
  bool emitted = false;
  std::shared_ptr<footprints::task_footprint> footprint{};

  /* The type that it returns, or null.  */
  tree
  result () const
  {
    tree type = TREE_TYPE (TREE_TYPE (function));
    return VOID_TYPE_P (type) ? NULL_TREE : TYPE_MAIN_VARIANT (type);
  }
};

/* The file's tasks.  Those that are too wrong to describe are reported and
   left out.  */
std::vector<task> model_tasks ();

}

#endif
