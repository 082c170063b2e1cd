/* Turning the loop IR into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_IR_FUNCTION_H
#define STARPU_GCC_LOWERING_IR_FUNCTION_H

#include "translation/offload.h"

#include "lowering/build.h"
#include "lowering/packing.h"

namespace starpu_gcc
{

/* A function that runs code of the IR.  Derived classes say how it reaches
   buffers, and what a launch is.  */
class ir_function : public function_builder
{
public:
  ir_function (const std::string &symbol, location_t where,
               const std::vector<tree> &parameters)
      : function_builder (symbol, where, parameters), m_where (where)
  {
  }
  virtual ~ir_function () = default;

  /* Let VARIABLE be what is at ADDRESS, or NAMED start as INITIAL.  */
  void bind (ir::expr variable, tree address);
  void set (ir::expr named, tree initial);

  /* Do so for the parameters of SOURCE, which is OWNER's body, given that the
     function's first two are its PACKED arguments and their sizes.  */
  void bind_arguments (const task &owner, const packed_arguments &packed,
                       const translated_task &source);

  /* E, where the source computes it; and where it might not, so that nothing in
     it may overflow or trap.  */
  tree value (ir::expr e);
  tree speculative_value (ir::expr e);

  tree lower (const ir::statements &list);

protected:
  /* PLACE, which is in a buffer.  */
  virtual tree in_buffer (ir::expr place) = 0;
  /* An `allocate', a `launch' or `tiles'.  */
  virtual tree lower_special (const ir::statement &source) = 0;
  /* A call of the IR's own, such as get_global_id; or null.  */
  virtual tree
  special_call (ir::expr)
  {
    return NULL_TREE;
  }

  tree variable (ir::expr named);
  /* Have NAMED, which is bound, be a copy from here on.  */
  void load (ir::expr named);
  /* Of a place that is in no buffer.  */
  tree address (ir::expr place);
  /* Of PLACE from its root, in bytes.  */
  tree offset (ir::expr place);
  bool
  is_bound (ir::expr variable) const
  {
    return m_addresses.count (variable) != 0;
  }
  location_t location_of (const ir::statement &source) const;

  location_t m_where;
  /* Whether signed arithmetic wraps around.  */
  bool m_wraps = false;

private:
  /* These are in ir-expressions.cc.  */
  tree reference (ir::expr place);
  tree aggregate (ir::expr e);
  tree conversion (ir::expr e);
  tree operation (ir::expr e);
  tree function_call (ir::expr e);
  tree comparison (ir::expr test);

  /* These are in ir-statements.cc.  */
  tree store (tree place, ir::expr stored);
  tree loop (const ir::statement &source);
  tree lower (const ir::statement &source);

  std::map<ir::expr, tree> m_variables;
  /* Of variables that are elsewhere, and of tables.  */
  std::map<ir::expr, tree> m_addresses;
  std::map<int, tree> m_labels;
};

tree tree_type_of (ir::type_ref type);

/* PLACE, given its ADDRESS.  */
tree memory_at (tree address, ir::expr place);

tree is_true (tree value);

}

#endif
