/* What is recorded of a run.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/events.h"

#include "tasks/targets.h"

#include <chrono>
#include <unordered_map>

namespace starpu_gcc::observation
{

namespace
{

struct text_table
{
  std::unordered_map<std::string, text_id> ids{ { "", 0 } };
  std::vector<const std::string *> texts{ &ids.begin ()->first };
};

text_table &table = *new text_table;

}

text_id
intern (const std::string &text)
{
  auto [found, is_new] = table.ids.try_emplace (text, table.texts.size ());
  if (is_new)
    table.texts.push_back (&found->first);
  return found->second;
}

const std::string &
text_of (text_id id)
{
  return *table.texts[id];
}

const std::vector<const std::string *> &
all_texts ()
{
  return table.texts;
}

moment
now ()
{
  using namespace std::chrono;
  return nanoseconds (steady_clock::now ().time_since_epoch ()).count ();
}

const char *
venue_name (int venue)
{
  return venue == in_caller ? "caller" : target_name (venue);
}

}
