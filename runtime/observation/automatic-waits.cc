/* The time that guards have waited, by source line and cause.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/automatic-waits.h"

#include "observation/units.h"

#include <starpu-gcc-abi.h>

namespace starpu_gcc::observation
{

namespace
{

constexpr size_t most_waits_listed = 5;

/* Why a guard waited before ACTION, which may be a call of CALLEE, and what
   would let it wait less.  */
std::string
explain_wait (int action, const std::string &callee)
{
  std::string name = "'" + callee + "'";
  std::string subject = callee.empty () ? "it" : name;
  switch (action)
    {
    case STARPU_GCC_LOAD:
    case STARPU_GCC_UPDATE:
    case STARPU_GCC_READ_STRING:
    case STARPU_GCC_READ_TEXT:
    case STARPU_GCC_PRINT_LIST:
      return subject
             + " needs a call's result; make other calls first, or move this "
               "into a task that gets the result's address";
    case STARPU_GCC_PEEK:
      return "which bytes this line uses depends on what an earlier call has "
             "yet to write, so the call of its task waits for that; "
             "state the most that it can use, with an extent or '#pragma "
             "starpu reads' or 'writes', or make this call some iterations "
             "later";
    case STARPU_GCC_END_LIFE:
    case STARPU_GCC_POP_STACK:
    case STARPU_GCC_FREE:
    case STARPU_GCC_REALLOC:
    case STARPU_GCC_DELETE:
      return subject
             + " ends the life of memory that a call uses; keep that memory "
               "for longer";
    case STARPU_GCC_CALL:
    case STARPU_GCC_UNKNOWN_CODE:
      return "all calls end before "
             + (callee.empty () ? "a function with no guards"
                                : name + ", which has no guards")
             + "; compile its file with -fplugin-arg-starpu-guard-all, or mark "
               "it 'untracked' if it leaves their memory alone";
    case STARPU_GCC_RETURN:
      if (!callee.empty ())
        return "task " + name
               + " is called from code with no guards, so each call ends "
                 "before it returns; put the attribute on the declaration that "
                 "the caller's file sees, or compile that file with "
                 "-fplugin-arg-starpu-guard-all";
      return "all calls end before a return to code with no guards; compile "
             "that with -fplugin-arg-starpu-guard-all";
    case STARPU_GCC_USE_FILE:
    case STARPU_GCC_USE_ISTREAM:
    case STARPU_GCC_USE_OSTREAM:
    case STARPU_GCC_USE_STATE:
      return subject
             + " uses a stream, or state of the C library, that a call uses "
               "too; use that in the host alone, or in tasks alone";
    case STARPU_GCC_UNKNOWN_BYTES:
      return "all calls end, as there is no telling which bytes " + subject
             + " uses; move it after them";
    case STARPU_GCC_SYNCHRONIZE:
      return "all calls end, as " + subject
             + " may synchronise with another thread; if no call's memory is "
               "handed over by it, mark the lock or atomic "
               "'untracked', or the function that gets it as a parameter";
    case STARPU_GCC_READ_CLOCK:
      return "all calls end before a clock is read; read it less often";
    case STARPU_GCC_UNWIND:
      return "all calls end before an exception or a jump leaves a function";
    case STARPU_GCC_EXIT:
      return "all calls end before the program does";
    default:
      return subject
             + " writes memory that an earlier call uses; write it before the "
               "calls, or use several such buffers in turn";
    }
}

}

std::string
advise_on_wait (const wait_reason &why)
{
  std::string text = why.where.text () + ": The host waits here between calls";
  if (why.what)
    return text + ", because of " + why.what
           + ". Move that after the calls, or remove it, as the host waits by "
             "itself for what it uses. If it must stay, make more calls "
             "before it.";
  return text + ": " + explain_wait (why.action, why.callee) + ".";
}

void
automatic_waits::add (const wait_reason &why, double nanoseconds)
{
  cost &total
      = m_costs[{ why.where.text (), explain_wait (why.action, why.callee) }];
  total.count++;
  total.nanoseconds += nanoseconds;
}

std::string
automatic_waits::describe () const
{
  std::multimap<double, std::string, std::greater<>> lines;
  for (const auto &[key, total] : m_costs)
    {
      const auto &[place, explanation] = key;
      std::string line = place + ": "
                         + show_time (static_cast<int64_t> (total.nanoseconds))
                         + " in " + show_count (total.count, "wait") + ": ";
      line += explanation + "\n";
      lines.emplace (total.nanoseconds, line);
    }

  std::string text
      = lines.empty () ? "" : "\nautomatic waits that cost most:\n";
  size_t listed = 0;
  for (const auto &[time, line] : lines)
    if (listed++ < most_waits_listed)
      text += line;
  if (!m_lost_at.empty ())
    text += "\n" + m_lost_at
            + ": this build has lost its guards, so each call ends before it "
              "returns; with -flto, link with the plugin too, and with "
              "--gc-sections do not use gold\n";
  return text;
}

}
