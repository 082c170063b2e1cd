/* Running nvcc.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* These go before GCC's headers.  */
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sys/wait.h>

#include "cuda/nvcc.h"

namespace starpu_gcc::cuda
{

namespace
{

/* nvcc pastes paths into shell commands and comma-separated lists.  */
bool
is_plain_path (const std::string &path)
{
  return path[0] == '/'
         && std::all_of (path.begin (), path.end (), [] (char c) {
              return ISALNUM (c) || strchr ("/._-+", c);
            });
}

class temporary_folder
{
public:
  temporary_folder ()
  {
    const char *wanted = getenv ("TMPDIR");
    for (const char *parent : { wanted ? wanted : "", "/tmp", "/var/tmp" })
      if (std::string path = parent + std::string ("/starpu-gcc-XXXXXX");
          is_plain_path (parent) && mkdtemp (path.data ()))
        {
          m_path = path;
          return;
        }
  }

  ~temporary_folder ()
  {
    std::error_code ignored;
    if (!m_path.empty ())
      std::filesystem::remove_all (m_path, ignored);
  }

  temporary_folder (const temporary_folder &) = delete;
  temporary_folder &operator= (const temporary_folder &) = delete;

  /* Empty if none could be made.  */
  const std::string &
  path () const
  {
    return m_path;
  }

private:
  std::string m_path;
};

/* Ours, less what would make nvcc's host compiler use this GCC's programs or
   write to its dependency file.  */
std::vector<std::string>
environment_for (const std::string &folder)
{
  static const std::set<std::string> dropped
      = { "COLLECT_GCC",     "COLLECT_GCC_OPTIONS",
          "COMPILER_PATH",   "DEPENDENCIES_OUTPUT",
          "GCC_EXEC_PREFIX", "SUNPRO_DEPENDENCIES",
          "TMPDIR" };
  std::vector<std::string> variables = { "TMPDIR=" + folder };
  for (char **each = environ; *each; each++)
    if (!dropped.count (std::string (*each, strcspn (*each, "="))))
      variables.emplace_back (*each);
  return variables;
}

std::vector<char *>
null_terminated (std::vector<std::string> &strings)
{
  std::vector<char *> pointers (strings.size () + 1);
  for (size_t i = 0; i < strings.size (); i++)
    pointers[i] = strings[i].data ();
  return pointers;
}

std::string
contents_of (const std::string &path)
{
  std::ifstream file (path, std::ios::binary);
  return { std::istreambuf_iterator<char> (file), {} };
}

/* Run COMMAND, which is to write OUTPUT, with its other files in FOLDER.  */
compilation
run (std::vector<std::string> command, const std::string &folder,
     const std::string &output)
{
  std::string log = folder + "/log";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_addopen (&actions, STDOUT_FILENO, log.c_str (),
                                    O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2 (&actions, STDOUT_FILENO, STDERR_FILENO);
  std::vector<std::string> variables = environment_for (folder);
  pid_t child;
  int problem = posix_spawn (&child, command[0].c_str (), &actions, nullptr,
                             null_terminated (command).data (),
                             null_terminated (variables).data ());
  posix_spawn_file_actions_destroy (&actions);
  if (problem)
    return { "", "cannot run " + command[0] + ": " + xstrerror (problem) };

  int status = 0;
  while (waitpid (child, &status, 0) < 0 && errno == EINTR)
    continue;
  return { status == 0 ? contents_of (output) : "", contents_of (log) };
}

}

compilation
run_nvcc (const std::string &text, const std::string &suffix,
          const std::vector<std::string> &options)
{
  temporary_folder folder;
  std::string input = folder.path () + "/kernels" + suffix;
  std::string output = folder.path () + "/output";
  if (folder.path ().empty ()
      || !(std::ofstream (input, std::ios::binary) << text << std::flush))
    return { "", std::string ("cannot write a temporary file: ")
                     + xstrerror (errno) };

  std::vector<std::string> command
      = { NVCC_PROGRAM, "-ccbin", NVCC_HOST_COMPILER,           input,
          "-o",         output,   "-Wno-deprecated-gpu-targets" };
  command.insert (command.end (), options.begin (), options.end ());
  compilation result = run (command, folder.path (), output);

  /* The folder is gone before the user reads of it.  */
  std::string prefix = folder.path () + "/";
  for (size_t at; (at = result.log.find (prefix)) != std::string::npos;)
    result.log.erase (at, prefix.size ());
  return result;
}

}
