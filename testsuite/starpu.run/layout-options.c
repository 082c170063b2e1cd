/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Options about the layout of data leave ours as the runtime expects it.  */
/* { dg-once } */
/* { dg-options "-fpack-struct=1 -fshort-enums -fsanitize=alignment" } */
/* { dg-targets cpu opencl } */

#include "aux/uneven.h"
