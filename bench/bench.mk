# The peers need the CUDA toolkit, though kjit does not.
BENCH_ARCH ?= sm_90
BENCH_FLAGS := -isystem $(CUDA_HOME)/include -DCUDA_HOME='"$(CUDA_HOME)"'
BENCH := $(wildcard bench/*.c bench/programs/*.c) base/arena.c base/buffer.c base/file.c

.PHONY: bench bench-cpu bench-front
bench-cpu bench-front: %: all $(BUILD)/%
	@$(BUILD)/$@

$(BUILD)/bench-cpu $(BUILD)/bench-front: $(BUILD)/bench-%: $(call objects,bench/%/main.c bench/peer.c base/arena.c base/buffer.c base/file.c) $(BUILD)/libkjit.a
	@$(LINK) $^ -o $@ $(SYSTEM_LIBRARIES)

bench: $(if $(SECTIONS),,bench-cpu bench-front) $(BUILD)/bench
	@$(BUILD)/bench $(SECTIONS)

$(BUILD)/objects/bench/%.o: CPPFLAGS += $(BENCH_FLAGS)

$(BUILD)/objects/bench/libraries.o: bench/libraries.cu
	@mkdir -p $(@D)
	@$(CUDA_HOME)/bin/nvcc -O3 -arch=$(BENCH_ARCH) -c $< -o $@

$(BUILD)/bench: $(call objects,$(BENCH)) $(BUILD)/objects/bench/libraries.o $(BUILD)/libkjit.so
	@echo "  LINK $@"
	@$(LINK) $(filter %.o,$^) -o $@ -L$(BUILD) -lkjit -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib64/stubs -lcuda -lnvrtc -lcublas -lcudart -lstdc++ \
	    -Wl,-rpath,'$$ORIGIN:$(CUDA_HOME)/lib64' -lm
