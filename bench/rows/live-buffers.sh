#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

call_among ()
{
  STARPU_GCC_GRAIN=0 on_cpus 1 "$BENCH_PROGRAMS/bench/live-buffers" "$1"
}

among_100 () { call_among 100; }
among_100000 () { call_among 100000; }

echo "A call among many live buffers, on one worker"
race us among_100 among_100000
target "100,000 buffers against 100" among_100000 among_100 under 2
