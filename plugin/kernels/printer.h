/* The source of a plan's kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_PRINTER_H
#define STARPU_GCC_KERNELS_PRINTER_H

#include "kernels/dialects.h"

#include <optional>

namespace starpu_gcc::ir
{

/* The kernels of PLAN in LANGUAGE, with the records and tables that they use.
   Comments say where in FILE each is from.  */
std::string print_kernels (const statements &plan, const dialect &language,
                           const std::string &file);

/* The part of a variable's NAME that the user wrote.  It may be empty.  */
std::string written_part (const std::string &name);

/* PLACE much as the user wrote it, unless only we or a library have a name for
   it.  A subscript that needs our own variables is shown as "...".  */
std::optional<std::string> as_written (expr place);

/* E for a message: as it was written if possible, and else as it is.  */
std::string describe (expr e);

/* TEXT, made safe to go in a comment.  */
std::string comment_text (const std::string &text);

}

#endif
