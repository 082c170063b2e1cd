/* The entry points of the checking build.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "checking/scopes.h"
#include "process/library-objects.h"
#include "process/entry.h"
#include "api/guard.h"

namespace starpu_gcc
{

namespace
{

thread_local size_t last_span;

size_t
string_size (uintptr_t address, size_t limit = SIZE_MAX)
{
  return address ? std::min (strnlen (object_at<const char> (address),
                                      std::min<size_t> (limit, PTRDIFF_MAX))
                                 + 1,
                             limit)
                 : 0;
}

void
check_bytes (uintptr_t address, size_t size, bool writes, site where)
{
  if (size > 0)
    checked_scope::check ({ address, address + size }, writes, where);
}

__attribute__ ((noinline)) void
check_library_use (uintptr_t address, size_t size, int action, site where)
{
  switch (action)
    {
    case STARPU_GCC_READ_STRING:
      return check_bytes (address, string_size (address, size), false, where);
    case STARPU_GCC_APPEND_STRING:
      address += string_size (address) - 1;
      [[fallthrough]];
    case STARPU_GCC_COPY_STRING:
      check_bytes (size, string_size (size), false, where);
      return check_bytes (address, string_size (size), true, where);
    case STARPU_GCC_READ_TEXT:
    case STARPU_GCC_WRITE_TEXT:
      return check_bytes (address, sizeof (std::string),
                          action == STARPU_GCC_WRITE_TEXT, where);
    case STARPU_GCC_END_LIFE:
      return check_bytes (address, size, true, where);
    default:
      return check_bytes (address, address != 0, true, where);
    }
}

}

}

using namespace starpu_gcc;

uintptr_t
starpu_gcc_check (uintptr_t address, size_t size, unsigned code,
                  const char *text)
{
  int action = static_cast<int> (code % STARPU_GCC_ACTION_LIMIT);
  site where{ text, static_cast<int> (code / STARPU_GCC_ACTION_LIMIT) };
  /* Accesses are not checked while the thread is in the runtime, which may be
     calling the program's own allocator.  */
  checked_scope *scope = checked_scope::innermost;
  byte_range clear = all_addresses;
  if (scope && (size > 0 || action > STARPU_GCC_UPDATE)
      && own_thread.depth == 0)
    {
      own_thread.depth++;
      if (action <= STARPU_GCC_UPDATE)
        clear = checked_scope::check ({ address, address + size },
                                      action != STARPU_GCC_LOAD, where);
      else
        check_library_use (address, size, action, where);
      own_thread.depth--;
    }
  last_span = clear.empty () ? 0 : clear.size () - size + 1;
  return clear.begin;
}

size_t
starpu_gcc_checked_span ()
{
  return last_span;
}

void
starpu_gcc_note_block (uintptr_t address, size_t size, int shape)
{
  if (!checked_scope::innermost || address + 1 <= 1 || own_thread.depth > 0)
    return;
  entry entered;
  byte_range block
      = { address,
          address
              + (shape == STARPU_GCC_C_STRING ? string_size (address) : size) };
  if (shape == STARPU_GCC_TEXT)
    {
      const auto &text = *object_at<std::string> (address);
      /* A short string is inside its object.  */
      if (text.capacity () < sizeof (std::string) / 2)
        return;
      block = byte_range::of (text.data (), text.capacity () + 1);
    }
  else if (block.empty ())
    block = heap_block_at (block.pointer (), false).value_or (block);
  checked_scope::note_block (block);
}

void
starpu_gcc_check_loop (starpu_gcc_loop *loop, starpu_gcc_loop_body *body,
                       void *closure, int64_t count)
{
  std::optional<checked_scope> scope;
  {
    entry entered;
    scope.emplace (site{ loop->file, loop->line });
  }
  body (closure, 0, count);
}

void
starpu_gcc_check_iteration (int64_t number)
{
  checked_scope::innermost->iteration = number;
}
