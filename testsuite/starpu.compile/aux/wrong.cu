/* SPDX-License-Identifier: GPL-3.0-or-later */
__global__ void k (int, float *x) { *x = undeclared; }
