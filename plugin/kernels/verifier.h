/* Checking that the IR keeps its rules.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_VERIFIER_H
#define STARPU_GCC_KERNELS_VERIFIER_H

#include "kernels/passes.h"
#include "kernels/schedule.h"

namespace starpu_gcc::ir
{

/* Throw a refusal that names PASS if BODY, which that pass has brought to
   REACHED, is malformed, or has a kernel that such a DEVICE could not run.  */
void verify (const std::string &pass, stage reached, device_kind device,
             const statements &body);

}

#endif
