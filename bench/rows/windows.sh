#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

windows=$BENCH_PROGRAMS/bench/windows
echo "Calls that read sliding windows of 20,000 doubles, on $BENCH_CORES workers"
if [ ! -x "$windows" ]; then
  echo "  not measured: its programs are not built"
  return
fi

annotated () { on_cpus "$BENCH_CORES" "$windows" "$calls"; }
sequential () { "$windows-sequential" "$calls"; }

for calls in 3000 30000; do
  race s annotated sequential
  target "speed of $calls calls" sequential annotated "at least" 1.5
done
