/* The test with which a sequential clone sees that an idle thread wants work.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_POLLS_H
#define STARPU_GCC_PLUGIN_GUARDS_POLLS_H

#include "guards/middle-end.h"

namespace starpu_gcc::guards
{

/* The runtime's starpu_gcc_in_order.  */
tree order_variable ();

/* Have CLONE pass its calls on to WRAPPER while starpu_gcc_in_order is clear.
   The test is added after optimisation.  */
void mark_as_polled (tree clone, tree wrapper);

bool is_polled (tree function);

/* Add the test of starpu_gcc_in_order to the current function, which is a
   clone.  */
void add_poll ();

}

#endif
