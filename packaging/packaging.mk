# Every installed file finds the others from its own place, so the tree can be moved.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*KJIT_VERSION "\(.*\)"/\1/p' include/kjit.h)
ROOT = $(DESTDIR)$(PREFIX)
INSTALLED := bin/kjit libexec/kjit/kjit-worker lib/$(SONAME) lib/libkjit.so lib/libkjit.a $(wildcard include/*.h) \
             lib/pkgconfig/kjit.pc $(addprefix lib/cmake/kjit/kjit-,config.cmake config-version.cmake kernels.cmake) \
             share/man/man1/kjit.1 share/bash-completion/completions/kjit share/doc/kjit/copyright

.PHONY: install uninstall dist deb test-install
$(BUILD)/packaging/%: packaging/% include/kjit.h
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/' $< >$@

$(BUILD)/packaging/kjit.1: packaging/manual.sh $(BUILD)/kjit
	@mkdir -p $(@D)
	@$^ >$@

install: all $(addprefix $(BUILD)/packaging/,kjit.1 kjit.pc kjit-config-version.cmake)
	install -Dm755 $(BUILD)/kjit -t "$(ROOT)/bin"
	install -Dm755 $(BUILD)/kjit-worker -t "$(ROOT)/libexec/kjit"
	$(if $(CLANG_UNPACKED),install -m644 $(filter-out $(CLANG_LIBRARY),$(CLANG_UNPACKED)) $(dir $(CLANG_LIBRARY))$(CLANG_SONAME) -t "$(ROOT)/libexec/kjit")
	install -Dm644 $(BUILD)/$(SONAME) $(BUILD)/libkjit.a -t "$(ROOT)/lib"
	ln -sf $(SONAME) "$(ROOT)/lib/libkjit.so"
	install -Dm644 include/*.h -t "$(ROOT)/include"
	install -Dm644 $(BUILD)/packaging/kjit.pc -t "$(ROOT)/lib/pkgconfig"
	install -Dm644 packaging/kjit-config.cmake packaging/kjit-kernels.cmake $(BUILD)/packaging/kjit-config-version.cmake -t "$(ROOT)/lib/cmake/kjit"
	rm -rf "$(ROOT)/share/kjit/headers"
	install -d "$(ROOT)/share/kjit"
	cp -R $(BUILD)/headers "$(ROOT)/share/kjit"
	chmod -R u=rwX,go=rX "$(ROOT)/share/kjit/headers"
	install -Dm644 $(BUILD)/packaging/kjit.1 -t "$(ROOT)/share/man/man1"
	install -Dm644 packaging/completion.bash "$(ROOT)/share/bash-completion/completions/kjit"
	install -Dm644 LICENSE "$(ROOT)/share/doc/kjit/copyright"
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

uninstall:
	cd "$(ROOT)" && rm -f $(INSTALLED) $(addprefix libexec/kjit/,$(CLANG_SONAME) $(notdir $(CLANG_UNPACKED)))
	cd "$(ROOT)" && rm -rf share/kjit/headers
	cd "$(ROOT)" && for folder in libexec/kjit lib/cmake/kjit share/kjit share/doc/kjit; do [ ! -d $$folder ] || rmdir --ignore-fail-on-non-empty $$folder; done

# It holds what is committed.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=kjit-$(VERSION)/ -o $(BUILD)/kjit-$(VERSION).tar.gz HEAD

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	packaging/deb.sh $(BUILD)/deb $(VERSION) $(CLANG_LIBRARY) $(BUILD)

test-install: dist deb
	@tools/deps.sh $(DEPS) install
	tests/install.sh $(BUILD)/kjit-$(VERSION).tar.gz $(BUILD)/kjit_$(VERSION)_*.deb
