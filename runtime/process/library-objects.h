/* The bytes behind the C and C++ libraries' objects.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Each result is nothing if there is no telling, as when the program has its
   own allocator or its own kind of stream.  */

#ifndef STARPU_GCC_RUNTIME_PROCESS_LIBRARY_OBJECTS_H
#define STARPU_GCC_RUNTIME_PROCESS_LIBRARY_OBJECTS_H

#include "base/byte-range.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <iosfwd>
#include <optional>

namespace starpu_gcc
{

/* The heap block at POINTER, which came from malloc or IS_FROM_NEW.  */
std::optional<byte_range> heap_block_at (void *pointer, bool is_from_new);

/* Whether `free' is the C library's own, and so may be called later by any
   thread; and WITH_DELETE, whether `delete' only calls it.  */
bool has_standard_allocator (bool with_delete);

/* What stands for a stream when its uses are ordered: the object, the one that
   it passes its text on to, and the memory that the text goes through.  Some
   may be empty.  */
using stream_bytes = std::array<byte_range, 3>;
std::optional<stream_bytes> bytes_of (FILE *stream);
std::optional<stream_bytes> bytes_of (std::ios &stream);

/* Whether BYTES are those of the standard error stream.  */
bool is_error_stream (const stream_bytes &bytes);

/* A byte that stands for the starpu_gcc_state INDEX.  */
byte_range hidden_state (uintptr_t index);

/* Whether the byte at ADDRESS can be read.  Finding out takes a system
   call.  */
std::optional<bool> is_readable (uintptr_t address);

/* The C strings that vprintf would read for FORMAT and ARGUMENTS, if it would
   use no other memory.  */
std::optional<std::vector<const char *>> printed_strings (const char *format,
                                                          va_list arguments);

}

#endif
