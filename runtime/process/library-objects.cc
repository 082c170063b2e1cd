/* The bytes behind the C and C++ libraries' objects.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/library-objects.h"

#include <cstring>
#include <dlfcn.h>
#include <ext/stdio_filebuf.h>
#include <ext/stdio_sync_filebuf.h>
#include <fstream>
#include <malloc.h>
#include <printf.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utility>
#include <sstream>
#include <typeinfo>

namespace starpu_gcc
{

namespace
{

/* The loaded object that defines SYMBOL, as seen from SCOPE.  */
const void *
definer_of (const char *symbol, void *scope = RTLD_DEFAULT)
{
  Dl_info found{};
  dladdr (dlsym (scope, symbol), &found);
  return found.dli_fbase;
}

template <typename T>
void
skip (va_list arguments)
{
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has copied
  // it.
  va_arg (arguments, T);
}

/* This only makes protected members visible.  */
struct open_filebuf : std::filebuf
{
  static byte_range
  buffer (std::filebuf &stream)
  {
    return byte_range::of (stream.*&open_filebuf::_M_buf,
                           stream.*&open_filebuf::_M_buf_size);
  }
};

}

std::optional<byte_range>
heap_block_at (void *pointer, bool is_from_new)
{
  static const void *const allocator = definer_of ("malloc_usable_size");
  static const bool knows_malloc = definer_of ("malloc") == allocator;
  /* The C++ library's own `new' calls malloc.  */
  static const bool knows_new
      = definer_of ("_Znwm") == allocator
        || (knows_malloc
            && definer_of ("_Znwm")
                   == definer_of ("_ZSt17__throw_bad_allocv", RTLD_NEXT));
  if (pointer && !(is_from_new ? knows_new : knows_malloc))
    return {};
  return byte_range::of (pointer, pointer ? malloc_usable_size (pointer) : 0);
}

bool
has_standard_allocator (bool with_delete)
{
  auto are_from
      = [] (const void *library, std::initializer_list<const char *> symbols) {
          return std::all_of (
              symbols.begin (), symbols.end (),
              [=] (const char *each) { return definer_of (each) == library; });
        };
  static const bool has_free
      = are_from (definer_of ("gnu_get_libc_version"),
                  { "malloc", "malloc_usable_size", "free" });
  static const bool has_delete
      = are_from (definer_of ("_ZSt17__throw_bad_allocv", RTLD_NEXT),
                  { "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm",
                    "_ZdlPvSt11align_val_t", "_ZdaPvSt11align_val_t",
                    "_ZdlPvmSt11align_val_t", "_ZdaPvmSt11align_val_t",
                    "_ZdlPvRKSt9nothrow_t", "_ZdaPvRKSt9nothrow_t" });
  return has_free && (has_delete || !with_delete);
}

std::optional<stream_bytes>
bytes_of (FILE *stream)
{
  /* The C library does not show what fmemopen and its kin were given.  */
  if (stream->_fileno < 0)
    return {};
  /* Only a buffer that the user supplied is included.  A pending call may be
     allocating the library's own buffer, and the program cannot name that one
     anyway.  The flag is glibc's _IO_USER_BUF.  */
  bool is_users = stream->_flags & 1;
  return {
    { byte_range{}, hidden_state (STARPU_GCC_STATE_COUNT + stream->_fileno),
      is_users ? byte_range::of (stream->_IO_buf_base,
                                 stream->_IO_buf_end - stream->_IO_buf_base)
               : byte_range{} }
  };
}

std::optional<stream_bytes>
bytes_of (std::ios &stream)
{
  using through_stdio = __gnu_cxx::stdio_sync_filebuf<char>;
  std::streambuf *buffer = stream.rdbuf ();
  std::optional<stream_bytes> found
      = stream_bytes{ byte_range{},
                      byte_range::of (buffer, buffer ? sizeof *buffer : 0) };
  /* A class that is compiled without RTTI has no type in its table.  */
  const std::type_info *type
      = buffer ? (*reinterpret_cast<const std::type_info ***> (buffer))[-1]
               : &typeid (std::stringbuf);
  if (!type)
    return {};
  if (*type == typeid (through_stdio))
    found = bytes_of (static_cast<through_stdio *> (buffer)->file ());
  else if (*type == typeid (std::filebuf)
           || *type == typeid (__gnu_cxx::stdio_filebuf<char>))
    found->back ()
        = open_filebuf::buffer (*static_cast<std::filebuf *> (buffer));
  else if (*type != typeid (std::stringbuf))
    return {};
  if (found)
    found->front () = byte_range::of (&stream, sizeof stream);
  return found;
}

bool
is_error_stream (const stream_bytes &bytes)
{
  return bytes[1] == hidden_state (STARPU_GCC_STATE_COUNT + STDERR_FILENO);
}

byte_range
hidden_state (uintptr_t index)
{
  /* Descriptors with high numbers may share a byte.  That is safe: it only
     orders their uses needlessly.  */
  static char states[1024];
  return byte_range::of (states + index % sizeof states, 1);
}

std::optional<bool>
is_readable (uintptr_t address)
{
  char byte;
  iovec to = { &byte, 1 };
  iovec from = { byte_range{ address, address }.pointer (), 1 };
  int kept = errno;
  /* Make the system call directly, because sanitizers intercept the library's
     wrapper.  */
  bool is_read
      = syscall (SYS_process_vm_readv, gettid (), &to, 1, &from, 1, 0) == 1;
  int error = std::exchange (errno, kept);
  if (is_read || error == EFAULT)
    return is_read;
  return {};
}

std::optional<std::vector<const char *>>
printed_strings (const char *format, va_list arguments)
{
  /* A string that is printed with a precision may have no terminating null, so
     its length cannot be found.  */
  for (const char *dot = format; (dot = strchr (dot, '.')); dot++)
    if (size_t digits = strspn (dot + 1, "*$0123456789");
        digits > 0 && dot[1 + digits] == 's')
      return {};
  std::vector<int> types (parse_printf_format (format, 0, nullptr));
  parse_printf_format (format, types.size (), types.data ());
  if (std::any_of (types.begin (), types.end (), [] (int type) {
        return type == PA_WSTRING || (type & PA_FLAG_PTR)
               || (type & ~PA_FLAG_MASK) >= PA_LAST;
      }))
    return {};

  std::vector<const char *> strings;
  va_list left;
  va_copy (left, arguments);
  for (int type : types)
    if (type == PA_STRING)
      strings.push_back (va_arg (left, const char *));
    else if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
      skip<long double> (left);
    else if ((type & ~PA_FLAG_MASK) == PA_DOUBLE)
      skip<double> (left);
    else
      skip<long> (left);
  va_end (left);
  return strings;
}

}
