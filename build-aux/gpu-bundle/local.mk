# SPDX-License-Identifier: GPL-3.0-or-later
# See docs/gpu-bundle.md.  With SAMPLE=yes the bundle has a sample of the
# generated kernels and of the benchmarks, which is quick to build and check.

EXTRA_DIST += $(addprefix build-aux/gpu-bundle/,assemble check check-list.sh \
  libraries.sh probe.c products.c read-test.tcl rows run run-checks.sh \
  workloads.c)

bundle = gpu-bundle$(if $(SAMPLE),-sample)
# These have their own rules, and are copied.  `assemble' builds the rest.
bundled_always = $(gpu_programs) $(cholesky_programs) $(paired_examples) \
  $(ordinary_programs) $(lu_programs) examples/vector-scale/vector-scale
bundled_in_full = $(bench_programs) $(portable_programs) $(grain_programs) \
  $(pattern_programs) $(ordinary_peers) $(recursion_programs) \
  $(many_workers_programs) $(footprint_programs) $(placement_programs) \
  $(device_memory_programs) $(openmp_loops) bench/cholesky-openmp \
  bench/product-openblas bench/parallel-loop bench/parallel-loop-sequential
bundled = $(sort $(bundled_always) $(if $(SAMPLE),,$(bundled_in_full)))

.PHONY: gpu-bundle check-gpu-bundle clean-gpu-bundle

if HAVE_CUDA
gpu-bundle: $(toolchain) $(cuda_kernels) $(bundled) testsuite/site.exp
	@TARGET_GCC='$(TARGET_GCC)' TARGET_GXX='$(TARGET_GXX)' SAMPLE='$(SAMPLE)' \
	  JOBS='$(JOBS)' CXXFLAGS='$(CXXFLAGS)' \
	  $(srcdir)/build-aux/gpu-bundle/assemble $(bundle) $(bundled)

check-gpu-bundle: gpu-bundle $(check_LTLIBRARIES)
	@JOBS='$(JOBS)' $(srcdir)/build-aux/gpu-bundle/check $(bundle)
else
gpu-bundle check-gpu-bundle:
	@echo "The GPU bundle needs a StarPU with CUDA; see docs/gpu.md." >&2
	@exit 1
endif

clean-local: clean-gpu-bundle
clean-gpu-bundle:
	rm -rf gpu-bundle gpu-bundle-work gpu-bundle-sample gpu-bundle-sample-work
