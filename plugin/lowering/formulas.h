/* Evaluating the invariants of a footprint in GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_FORMULAS_H
#define STARPU_GCC_PLUGIN_LOWERING_FORMULAS_H

#include "footprints/regions.h"
#include "lowering/build.h"
#include "lowering/packing.h"

namespace starpu_gcc
{

/* Adds the code for values to a lister, whose parameters are the list and the
   packed arguments.  All values are `long long'.  */
class formula_builder
{
public:
  formula_builder (function_builder &lister, const task &owner,
                   const packed_arguments &packed);

  /* A variable or a constant that holds VALUE.  IS_SURE says whether the task's
     body surely makes the loads in VALUE.  */
  tree evaluate (const formula &value, bool is_sure);

  /* Forget the values that have been computed, because the code that follows
     may be reached without computing them.  */
  void
  forget ()
  {
    m_values.clear ();
    m_may_overflow = false;
    m_lister.add (assign (m_overflowed, int_constant (0)));
  }

  /* The lister's overflow flag, or null if no arithmetic that may overflow has
     been added since the last call of this or of `forget'.  */
  tree take_overflow ();

  /* The variable of a loop's INDEX.  */
  tree variable_of (symbol index);

  /* The address of a new starpu_gcc_region.  */
  tree describe (const std::string &name, location_t where,
                 starpu_gcc_shape shape, bool writes, int flags, int parameter,
                 int cell, tree locate = null_pointer_node);

private:
  tree evaluate_atom (symbol name, bool is_sure);
  tree evaluate_operation (const footprints::atom &described, bool is_sure);
  tree evaluate_load (symbol name, bool is_sure);
  tree arithmetic (tree_code code, tree a, tree b, bool is_checked);
  tree
  keep (tree value)
  {
    return CONSTANT_CLASS_P (value) ? value
                                    : m_lister.evaluate (value, "value");
  }

  function_builder &m_lister;
  const packed_arguments &m_packed;
  footprints::findings &m_found;
  footprints::atom_table &m_atoms;
  std::map<symbol, tree> m_values;
  std::map<symbol, tree> m_indexes;
  /* For each load that is the same in all regions: whether it has been made,
     its value, and its description.  */
  struct loaded
  {
    tree is_made;
    tree value;
    tree description;
  };
  std::map<symbol, loaded> m_loads;
  tree m_overflowed;
  bool m_may_overflow = false;
  size_t m_descriptions = 0;
};

}

#endif
