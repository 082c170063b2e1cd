/* Turning the host's part of a plan into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_PLANS_H
#define STARPU_GCC_LOWERING_PLANS_H

#include "translation/offload.h"

#include "lowering/build.h"

namespace starpu_gcc
{

/* A function that runs code of the IR.  */
class host_function : public function_builder
{
public:
  host_function (const std::string &symbol, location_t where,
                 const std::vector<const char *> &pointer_names)
      : function_builder (symbol, where, pointer_names), m_where (where)
  {
  }

  /* Let VARIABLE be what is at ADDRESS, or NAMED start as INITIAL.  */
  void bind (ir::expr variable, tree address);
  void set (ir::expr named, tree initial);

  tree value (ir::expr e);

  /* Add PLAN, whose kernels are in PROGRAM.  */
  void add_plan (const ir::statements &plan, tree program);

private:
  tree variable (ir::expr named);
  tree address (ir::expr place);
  tree offset (ir::expr place);
  tree load (ir::expr place);
  tree operation (ir::expr e);
  tree function_call (ir::expr e);
  tree loop (const ir::statement &source);
  tree launch (const ir::statement &source);
  tree lower (const ir::statement &source);
  tree lower (const ir::statements &list);

  location_t m_where;
  tree m_program = NULL_TREE;
  std::map<ir::expr, tree> m_variables;
  /* Of parameters and tables.  */
  std::map<ir::expr, tree> m_addresses;
  std::map<ir::expr, int> m_slots;
  std::map<int, tree> m_labels;
};

}

#endif
