/* The line that a long wait shows on a terminal, along with the report.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "progress.h"

#include "distribution.h"
#include "recorder.h"

#include <cinttypes>
#include <unistd.h>
#include <utility>

namespace starpu_gcc::observation
{

void
progress_line::draw_if_due ()
{
  moment seconds = (now () - m_start) / 1000000000;
  /* Rank 0 does not know how far the others are.  */
  if (std::exchange (m_seconds, seconds) == seconds || !wants_report ()
      || !isatty (STDERR_FILENO) || distributing)
    return;
  records_lock lock (records.mutex);
  fprintf (stderr,
           "\rstarpu-gcc: waiting at line %d for %" PRId64 " s: %" PRIu64
           " of %" PRIu64 " calls done\033[K",
           m_line, seconds, records.calls_made - records.calls_unfinished (),
           records.calls_made);
  m_is_shown = true;
}

void
progress_line::erase ()
{
  fputs ("\r\033[K", stderr);
}

}
