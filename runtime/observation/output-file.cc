/* A file that one of the user's variables names.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "output-file.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace starpu_gcc::observation
{

output_file::output_file (const char *variable, const char *path, site where)
    : m_variable (variable), m_path (path), m_blamed_file (where.file),
      m_blamed_line (where.line),
      m_descriptor (open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666))
{
  if (m_descriptor < 0)
    refuse ();
}

void
output_file::write (std::string_view text)
{
  if (!m_stream)
    {
      /* A pipe has nothing to empty.  */
      if ((ftruncate (m_descriptor, 0) != 0 && errno != EINVAL)
          || !(m_stream = fdopen (m_descriptor, "w")))
        refuse ();
      /* A forked child would write a buffer again.  */
      setvbuf (m_stream, nullptr, _IONBF, 0);
    }
  if (fwrite (text.data (), 1, text.size (), m_stream) != text.size ())
    refuse ();
}

void
output_file::close ()
{
  if (fclose (m_stream) != 0)
    refuse ();
}

void
output_file::refuse () const
{
  fatal ({ m_blamed_file.c_str (), m_blamed_line },
         "%s names '%s', which cannot be written (%s); name another file",
         m_variable, m_path.c_str (), strerror (errno));
}

}
