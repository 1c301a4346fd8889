SOURCES = $(shell find base bench cli compiler grammar include runtime samples tests tools \( -name '*.[ch]' -o -name '*.cpp' \) -not -path '*/headers/*' -not -path 'tests/bundles/*')
PYTHON = $(shell find bench samples tools -name '*.py')
# The benchmarks and one sample need the toolkit's headers, so without it they are formatted but not analysed.
ANALYSED = $(filter-out $(if $(wildcard $(CUDA_HOME)/include/cuda.h),,bench/% %/eigen.c),$(filter %.c %.cpp,$(SOURCES)))

.PHONY: lint lint-dependencies format reference
lint-dependencies:
	@tools/deps.sh $(DEPS) test lint

# mypy skips imports: the peers are optional, and Numba makes its attributes at run time.
lint: lint-dependencies
	@tools/layers.sh $(filter-out bench/% samples/% tests/% tools/%,$(SOURCES))
	clang-format-19 --dry-run --Werror $(SOURCES)
	@$(MAKE) $(ANALYSED:%=tidy/%)
	PYTHONPATH=$(DEPS)/python python3 -m ruff check --no-cache --line-length 120 --select E,F,I,B,UP,ANN --ignore ANN401 $(PYTHON)
	PYTHONPATH=$(DEPS)/python python3 -m mypy --strict --follow-imports=skip --ignore-missing-imports --allow-untyped-decorators --cache-dir build/mypy $(PYTHON)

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
