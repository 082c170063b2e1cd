/* The source of a plan's kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_PRINTER_H
#define STARPU_GCC_KERNELS_PRINTER_H

#include "kernels/dialects.h"

namespace starpu_gcc::ir
{

/* The kernels of PLAN in LANGUAGE, with the records and tables that they use.
   Comments say where in FILE each is from.  */
std::string print_kernels (const statements &plan, const dialect &language,
                           const std::string &file);

/* E much as the user wrote it, for a message.  */
std::string describe (expr e);

/* TEXT, made safe to go in a comment.  */
std::string comment_text (const std::string &text);

}

#endif
