/* The IR as text, for those who work on the passes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_LISTING_H
#define STARPU_GCC_KERNELS_LISTING_H

#include "kernels/expression-printer.h"

namespace starpu_gcc::ir
{

/* Lists one task's body after each pass.  A variable keeps its name throughout,
   and no two have the same.  */
class listing
{
public:
  /* The section for BODY, which PASS has made.  */
  std::string after (const std::string &pass, const statements &body);

private:
  std::string text (expr e);
  std::string heading (const statement &each);
  std::string lines (const statements &list, size_t depth);

  expression_printer m_printer{ opencl_dialect };
  std::map<std::string, int> m_name_uses;
  std::string m_previous;
};

}

#endif
