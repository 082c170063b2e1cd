/* Bringing a task's body into the form that analysis reads.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_NORMALIZE_H
#define STARPU_GCC_KERNELS_NORMALIZE_H

#include "kernels/constraints.h"
#include "kernels/passes.h"

namespace starpu_gcc::ir
{

/* Run all the passes below on BODY, until they have no more to do, and tell
   PASSED of each.  What they rely on is added to ASSUMED, and is known at the
   call.  */
void normalize (statements &body, assumptions &assumed,
                const pass_observer &passed);

/* Replace each handle that only ever names one buffer by that buffer's, and
   tell the others which they may name.  Likewise replace the pointers'
   subscripts that only ever have one value.  */
void resolve_handles (statements &body);

/* Turn exits into branches where that copies no code.  */
void simplify_exits (statements &body);

/* Substitute temporaries and the parts of subscripts into their uses, and fold
   the results.  */
void propagate (statements &body);

/* Make counted loops of the outermost loops that only count.  The result tells
   whether there was one.  */
bool find_counted_loops (statements &body, assumptions &assumed);

/* Express in terms of their loops' counters the variables that go up or down
   with them.  The result tells whether there was one.  */
bool replace_inductions (statements &body);

}

#endif
