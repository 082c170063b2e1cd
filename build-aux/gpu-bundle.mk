# SPDX-License-Identifier: GPL-3.0-or-later

EXTRA_DIST += build-aux/gpu-bundle build-aux/gpu-bundle-run

.PHONY: gpu-bundle clean-gpu-bundle

if HAVE_CUDA
gpu-bundle: $(toolchain) $(cuda_kernels) $(bench_programs) $(paired_examples)
	$(AM_V_GEN)TARGET_GCC='$(TARGET_GCC)' TARGET_GXX='$(TARGET_GXX)' \
	  $(srcdir)/build-aux/gpu-bundle $(srcdir) gpu-bundle \
	  $(cuda_kernels) $(bench_programs)
else
gpu-bundle:
	@echo "The GPU bundle needs a StarPU with CUDA; see docs/gpu.md." >&2
	@exit 1
endif

clean-local: clean-gpu-bundle
clean-gpu-bundle:
	rm -rf gpu-bundle
