TESTS := $(wildcard tests/*.c tests/random/*.c) $(LIBRARY) cli/npy.c cli/values.c cli/io.c cli/diagnostics.c \
         compiler/analysis/ptx_reconvergence.c compiler/analysis/ptx_suspects.c compiler/analysis/ptx_values.c
SANITIZED := BUILD=build/sanitized SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all' CFLAGS='-O1 -g1'

THREADED := BUILD=build/threaded SANITIZE=-fsanitize=thread CFLAGS='-O1 -g1'
READERS := $(wildcard base/*.c compiler/ir/*.c compiler/protocol/*.c runtime/cache/*.c runtime/memory/array*.c) \
           runtime/bundle/format.c runtime/memory/foreign.c runtime/memory/dlpack.c \
           cli/npy.c cli/values.c cli/io.c cli/diagnostics.c tests/fuzz/readers.c
FUZZ_RUNS ?= 20000

.PHONY: fuzz test test-gpu test-programs test-dependencies
test-dependencies: nvrtc
	@tools/deps.sh $(DEPS) test

test-programs: samples interop $(BUILD)/reference $(BUILD)/tests $(BUILD)/fake/libcuda.so.1

# The CUDA driver maps memory where ASan would otherwise put its guard. GCC's ASan guesses the bounds of NVRTC's
# thread-local data from their address, and a wrong guess crashes the check for leaks.
ASAN_SETTINGS := protect_shadow_gap=0:allocator_may_return_null=1:intercept_tls_get_addr=0

test: test-dependencies
	@$(MAKE) test-programs
	$(BUILD)/tests
	@$(MAKE) test-python
	@$(MAKE) $(SANITIZED) test-programs
	ASAN_OPTIONS=$(ASAN_SETTINGS) build/sanitized/tests
	@$(MAKE) $(SANITIZED) test-python-sanitized
	@$(MAKE) $(THREADED) build/threaded/stress
	TSAN_OPTIONS=halt_on_error=1 setarch -R build/threaded/stress threads

fuzz: all
	@tools/deps.sh $(DEPS) fuzz
	@$(MAKE) BUILD=build/fuzz CC=clang-19 CFLAGS='-O1 -g1' SANITIZE='-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all' build/fuzz/readers
	tests/fuzz/run.sh build $(FUZZ_RUNS)

# The rest of the library comes from the plain build.
$(BUILD)/readers: $(call objects,$(READERS))
	@$(LINK) $^ $(patsubst $(BUILD)/%,build/%,$(call objects,$(filter-out $(READERS),$(LIBRARY)))) -o $@ $(SYSTEM_LIBRARIES)

test-gpu: test-dependencies
	@$(MAKE) test-programs
	$(BUILD)/tests --gpu
	@$(MAKE) test-python-gpu

$(BUILD)/tests: $(call objects,$(TESTS))
$(BUILD)/stress: $(call objects,$(LIBRARY) $(addprefix tests/,harness.c support.c allocations.c test_stress.c))
$(BUILD)/tests $(BUILD)/stress:
	@echo "  LINK $@"
	@$(LINK) $^ -o $@ -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc $$(pkg-config --libs check) $(SYSTEM_LIBRARIES)

$(BUILD)/fake/libcuda.so.1: $(BUILD)/objects/tests/fake/driver.o
	@mkdir -p $(@D)
	@$(LINK) -shared -Wl,-soname,libcuda.so.1 $< -o $@
