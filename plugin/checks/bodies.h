/* Warnings about what a task's body does with its buffers and with globals.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_BODIES_H
#define STARPU_GCC_PLUGIN_CHECKS_BODIES_H

#include "checks/survey.h"

namespace starpu_gcc
{

/* Check the CPU implementations of CHECKED, and note in FILE what they do.  */
void check_bodies (const task &checked, survey &file);

}

#endif
