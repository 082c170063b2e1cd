/* Numbers as people read them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/units.h"

#include <charconv>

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
show_count (uint64_t count, const char *noun)
{
  return std::to_string (count) + " " + noun + (count == 1 ? "" : "s");
}

}
