/* A file that one of the user's variables names.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/output-file.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace starpu_gcc::observation
{

output_file::output_file (const char *variable, const char *path, site where)
    : m_variable (variable), m_path (path), m_blamed_file (where.file),
      m_blamed_line (where.line)
{
  const char *rank = getenv ("PMIX_RANK");
  if ((!rank || strcmp (rank, "0") == 0) && claim ())
    return;
  m_path += "." + std::to_string (getpid ());
  m_has_own_name = true;
  if (!claim ())
    refuse ();
}

/* Open the file and empty it, unless another process is writing it.  */
bool
output_file::claim ()
{
  struct stat status;
  m_stream = fopen (m_path.c_str (), "ae");
  if (!m_stream || fstat (fileno (m_stream), &status) != 0)
    refuse ();
  /* A forked child would write a buffer again.  */
  setvbuf (m_stream, nullptr, _IONBF, 0);
  if (!S_ISREG (status.st_mode))
    return true;
  if (flock (fileno (m_stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    {
      close ();
      return false;
    }
  if (ftruncate (fileno (m_stream), 0) != 0)
    refuse ();
  return true;
}

void
output_file::write (std::string_view text)
{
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
output_file::abandon ()
{
  close ();
  if (m_has_own_name)
    unlink (m_path.c_str ());
}

void
output_file::refuse () const
{
  fatal ({ m_blamed_file.c_str (), m_blamed_line },
         "%s names '%s', which cannot be written (%s); name another file",
         m_variable, m_path.c_str (), strerror (errno));
}

}
