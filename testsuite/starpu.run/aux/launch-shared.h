/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For the host and both kinds of kernel.  */

#pragma once

#define GROUP 64
#define APPLY(f, x) ((f).slope * (x) + (f).offset)

struct line
{
  int slope;
  int offset;
};
