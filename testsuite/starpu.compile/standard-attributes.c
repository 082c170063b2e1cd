/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The [[starpu::...]] spellings mean the same: they are refused in the same
   places.  */
/* { dg-do compile } */
/* { dg-c-only } */
/* { dg-options "-std=c2x -pedantic" } */

[[starpu::task]] void fill ([[starpu::output]] int *x);
[[starpu::task_implementation ("cpu", fill)]] void fill_cpu (int *x) { *x = 1; }

[[starpu::task]] int variadic (int, ...); /* { dg-error "variadic" } */
[[starpu::__task__]] void on_value ([[starpu::output]] int n); /* { dg-error "pointer" } */

void
caller (void)
{
  [[starpu::registered, starpu::heap_allocated]] int array[4];
  [[starpu::registered]] int scalar; /* { dg-error "array" } */
  fill (array);
}
