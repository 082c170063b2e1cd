/* A file that one of the user's variables names.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_OUTPUT_FILE_H
#define STARPU_GCC_RUNTIME_OBSERVATION_OUTPUT_FILE_H

#include "error.h"

#include <cstdio>
#include <string>

namespace starpu_gcc::observation
{

/* It is emptied only at the first write: every rank has one, and only rank 0
   writes.  */
class output_file
{
public:
  /* WHERE is blamed if it cannot be written.  */
  output_file (const char *variable, const char *path, site where);

  void write (std::string_view text);
  void close ();

private:
  [[noreturn]] void refuse () const;

  const char *m_variable;
  std::string m_path;
  std::string m_blamed_file;
  int m_blamed_line;
  int m_descriptor;
  FILE *m_stream = nullptr;
};

}

#endif
