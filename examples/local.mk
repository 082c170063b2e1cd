# SPDX-License-Identifier: GPL-3.0-or-later

# Examples are built by the driver, as a user would build them.
EXAMPLE_CFLAGS = -O2 $(WARNING_FLAGS)
with_plugin = $(MKDIR_P) $(@D) && bin/starpu-gcc $(EXAMPLE_CFLAGS) -o $@
ignore_annotations = -Wno-attributes -Wno-unknown-pragmas
without_plugin = $(MKDIR_P) $(@D) && $(TARGET_GCC) $(EXAMPLE_CFLAGS) \
  $(ignore_annotations) -o $@
cxx_with_plugin = $(MKDIR_P) $(@D) && bin/starpu-g++ -std=c++20 \
  $(EXAMPLE_CFLAGS) -o $@
cxx_without_plugin = $(MKDIR_P) $(@D) && $(TARGET_GXX) -std=c++20 \
  $(EXAMPLE_CFLAGS) $(ignore_annotations) -o $@

cholesky_support = examples/cholesky/matrix.c examples/cholesky/matrix.h \
  examples/cholesky/tile-blas.h examples/cholesky/factorise.h
cholesky_flags = $(srcdir)/examples/cholesky/matrix.c $(OPENBLAS_CFLAGS) \
  $(OPENBLAS_LIBS) -lm
cholesky_programs = examples/cholesky/cholesky \
  examples/cholesky/cholesky-sequential

stencil = examples/stencil/stencil
stencil_sources = $(stencil).c examples/stencil/advance.h \
  examples/stencil/advance.cl examples/stencil/rod.h \
  examples/stencil/simulate.h examples/arguments.h
stencil_programs = $(stencil) $(stencil)-sequential

solver = examples/conjugate-gradient/conjugate-gradient
solver_sources = $(solver).c examples/conjugate-gradient/poisson.h \
  examples/arguments.h

merge_sort = examples/merge-sort/merge-sort
merge_sort_sources = $(merge_sort).cc examples/arguments.h

heat = examples/heat/heat
heat_sources = $(heat).c examples/arguments.h

# Those that need no other library, each beside its build without the plugin.
paired_examples = $(stencil_programs) $(solver) $(solver)-sequential \
  $(merge_sort) $(merge_sort)-sequential $(heat) $(heat)-sequential

EXTRA_DIST += examples/demo examples/cholesky/cholesky.c $(cholesky_support) \
  examples/vector-scale/vector-scale.c examples/vector-scale/scale.cl \
  $(stencil_sources) $(solver_sources) $(merge_sort_sources) $(heat_sources) \
  testsuite/starpu.examples
