/* Making one text of a kernel's source and the files that it includes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_KERNEL_INCLUDES_H
#define STARPU_GCC_PLUGIN_FRONTEND_KERNEL_INCLUDES_H

#include "gcc.h"

namespace starpu_gcc
{

struct kernel_source
{
  std::string text;
  /* The paths of all the files that went into the text.  */
  std::set<std::string> files;
  /* Why the text cannot be used, if it cannot.  */
  std::string problem;
  /* The first file in an unconditional `#include "..."' that was not found.  */
  std::string missing;
};

/* The file at PATH, with each `#include' replaced by the file that it names, if
   that is beside the including one or in FOLDERS.  The device's compiler
   decides the conditions, so all their branches count.  */
kernel_source inline_includes (const std::string &path,
                               const std::vector<std::string> &folders);

}

#endif
