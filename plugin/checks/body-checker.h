/* The tracer of a task's body, and what it has seen.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_BODY_CHECKER_H
#define STARPU_GCC_PLUGIN_CHECKS_BODY_CHECKER_H

#include "paths/tracer.h"

#include "checks/survey.h"

namespace starpu_gcc::paths
{

/* What a body has been seen to do with one buffer.  */
struct traced_buffer
{
  buffer_argument argument;
  /* Whether it may have been read or written where that cannot be seen.  */
  bool read_unseen = false;
  bool written_unseen = false;
  bool written = false;
  /* Whether a pointer that is surely into it has gone out of sight.  */
  bool handed_on = false;
  std::optional<location_t> first_read{};
  /* The base of the container that leads to it, if there is one.  */
  symbol container = 0;

  /* All that has been written, while that can be listed.  */
  std::optional<std::vector<byte_run>> writes{ std::in_place };
  /* Whether each write so far has come straight after a read of that element,
     which had that many guards; and the first read that no argument avoids.  */
  bool only_updated = true;
  std::pair<formula, size_t> last_read{};
  std::optional<location_t> required_read{};

  bool
  has_mode (starpu_gcc_mode mode) const
  {
    return argument.declared->mode == mode;
  }

  const char *
  name () const
  {
    return argument.declared->name.c_str ();
  }
};

struct global_use
{
  tree variable;
  location_t location;
  bool written = false;
};

class body_checker : public tracer
{
public:
  body_checker (const task &checked, survey &file)
      : tracer (file.tasks), m_task (checked), m_file (file)
  {
  }

  std::vector<std::pair<const parameter *, bool>> check (tree function);

  /* The buffers that are used as more than tokens.  */
  std::set<const parameter *> surely_read;

private:
  /* bodies.cc */
  void on_entry (const std::vector<formula> &arguments) override;
  traced_buffer *buffer_at (const formula &address);
  void on_escape (const formula &value, bool writable) override;
  void on_task_call (const task &called,
                     const std::vector<formula> &arguments) override;
  void on_access (const memory_access &access) override;

  /* body-extents.cc */
  facts facts_here ();
  bool is_made_of_extents (const formula &value);
  void check_extent (const traced_buffer &buffer, const memory_access &access);

  /* body-globals.cc */
  void on_call (tree function) override;
  void on_library_change (const formula &address) override;
  void note_global (const formula &address, bool reads);
  void check_global (const global_use &use);

  /* body-outputs.cc */
  void check_output (traced_buffer &buffer, const memory_access &access);
  void report_output (const traced_buffer &buffer, location_t where);

  const task &m_task;
  survey &m_file;
  std::map<symbol, traced_buffer> m_buffers;
  facts m_extents;
  std::vector<global_use> m_globals_used;
  std::unordered_map<tree, size_t> m_global_indexes;
  /* Whether the body has its own way of ordering its uses of globals.  */
  bool m_is_ordered = false;
  int m_initializations = 0;
};

}

#endif
