/* The line that a long wait shows on a terminal, along with the report.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_PROGRESS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_PROGRESS_H

#include "events.h"
#include "activation.h"

namespace starpu_gcc::observation
{

class progress_line
{
public:
  /* For the wait at LINE, which begins now.  */
  explicit progress_line (int line)
      : m_line (line), m_start (on () ? now () : 0)
  {
  }

  progress_line (const progress_line &) = delete;
  progress_line &operator= (const progress_line &) = delete;

  ~progress_line ()
  {
    if (m_is_shown)
      erase ();
  }

  /* Call this at least once a second.  */
  void
  update ()
  {
    if (m_start)
      draw_if_due ();
  }

private:
  void draw_if_due ();
  static void erase ();

  int m_line;
  moment m_start;
  moment m_seconds = 0;
  bool m_is_shown = false;
};

}

#endif
