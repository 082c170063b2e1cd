/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* advance_cells of rod.h.  Any number of work-items covers any N.  */
__kernel void
advance_kernel (int n, __global const double *in, __global double *out)
{
  for (size_t i = get_global_id (0); i < n; i += get_global_size (0))
    out[i] = 0.25 * (in[i] + in[i + 2]) + 0.5 * in[i + 1]
             + 1e-4 * exp (-in[i + 1] * in[i + 1]);
}
