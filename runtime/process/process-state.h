/* Keeping the process as it was while StarPU and the drivers start.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PROCESS_STATE_H
#define STARPU_GCC_RUNTIME_PROCESS_STATE_H

#include <cfenv>
#include <csignal>
#include <pthread.h>
#include <sched.h>
#include <string>

namespace starpu_gcc
{

/* Sets environment variables that the user has not set, for the life of this
   object.  Afterwards the program and its children see neither those variables
   nor any that drivers set.

   setenv could free the list that another thread's getenv is reading.  So the
   process is given a new list, with room to spare, and no list is ever
   freed.  */
class default_variables
{
public:
  default_variables ();
  default_variables (const default_variables &) = delete;
  default_variables &operator= (const default_variables &) = delete;
  ~default_variables ();

  void set (const std::string &name, const std::string &value);

  /* Remove the user's variable NAME from the environment, for the life of this
     object.  */
  void hide (const std::string &name);

private:
  char **m_original;
  size_t m_count = 0;
  /* A copy of the original list, to restore if a driver's setenv may have freed
     the original.  */
  char **m_spare;
  char **m_list;
  size_t m_added = 0;
};

/* Gives the calling thread, for as long as this lives, what the threads that it
   starts should inherit: the process's cores, the main thread's size of stack,
   the default floating-point environment, and no asynchronous signals.  It then
   puts those back, and the signal handlers, which drivers replace.  */
class starting_thread
{
public:
  starting_thread ();
  starting_thread (const starting_thread &) = delete;
  starting_thread &operator= (const starting_thread &) = delete;
  ~starting_thread ();

private:
  struct sigaction m_handlers[NSIG] = {};
  stack_t m_signal_stack{};
  sigset_t m_blocked{};
  cpu_set_t m_cores{};
  bool m_has_cores;
  pthread_attr_t m_attributes{};
  fenv_t m_floats{};
};

}

#endif
