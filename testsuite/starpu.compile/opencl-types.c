/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parameters whose type differs in OpenCL C, or that a kernel cannot take.  */
/* { dg-do compile } */
/* { dg-require opencl } */
/* { dg-options "-funsigned-char" } */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OPENCL_TASK(name, ...) \
  __attribute__ ((task)) void name (__VA_ARGS__) {} \
  __attribute__ ((task_implementation ("opencl", name))) void name##_opencl (__VA_ARGS__) {}

OPENCL_TASK (size, size_t n) /* { dg-warning "size_t.*\\\[starpu: opencl-type\\\]" } */
OPENCL_TASK (boolean, bool b) /* { dg-warning ".*\\\[starpu: opencl-type\\\]" } */
OPENCL_TASK (plain_char, char c) /* { dg-warning "char.*\\\[starpu: opencl-type\\\]" } */
OPENCL_TASK (extended, long double x) /* { dg-warning "long double.*\\\[starpu: opencl-type\\\]" } */
OPENCL_TASK (extended_elements, const long double *x) /* { dg-warning "long double.*\\\[starpu: opencl-type\\\]" } */
OPENCL_TASK (long_long, long long n) /* { dg-warning "long long.*\\\[starpu: opencl-type\\\]" } */

OPENCL_TASK (portable, signed char a, unsigned char b, short c, unsigned d, int64_t e, float f, double g, const float *x, uint32_t *y)

/* With no OpenCL implementation, any type will do.  */
__attribute__ ((task)) void cpu_only (size_t n, long double x) {}
