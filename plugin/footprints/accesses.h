/* What the interpreter finds: each use of memory, before its loops are summed
   up. SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_ACCESSES_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_ACCESSES_H

#include "footprints/atoms.h"

namespace starpu_gcc::footprints
{

/* While a buffer is watched, the list of accesses also has these events.  Each
   concerns the access's `value'.  */
enum class use_kind
{
  /* Bytes whose values are not followed are read or written.  */
  bytes,
  /* One number or pointer is loaded or stored.  */
  value,
  /* The value decides a branch.  */
  test,
  /* The value is printed.  */
  output,
  /* The value is passed to `callee', whose body is not followed.  */
  argument,
  /* Code that is not followed runs.  */
  call,
  /* The analysis has lost track of a derived value.  */
  loss
};

struct access
{
  formula address;
  /* The number of bytes accessed.  For a shape other than STARPU_GCC_BYTES, the
     meaning depends on the shape.  */
  formula width;
  bool writes;
  starpu_gcc_shape shape = STARPU_GCC_BYTES;
  /* A set of starpu_gcc_region_flag.  */
  int flags = 0;
  /* The conditions under which the access is made, outermost first.  */
  std::vector<formula> guards{};
  location_t location = UNKNOWN_LOCATION;
  /* The size of the elements that the user counts in.  */
  int64_t element_size = 1;
  /* The name of the member that is accessed, or an empty string.  */
  std::string member{};
  /* Whether the access is always made when its guards hold.  */
  bool is_certain = true;
  /* Whether a pragma states this access.  REPLACED names the pointers whose
     accesses had been stated by pragmas when this one was made.  */
  bool is_stated = false;
  std::set<std::string> replaced{};
  /* For a store of a pointer that is followed: its cell's number.  */
  int cell = 0;
  /* The function that makes the access, if its body is not followed; otherwise
     null.  */
  tree callee = NULL_TREE;
  /* Whether a parameter's destructor makes it.  Such an access is left out if
     it has no bounds, or no two calls with a `std::function' could overlap.  */
  bool is_after_body = false;

  /* The remaining fields are set only while a buffer is watched.  For a store
     to that buffer, REPLACED_VALUE is the element that is overwritten.  */
  use_kind kind = use_kind::bytes;
  formula value{};
  formula replaced_value{};
  bool is_zeroing = false;
};

/* What is known of a private object, wherever in the function that was
   found.  */
struct object_facts
{
  /* The pointers that have been stored in it.  */
  std::set<formula> contents;
  /* Whether a pointer that is not known exactly may lead to it.  */
  bool has_escaped = false;
  /* Whether it may hold pointers that are in no cell.  */
  bool has_loose_pointers = false;
  bool is_changed = false;
  std::optional<formula> size;

  /* While a buffer is watched: whether the object has held a derived value,
     whether it has been read where no cell had its value, and a number that
     changes with each store.  */
  bool holds_derived = false;
  bool is_read_blindly = false;
  int64_t version = 0;
};

/* A call of a task, from a function that is not one.  */
struct task_call
{
  tree task;
  std::vector<formula> arguments;
  /* The size of each parameter's extent, where it has one.  */
  std::vector<std::optional<formula>> sizes;
  std::vector<formula> guards;
  location_t location;
};

struct findings
{
  atom_table atoms;
  std::vector<access> accesses;
  std::map<symbol, object_facts> objects;
  /* The pointers that have been stored in some object that has escaped.  */
  std::set<formula> pool;
  /* CELLS numbers the addresses of the pointers in shared memory whose changes
     are followed.  FORWARDED has the addresses of those whose new values have
     been used.  */
  std::map<formula, int> cells;
  std::set<formula> forwarded;
  /* The names of the pointers whose accesses the task's own pragmas state.  */
  std::set<std::string> stated;
  /* The callees that we neither see nor know, and where each is first
     called.  */
  std::vector<std::pair<tree, location_t>> unseen;
  /* Where the interpreter ran out of steps, if it did.  */
  location_t exhausted = UNKNOWN_LOCATION;
  std::vector<task_call> task_calls;
  /* What starpu_gcc_rank returns.  */
  symbol rank = 0;
  bool registers_memory = false;
  /* The base of the watched buffer's elements, or 0.  */
  symbol buffer = 0;
};

/* How the pointer that an op::choice stands for is related to its `lows'.  The
   atom's `detail' holds one of these.  */
enum choice_kind
{
  /* The pointer is one of the lows.  */
  of_values,
  /* The pointer is any that is stored in an object which a low points to.  */
  of_contents,
  /* The pointer is any that can be reached from the objects which the lows
     point to.  */
  of_reachable,
  /* The pointer is one of the lows with any offset, or can be reached from
     one.  */
  of_anything
};

}

#endif
