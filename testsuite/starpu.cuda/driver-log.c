/* SPDX-License-Identifier: GPL-3.0-or-later */
/* When the driver cannot compile a kernel, the error shows its log.  */
/* { dg-c-only } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-shouldfail "a kernel for a newer GPU" } */
/* { dg-output "driver-log.c:13: starpu-gcc: error: CUDA kernel 'idle' .* its log follows\n.+" } */

__attribute__ ((task)) void rest (int x[1]);

__attribute__ ((task_implementation ("cuda", rest))) void
rest_cuda (int x[1])
{
#pragma starpu launch "aux/too-new.ptx", "idle", global(1)
}

int
main (void)
{
  int x = 0;
  rest (&x);
  return x;
}
