# SPDX-License-Identifier: GPL-3.0-or-later
# --with-bundled-starpu: a copy of that StarPU is installed in a folder of our
# own, and all that is installed is made to name the copy.

EXTRA_DIST += build-aux/choose-starpu build-aux/machine

if BUNDLED_STARPU
starpu_copy = $(pkglibdir)/starpu
staged_starpu = $(DESTDIR)$(starpu_copy)
# sed's options.
to_starpu_copy = \
  -e 's|$(BUNDLED_STARPU)\(/lib\b\)|$(starpu_copy)\1|g' \
  -e 's|$(BUNDLED_STARPU)\(/include/starpu\b\)|$(starpu_copy)\1|g' \
  -e 's|^prefix=$(BUNDLED_STARPU)$$|prefix=$(starpu_copy)|'

install-exec-hook:
	@test ! '$(BUNDLED_STARPU)' -ef '$(staged_starpu)' || { \
	  echo 'Cannot install $(BUNDLED_STARPU) over itself.' >&2; exit 1; }
	rm -rf '$(staged_starpu)'
	$(MKDIR_P) '$(staged_starpu)/lib/pkgconfig' '$(staged_starpu)/include'
	cp -R '$(BUNDLED_STARPU)/include/starpu' '$(staged_starpu)/include'
	cp -P '$(BUNDLED_STARPU)'/lib/libstarpu*-1.4.* '$(staged_starpu)/lib'
	cp '$(BUNDLED_STARPU)'/lib/pkgconfig/starpu*-1.[34].pc \
	  '$(staged_starpu)/lib/pkgconfig'
	chmod -R u+w,go=rX '$(staged_starpu)'
	for file in '$(staged_starpu)'/lib/*.so \
	    $(lib_LTLIBRARIES:%.la='$(DESTDIR)$(libdir)/%.so') \
	    '$(DESTDIR)$(infoexecdir)/workers'; do \
	  old=$$('$(PATCHELF)' --print-rpath "$$file") || exit; \
	  new=$$(echo "$$old" | $(SED) $(to_starpu_copy)); \
	  test "$$new" = "$$old" \
	    || '$(PATCHELF)' --set-rpath "$$new" "$$file" || exit; \
	done
	for file in '$(staged_starpu)'/lib/*.la \
	    '$(staged_starpu)'/lib/pkgconfig/*.pc \
	    $(lib_LTLIBRARIES:%='$(DESTDIR)$(libdir)/%'); do \
	  test ! -f "$$file" || $(SED) -i $(to_starpu_copy) "$$file" || exit; \
	done

uninstall-hook:
	rm -rf '$(staged_starpu)'
endif
