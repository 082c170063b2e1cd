/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tasks declared for three files, each of which defines some of them.  */

void append (int *cell, int digit) __attribute__ ((task));

/* Every file sees both implementations, and two files define one each.  */
void tally (int *runs) __attribute__ ((task));
void tally_first (int *runs)
    __attribute__ ((task_implementation ("cpu", tally)));
void tally_second (int *runs)
    __attribute__ ((task_implementation ("cpu", tally)));

/* Each implementation is private to its file.  */
void tally_privately (int *runs) __attribute__ ((task));

void call_first_namesake (int *cell);
void call_second_namesake (int *cell);
