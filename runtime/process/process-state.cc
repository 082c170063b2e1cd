/* Keeping the process as it was while StarPU and the drivers start.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/process-state.h"

#include "process/exits.h"
#include "process/stacks.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <unistd.h>
#include <vector>

namespace starpu_gcc
{

namespace
{

constexpr size_t most_defaults = 32;

/* Copy the COUNT entries of LIST, with ROOM for more.  The copy is never
   freed.  */
char **
lasting_copy (char **list, size_t count, size_t room)
{
  static auto &lists = *new std::deque<std::vector<char *>>;
  std::vector<char *> &copy = lists.emplace_back (list, list + count);
  copy.resize (count + room + 1);
  return copy.data ();
}

void
publish (char **list)
{
  __atomic_store_n (&environ, list, __ATOMIC_RELEASE);
}

void
set_default_stack_size (const pthread_attr_t &original, size_t size)
{
  size_t usual = 0;
  pthread_attr_getstacksize (&original, &usual);
  pthread_attr_t attributes;
  if (size <= usual || pthread_getattr_default_np (&attributes) != 0)
    return;
  pthread_attr_setstacksize (&attributes, size);
  pthread_setattr_default_np (&attributes);
  pthread_attr_destroy (&attributes);
}

}

default_variables::default_variables () : m_original (environ)
{
  while (m_original && m_original[m_count])
    m_count++;
  m_spare = lasting_copy (m_original, m_count, 0);
  m_list = lasting_copy (m_original, m_count, most_defaults);
  publish (m_list);
}

default_variables::~default_variables ()
{
  publish (environ == m_list ? m_original : m_spare);
}

void
default_variables::set (const std::string &name, const std::string &value)
{
  static auto &texts = *new std::deque<std::string>;
  if (getenv (name.c_str ()))
    return;
  char *text = texts.emplace_back (name + "=" + value).data ();
  /* A driver that adds a variable has moved the list, as setenv does.  */
  if (environ != m_list || m_added == most_defaults)
    putenv (text);
  else
    __atomic_store_n (&m_list[m_count + m_added++], text, __ATOMIC_RELEASE);
}

void
default_variables::hide (const std::string &name)
{
  static char filler[] = "STARPU_GCC_HIDDEN=";
  std::string start = name + "=";
  for (size_t i = 0; i < m_count; i++)
    if (start.compare (0, start.size (), m_list[i], 0, start.size ()) == 0)
      __atomic_store_n (&m_list[i], &filler[0], __ATOMIC_RELEASE);
}

starting_thread::starting_thread ()
    : m_has_cores (sched_getaffinity (0, sizeof m_cores, &m_cores) == 0)
{
  sigset_t blocked = asynchronous_signals ();
  pthread_sigmask (SIG_SETMASK, &blocked, &m_blocked);
  for (int number = 1; number < NSIG; number++)
    sigaction (number, nullptr, &m_handlers[number]);
  sigaltstack (nullptr, &m_signal_stack);

  cpu_set_t cores;
  if (m_has_cores && sched_getaffinity (getpid (), sizeof cores, &cores) == 0)
    sched_setaffinity (0, sizeof cores, &cores);
  pthread_getattr_default_np (&m_attributes);
  set_default_stack_size (m_attributes, main_stack_size ());
  fegetenv (&m_floats);
  fesetenv (FE_DFL_ENV);
}

starting_thread::~starting_thread ()
{
  fesetenv (&m_floats);
  pthread_setattr_default_np (&m_attributes);
  pthread_attr_destroy (&m_attributes);
  if (m_has_cores)
    sched_setaffinity (0, sizeof m_cores, &m_cores);

  sigaltstack (&m_signal_stack, nullptr);
  /* Setting an action again could discard a signal that is pending.  */
  for (int number = 1; number < NSIG; number++)
    if (struct sigaction now{};
        sigaction (number, nullptr, &now) == 0
        && now.sa_handler != m_handlers[number].sa_handler)
      sigaction (number, &m_handlers[number], nullptr);
  pthread_sigmask (SIG_SETMASK, &m_blocked, nullptr);
}

}
