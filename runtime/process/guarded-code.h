/* Which of the process's code has guards, and whether it is a signal handler.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PROCESS_GUARDED_CODE_H
#define STARPU_GCC_RUNTIME_PROCESS_GUARDED_CODE_H

#include "base/byte-range.h"

namespace starpu_gcc
{

/* The functions that have left a note, in all loaded objects.  */
class guarded_code
{
public:
  /* Read the notes again if an object has been loaded or unloaded.  The result
     changes whenever that happens.  */
  uint64_t refresh ();

  bool contains (uintptr_t address) const;

private:
  /* These are sorted.  */
  std::vector<byte_range> m_functions;
  uint64_t m_version = 0;
};

/* Whether a signal handler is among this function's callers.  That takes some
   microseconds to find out.  */
bool is_in_signal_handler ();

/* Whether RANGE is constant data of a loaded object.  */
bool is_constant_data (byte_range range);

}

#endif
