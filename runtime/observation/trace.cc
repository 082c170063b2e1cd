/* The trace, in Chrome's trace-event format.
   SPDX-License-Identifier: LGPL-2.1-or-later

   It is written as the program runs. docs/observing.md has the format,
   whose version must change with it.  */

#include "observation/output.h"
#include "observation/units.h"

#include <charconv>
#include <cstring>
#include <set>

namespace starpu_gcc::observation
{

namespace
{

constexpr const char *trace_opening
    = R"({"otherData":{"format":"starpu-gcc-trace","version":1},)"
      R"("displayTimeUnit":"ns","traceEvents":[)";

/* Limits on the trace, since viewers take minutes to load more.  */
constexpr uint64_t most_arrows = 300000;
constexpr uint64_t most_loops = 300000;
/* The most nested calls that are traced.  Stolen calls and the others each have
   this limit.  */
constexpr uint64_t most_nested_calls = 5000;

constexpr size_t trace_buffer_size = size_t{ 1 } << 18;

std::string
json_string (const std::string &text)
{
  std::string result = "\"";
  for (char each : show_as_utf8 (text, true))
    if (static_cast<unsigned char> (each) < ' ' || each == '"' || each == '\\')
      {
        char escape[8];
        snprintf (escape, sizeof escape, "\\u%04x", each);
        result += escape;
      }
    else
      result += each;
  return result + '"';
}

struct quoted
{
  text_id text;
};

/* Nanoseconds, which the format wants as microseconds.  */
struct trace_time
{
  moment value;
};

/* Formats straight into a buffer, as this is most of what a trace costs.  */
class json_writer
{
public:
  explicit json_writer (output_file &file) : m_file (file) {}

  json_writer &
  operator<< (std::string_view text)
  {
    if (text.size () > trace_buffer_size - m_used)
      flush ();
    if (text.size () > trace_buffer_size)
      m_file.write (text);
    else
      {
        memcpy (m_buffer + m_used, text.data (), text.size ());
        m_used += text.size ();
      }
    return *this;
  }

  json_writer &
  operator<< (uint64_t number)
  {
    constexpr size_t most_digits = 20;
    if (most_digits > trace_buffer_size - m_used)
      flush ();
    char *next = m_buffer + m_used;
    m_used += std::to_chars (next, next + most_digits, number).ptr - next;
    return *this;
  }

  json_writer &
  operator<< (trace_time time)
  {
    auto value = static_cast<uint64_t> (std::max<moment> (time.value, 0));
    auto digit
        = [] (uint64_t low) { return static_cast<char> ('0' + low % 10); };
    const char fraction[]
        = { '.', digit (value / 100), digit (value / 10), digit (value) };
    return *this << value / 1000
                 << std::string_view (fraction, sizeof fraction);
  }

  json_writer &
  operator<< (quoted name)
  {
    while (m_quoted.size () <= name.text)
      m_quoted.push_back (json_string (text_of (m_quoted.size ())));
    return *this << m_quoted[name.text];
  }

  void
  close ()
  {
    flush ();
    m_file.close ();
  }

private:
  void
  flush ()
  {
    m_file.write ({ m_buffer, m_used });
    m_used = 0;
  }

  output_file &m_file;
  std::vector<std::string> m_quoted;
  size_t m_used = 0;
  char m_buffer[trace_buffer_size];
};

class trace final : public output
{
public:
  explicit trace (output_file &file) : m_out (file) { m_out << trace_opening; }

  void
  add (const step &settled) override
  {
    const event &facts = settled.facts;
    if (facts.kind == event_kind::pause || facts.kind == event_kind::idling)
      return;
    name_lane (facts);
    if (facts.is_transfer ())
      add_transfer (facts);
    else if (facts.is_loop ())
      add_loop (facts);
    else if (facts.kind == event_kind::inner_call
                 ? ++m_nested_calls[facts.is_stolen] <= most_nested_calls
                 : facts.kind != event_kind::worker)
      add_call (settled);
  }

