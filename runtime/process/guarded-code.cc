/* Which of the process's code has guards, and whether it is a signal handler.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/guarded-code.h"

#include <cstring>
#include <link.h>
#include <unwind.h>

namespace starpu_gcc
{

namespace
{

byte_range
loaded_range (const dl_phdr_info &object, const ElfW (Phdr) & part)
{
  uintptr_t begin = object.dlpi_addr + part.p_vaddr;
  return { begin, begin + part.p_memsz };
}

/* Append to FUNCTIONS those that the NOTES name.  */
void
read_notes (byte_range notes, std::vector<byte_range> &functions)
{
  auto padded = [] (size_t size) { return (size + 3) / 4 * 4; };
  while (notes.begin + sizeof (ElfW (Nhdr)) <= notes.end)
    {
      const auto *header = static_cast<const ElfW (Nhdr) *> (notes.pointer ());
      notes.begin += sizeof *header + padded (header->n_namesz);
      if (header->n_namesz == sizeof STARPU_GCC_NOTE_OWNER
          && memcmp (header + 1, STARPU_GCC_NOTE_OWNER, header->n_namesz) == 0)
        {
          const auto *note
              = static_cast<const starpu_gcc_note *> (notes.pointer ());
          uintptr_t start = notes.begin + note->start;
          functions.push_back ({ start, start + note->size });
        }
      notes.begin += padded (header->n_descsz);
    }
}

/* Call VISIT on loaded objects until it returns true, and tell if it did.  */
template <typename Visitor>
bool
any_object (Visitor visit)
{
  return dl_iterate_phdr (
      [] (dl_phdr_info *object, size_t, void *visitor) -> int {
        return (*static_cast<Visitor *> (visitor)) (*object);
      },
      &visit);
}

}

uint64_t
guarded_code::refresh ()
{
  uint64_t version = 0;
  any_object ([&] (const dl_phdr_info &first) {
    version = first.dlpi_adds + first.dlpi_subs;
    return true;
  });
  if (version == m_version)
    return version;

  m_functions.clear ();
  any_object ([this] (const dl_phdr_info &object) {
    for (int i = 0; i < object.dlpi_phnum; i++)
      if (const auto &part = object.dlpi_phdr[i];
          part.p_type == PT_NOTE && part.p_align <= 4)
        read_notes (loaded_range (object, part), m_functions);
    return false;
  });
  std::sort (m_functions.begin (), m_functions.end (),
             [] (byte_range a, byte_range b) {
               return a.end < b.end || (a.end == b.end && a.begin < b.begin);
             });
  return m_version = version;
}

bool
guarded_code::contains (uintptr_t address) const
{
  auto found = std::partition_point (
      m_functions.begin (), m_functions.end (),
      [=] (byte_range each) { return each.end <= address; });
  return found != m_functions.end () && found->begin <= address;
}

bool
is_in_signal_handler ()
{
  /* Only a frame that a signal has interrupted is stopped before an
     instruction, and not after a call.  */
  int is_interrupted = 0;
  _Unwind_Backtrace (
      [] (_Unwind_Context *frame, void *result) {
        auto *found = static_cast<int *> (result);
        _Unwind_GetIPInfo (frame, found);
        return *found ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &is_interrupted);
  return is_interrupted;
}

bool
is_constant_data (byte_range range)
{
  return any_object ([=] (const dl_phdr_info &object) {
    return std::any_of (
        object.dlpi_phdr, object.dlpi_phdr + object.dlpi_phnum,
        [&] (const ElfW (Phdr) & part) {
          return (part.p_type == PT_GNU_RELRO
                  || (part.p_type == PT_LOAD && !(part.p_flags & PF_W)))
                 && loaded_range (object, part).contains (range);
        });
  });
}

}
