/* The time that guards have waited, by source line and cause.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_AUTOMATIC_WAITS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_AUTOMATIC_WAITS_H

#include "base/events.h"

#include <map>
#include <string>
#include <tuple>

namespace starpu_gcc::observation
{

/* What to tell the user if such waits keep calls from overlapping.  */
std::string advise_on_wait (const wait_reason &why);

class automatic_waits
{
public:
  void add (const wait_reason &why, double nanoseconds);

  void
  note_lost_guards (site where)
  {
    if (m_lost_at.empty ())
      m_lost_at = where.text ();
  }

  /* The report's paragraphs about them.  */
  std::string describe () const;

private:
  struct cost
  {
    uint64_t count = 0;
    double nanoseconds = 0;
  };

  /* By place and explanation.  */
  std::map<std::pair<std::string, std::string>, cost> m_costs;
  std::string m_lost_at;
};

}

#endif
