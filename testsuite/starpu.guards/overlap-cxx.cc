/* The C++ library waits only for the bytes that it uses.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-no-oracle } */
/* { dg-options "-std=c++20 -pthread" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "aux/counting.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

[[starpu::task]] static void
sum (const std::vector<int> &x, int &total)
{
  COUNT_CALL ();
  total = 0;
  for (int each : x)
    total += each;
}

[[starpu::task]] static void
shout (std::span<char> text)
{
  COUNT_CALL ();
  for (char &each : text)
    each = '!';
}

struct shape
{
  virtual ~shape () = default;
  virtual int
  size () const
  {
    return 100;
  }
};

struct progress
{
  std::atomic<int> steps [[starpu::untracked]]{ 0 };
};

int
main ()
{
  constexpr int blocks = 40;
  std::deque<std::vector<int>> inputs;
  std::map<std::string, int> results;
  std::unordered_map<std::string, std::shared_ptr<shape>> shapes;
  std::list<std::string> names;
  std::ofstream log ("log");
  auto seen = std::make_unique<progress> ();
  std::function<void (const std::string &)> submit
      = [&] (const std::string &name) { sum (inputs.back (), results[name]); };
  /* The first line that a stream ends may call the library's virtual functions.  */
  std::cout << std::endl;

  for (int b = 0; b < blocks; b++)
    {
      std::string name = "a name that is not short, " + std::to_string (b);
      name += '.';
      name.insert (0, "<").append (name.substr (1, 2));
      std::shared_ptr<shape> own = shapes[name] = std::make_shared<shape> ();
      std::vector<int> &input = inputs.emplace_back (own->size (), b);
      std::sort (input.begin (), input.end ());
      submit (name);
      names.push_back (name);
      HAVE_RUN (0);
      std::ostringstream line;
      line << name << std::setw (8) << std::fixed << 1.5 * b;
      HAVE_RUN (0);
      std::cout << line.str () << ' ' << name.find ("short") << std::endl;
      log << "block " << b << '\n' << std::flush;
      int parsed = 0;
      std::istringstream words ("1 and " + name);
      words.seekg (0) >> parsed;
      seen->steps += parsed;
      HAVE_RUN (0);
    }

  CHECK (results[names.back ()] == 100 * (blocks - 1));
  HAVE_RUN (1);
  inputs.front ().back () = 0;
  HAVE_RUN (1);
  inputs.pop_front ();

  for (std::string text : { "short", "one that is kept on the heap" })
    {
      shout (text);
      std::string copy = text;
      CHECK (copy.find_first_not_of ('!') == std::string::npos);
      HAVE_RUN (1);
      shout (text);
      log << text;
      HAVE_RUN (1);
      shout (text);
      text.append (100, '?');
      HAVE_RUN (1);
    }
}