CLEANFILES += $(cholesky_programs) $(paired_examples) \
  examples/vector-scale/vector-scale examples/heat/*.ppm

check_DATA += $(paired_examples) examples/vector-scale/vector-scale
if HAVE_OPENBLAS
check_DATA += $(cholesky_programs)
need_openblas =
else
need_openblas = no-openblas
endif

examples/cholesky/cholesky: $(need_openblas) examples/cholesky/cholesky.c \
  $(cholesky_support) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/examples/cholesky/cholesky.c \
	  $(cholesky_flags)

examples/cholesky/cholesky-sequential: $(need_openblas) \
  examples/cholesky/cholesky.c $(cholesky_support)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/examples/cholesky/cholesky.c \
	  $(cholesky_flags)

examples/vector-scale/vector-scale: examples/vector-scale/vector-scale.c \
  examples/vector-scale/scale.cl $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/examples/vector-scale/vector-scale.c

$(stencil): $(stencil_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/$(stencil).c -lm

$(stencil)-sequential: $(stencil_sources)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/$(stencil).c -lm

$(solver): $(solver_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/$(solver).c -lm

$(solver)-sequential: $(solver_sources)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/$(solver).c -lm

$(merge_sort): $(merge_sort_sources) $(toolchain)
	$(AM_V_GEN)$(cxx_with_plugin) $<

$(merge_sort)-sequential: $(merge_sort_sources)
	$(AM_V_GEN)$(cxx_without_plugin) $<

$(heat): $(heat_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/$(heat).c -lm

$(heat)-sequential: $(heat_sources)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/$(heat).c -lm

## Ordinary programs, whose footprints are inferred.

lu = examples/lu/lu
lu_headers = examples/lu/steps.h examples/lu/system.h
solver_class = examples/solver-class/solver-class
solver_class_headers = examples/solver-class/cavity.h \
  examples/solver-class/main.h
compressor = examples/compressor/compressor
compressor_headers = examples/compressor/blocks.h \
  examples/compressor/round-trip.h
timed_headers = examples/arguments.h examples/clock.h
queens = examples/queens/queens
lu_programs = $(lu) $(lu)-sequential
ordinary_programs = $(solver_class) $(solver_class)-sequential $(compressor) \
  $(compressor)-sequential $(queens) $(queens)-sequential
with_openblas = $(OPENBLAS_CFLAGS) $(OPENBLAS_LIBS) -lm

EXTRA_DIST += $(lu).c $(lu_headers) $(solver_class).cc \
  $(solver_class_headers) $(compressor).c $(compressor_headers) \
  examples/clock.h $(queens).c
CLEANFILES += $(lu_programs) $(ordinary_programs)
check_DATA += $(ordinary_programs)
if HAVE_OPENBLAS
check_DATA += $(lu_programs)
endif

$(lu): $(need_openblas) $(lu).c $(lu_headers) $(timed_headers) $(toolchain)
	$(AM_V_GEN)$(with_plugin) $(srcdir)/$(lu).c $(with_openblas)

$(lu)-sequential: $(need_openblas) $(lu).c $(lu_headers) $(timed_headers)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/$(lu).c $(with_openblas)

$(solver_class): $(solver_class).cc $(solver_class_headers) $(timed_headers) \
  $(toolchain)
	$(AM_V_GEN)$(cxx_with_plugin) $<

$(solver_class)-sequential: $(solver_class).cc $(solver_class_headers) \
  $(timed_headers)
	$(AM_V_GEN)$(cxx_without_plugin) $<

$(compressor): $(compressor).c $(compressor_headers) $(timed_headers) \
  $(toolchain)
	$(AM_V_GEN)$(with_plugin) $<

$(compressor)-sequential: $(compressor).c $(compressor_headers) $(timed_headers)
	$(AM_V_GEN)$(without_plugin) $<

$(queens): $(queens).c examples/arguments.h $(toolchain)
	$(AM_V_GEN)$(with_plugin) $<

$(queens)-sequential: $(queens).c examples/arguments.h
	$(AM_V_GEN)$(without_plugin) $<

## One program in three builds.  OpenMP's has a pragma in place of the attribute.

mandelbrot = examples/mandelbrot/mandelbrot
mandelbrot_programs = $(mandelbrot) $(mandelbrot)-sequential $(mandelbrot)-openmp
EXTRA_DIST += $(mandelbrot).c
CLEANFILES += $(mandelbrot_programs) examples/mandelbrot/*.pgm
check_DATA += $(mandelbrot_programs)

$(mandelbrot): $(mandelbrot).c $(toolchain)
	$(AM_V_GEN)$(with_plugin) $<

$(mandelbrot)-sequential: $(mandelbrot).c
	$(AM_V_GEN)$(without_plugin) $<

$(mandelbrot)-openmp: $(mandelbrot).c
	$(AM_V_GEN)$(SED) -e '/((task))/d' \
	  -e 's/^  for (int row/_Pragma ("omp parallel for schedule (dynamic)")&/' $< \
	  | { $(without_plugin) -fopenmp -x c -; }

## On several ranks.  Without the plugin these need no MPI.

distributed_cholesky = examples/distributed-cholesky/distributed-cholesky
spread_matrix = examples/distributed-cholesky/spread-matrix.h \
  $(cholesky_support)
distributed_stencil = examples/distributed-stencil/distributed-stencil

EXTRA_DIST += $(distributed_cholesky).c $(spread_matrix) \
  $(distributed_stencil).c
CLEANFILES += $(distributed_cholesky) $(distributed_cholesky)-sequential \
  $(distributed_stencil) $(distributed_stencil)-sequential

distributed_examples = $(distributed_stencil)-sequential
if HAVE_OPENBLAS
distributed_examples += $(distributed_cholesky)-sequential
endif
if HAVE_MPI
usable_mpirun = $(MPIRUN)
distributed_examples += $(distributed_stencil)
if HAVE_OPENBLAS
distributed_examples += $(distributed_cholesky)
endif
else
usable_mpirun =
endif
check_DATA += $(distributed_examples)

$(distributed_cholesky): $(need_openblas) $(distributed_cholesky).c \
  $(spread_matrix) $(toolchain)
	$(AM_V_GEN)$(with_plugin) --mpi $(srcdir)/$(distributed_cholesky).c \
	  $(cholesky_flags)

$(distributed_cholesky)-sequential: $(need_openblas) $(distributed_cholesky).c \
  $(spread_matrix) include/starpu-gcc.h
	$(AM_V_GEN)$(without_plugin) -I$(srcdir)/include \
	  $(srcdir)/$(distributed_cholesky).c $(cholesky_flags)

$(distributed_stencil): $(distributed_stencil).c $(stencil_sources) $(toolchain)
	$(AM_V_GEN)$(with_plugin) --mpi $(srcdir)/$(distributed_stencil).c -lm

$(distributed_stencil)-sequential: $(distributed_stencil).c $(stencil_sources)
	$(AM_V_GEN)$(without_plugin) $(srcdir)/$(distributed_stencil).c -lm

if HAVE_OPENCL
demo_opencl = yes
else
demo_opencl = no
endif

.PHONY: demo demo-programs no-openblas
demo-programs: $(mandelbrot_programs) $(cholesky_programs) $(paired_examples) \
  $(distributed_examples) examples/vector-scale/vector-scale

demo: demo-programs
	@$(srcdir)/examples/demo examples $(demo_opencl) '$(usable_mpirun)'

no-openblas:
	@echo "This needs OpenBLAS: install libopenblas-dev and configure again." >&2
	@exit 1
