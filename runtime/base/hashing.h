/* Hashes that are the same in every run.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_HASHING_H
#define STARPU_GCC_RUNTIME_HASHING_H

#include <cstdint>
#include <string_view>

namespace starpu_gcc
{

inline uint64_t
hash_number (uint64_t hash, uint64_t number)
{
  hash = (hash ^ number) * 0x9e3779b97f4a7c15 + 1;
  return hash ^ (hash >> 32);
}

inline uint64_t
hash_text (uint64_t hash, std::string_view text)
{
  for (char each : text)
    hash = hash_number (hash, static_cast<unsigned char> (each));
  return hash;
}

}

#endif
