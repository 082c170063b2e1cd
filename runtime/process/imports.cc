/* What the loaded objects import from each other.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/imports.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* OBJECT's segment of some TYPE, or null.  */
const ElfW (Phdr) * segment_of (const dl_phdr_info &object, ElfW (Word) type)
{
  for (int i = 0; i < object.dlpi_phnum; i++)
    if (object.dlpi_phdr[i].p_type == type)
      return &object.dlpi_phdr[i];
  return nullptr;
}

/* What OBJECT's dynamic section has for TAG, or 0.  */
uintptr_t
dynamic_value (const dl_phdr_info &object, int tag)
{
  if (const auto *section = segment_of (object, PT_DYNAMIC))
    for (auto *each = reinterpret_cast<const ElfW (Dyn) *> (object.dlpi_addr
                                                            + section->p_vaddr);
         each->d_tag != DT_NULL; each++)
      if (each->d_tag == tag)
        return each->d_un.d_val;
  return 0;
}

template <typename Entry>
const Entry *
dynamic_table (const dl_phdr_info &object, int tag)
{
  uintptr_t start = dynamic_value (object, tag);
  /* The loader has relocated the entry, unless the dynamic section is
     read-only.  */
  return reinterpret_cast<const Entry *> (
      start < object.dlpi_addr ? start + object.dlpi_addr : start);
}

/* Store VALUE at OFFSET in OBJECT.  The loader may have made that read-only,
   which it does to whole pages.  */
void
store_address (const dl_phdr_info &object, uintptr_t offset, void *value)
{
  auto page_size = static_cast<uintptr_t> (sysconf (_SC_PAGESIZE));
  uintptr_t page_offset = offset & -page_size;
  void *page = reinterpret_cast<void *> (object.dlpi_addr + page_offset);
  const auto *fixed = segment_of (object, PT_GNU_RELRO);
  bool is_fixed = fixed && offset >= fixed->p_vaddr
                  && page_offset + page_size <= fixed->p_vaddr + fixed->p_memsz;
  if (is_fixed && mprotect (page, page_size, PROT_READ | PROT_WRITE) != 0)
    return;
  __atomic_store_n (reinterpret_cast<void **> (object.dlpi_addr + offset),
                    value, __ATOMIC_RELEASE);
  if (is_fixed)
    mprotect (page, page_size, PROT_READ);
}

struct redirection
{
  std::string_view name;
  void *replacement;
};

int
redirect_in (dl_phdr_info *object, size_t, void *argument)
{
  constexpr char library[] = "libstarpu-1.";
  if (strncmp (basename (object->dlpi_name), library, strlen (library)) != 0
      || dynamic_value (*object, DT_RELA) == 0)
    return 0;
  const auto &wanted = *static_cast<redirection *> (argument);
  const auto *symbols = dynamic_table<ElfW (Sym)> (*object, DT_SYMTAB);
  const char *names = dynamic_names (*object).data ();
  for (auto [table, size] :
       { std::pair (DT_JMPREL, DT_PLTRELSZ), std::pair (DT_RELA, DT_RELASZ) })
    {
      const auto *each = dynamic_table<ElfW (Rela)> (*object, table);
      for (size_t left = dynamic_value (*object, size) / sizeof *each; left > 0;
           left--, each++)
        if (names + symbols[ELF64_R_SYM (each->r_info)].st_name == wanted.name)
          store_address (*object, each->r_offset, wanted.replacement);
    }
  return 0;
}

}

std::string_view
dynamic_names (const dl_phdr_info &object)
{
  return { dynamic_table<char> (object, DT_STRTAB),
           dynamic_value (object, DT_STRSZ) };
}

void
redirect_starpu_import (std::string_view name, void *replacement)
{
  redirection wanted{ name, replacement };
  dl_iterate_phdr (redirect_in, &wanted);
}

}
