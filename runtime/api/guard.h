/* What a guard needs of its thread's pending calls, for each thing that guarded
   code may be about to do.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_API_GUARD_H
#define STARPU_GCC_RUNTIME_API_GUARD_H

#include "api/runtime.h"
#include "process/library-objects.h"

namespace starpu_gcc
{

template <typename T>
T *
object_at (uintptr_t address)
{
  return static_cast<T *> (byte_range{ address, address }.pointer ());
}

/* The SIZE bytes from ADDRESS on, or as many as there are.  */
inline byte_range
bytes_from (uintptr_t address, size_t size)
{
  return { address, address + std::min (size, UINTPTR_MAX - address) };
}

/* One guard that its thread's cache could not answer.  The calls are those of
   the program's thread, or of a task.  */
class guard
{
public:
  guard (guard_cache &cache, site where, int action)
      : m_cache (cache), m_where (where), m_action (action)
  {
  }
  guard (const guard &) = delete;
  guard &operator= (const guard &) = delete;

  /* Do what starpu_gcc_guard is asked for.  */
  void prepare (uintptr_t address, size_t size);

  virtual bool is_guarded (uintptr_t code) = 0;

protected:
  ~guard () = default;

  /* Let the thread use RANGE in some MODE; or end its life.  */
  virtual void claim (byte_range range, int mode) = 0;
  virtual void end_life (byte_range range) = 0;

  /* Wait for all the calls.  On several ranks registered memory stays where it
     is, unless that is wanted EVERYWHERE.  */
  virtual void drain (drain_depth depth, bool everywhere) = 0;
  virtual drain_depth usual_depth () const = 0;

  guard_cache &m_cache;
  site m_where;
  int m_action;

private:
  size_t claim_string (uintptr_t address, size_t limit);
  void claim_text (const std::string &text);
  void claim_unknown_bytes ();
  void claim_strings (const std::optional<std::vector<const char *>> &strings);
  void claim_stream (const std::optional<stream_bytes> &bytes);
  void free_block (std::optional<byte_range> block);
};

/* Stop at WHERE, which needs bytes that FAILED would have written.  */
[[noreturn]] void stop_for_failure (site where, const failure &failed);

/* Carry out a guard of some ACTION at WHERE, on the calls of PARENT.  */
void guard_family (family &parent, site where, int action, uintptr_t address,
                   size_t size);

}

#endif
