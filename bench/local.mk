# SPDX-License-Identifier: GPL-3.0-or-later

bench_only_programs = bench/call-annotated bench/call-implicit \
  bench/call-starpu bench/cholesky-starpu bench/cholesky-dpotrf \
  bench/halo-traffic bench/live-buffers bench/memory
bench_programs = $(bench_only_programs) $(cholesky_programs) \
  $(stencil_programs)
if HAVE_CUDA
bench_programs += bench/kernels-cuda $(gpu_programs)
endif

EXTRA_DIST += bench/run bench/measure.sh bench/rows bench/by-hand.h \
  bench/call.h bench/call-annotated.c bench/call-starpu.c \
  bench/call-implicit.c bench/cholesky-starpu.c bench/halo-traffic.c \
  bench/live-buffers.c bench/memory.c bench/step.h bench/cholesky-dpotrf.c \
  bench/cholesky-openmp.c bench/cholesky-codelets.h bench/resident.h \
  bench/cholesky-by-hand.h
CLEANFILES += $(bench_only_programs) bench/cholesky-openmp

starpu_by_hand = $(AM_CPPFLAGS) $(STARPU_LIBS)
bench_inputs = $(filter %.c %.o,$^) -lm

bench/call-annotated: bench/call-annotated.c bench/call.h bench/step.h \
  $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/bench/call-annotated.c

bench/call-implicit: bench/call-implicit.c bench/call.h bench/step.h \
  $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/bench/call-implicit.c

bench/live-buffers: bench/live-buffers.c bench/call.h bench/step.h \
  examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/bench/live-buffers.c

bench/memory: bench/memory.c bench/resident.h examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/bench/memory.c

