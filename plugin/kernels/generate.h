/* From a task's body to its plans: the passes, in their order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_GENERATE_H
#define STARPU_GCC_KERNELS_GENERATE_H

#include "kernels/remarks.h"

namespace starpu_gcc::ir
{

struct function
{
  std::string name;
  statements body;
  /* For each buffer's handle, the parameter that counts its elements.  */
  expr_map lengths;
  /* The handles that must not be written through.  */
  expr_set read_only;
};

/* What a device must have, beyond integers and floats.  */
struct requirements
{
  bool floats = false;
  bool doubles = false;
  /* Division and square roots of floats.  */
  bool exact_floats = false;
  bool long_atomics = false;
  size_t table_bytes = 0;
  size_t argument_bytes = 0;
};

struct variant
{
  statements plan;
  requirements needs;
};

struct generated_code
{
  /* One plan for a CPU device and one for a GPU.  There are none if no loop is
     parallel.  */
  std::vector<variant> variants;
  /* The parameter of the plans that counts the device's cores.  */
  expr units;
  /* The parameter of the plans that says how much work is too little for a
     launch.  */
  expr small_nest;
  /* A call may use the plans only if this holds.  */
  expr condition;
  /* The code for the host's cores, and the condition under which a call may use
     it.  The code is empty if it would be the same as the task's body.  */
  statements native;
  expr native_condition;
  std::vector<remark> remarks;
  /* The loops that run in another order than they were written in, by their
     locations, each with a description of its new order.  */
  std::map<uint64_t, std::string> rescheduled_for_host;
  std::map<uint64_t, std::string> rescheduled_for_devices;
};

struct generator_options
{
  /* Without this, remarks other than errors are made only if there is no
     plan.  */
  bool verbose = false;
  /* Whether to run the verifier after each pass.  */
  bool verify = false;
  /* If not null, the IR after each pass is appended to this.  */
  std::string *listing = nullptr;
};

/* Normalise the body of SOURCE, and make its plans.  This may throw a
   refusal.  */
generated_code generate (function &source, const generator_options &options);

}

#endif
