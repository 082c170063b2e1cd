/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `offload' and `parallel' where they mean nothing.  */

__attribute__ ((offload)) void not_a_task (int *x) { *x = 1; } /* { dg-error "'offload'.*task" } */
__attribute__ ((offload)) int variable; /* { dg-error "'offload'" } */

/* C++ reads all tokens first, and reports a statement here in its own words.  */
#ifndef __cplusplus
#pragma starpu parallel /* { dg-error "parallel" "" { target c } } */
#endif

__attribute__ ((task, offload)) void
no_loop_follows (int *x)
{
#pragma starpu parallel /* { dg-error "loop|for" } */
  *x = 1;
}
