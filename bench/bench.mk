# The peers need the CUDA toolkit, though kjit does not.
CUDA_HOME ?= /usr/local/cuda
BENCH_FLAGS := -isystem $(CUDA_HOME)/include -DCUDA_HOME='"$(CUDA_HOME)"'
BENCH := $(wildcard bench/*.c) base/arena.c base/buffer.c base/file.c

.PHONY: bench bench-cpu
bench-cpu: all $(BUILD)/bench-cpu
	@$(BUILD)/bench-cpu

$(BUILD)/bench-cpu: $(call objects,bench/cpu/main.c bench/peer.c base/arena.c base/buffer.c base/file.c) $(BUILD)/libkjit.a
	@$(LINK) $^ -o $@ $(SYSTEM_LIBRARIES)

bench: bench-cpu $(BUILD)/bench
	@$(BUILD)/bench $(SECTIONS)

$(BUILD)/objects/bench/%.o: CPPFLAGS += $(BENCH_FLAGS)

$(BUILD)/bench: $(call objects,$(BENCH)) $(BUILD)/libkjit.so
	@echo "  LINK $@"
	@$(LINK) $(filter %.o,$^) -o $@ -L$(BUILD) -lkjit -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib64/stubs -lcuda -lnvrtc \
	    -Wl,-rpath,'$$ORIGIN:$(CUDA_HOME)/lib64' -lm
