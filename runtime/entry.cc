/* A program's thread, while it is inside the runtime.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "entry.h"

#include "exits.h"

namespace starpu_gcc
{

void
begin_entry ()
{
  if (own_entry.depth++ > 0)
    return;
  own_entry.program_errno = errno;
  watch_for_exit ();
  hide_from_sanitizer (true);
}

void
end_entry ()
{
  if (--own_entry.depth > 0)
    return;
  hide_from_sanitizer (false);
  stop_if_halted ();
  errno = own_entry.program_errno;
}

}