  void
  finish (const run_summary &summary) override
  {
    for (int rank = 0; rank < summary.ranks; rank++)
      m_out << R"({"ph":"M","name":"process_name","pid":)" << rank
            << R"(,"tid":0,"args":{"name":"rank )" << rank
            << (rank + 1 < summary.ranks ? "\"}},\n" : "\"}}\n");
    m_out << "]}\n";
    m_out.close ();
  }

private:
  /* Continue the current record with the lane of the event FACTS, and with
     TIME.  */
  json_writer &
  locate (const event &facts, moment time)
  {
    /* Viewers take a thread's number to be unique among processes.  */
    return m_out << R"(,"pid":)" << facts.rank << R"(,"tid":)"
                 << facts.rank * 10000ULL + facts.lane << R"(,"ts":)"
                 << trace_time{ time - m_origin };
  }

  void
  name_lane (const event &facts)
  {
    if (!m_lanes.insert ({ facts.rank, facts.lane }).second)
      return;
    m_out << R"({"ph":"M","name":"thread_name")";
    locate (facts, m_origin)
        << R"(,"args":{"name":)" << quoted{ facts.lane } << "}},\n";
  }

  void
  add_call (const step &settled)
  {
    const event &facts = settled.facts;
    m_out << R"({"ph":"X","name":)" << quoted{ facts.task } << R"(,"cat":")"
          << venue_name (facts.venue) << "\"";
    locate (facts, facts.start)
        << R"(,"dur":)" << trace_time{ facts.duration () }
        << R"(,"args":{"at":)" << quoted{ facts.place };
    if (settled.number)
      m_out << R"(,"call":)" << settled.number;
    if (facts.fallback && facts.venue == STARPU_GCC_CPU)
      m_out << R"(,"fallback":)" << quoted{ facts.fallback };
    m_out << "}},\n";

    if (settled.number <= calls_with_all_links)
      for (const link &each : settled.links)
        if (each.joins_calls () && m_arrows < most_arrows)
          add_arrow (each.earlier->facts, facts);
  }

  void
  add_loop (const event &facts)
  {
    if (++m_loops > most_loops)
      return;
    for (bool begins : { true, false })
      {
        m_out << R"({"ph":")" << (begins ? "B" : "E")
              << R"(","name":"loop","cat":"loop")";
        locate (facts, begins ? facts.start : facts.end);
        if (begins)
          m_out << R"(,"args":{"at":)" << quoted{ facts.place } << "}";
        m_out << "},\n";
      }
  }

  /* Draw a dependency.  The viewer attaches each end to the call that is
     running at its timestamp, so both timestamps lie inside their calls.  */
  void
  add_arrow (const event &from, const event &to)
  {
    m_out << R"({"ph":"s","name":"dependency","cat":"flow","id":)"
          << ++m_arrows;
    locate (from, from.start + from.duration () / 2) << "},\n";
    m_out << R"({"ph":"f","bp":"e","name":"dependency","cat":"flow","id":)"
          << m_arrows;
    locate (to, to.start + std::min<moment> (to.duration () / 2, 1)) << "},\n";
  }

  /* Transfers may overlap, which only this kind of event allows.  */
  void
  add_transfer (const event &facts)
  {
    m_transfers++;
    for (bool begins : { true, false })
      {
        m_out << R"({"ph":")" << (begins ? "b" : "e") << R"(","name":)"
              << quoted{ facts.lane } << R"(,"cat":"transfer","id2":{"local":")"
              << m_transfers << "\"}";
        locate (facts, begins ? facts.start : facts.end);
        if (begins)
          m_out << R"(,"args":{"bytes":)" << facts.bytes << R"(,"for":)"
                << quoted{ facts.task } << "}";
        m_out << "},\n";
      }
  }

  json_writer m_out;
  const moment m_origin = now ();
  std::set<std::pair<int, text_id>> m_lanes;
  uint64_t m_arrows = 0;
  uint64_t m_transfers = 0;
  uint64_t m_loops = 0;
  uint64_t m_nested_calls[2] = {};
};

}

std::unique_ptr<output>
make_trace (output_file &file)
{
  return std::make_unique<trace> (file);
}

}
