# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += testsuite/lib/count-workers
testsuite_lib_count_workers_SOURCES = testsuite/lib/count-workers.c
testsuite_lib_count_workers_LDADD = $(STARPU_LIBS)

EXTRA_DIST += testsuite/run-suite testsuite/config

.PHONY: check-programs
check-programs: $(toolchain) $(check_PROGRAMS) $(check_LTLIBRARIES) \
  $(check_DATA) testsuite/site.exp

check-local: check-programs
	@TEST_LEVELS='$(TEST_LEVELS)' JOBS='$(JOBS)' \
	  $(abs_srcdir)/testsuite/run-suite $(RUNTESTFLAGS)

clean-local: clean-testsuite
.PHONY: clean-testsuite
clean-testsuite:
	rm -rf testsuite/jobs testsuite/cache testsuite/starpu.sum \
	  testsuite/starpu.log
