# SPDX-License-Identifier: GPL-3.0-or-later

sanitizer_checks = check-sanitizer/address,undefined check-sanitizer/thread

.PHONY: check-sanitizers
check-sanitizers: $(sanitizer_checks)

check-sanitizer/%: $(toolchain)
	@RUNTIME_COMPILE='$(CXX) $(DEFS) $(libstarpu_gcc_la_CPPFLAGS) $(CPPFLAGS) -std=gnu++17' \
	  RUNTIME_COMPILE_C='$(CXX) -x c $(libstarpu_gcc_la_CPPFLAGS) $(CPPFLAGS)' \
	  RUNTIME_LINK='$(CXX) $(LDFLAGS)' \
	  RUNTIME_LIBS='$(libstarpu_gcc_la_LIBADD)' \
	  $(srcdir)/testsuite/starpu.random/sanitize $* \
	  $(addprefix $(abs_srcdir)/,$(filter %.cc,$(runtime_sources)))

clean-local: clean-sanitized
.PHONY: clean-sanitized
clean-sanitized:
	rm -rf testsuite/sanitized
