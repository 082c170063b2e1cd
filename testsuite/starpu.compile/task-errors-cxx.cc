/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What C++ adds and a task cannot be or take.  */
/* { dg-do compile } */

struct widget
{
  [[starpu::task]] void member (int) {}
  [[starpu::task]] widget () {} /* { dg-error "constructor" } */
};

[[starpu::task]] auto deduces_int () { return 1; }
