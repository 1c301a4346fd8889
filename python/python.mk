# The Python package. Its folder is also a prefix that kjit is installed to, so it holds the library and the command.
PYTHON ?= python3
PYTHON_INCLUDE = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
PACKAGE ?= $(BUILD)/python/kjit
EXTENSION := $(BUILD)/objects/python/_kjit.abi3.so
PYTEST = PYTHONPATH=$(abspath $(BUILD))/python:$(abspath $(DEPS))/python:$(abspath $(DEPS))/frameworks $(PYTHON) -m pytest -q -rfE -p no:cacheprovider

.PHONY: python python-dependencies frameworks test-python test-python-gpu test-python-sanitized test-python-install bench-python
python-dependencies:
	@PYTHON=$(PYTHON) tools/deps.sh $(DEPS) python

$(BUILD)/objects/python/%.o: CPPFLAGS += -isystem $(PYTHON_INCLUDE)
# A launch calls the interpreter about a hundred times.
$(BUILD)/objects/python/%.o: COMPILE += -fno-plt
$(call objects,$(wildcard python/extension/*.c)): | python-dependencies

$(EXTENSION): $(call objects,$(wildcard python/extension/*.c)) $(BUILD)/libkjit.so
	@echo "  LINK $@"
	@$(LINK) -shared $(filter %.o,$^) -o $@ -L$(BUILD) -lkjit -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/lib'

# A wheel cannot hold a link, so the library keeps only its full name. C programs use an ordinary installation.
python: all $(EXTENSION)
	@rm -rf "$(PACKAGE)"
	@$(MAKE) -s install DESTDIR="$(PACKAGE)" PREFIX=
	@cd "$(PACKAGE)" && rm -r lib/libkjit.so lib/libkjit.a lib/pkgconfig lib/cmake
	@cp $(EXTENSION) python/kjit/*.py python/kjit/*.pyi python/kjit/py.typed "$(PACKAGE)"

frameworks:
	@tools/deps.sh $(DEPS) frameworks

test-python test-python-gpu: python
	@tools/deps.sh $(DEPS) pytest
	$(PYTEST) python/tests samples/pytorch $(if $(findstring gpu,$@),--gpu)

# Python itself leaks by design, and the frameworks do not run under ASan.
test-python-sanitized: python
	ASAN_OPTIONS=$(ASAN_SETTINGS):detect_leaks=0 LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) PYTHONMALLOC=malloc \
	    $(PYTEST) python/tests -k 'not torch and not jax'

test-python-install: python
	@tools/deps.sh $(DEPS) install
	tests/install_python.sh

bench-python: python
	@PYTHONPATH=$(BUILD)/python $(PYTHON) bench/python_launch.py
