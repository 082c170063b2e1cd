/* The plugin's arguments.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_ARGUMENTS_H
#define STARPU_GCC_PLUGIN_ARGUMENTS_H

#include "gcc.h"

namespace starpu_gcc
{

struct plugin_settings
{
  bool verbose = false;
  bool offload_all = false;
  bool guard_all = false;
  bool verify = false;
  bool check = false;
  std::string dump_dir;
  std::string ir_dump_dir;
  std::string include_dir;
  std::vector<std::string> kernel_dirs;
  /* The architectures to compile CUDA code for, as sm_NN or compute_NN.  */
  std::vector<std::string> cuda_architectures;
  std::set<std::string> silenced_warnings;
};

extern plugin_settings settings;

/* Fill SETTINGS from PLUGIN's arguments, reporting those that are wrong.  */
void read_arguments (const plugin_name_args &plugin);

}

#endif
