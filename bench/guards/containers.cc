/* Ordinary host code in C++, which calls no task.  With no argument it does
   nothing.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

int
main (int argc, char **argv)
{
  if (argc < 2 || std::string (argv[1]) != "containers")
    return 0;
  std::minstd_rand chance;
  std::vector<std::string> words (50000);
  for (std::string &each : words)
    each = "word " + std::to_string (chance () % 20000);
  std::sort (words.begin (), words.end ());

  std::map<std::string, int> counts;
  std::unordered_map<int, std::vector<std::shared_ptr<std::string>>> by_count;
  for (const std::string &each : words)
    counts[each]++;
  for (const auto &[word, count] : counts)
    by_count[count].push_back (std::make_shared<std::string> (word));
  std::cout << by_count[3].size () << ' ' << *by_count[3].back () << '\n';
}
