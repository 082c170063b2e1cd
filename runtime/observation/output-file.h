/* A file that one of the user's variables names.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_OUTPUT_FILE_H
#define STARPU_GCC_RUNTIME_OBSERVATION_OUTPUT_FILE_H

#include "base/error.h"

#include <cstdio>
#include <string>

namespace starpu_gcc::observation
{

/* Other processes inherit the variable.  All but the first to use the file, and
   all ranks but 0, add their process number to its name.  */
class output_file
{
public:
  /* WHERE is blamed if it cannot be written.  */
  output_file (const char *variable, const char *path, site where);

  void write (std::string_view text);
  void close ();

  /* This process has turned out to have nothing to write.  */
  void abandon ();

private:
  bool claim ();
  [[noreturn]] void refuse () const;

  const char *m_variable;
  std::string m_path;
  bool m_has_own_name = false;
  std::string m_blamed_file;
  int m_blamed_line;
  FILE *m_stream = nullptr;
};

}

#endif
