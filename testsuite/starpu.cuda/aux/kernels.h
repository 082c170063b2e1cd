/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What nvcc compiles for these tests.  Each function queues a kernel on
   StarPU's stream, and returns without waiting for it.  */

#ifndef KERNELS_H
#define KERNELS_H

#ifdef __cplusplus
extern "C"
{
#endif

/* X[i] = FACTOR * X[i] + OFFSET.  */
void queue_affine (int n, int *x, int factor, int offset);

/* TARGET[i] = SOURCE[i].  */
void queue_copy (int n, const int *source, int *target);

/* Hold the stream until *GATE, in pinned memory, is not zero.  */
void queue_gate (const volatile int *gate);

/* Store to an address that is not there.  */
void queue_fault (void);

/* How many of these calls came from a codelet's cuda_funcs.  */
extern int calls_through_cuda_funcs;

#ifdef __cplusplus
}
#endif

#endif
