/* The bytes behind the C and C++ libraries' objects.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Each result is nothing if there is no telling, as when the program has its
   own allocator or its own kind of stream.  */

#ifndef STARPU_GCC_RUNTIME_PROCESS_LIBRARY_OBJECTS_H
#define STARPU_GCC_RUNTIME_PROCESS_LIBRARY_OBJECTS_H

#include "base/byte-range.h"

#include <cstdarg>
#include <cstdio>
#include <iosfwd>
#include <optional>

namespace starpu_gcc
{

/* The heap block at POINTER, which came from malloc or IS_FROM_NEW.  */
std::optional<byte_range> heap_block_at (void *pointer, bool is_from_new);

/* The memory that input and output go through.  */
std::optional<byte_range> buffer_of (FILE *stream);
std::optional<byte_range> buffer_of (std::streambuf *stream);

/* The C strings that vprintf would read for FORMAT and ARGUMENTS, if it would
   use no other memory.  */
std::optional<std::vector<const char *>> printed_strings (const char *format,
                                                          va_list arguments);

}

#endif
