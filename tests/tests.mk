TESTS := $(wildcard tests/*.c) $(LIBRARY) cli/npy.c cli/values.c cli/io.c
SANITIZED := BUILD=build/sanitized SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all' CFLAGS='-O1 -g1'

.PHONY: test test-gpu test-programs test-dependencies
test-dependencies: nvrtc
	@tools/deps.sh $(DEPS) test

test-programs: samples interop $(BUILD)/reference $(BUILD)/tests $(BUILD)/fake/libcuda.so.1

# The CUDA driver maps memory where ASan would otherwise put its guard.
test: test-dependencies
	@$(MAKE) test-programs
	$(BUILD)/tests
	@$(MAKE) $(SANITIZED) test-programs
	ASAN_OPTIONS=protect_shadow_gap=0:allocator_may_return_null=1 build/sanitized/tests

test-gpu: test-dependencies
	@$(MAKE) test-programs
	$(BUILD)/tests --gpu

$(BUILD)/tests: $(call objects,$(TESTS))
	@echo "  LINK $@"
	@$(LINK) $^ -o $@ -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc $$(pkg-config --libs check) $(SYSTEM_LIBRARIES)

$(BUILD)/fake/libcuda.so.1: $(BUILD)/objects/tests/fake/driver.o
	@mkdir -p $(@D)
	@$(LINK) -shared $< -o $@
