/* The GPU architectures that CUDA code is compiled for.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* This goes before GCC's headers.  */
#include <sstream>

#include "cuda/architectures.h"

#include "arguments.h"

namespace starpu_gcc::cuda
{

namespace
{

std::vector<std::string>
split (const std::string &list)
{
  std::vector<std::string> items;
  std::istringstream stream (list + ",");
  for (std::string item; std::getline (stream, item, ',');)
    items.push_back (item);
  return items;
}

/* The "90a" of "sm_90a".  */
std::string
version_of (const std::string &name)
{
  return name.substr (name.find ('_') + 1);
}

bool
is_virtual (const std::string &name)
{
  return name.rfind ("compute_", 0) == 0;
}

}

void
choose_architectures (const char *list)
{
  const std::vector<std::string> known = split (CUDA_ARCHITECTURES);
  for (std::string name : split (list))
    {
      if (ISDIGIT (name[0]))
        name.insert (0, "sm_");
      std::string version = version_of (name);
      std::string number
          = version.substr (0, version.find_first_not_of ("0123456789"));
      if ((!is_virtual (name) && name.rfind ("sm_", 0) != 0) || number.empty ()
          || number.size () > 4
          || (version != number && version != number + "a"
              && version != number + "f"))
        error_at (UNKNOWN_LOCATION,
                  "%qs is not a CUDA architecture; write a list such as "
                  "%<cuda-arch=sm_80,compute_90%>",
                  name.c_str ());
      else if (*CUDA_ARCHITECTURES
               && !std::count (known.begin (), known.end (), number))
        error_at (UNKNOWN_LOCATION,
                  "this CUDA toolkit lacks the architecture %qs; it has %s",
                  name.c_str (), CUDA_ARCHITECTURES);
      else
        settings.cuda_architectures.push_back (name);
    }
}

std::string
oldest_architecture ()
{
  const std::vector<std::string> &chosen = settings.cuda_architectures;
  if (chosen.empty ())
    return split (CUDA_ARCHITECTURES).front ();
  return version_of (*std::min_element (
      chosen.begin (), chosen.end (), [] (auto &one, auto &other) {
        return std::stoi (version_of (one)) < std::stoi (version_of (other));
      }));
}

std::vector<std::string>
architecture_options ()
{
  std::set<std::string> options;
  for (const std::string &name : settings.cuda_architectures)
    {
      /* Embedding PTX as well lets the code run on newer GPUs.  */
      std::string ptx = "compute_" + version_of (name);
      std::string option = "-gencode=arch=" + ptx + ",code=";
      options.insert ({ option + name, option + ptx });
    }
  return { options.begin (), options.end () };
}

}
