SOURCES = $(shell find base bench cli compiler grammar include python runtime samples tests tools \( -name '*.[ch]' -o -name '*.cpp' \) -not -path '*/headers/*' -not -path 'tests/bundles/*')
PYTHON_SOURCES = $(shell find bench python samples tests tools -name '*.py' -o -name '*.pyi') setup.py
PYTHON_TESTS = $(shell find python samples -name 'test_*.py' -o -name conftest.py)
# The benchmarks and one sample need the toolkit's headers, so without it they are formatted but not analysed.
ANALYSED = $(filter-out $(if $(wildcard $(CUDA_HOME)/include/cuda.h),,bench/% %/eigen.c),$(filter %.c %.cpp,$(SOURCES)))

.PHONY: lint lint-dependencies format reference
lint-dependencies:
	@tools/deps.sh $(DEPS) python test lint

lint: lint-dependencies
	@tools/layers.sh $(filter-out bench/% python/% samples/% tests/% tools/%,$(SOURCES))
	clang-format-19 --dry-run --Werror $(SOURCES)
	@$(MAKE) $(ANALYSED:%=tidy/%)
	PYTHONPATH=$(DEPS)/python python3 -m ruff check --no-cache $(PYTHON_SOURCES)
	PYTHONPATH=$(DEPS)/python python3 -m mypy $(filter-out $(PYTHON_TESTS),$(PYTHON_SOURCES))

tidy/python/%: BENCH_FLAGS += -isystem $(PYTHON_INCLUDE)
tidy/samples/interop/%: BENCH_FLAGS += $(MPI_FLAGS)
# The compiler has checked these, in the build.
tidy/%.cpp: %.cpp
	@clang-tidy-19 --quiet $< -- $(CXX_LANGUAGE) 2>/dev/null

tidy/%: %
	@$(CC) $(LANGUAGE) $(BENCH_FLAGS) $(WARNINGS) -Werror -fsyntax-only $<
	@clang-tidy-19 --quiet $< -- $(LANGUAGE) $(BENCH_FLAGS) 2>/dev/null

format: lint-dependencies
	clang-format-19 -i $(SOURCES)

$(BUILD)/reference: $(call objects,tools/reference.c grammar/builtins.c grammar/features.c base/buffer.c base/arena.c)
	@$(LINK) $^ -o $@

reference: $(BUILD)/reference
	$< >docs/builtins.md
