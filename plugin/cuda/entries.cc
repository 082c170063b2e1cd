/* The kernels that compiled CUDA code has.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* These go before GCC's headers.  */
#include <cxxabi.h>
#include <elf.h>

#include "cuda/entries.h"

namespace starpu_gcc::cuda
{

namespace
{

/* The words and punctuators of PTX.  A dot starts a new word.  */
std::vector<std::string>
tokens_of (const std::string &ptx)
{
  auto in_word = [] (char c) { return ISIDNUM (c) || c == '$' || c == '%'; };
  std::vector<std::string> tokens;
  for (size_t at = 0; at < ptx.size ();)
    {
      auto skip_past = [&] (const std::string &end, size_t opening) {
        at = std::min (ptx.find (end, at + opening), ptx.size ()) + end.size ();
      };
      if (ptx.compare (at, 2, "//") == 0)
        skip_past ("\n", 2);
      else if (ptx.compare (at, 2, "/*") == 0)
        skip_past ("*/", 2);
      else if (ptx[at] == '"')
        skip_past ("\"", 1);
      else if (size_t start = at++; !ISSPACE (ptx[start]))
        {
          if (ptx[start] == '.' || in_word (ptx[start]))
            while (in_word (ptx[at]))
              at++;
          tokens.push_back (ptx.substr (start, at - start));
        }
    }
  return tokens;
}

/* The sizes in the list of parameters, if any, at index AT of TOKENS.  */
std::vector<size_t>
parameter_sizes (const std::vector<std::string> &tokens, size_t at)
{
  std::vector<size_t> sizes;
  if (tokens[at] != "(")
    return sizes;
  for (; at + 1 < tokens.size () && tokens[at] != ")"; at++)
    if (const std::string &word = tokens[at]; word == ".param")
      sizes.push_back (0);
    else if (sizes.empty ())
      continue;
    else if (word == "[")
      sizes.back () *= strtoul (tokens[at + 1].c_str (), nullptr, 0);
    else if (word.size () > 2 && word[0] == '.' && ISDIGIT (word[2]))
      /* A type, such as .u32.  */
      sizes.back () = strtoul (&word[2], nullptr, 10) / CHAR_BIT;
  return sizes;
}

bool
has_bytes (const std::string &image, uint64_t offset, uint64_t size)
{
  return offset <= image.size () && size <= image.size () - offset;
}

template <typename T>
bool
read_at (const std::string &image, uint64_t offset, T &value)
{
  if (!has_bytes (image, offset, sizeof value))
    return false;
  memcpy (&value, &image[offset], sizeof value);
  return true;
}

}

std::string
entry::name () const
{
  int status;
  char *demangled
      = symbol.rfind ("_Z", 0) == 0
            ? abi::__cxa_demangle (symbol.c_str (), nullptr, nullptr, &status)
            : nullptr;
  if (!demangled)
    return symbol;
  std::string text = demangled;
  free (demangled);

  /* Leave out a template's result, and the parameters.  */
  if (text.rfind ("void ", 0) == 0)
    text.erase (0, strlen ("void "));
  for (int depth = 0; !text.empty () && (depth > 0 || text.back () == ')');)
    {
      depth += (text.back () == ')') - (text.back () == '(');
      text.pop_back ();
    }
  const std::string unnamed = "(anonymous namespace)::";
  if (size_t at = text.find (unnamed); at != std::string::npos)
    text.erase (at, unnamed.size ());
  return text;
}

std::vector<entry>
ptx_entries (const std::string &ptx)
{
  std::vector<std::string> tokens = tokens_of (ptx);
  std::vector<entry> entries;
  std::set<std::string> seen;
  for (size_t i = 0; i + 2 < tokens.size (); i++)
    if (tokens[i] == ".entry" && seen.insert (tokens[i + 1]).second)
      entries.push_back ({ tokens[i + 1], parameter_sizes (tokens, i + 2) });
  return entries;
}

std::string
ptx_target (const std::string &ptx)
{
  std::vector<std::string> tokens = tokens_of (ptx);
  for (size_t i = 0; i + 1 < tokens.size (); i++)
    if (tokens[i] == ".target" && tokens[i + 1].rfind ("sm_", 0) == 0)
      return tokens[i + 1];
  return "";
}

std::optional<std::vector<entry>>
cubin_entries (const std::string &image)
{
  constexpr int kernel_flag = 0x10;
  Elf64_Ehdr header;
  if (!read_at (image, 0, header)
      || memcmp (header.e_ident, ELFMAG, SELFMAG) != 0
      || header.e_machine != EM_CUDA
      || !has_bytes (image, header.e_phoff,
                     header.e_phnum * sizeof (Elf64_Phdr)))
    return {};
  std::vector<Elf64_Shdr> sections (header.e_shnum);
  for (size_t i = 0; i < sections.size (); i++)
    if (!read_at (image, header.e_shoff + i * sizeof sections[i], sections[i]))
      return {};

  std::vector<entry> entries;
  for (const Elf64_Shdr &table : sections)
    if (table.sh_type == SHT_SYMTAB && table.sh_link < sections.size ())
      for (uint64_t at = 0; at < table.sh_size; at += sizeof (Elf64_Sym))
        {
          Elf64_Sym symbol;
          if (!read_at (image, table.sh_offset + at, symbol))
            return {};
          uint64_t name = sections[table.sh_link].sh_offset + symbol.st_name;
          if (ELF64_ST_TYPE (symbol.st_info) == STT_FUNC
              && (symbol.st_other & kernel_flag) && name < image.size ())
            entries.push_back ({ &image[name], {} });
        }
  return entries;
}

bool
is_whole_fat_binary (const std::string &image)
{
  constexpr uint32_t magic = 0xba55ed50;
  struct
  {
    uint32_t magic;
    uint16_t version;
    uint16_t size;
    uint64_t payload_size;
  } header;
  return read_at (image, 0, header) && header.magic == magic
         && has_bytes (image, header.size, header.payload_size);
}

}
