/* Counters that wrap around get no false error.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-c-only } */

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#define TASK __attribute__ ((task)) void
#define OUTPUT __attribute__ ((output))

TASK up_to_zero (int x[256]) { for (uint8_t c = 1; c != 0; c++) x[c] = 0; }
TASK round_the_top (int x[256]) { for (uint8_t c = 200; c != 10; c++) x[c] = 0; }
TASK round_the_bottom (int x[256]) { for (uint8_t c = 5; c != 255; c--) x[c] = 0; }
TASK wraps_first (int x[256]) { for (uint8_t c = 255; c != 3; c++) x[c] = 0; }
TASK strides (int x[65536]) { for (uint16_t c = 4; c != 0; c += 4) x[c + 3] = 0; }
TASK signed_byte (int x[128]) { for (int8_t c = 0; c != -128; c++) x[c] = 0; }
TASK whole_word (char x[1ul << 32]) { for (unsigned i = 1; i != 0; i++) x[i] = 0; }
TASK low_half (char x[1ul << 32]) { for (long i = 1; (uint32_t)i != 0; i++) x[i] = 0; }
TASK from_given (uint8_t first, int x[256]) { for (uint8_t c = first; c != 0; c++) x[c] = 0; }
TASK ring (uint8_t head, uint8_t tail, int x[256]) { for (uint8_t c = head; c != tail; c++) x[c] = 0; }
TASK at_least_once (int x[256]) { uint8_t c = 0; do x[c] = 0; while (++c != 0); }
TASK down (unsigned n, int x[n]) { for (unsigned i = n - 1; i != UINT_MAX; i--) x[i] = 0; }
TASK down_to_size (size_t n, int x[n]) { for (size_t i = n - 1; i < n; --i) x[i] = 0; }
TASK adds_minus_one (unsigned n, int x[n]) { for (unsigned i = n; i > 0; i += -1u) x[i + -1u] = 0; }
TASK narrow_down (uint8_t n, int x[n]) { for (uint8_t i = n - 1; i != 255; i--) x[i] = 0; }
TASK in_pairs (unsigned n, int x[n]) { for (unsigned i = n - 1; i + 1 > 0; i--) x[i] = 0; }
TASK fills_then_reads (OUTPUT int x[256]) { x[0] = 0; for (uint8_t c = 1; c != 0; c++) x[c] = x[c - 1] + 1; }
TASK fills_downwards (OUTPUT int x[256]) { x[0] = 1; for (uint8_t c = 0; c != 1; c--) x[(uint8_t)(c - 1)] = x[c]; }

/* These buffers are written only where a number has wrapped, or is about to. */
TASK carries (unsigned a, int x[1], int y[1]) { *y = *x; if (a + 1 < a) *x = 1; }
TASK borrows (size_t a, int x[1], int y[1]) { *y = *x; if (a - 1 > a) *x = 1; }
TASK at_limit (unsigned a, int x[1], int y[1]) { if (a < UINT_MAX) *y = *x; else *x = 1; }
TASK top_bit (unsigned a, int x[1], int y[1]) { *y = *x; if (a >= 0x80000000u) *x = 1; }
TASK comes_round (unsigned a, int x[1], int y[1]) { *y = *x; if (a > 0 && a + 1 == 0) *x = 1; }
TASK below_zero (unsigned a, int x[1], int y[1]) { *y = *x; if (a - 1 >= 8 && a == 0) *x = 1; }
TASK after_loop (size_t n, int x[1], int y[n]) { for (size_t i = n - 1; i < n; i--) y[i] = *x; *x = 0; }

TASK one (int x[1]) { ++*x; }

int
skips_an_element (void)
{
  static int x[257];
  for (uint8_t c = 1; c != 0; c++)
    one (&x[c + 1]);
  return x[0] + x[1];
}

int
waits_on_wrapping (unsigned count, int *x)
{
  one (x);
  if (count + 1 < count)
    {
#pragma starpu wait
    }
  return *x;
}

TASK too_short (int x[255]) { for (uint8_t c = 1; c != 0; c++) x[c] = 0; }
TASK shifted (int x[256]) { for (uint8_t c = 5; c != 255; c--) x[c - 1] = 0; }
TASK narrow_bound (uint8_t n, int x[n]) { for (uint8_t c = 0; c <= n; c++) x[c] = 0; }
TASK starts_high (unsigned n, int x[n]) { for (unsigned i = n; i > 0; i--) x[i] = 0; } /* { dg-error "past the end" } */
TASK down_shifted (size_t n, int x[n]) { for (size_t i = n - 1; i < n; i--) x[i + 1] = 0; }
TASK guarded (size_t n, int x[n]) { for (size_t i = 0; i < n; i++) if (i < n) x[i + 1] = 0; }
TASK only_reads (int x[256], int y[1]) { for (uint8_t c = 1; c != 0; c++) *y += x[c]; }
