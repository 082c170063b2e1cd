/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the two files of reduction-files.c share.  */

#define REDUCE(operator) __attribute__ ((reduction (operator)))

__attribute__ ((task)) void spend (float x, REDUCE ("+") int left[1]);
__attribute__ ((task)) void lower (float x, REDUCE ("min") float least[1]);
__attribute__ ((task)) void count (__attribute__ ((untracked)) const int *real,
                                   REDUCE ("+") int total[1], int copies[1]);
void add_to (double *sum, double x);
