/* Calling isl, and owning its objects.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_ISL_H
#define STARPU_GCC_KERNELS_ISL_H

#include "kernels/solver.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/ctx.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>
#include <utility>

/* The isl function NAME.  */
#define ISL(name)                                                              \
  ([] {                                                                        \
    static auto *function                                                      \
        = reinterpret_cast<decltype (&isl_##name)> (isl::find ("isl_" #name)); \
    return function;                                                           \
  }())

namespace starpu_gcc::ir::isl
{

void *find (const char *name);

/* A context in which errors give null, and that fails after so many
   OPERATIONS.  */
isl_ctx *new_context (unsigned long operations);

/* How to copy and to free one kind of object.  */
template <typename T> struct traits;

/* One reference to an object.  A function of isl's that takes its argument gets
   a `copy', and one that only looks gets the pointer.  isl gives null once its
   budget is spent.  */
template <typename T> class owned
{
public:
  owned () = default;
  owned (T *taken) : m_object (taken)
  {
    if (!taken)
      throw over_budget ();
  }
  owned (const owned &other)
      : m_object (other.m_object ? other.copy () : nullptr)
  {
  }
  owned &
  operator= (owned other)
  {
    std::swap (m_object, other.m_object);
    return *this;
  }
  ~owned ()
  {
    if (m_object)
      traits<T>::free (m_object);
  }

  operator T * () const { return m_object; }
  T *
  copy () const
  {
    return traits<T>::copy (m_object);
  }

private:
  T *m_object = nullptr;
};

#define STARPU_GCC_OWN(kind)                                                   \
  template <> struct traits<isl_##kind>                                        \
  {                                                                            \
    static isl_##kind *                                                        \
    copy (isl_##kind *object)                                                  \
    {                                                                          \
      return ISL (kind##_copy) (object);                                       \
    }                                                                          \
    static void                                                                \
    free (isl_##kind *object)                                                  \
    {                                                                          \
      ISL (kind##_free) (object);                                              \
    }                                                                          \
  };                                                                           \
  using kind = owned<isl_##kind> /* NOLINT(bugprone-macro-parentheses) */

STARPU_GCC_OWN (val);
STARPU_GCC_OWN (aff);
STARPU_GCC_OWN (pw_aff);
STARPU_GCC_OWN (union_pw_aff);
STARPU_GCC_OWN (multi_union_pw_aff);
STARPU_GCC_OWN (basic_set);
STARPU_GCC_OWN (set);
STARPU_GCC_OWN (map);
STARPU_GCC_OWN (union_set);
STARPU_GCC_OWN (union_map);
STARPU_GCC_OWN (schedule);
STARPU_GCC_OWN (schedule_node);
STARPU_GCC_OWN (ast_build);
STARPU_GCC_OWN (ast_expr);
STARPU_GCC_OWN (ast_node);
STARPU_GCC_OWN (ast_node_list);

#undef STARPU_GCC_OWN

/* These throw over_budget if isl could not tell, or if NUMBER is large or no
   integer.  */
bool holds (isl_bool answer);
int64_t integer (const val &number);

std::vector<basic_set> pieces_of (const set &whole);

/* The inequalities of PIECE, which must have no existential variable.  Each has
   a coefficient for each dimension, and then for each parameter.  An equality
   gives two inequalities, and a constraint with a huge number is left out.  */
std::vector<inequality> inequalities_of (const basic_set &piece);

}

#endif
