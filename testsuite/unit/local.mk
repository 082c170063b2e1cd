# SPDX-License-Identifier: GPL-3.0-or-later

if HAVE_GTEST
check_PROGRAMS += testsuite/unit/unit-tests
endif

testsuite_unit_unit_tests_SOURCES = testsuite/unit/address-map.cc \
  testsuite/unit/batch-plan.cc runtime/batch-plan.cc
testsuite_unit_unit_tests_CPPFLAGS = -I$(srcdir)/runtime $(GTEST_CFLAGS)
testsuite_unit_unit_tests_LDADD = $(GTEST_LIBS)
