/* Turning the host's part of a plan into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_PLANS_H
#define STARPU_GCC_LOWERING_PLANS_H

#include "lowering/ir-function.h"

namespace starpu_gcc
{

/* A function whose buffers are on a device.  */
class host_function : public ir_function
{
public:
  host_function (const std::string &symbol, location_t where,
                 const std::vector<const char *> &pointer_names);

  /* Add PLAN, whose kernels are in PROGRAM.  */
  void add_plan (const ir::statements &plan, tree program);

private:
  tree in_buffer (ir::expr place) override;
  tree lower_special (const ir::statement &source) override;
  tree launch (const ir::statement &source);

  tree m_program = NULL_TREE;
  std::map<ir::expr, int> m_slots;
};

}

#endif
