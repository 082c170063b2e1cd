# SPDX-License-Identifier: GPL-3.0-or-later

# Examples are built by the driver, as a user would build them.
EXAMPLE_CFLAGS = -O2 $(WARNING_FLAGS)
with_plugin = $(MKDIR_P) $(@D) && bin/starpu-gcc $(EXAMPLE_CFLAGS) -o $@
without_plugin = $(MKDIR_P) $(@D) && $(TARGET_GCC) $(EXAMPLE_CFLAGS) \
  -Wno-attributes -Wno-unknown-pragmas -o $@

cholesky_support = examples/cholesky/matrix.c examples/cholesky/matrix.h \
  examples/cholesky/tile-blas.h
cholesky_flags = $(srcdir)/examples/cholesky/matrix.c $(OPENBLAS_CFLAGS) \
  $(OPENBLAS_LIBS) -lm
cholesky_programs = examples/cholesky/cholesky \
  examples/cholesky/cholesky-sequential

EXTRA_DIST += examples/demo examples/cholesky/cholesky.c $(cholesky_support) \
  examples/vector-scale/vector-scale.c examples/vector-scale/scale.cl \
  testsuite/starpu.examples
CLEANFILES += $(cholesky_programs) examples/vector-scale/vector-scale

check_DATA += examples/vector-scale/vector-scale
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

if HAVE_OPENCL
demo_opencl = yes
else
demo_opencl = no
endif

.PHONY: demo no-openblas
demo: $(cholesky_programs) examples/vector-scale/vector-scale
	@$(srcdir)/examples/demo examples $(demo_opencl)

no-openblas:
	@echo "This needs OpenBLAS: install libopenblas-dev and configure again." >&2
	@exit 1
