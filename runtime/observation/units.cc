/* Numbers as people read them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/units.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

namespace starpu_gcc::observation
{

namespace
{

/* AMOUNT of the first of UNITS, each of which is RATIO times the one before. */
std::string
show_in_units (uint64_t amount, double ratio,
               std::initializer_list<const char *> units)
{
  auto value = static_cast<double> (amount);
  const auto *unit = units.begin ();
  if (value < ratio)
    return std::to_string (amount) + " " + *unit;
  for (; value >= ratio && unit + 1 != units.end (); ++unit)
    value /= ratio;
  return show_number (value) + " " + *unit;
}

/* How many bytes the UTF-8 character at the start of TEXT has, or 0 if there is
   none.  A null byte ends TEXT.  XML, and so SVG, forbids U+FFFE and
   U+FFFF.  */
size_t
character_length (const char *text)
{
  auto first = static_cast<unsigned char> (text[0]);
  if (first < 0x80)
    return 1;
  if (first < 0xc0 || first >= 0xf8)
    return 0;
  size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  uint32_t code = first & (0x7f >> length);
  for (size_t i = 1; i < length; i++)
    {
      if ((text[i] & 0xc0) != 0x80)
        return 0;
      code = code << 6 | (text[i] & 0x3f);
    }
  constexpr uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
  bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code < least[length] || code > 0x10ffff || is_surrogate
                 || code == 0xfffe || code == 0xffff
             ? 0
             : length;
}

}

std::string
show_number (double value)
{
  char text[32];
  return { text, std::to_chars (text, text + sizeof text, value,
                                std::chars_format::fixed,
                                (value < 100) + (value < 10))
                     .ptr };
}

std::string
show_time (moment duration)
{
  return show_in_units (duration, 1000, { "ns", "us", "ms", "s" });
}

std::string
show_bytes (uint64_t bytes)
{
  return show_in_units (bytes, 1024, { "B", "KiB", "MiB", "GiB", "TiB" });
}

std::string
show_share (moment part, moment whole)
{
  return std::to_string ((100 * part + whole / 2) / std::max<moment> (whole, 1))
         + "%";
}

std::string
show_as_utf8 (const std::string &text, bool allows_controls)
{
  std::string result;
  for (size_t at = 0; at < text.size ();)
    {
      auto first = static_cast<unsigned char> (text[at]);
      size_t length = character_length (&text[at]);
      if (length > 0 && (allows_controls || first >= ' '))
        result.append (text, at, length);
      else
        {
          char escape[8];
          snprintf (escape, sizeof escape, "\\x%02x", first);
          result += escape;
        }
      at += std::max<size_t> (length, 1);
    }
  return result;
}

std::string
show_count (uint64_t count, const char *noun)
{
  return std::to_string (count) + " " + noun + (count == 1 ? "" : "s");
}

}
