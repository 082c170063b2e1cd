/* Why one call must follow another, and what would let them overlap.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/causes.h"

#include "base/error.h"

namespace starpu_gcc::observation
{

namespace
{

using source_kind = use_source::kind;

/* A buffer of at most so many bytes is a single number, and has no parts.  */
constexpr size_t largest_number = 16;

enum class conflict
{
  /* The later call reads what the earlier one wrote.  */
  value,
  unbounded,
  stream,
  library_state,
  unbounded_subscript,
  /* One reads beyond the part that it writes, into the other's part.  */
  halo,
  /* The later call writes what the earlier one only reads.  */
  reuse,
  /* Both write: parts that overlap, or else the same bytes.  */
  overlap,
  same_bytes
};

source_kind
kind_of (const byte_access &use)
{
  if (!use.region)
    return source_kind::whole_buffer;
  switch (use.region->shape)
    {
    case STARPU_GCC_ANYWHERE:
      return use.region->parameter < 0 ? source_kind::all_memory
                                       : source_kind::anywhere_in_buffer;
    case STARPU_GCC_FILE:
    case STARPU_GCC_STREAM:
    case STARPU_GCC_STREAM_BASE:
      return source_kind::stream;
    case STARPU_GCC_HIDDEN_STATE:
      return source_kind::library_state;
    default:
      return source_kind::region;
    }
}

conflict
classify (const buffer_use &later, const buffer_use &earlier)
{
  if (!earlier.source)
    return conflict::value;
  auto either_is = [&] (source_kind kind) {
    return later.source->what == kind || earlier.source->what == kind;
  };
  bool is_one_task = later.source->task == earlier.source->task;
  if (either_is (source_kind::all_memory))
    return conflict::unbounded;
  if (later.source->what == source_kind::stream)
    return conflict::stream;
  if (later.source->what == source_kind::library_state)
    return conflict::library_state;
  if (is_one_task && (later.is_halo || earlier.is_halo))
    return either_is (source_kind::anywhere_in_buffer)
               ? conflict::unbounded_subscript
               : conflict::halo;
  if (!later.source->writes)
    return conflict::value;
  if (!earlier.source->writes)
    return conflict::reuse;
  if (either_is (source_kind::anywhere_in_buffer))
    return conflict::unbounded_subscript;
  return is_one_task && later.whole != earlier.whole ? conflict::overlap
                                                     : conflict::same_bytes;
}

std::string
in_quotes (text_id text)
{
  return "'" + text_of (text) + "'";
}

/* How a sentence about SOURCE begins.  */
std::string
subject (const use_source &source)
{
  return text_of (source.place) + ": Task " + in_quotes (source.task);
}

std::string
mention (const use_source &source)
{
  return "task " + in_quotes (source.task) + " (" + text_of (source.place)
         + ")";
}

std::string
advise_on_same_bytes (const buffer_use &later, const use_source &earlier)
{
  const use_source &source = *later.source;
  std::string text = subject (source) + " writes the same bytes of "
                     + in_quotes (source.name) + " as "
                     + (source.task == earlier.task ? "the call before it"
                                                    : mention (earlier))
                     + ".";
  if (source.what == source_kind::whole_buffer)
    text += later.whole.size () > largest_number
                ? " Its whole extent counts as written. If the calls use "
                  "separate parts, state a call's part with '#pragma starpu "
                  "writes'. If it is only read, make it 'const'."
                : " If it is only read, make it 'const'.";
  return text
         + " If it is scratch space, make it a local. If it is a total, return "
           "each call's part, or pass it as a 'reduction'. If each call "
           "continues the work of the one before, only splitting the calls, or "
           "a '#pragma starpu parallel' loop inside them, can use more cores.";
}

