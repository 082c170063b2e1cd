/* Translating a task into the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_TRANSLATION_TRANSLATE_H
#define STARPU_GCC_TRANSLATION_TRANSLATE_H

#include "kernels/generate.h"

#include "frontend/model.h"

namespace starpu_gcc
{

struct translated_task
{
  ir::function code;
  /* The IR's parameter for each of the task's: a value or a handle.  It is null
     for one that the body cannot use.  */
  std::vector<ir::expr> parameters;
  /* For each parameter, its extent in elements if that is known.  */
  std::vector<ir::expr> extents;
  std::vector<ir::position> loops;
};

/* The body of SOURCE, with all that it calls.  This may add implicit parameters
   to it, and may throw a refusal.  */
translated_task translate (task &source);

}

#endif
