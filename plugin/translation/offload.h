/* Giving a task the implementations that are generated from its body.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_TRANSLATION_OFFLOAD_H
#define STARPU_GCC_TRANSLATION_OFFLOAD_H

#include "translation/translate.h"

namespace starpu_gcc
{

struct offloaded_task
{
  translated_task source;
  ir::generated_code code;
  /* What to embed: OpenCL C by ir::device_kind, and PTX or a fat binary.  */
  std::string opencl[2];
  std::string cuda;
};

/* Generate implementations from the body of OWNER if it has the `offload'
   attribute, or if all tasks are to be offloaded.  Tell the user the
   outcome.  */
void offload (task &owner);

/* The places of the loops that have so far become part of a task with the
   attribute.  */
const std::set<location_t> &offloaded_loops ();

}

#endif