std::string
write_advice (conflict found, const buffer_use &later,
              const buffer_use &earlier)
{
  const use_source &source = *later.source;
  auto which_is = [&] (source_kind kind) -> const use_source & {
    return source.what == kind ? source : *earlier.source;
  };
  switch (found)
    {
    case conflict::value:
      return subject (source) + " reads in " + in_quotes (source.name)
             + " what "
             + (!earlier.source ? "an earlier call has returned"
                : earlier.source->task == source.task
                    ? "an earlier call has written"
                    : mention (*earlier.source) + " has written")
             + ", so these calls form a true chain. Split each into calls on "
               "separate parts, or put '#pragma starpu parallel' on a loop "
               "inside it.";
    case conflict::unbounded:
      {
        const use_source &culprit = which_is (source_kind::all_memory);
        return subject (culprit) + " may " + (culprit.writes ? "write" : "read")
               + " all of memory, as the compiler finds no bounds for "
               + in_quotes (culprit.name)
               + ". State what a call uses with '#pragma starpu reads' or "
                 "'writes' at the start of the body, or give the pointer an "
                 "extent.";
      }
    case conflict::stream:
      return subject (source) + " uses the stream " + in_quotes (source.name)
             + ", so its calls take turns. Do the input and output in the "
               "caller, or in a task that does nothing else.";
    case conflict::library_state:
      return subject (source)
             + " uses state that the C library keeps, such as that of 'rand' "
               "or of a file, so its calls take turns. Draw the numbers or use "
               "the file in the caller, or give each call a generator of its "
               "own.";
    case conflict::unbounded_subscript:
      {
        const use_source &culprit = which_is (source_kind::anywhere_in_buffer);
        return subject (culprit) + " may " + (culprit.writes ? "write" : "read")
               + " any part of " + in_quotes (culprit.name)
               + ", as the compiler finds no bounds for this subscript. If the "
                 "calls use separate parts, state a call's part with '#pragma "
                 "starpu reads' or 'writes'. If they accumulate into it, make "
                 "it a 'reduction'.";
      }
    case conflict::halo:
      {
        const use_source &reader = later.is_halo ? source : *earlier.source;
        return subject (reader) + " reads " + in_quotes (reader.name)
               + " beyond the part that it writes, where a neighbouring call "
                 "writes. If the algorithm allows it, write to a second array, "
                 "or make the calls on the even parts before those on the odd "
                 "ones.";
      }
    case conflict::reuse:
      return subject (source) + " overwrites " + in_quotes (source.name)
             + ", which " + mention (*earlier.source)
             + " must read first. Use several such buffers in turn.";
    case conflict::overlap:
      return subject (source) + " writes a part of " + in_quotes (source.name)
             + " that overlaps another call's part. If the parts are meant to "
               "be separate, correct the bounds or the extent, or state them "
               "with '#pragma starpu writes'. Otherwise make the calls on the "
               "even parts before those on the odd ones.";
    case conflict::same_bytes:
      break;
    }
  return advise_on_same_bytes (later, *earlier.source);
}

}

use_source::use_source (const starpu_gcc_task &owner, const byte_access &use,
                        const char *unbounded, const starpu_gcc_region *culprit)
    : what (kind_of (use)), writes (use.writes ()), task (intern (owner.name))
{
  bool is_all = what == kind::all_memory;
  name = intern (is_all ? unbounded : use.name ());
  const starpu_gcc_region *region = is_all ? culprit : use.region;
  place
      = intern ((region && region->line > 0 ? site{ region->file, region->line }
                                            : site{ owner.file, owner.line })
                    .text ());
}

cause
explain_conflict (const buffer_use &later, const buffer_use &earlier)
{
  if (!later.source)
    return {};
  conflict found = classify (later, earlier);
  text_id &advice
      = later.source->advice[{ earlier.source, static_cast<int> (found) }];
  if (!advice)
    advice = intern (write_advice (found, later, earlier));
  return { advice, found == conflict::value ? link_kind::value
                                            : link_kind::shared_memory };
}

}
