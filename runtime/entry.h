/* A program's thread, while it is inside the runtime.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ENTRY_H
#define STARPU_GCC_RUNTIME_ENTRY_H

#include "sanitizer.h"

#include <cerrno>
#include <utility>

namespace starpu_gcc
{

struct entry_state
{
  /* How many entries the thread is in, since it last ran a task's code.  */
  int depth;
  /* While that is not 0: the errno that the program is to see.  */
  int program_errno;
  /* Whether it is where even an entry would cost too much.  */
  bool is_on_fast_path;

  /* Whether it is in either, as a signal handler may find it.  */
  bool
  is_at_work () const
  {
    return depth > 0 || is_on_fast_path;
  }
};

inline thread_local entry_state own_entry;

/* Set the errno that the program is to see, and return what it was.  */
inline int
exchange_program_errno (int value)
{
  return std::exchange (own_entry.depth > 0 ? own_entry.program_errno : errno,
                        value);
}

void begin_entry ();
void end_entry ();

/* Each function that the program calls has one of these, so that errno stays as
   it is, and so that a signal handler which exits knows that we were at work.
 */
class entry
{
public:
  entry () { begin_entry (); }
  entry (const entry &) = delete;
  entry &operator= (const entry &) = delete;
  ~entry () { end_entry (); }
};

/* The opposite, around the code of a task.  */
class program_scope
{
public:
  program_scope () : m_depth (std::exchange (own_entry.depth, 0))
  {
    follow_for_sanitizer ();
    if (m_depth == 0)
      return;
    hide_from_sanitizer (false);
    errno = own_entry.program_errno;
  }

  program_scope (const program_scope &) = delete;
  program_scope &operator= (const program_scope &) = delete;

  ~program_scope ()
  {
    publish_to_sanitizer ();
    if (m_depth == 0)
      return;
    own_entry.program_errno = errno;
    own_entry.depth = m_depth;
    hide_from_sanitizer (true);
  }

private:
  int m_depth;
};

}

#endif
