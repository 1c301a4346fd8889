SAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard samples/*.c))

.PHONY: samples demo
samples: all $(SAMPLES) $(patsubst %,$(BUILD)/%,$(wildcard samples/*.kj))

demo: samples nvrtc
	@for sample in $(SAMPLES); do $$sample || exit; done

$(BUILD)/samples/%.kj: samples/%.kj
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/samples/%: $(BUILD)/objects/samples/%.o $(BUILD)/libkjit.so
	@mkdir -p $(@D)
	@$(LINK) $< -o $@ -L$(BUILD) -lkjit -Wl,-rpath,'$$ORIGIN/..:$$ORIGIN/../..' $(PEERS) -lm

# These need other libraries: Open MPI, and the CUDA toolkit's cuSOLVER.
CUDA_HOME ?= /usr/local/cuda
MPI_FLAGS = $(patsubst %,-isystem %,$(shell mpicc --showme:incdirs 2>/dev/null))
INTEROP := $(if $(shell command -v mpicc),heat) $(if $(wildcard $(CUDA_HOME)/include/cusolverDn.h),eigen)

.PHONY: interop
interop: all $(INTEROP:%=$(BUILD)/samples/interop/%) $(INTEROP:%=$(BUILD)/samples/interop/%.kj)

$(BUILD)/objects/samples/interop/%.o: CPPFLAGS += $(MPI_FLAGS) -isystem $(CUDA_HOME)/include
$(BUILD)/samples/interop/heat: PEERS = $(shell mpicc --showme:link)
$(BUILD)/samples/interop/eigen: PEERS = -L$(CUDA_HOME)/lib64 -lcusolver -Wl,-rpath,$(CUDA_HOME)/lib64
