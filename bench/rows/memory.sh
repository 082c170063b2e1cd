#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Resident memory over rounds of allocate, call, wait, free; run once"
sizes=$(STARPU_GCC_GRAIN=0 on_cpus 1 "$BENCH_PROGRAMS/bench/memory" 1000000) \
  || die "memory failed: $sizes"
record KiB after_100000_rounds "${sizes% *}"
record KiB after_1000000_rounds "${sizes#* }"
target "growth" after_1000000_rounds after_100000_rounds "at most" 1.05
