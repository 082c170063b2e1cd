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

  /* `bind' makes VARIABLE stand for the memory at ADDRESS.  `set' gives NAMED
     the first value INITIAL.  */
  void bind (ir::expr variable, tree address);
  void set (ir::expr named, tree initial);

  /* Bind the parameters of SOURCE, which is OWNER's body.  The function's first
     two parameters must be the PACKED arguments and their sizes.  */
  void bind_arguments (const task &owner, const packed_arguments &packed,
                       const translated_task &source);

  /* The tree for E.  Use `value' where the source computes E too.  Use
     `speculative_value' where it might not, so that nothing in E may overflow
     or trap.  */
  tree value (ir::expr e);
  tree speculative_value (ir::expr e);

  tree lower (const ir::statements &list);

protected:
  /* The tree for PLACE, which is in a buffer.  */
  virtual tree in_buffer (ir::expr place) = 0;
  /* Lower an `allocate', a `launch' or a `tiles' statement.  */
  virtual tree lower_special (const ir::statement &source) = 0;
  /* Lower a call of one of the IR's own functions, such as get_global_id.
     Return null for any other call.  */
  virtual tree
  special_call (ir::expr)
  {
    return NULL_TREE;
  }

  tree variable (ir::expr named);
  /* Copy the bound variable NAMED into a local, and use that local from here
     on.  */
  void load (ir::expr named);
  /* The address of PLACE, which is not in a buffer.  */
  tree address (ir::expr place);
  /* The offset of PLACE from its root, in bytes.  */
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
  /* The addresses of bound variables and of tables.  */
  std::map<ir::expr, tree> m_addresses;
  std::map<int, tree> m_labels;
};

tree tree_type_of (ir::type_ref type);

/* A reference to PLACE, given its ADDRESS.  */
tree memory_at (tree address, ir::expr place);

tree is_true (tree value);

}

#endif