bench/halo-traffic: bench/halo-traffic.c $(stencil_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/bench/halo-traffic.c -lm

bench/call-starpu: bench/call-starpu.c bench/call.h bench/by-hand.h
	$(AM_V_GEN)$(without_plugin) $(srcdir)/bench/call-starpu.c \
	  $(starpu_by_hand)

cholesky_by_hand = bench/by-hand.h bench/cholesky-codelets.h \
  bench/cholesky-by-hand.h $(cholesky_support)

bench/cholesky-starpu: $(need_openblas) bench/cholesky-starpu.c \
  $(cholesky_by_hand)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/bench/cholesky-starpu.c \
	  $(cholesky_flags) $(starpu_by_hand)

bench/cholesky-openmp: $(need_openblas) bench/cholesky-openmp.c \
  bench/cholesky-graph.h bench/openmp-tiles.h $(cholesky_support)
	$(AM_V_GEN)$(without_plugin) -fopenmp $(srcdir)/bench/cholesky-openmp.c \
	  $(cholesky_flags)

bench/cholesky-dpotrf: $(need_openblas) bench/cholesky-dpotrf.c \
  $(cholesky_support)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/bench/cholesky-dpotrf.c \
	  $(cholesky_flags)

## Task graphs at every grain.  All contenders link the same kernels.

grain_sources = bench/grain/main.c bench/grain/problem.c \
  bench/grain/problem.h bench/grain/kernels.h bench/grain/graphs.h \
  bench/grain/cell-graphs.h bench/cholesky-graph.h bench/clock.h \
  bench/openmp-tiles.h examples/arguments.h examples/cholesky/matrix.h
grain_support = $(grain_sources) bench/grain-kernels.o
grain_programs = bench/grain-annotated bench/grain-sequential \
  bench/grain-starpu bench/grain-libgomp bench/grain-libomp

EXTRA_DIST += $(grain_sources) bench/grain/kernels.c bench/grain/annotated.c \
  bench/grain/openmp.c bench/grain/starpu.c bench/plot-grain.awk
CLEANFILES += $(grain_programs) bench/grain-kernels.o bench/grain.tsv

# Aligned, or the loops' speed would depend on where each link puts them.
bench/grain-kernels.o: bench/grain/kernels.c bench/grain/kernels.h
	$(AM_V_GEN)$(without_plugin) -falign-functions=64 -falign-loops=32 -c $<

bench/grain-annotated: bench/grain/annotated.c $(grain_support) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/grain-sequential: bench/grain/annotated.c $(grain_support)
	$(AM_V_GEN)$(without_plugin) $(bench_inputs)

bench/grain-starpu: bench/grain/starpu.c bench/by-hand.h $(grain_support)
	$(AM_V_GEN)$(without_plugin) $(bench_inputs) $(starpu_by_hand)

bench/grain-libgomp: bench/grain/openmp.c $(grain_support)
	$(AM_V_GEN)$(without_plugin) -fopenmp $(bench_inputs)

# Without Clang or libomp this makes nothing, and the row says so.
CLANG = clang
with_libomp = $(CLANG) -O2 -fopenmp=libomp
bench/grain-libomp: bench/grain/openmp.c $(grain_support)
	$(AM_V_GEN)if echo 'int main (void) { return 0; }' \
	  | $(with_libomp) -x c - -o $@ 2>/dev/null; then \
	  rm $@ && $(with_libomp) -o $@ $(bench_inputs); \
	fi

# Draw what the grain row last measured.
.PHONY: bench-plot
bench-plot:
	$(AM_V_GEN)LC_ALL=C $(AWK) -f $(srcdir)/bench/plot-grain.awk \
	  bench/grain.tsv >bench/grain.svg
	@mv bench/grain.svg $(srcdir)/docs/grain.svg

## The runtime's footprint.

task_phase = bench/footprint/task-phase.h bench/clock.h bench/grain/kernels.h \
  bench/grain-kernels.o
footprint_programs = bench/footprint-idle bench/footprint-phases \
  bench/footprint-phases-sequential bench/footprint-calls \
  bench/footprint-calls-sequential

EXTRA_DIST += bench/footprint/task-phase.h bench/footprint/idle.c \
  bench/footprint/phases.c bench/footprint/calls.c
CLEANFILES += $(footprint_programs)

bench/footprint-idle: bench/footprint/idle.c $(task_phase) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/footprint-phases: bench/footprint/phases.c $(task_phase) $(toolchain)
	$(AM_V_GEN)$(with_plugin) -fopenmp $(bench_inputs)

bench/footprint-phases-sequential: bench/footprint/phases.c $(task_phase)
	$(AM_V_GEN)$(without_plugin) -fopenmp $(bench_inputs)

bench/footprint-calls: bench/footprint/calls.c examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/footprint-calls-sequential: bench/footprint/calls.c examples/arguments.h
	$(AM_V_GEN)$(without_plugin) $(bench_inputs)

device_memory_programs =
if HAVE_OPENCL
device_memory_programs += bench/memory-opencl
endif

EXTRA_DIST += bench/memory-opencl.c
CLEANFILES += bench/memory-opencl

bench/memory-opencl: bench/memory-opencl.c bench/resident.h \
  examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

## Patterns of calls, each against the same file without the plugin.

pattern_programs = bench/fork-join bench/fork-join-openmp \
  bench/fork-join-sequential bench/reduction bench/reduction-sequential \
  bench/windows bench/windows-sequential bench/fork-join-guarded
fork_join_sources = bench/fork-join.c bench/clock.h bench/grain/kernels.h \
  examples/arguments.h bench/grain-kernels.o
reduction_sources = bench/reduction.c bench/clock.h bench/resident.h
windows_sources = bench/windows.c bench/clock.h examples/arguments.h

EXTRA_DIST += bench/fork-join.c bench/reduction.c bench/windows.c \
  bench/guards
CLEANFILES += $(pattern_programs)

bench/fork-join: $(fork_join_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/fork-join-guarded: $(fork_join_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) -DWITHOUT_WAIT $(bench_inputs)

bench/fork-join-openmp: $(fork_join_sources)
	$(AM_V_GEN)$(without_plugin) -fopenmp $(bench_inputs)

bench/fork-join-sequential: $(fork_join_sources)
	$(AM_V_GEN)$(without_plugin) $(bench_inputs)

bench/reduction: $(reduction_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/reduction-sequential: $(reduction_sources)
	$(AM_V_GEN)$(without_plugin) $(bench_inputs)

bench/windows: $(windows_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/windows-sequential: $(windows_sources)
	$(AM_V_GEN)$(without_plugin) $(bench_inputs)

## More workers than the machine has cores.

sleepers = bench/many-workers/sleepers.h bench/clock.h examples/arguments.h
many_workers_programs = bench/many-workers-calls bench/many-workers-graphs

EXTRA_DIST += bench/many-workers/sleepers.h bench/many-workers/calls.c \
  bench/many-workers/graphs.c
CLEANFILES += $(many_workers_programs)

bench/many-workers-calls: bench/many-workers/calls.c $(sleepers) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

bench/many-workers-graphs: bench/many-workers/graphs.c $(sleepers) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(bench_inputs)

## Generated kernels.  The workloads are compiled with the plugin and without.

workload_sources = bench/kernels/workloads.c bench/kernels/workloads.h \
  bench/kernels/tasks.h
kernels_sources = bench/kernels/main.c bench/kernels/arrays.c \
  bench/kernels/arrays.h bench/kernels/platform.h $(workload_sources)

EXTRA_DIST += $(kernels_sources) bench/kernels/opencl.c bench/kernels/cuda.c \
  bench/kernels/cuda-peers.cu bench/kernels/cuda-peers.h
CLEANFILES += bench/kernels-opencl bench/sequential-native.o \
  bench/kernels-cuda bench/sequential-portable.o bench/cuda-peers.o

# Programs are built for this processor, but their copies in bench/portable/,
# which the GPU bundle takes, for any that has AVX2.
portable_arch = $(if $(filter x86_64,$(host_cpu)),-march=x86-64-v3)
native_flags = -O3 \
  $(if $(filter bench/portable/%,$@),$(portable_arch),-march=native)
native_programs =
if HAVE_OPENCL
native_programs += bench/kernels-opencl
endif

bench/sequential-native.o: $(workload_sources)
	$(AM_V_GEN)$(without_plugin) $(native_flags) -c $<

bench/kernels-opencl: $(kernels_sources) bench/kernels/opencl.c \
  bench/sequential-native.o $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(native_flags) $(bench_inputs) \
	  $(CLBLAST_CFLAGS) $(CLBLAST_LIBS)

# Kernels fuse multiply-adds only if the host's code may.
portable_flags = -O3 $(if $(filter x86_64,$(host_cpu)),-mfma)
# CUB is tuned for the architectures that it is compiled for.
CUB_ARCH = all-major

bench/sequential-portable.o: $(workload_sources)
	$(AM_V_GEN)$(without_plugin) $(portable_flags) -c $<

# nvcc wants a space after -isystem.
bench/cuda-peers.o: bench/kernels/cuda-peers.cu bench/kernels/cuda-peers.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC) -ccbin $(CUDAHOSTCXX) -std=c++17 -O2 -arch=$(CUB_ARCH) \
	  -Xcompiler -fPIC $(NVCCFLAGS) $(subst -isystem,-isystem ,$(AM_CPPFLAGS)) \
	  -c $< -o $@

bench/kernels-cuda: $(kernels_sources) bench/kernels/cuda.c \
  bench/cuda-peers.o bench/sequential-portable.o $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(portable_flags) $(bench_inputs) -ldl -lstdc++

## Copies to a GPU, and a Cholesky factorisation on CPUs and a GPU

gpu_programs = bench/gpu-transfer bench/gpu-cholesky bench/gpu-cholesky-starpu
gpu_cholesky = $(need_openblas) bench/gpu/cholesky.h bench/gpu/device.h \
  bench/gpu/tiles.cu bench/gpu/tiles.h $(cholesky_support)

EXTRA_DIST += bench/gpu
CLEANFILES += $(gpu_programs) bench/gpu-tiles.ptx

bench/gpu-transfer: bench/gpu/transfer.c bench/gpu/device.h bench/clock.h \
  examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $<

bench/gpu-cholesky: bench/gpu/cholesky.c $(gpu_cholesky) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $< $(cholesky_flags)

bench/gpu-tiles.ptx: bench/gpu/tiles.cu bench/gpu/tiles.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC) -ccbin $(CUDAHOSTCXX) -ptx $< -o $@

bench/gpu-cholesky-starpu: bench/gpu/cholesky-starpu.c bench/gpu-tiles.ptx \
  $(gpu_cholesky) $(cholesky_by_hand)
	$(AM_V_GEN)$(without_plugin) $< $(cholesky_flags) $(starpu_by_hand)

## Loops on all cores

nest_sources = bench/nests/algebra.c bench/nests/dynamic.c \
  bench/nests/images.c bench/nests/main.c bench/nests/nests.h \
  bench/nests/solvers.c bench/nests/statistics.c bench/nests/stencils.c
openmp_loops = bench/parallel-loop-static bench/parallel-loop-cyclic \
  bench/parallel-loop-dynamic bench/parallel-loop-guided
loop_programs = bench/nests-native bench/nests-gcc bench/nests-polly \
  bench/product bench/product-openblas bench/time-steps \
  bench/time-steps-openmp bench/parallel-loop bench/parallel-loop-sequential \
  $(openmp_loops)

EXTRA_DIST += $(nest_sources) bench/product.c bench/time-steps.c \
  bench/parallel-loop.c
portable_programs = $(addprefix bench/portable/,nests-native nests-gcc \
  nests-polly product time-steps time-steps-openmp)
CLEANFILES += $(loop_programs) $(portable_programs)

bench/nests-native bench/portable/nests-native: $(nest_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(native_flags) $(bench_inputs)

bench/nests-gcc bench/portable/nests-gcc: $(nest_sources)
	$(AM_V_GEN)$(without_plugin) $(native_flags) $(bench_inputs)

# Without Polly this makes nothing, and the row says so.
with_polly = $(CLANG) $(native_flags) -mllvm -polly -mllvm -polly-parallel
bench/nests-polly bench/portable/nests-polly: $(nest_sources)
	$(AM_V_GEN)if $(with_polly) -x c -c /dev/null -o /dev/null 2>/dev/null; then \
	  $(MKDIR_P) $(@D) && $(with_polly) -o $@ $(bench_inputs) -lgomp; \
	fi

bench/product bench/portable/product: bench/product.c bench/clock.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(native_flags) $(bench_inputs)

bench/time-steps bench/portable/time-steps: bench/time-steps.c bench/clock.h \
  $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(native_flags) $(bench_inputs)

bench/product-openblas: $(need_openblas) bench/product.c bench/clock.h
	$(AM_V_GEN)$(without_plugin) -DWITH_OPENBLAS $(bench_inputs) \
	  $(OPENBLAS_CFLAGS) $(OPENBLAS_LIBS)

bench/time-steps-openmp bench/portable/time-steps-openmp: bench/time-steps.c \
  bench/clock.h
	$(AM_V_GEN)$(without_plugin) $(native_flags) -fopenmp $(bench_inputs)

# Aligned, or the loops' speed would depend on where each link puts them.
loop_inputs = -falign-loops=32 $(bench_inputs)

bench/parallel-loop: bench/parallel-loop.c bench/clock.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(loop_inputs)

bench/parallel-loop-sequential: bench/parallel-loop.c bench/clock.h
	$(AM_V_GEN)$(without_plugin) $(loop_inputs)

schedule_static = (static)
schedule_cyclic = (static, 8)
schedule_dynamic = (dynamic, n / 16 + 1)
schedule_guided = (guided)
$(openmp_loops): bench/parallel-loop-%: bench/parallel-loop.c bench/clock.h
	$(AM_V_GEN)$(without_plugin) -fopenmp '-DSCHEDULE=$(schedule_$*)' \
	  $(loop_inputs)

## Ordinary programs, with OpenMP and in the checking build.

ordinary_peers = bench/lu-openmp bench/lu-checking bench/solver-class-openmp \
  bench/solver-class-checking bench/compressor-openmp \
  bench/compressor-checking bench/call-cost
checking = -fplugin-arg-starpu-check

EXTRA_DIST += bench/programs
CLEANFILES += $(ordinary_peers)

bench/lu-openmp: bench/programs/lu-openmp.c $(lu)-sequential
	$(AM_V_GEN)$(without_plugin) -fopenmp $< $(with_openblas)

bench/lu-checking: $(lu).c $(lu)
	$(AM_V_GEN)$(with_plugin) $(checking) $< $(with_openblas)

bench/solver-class-openmp: bench/programs/solver-class-openmp.cc \
  $(solver_class)-sequential
	$(AM_V_GEN)$(cxx_without_plugin) -fopenmp $<

bench/solver-class-checking: $(solver_class).cc $(solver_class)
	$(AM_V_GEN)$(cxx_with_plugin) $(checking) $<

bench/compressor-openmp: bench/programs/compressor-openmp.c \
  $(compressor)-sequential
	$(AM_V_GEN)$(without_plugin) -fopenmp $<

bench/compressor-checking: $(compressor).c $(compressor)
	$(AM_V_GEN)$(with_plugin) $(checking) $<

bench/call-cost: bench/programs/call-cost.c bench/clock.h examples/arguments.h \
  $(toolchain)
	$(AM_V_GEN)$(with_plugin) $<

## Recursion

recursion_sources = bench/recursion/main.cc bench/recursion/algorithms.h \
  bench/recursion/peers.h bench/clock.h examples/arguments.h
recursion_programs = bench/recursion-tasks bench/recursion-sequential \
  bench/recursion-openmp bench/recursion-tbb bench/many-workers-trees

EXTRA_DIST += $(recursion_sources) bench/many-workers/trees.c
CLEANFILES += $(recursion_programs)

bench/recursion-tasks: $(recursion_sources) $(toolchain)
	$(AM_V_GEN)$(cxx_with_plugin) $<

bench/recursion-sequential: $(recursion_sources)
	$(AM_V_GEN)$(cxx_without_plugin) $<

bench/recursion-openmp: $(recursion_sources)
	$(AM_V_GEN)$(cxx_without_plugin) -DWITH_PEER -fopenmp $<

# Without oneTBB this makes nothing, and the row says so.
bench/recursion-tbb: $(recursion_sources)
	$(AM_V_GEN)if pkg-config --exists tbb; then \
	  $(cxx_without_plugin) -DWITH_PEER $< $$(pkg-config --cflags --libs tbb); \
	fi

bench/many-workers-trees: bench/many-workers/trees.c bench/clock.h \
  examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $<

## Placement

placement_programs = bench/placement-alone bench/placement-cpus
if HAVE_OPENCL
placement_programs += bench/placement-opencl
endif

EXTRA_DIST += bench/placement.c bench/placement.cl
CLEANFILES += $(placement_programs)

bench/placement-alone: bench/placement.c $(toolchain)
	$(AM_V_GEN)$(with_plugin) -DALONE $(srcdir)/bench/placement.c

bench/placement-cpus: bench/placement.c $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/bench/placement.c

bench/placement-opencl: bench/placement.c bench/placement.cl $(toolchain)
	$(AM_V_GEN)$(with_plugin) -DON_OPENCL $(srcdir)/bench/placement.c

## Several ranks.  These need MPI, and so stay out of the bundle.

ranks_only_programs = bench/ranks-starpu bench/ranks-footprint \
  bench/ranks-bystander
ranks_programs =
if HAVE_MPI
ranks_programs += $(ranks_only_programs) $(distributed_cholesky) \
  $(distributed_stencil)
endif

EXTRA_DIST += bench/ranks/starpu.c bench/ranks/footprint.c \
  bench/ranks/bystander.c
CLEANFILES += $(ranks_only_programs)

bench/ranks-starpu: $(need_openblas) bench/ranks/starpu.c bench/by-hand.h \
  bench/cholesky-codelets.h $(spread_matrix)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/bench/ranks/starpu.c \
	  $(cholesky_flags) $(MPI_CFLAGS) $(MPI_LIBS) $(starpu_by_hand)

bench/ranks-footprint: $(need_openblas) bench/ranks/footprint.c \
  $(spread_matrix) $(toolchain)
	$(AM_V_GEN)$(with_plugin) --mpi $(srcdir)/bench/ranks/footprint.c \
	  $(cholesky_flags)

bench/ranks-bystander: bench/ranks/bystander.c bench/clock.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) --mpi $(srcdir)/bench/ranks/bystander.c

.PHONY: bench
bench: $(bench_programs) $(native_programs) $(grain_programs) \
  $(footprint_programs) $(placement_programs) bench/cholesky-openmp \
  $(device_memory_programs) $(pattern_programs) $(many_workers_programs) \
  $(loop_programs) $(ordinary_peers) $(recursion_programs) \
  $(ranks_programs) $(toolchain)
	@STARPU_GCC=bin/starpu-gcc PLAIN_GCC='$(TARGET_GCC)' \
	  BENCH_MPIRUN='$(usable_mpirun)' \
	  $(srcdir)/bench/run . $(BENCH_ROWS)
