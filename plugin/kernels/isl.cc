/* Calling isl, and owning its objects.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/isl.h"

#include "kernels/statements.h"

#include <dlfcn.h>
#include <isl/mat.h>

namespace starpu_gcc::ir::isl
{

namespace
{

/* Append the rows of MATRIX to LIST, and if they are EQUALITIES, their
   negations too.  One with too large a number is left out.  */
void
add_rows (isl_mat *matrix, bool equalities, std::vector<inequality> &list)
{
  if (!matrix)
    throw over_budget ();
  for (int row = 0; row < ISL (mat_rows) (matrix); row++)
    {
      std::vector<int64_t> numbers;
      bool fits = true;
      for (int column = 0; column < ISL (mat_cols) (matrix); column++)
        {
          val value = ISL (mat_get_element_val) (matrix, row, column);
          fits = fits && ISL (val_n_abs_num_chunks) (value, 1) < 7;
          numbers.push_back (fits ? ISL (val_get_num_si) (value) : 0);
        }
      for (int copy = 0; fits && copy <= equalities; copy++)
        {
          list.push_back (
              { { numbers.begin (), numbers.end () - 1 }, numbers.back () });
          for (int64_t &each : numbers)
            each = -each;
        }
    }
  ISL (mat_free) (matrix);
}

}

/* Some builds of GCC export an older isl of their own, which would override a
   library that the plugin was linked with.  A file with no kernel is also
   spared loading it.  */
void *
find (const char *name)
{
  static void *library = dlopen (ISL_LIBRARY, RTLD_LAZY | RTLD_DEEPBIND);
  void *function = library ? dlsym (library, name) : nullptr;
  if (!function)
    throw refusal{ {}, "the analysis needs " ISL_LIBRARY "; install isl" };
  return function;
}

isl_ctx *
new_context (unsigned long operations)
{
  isl_ctx *created = ISL (ctx_alloc) ();
  ISL (options_set_on_error) (created, ISL_ON_ERROR_CONTINUE);
  ISL (ctx_set_max_operations) (created, operations);
  return created;
}

bool
holds (isl_bool answer)
{
  if (answer == isl_bool_error)
    throw over_budget ();
  return answer == isl_bool_true;
}

int64_t
integer (const val &number)
{
  if (!holds (ISL (val_is_int) (number))
      || ISL (val_n_abs_num_chunks) (number, 1) > 7)
    throw over_budget ();
  return ISL (val_get_num_si) (number);
}

std::vector<basic_set>
pieces_of (const set &whole)
{
  std::vector<basic_set> pieces;
  auto add = [] (isl_basic_set *piece, void *list) {
    static_cast<std::vector<basic_set> *> (list)->emplace_back (piece);
    return isl_stat_ok;
  };
  if (ISL (set_foreach_basic_set) (whole, add, &pieces) != isl_stat_ok)
    throw over_budget ();
  return pieces;
}

std::vector<inequality>
inequalities_of (const basic_set &piece)
{
  std::vector<inequality> list;
  add_rows (ISL (basic_set_equalities_matrix) (
                piece, isl_dim_set, isl_dim_param, isl_dim_div, isl_dim_cst),
            true, list);
  add_rows (ISL (basic_set_inequalities_matrix) (
                piece, isl_dim_set, isl_dim_param, isl_dim_div, isl_dim_cst),
            false, list);
  return list;
}

}
