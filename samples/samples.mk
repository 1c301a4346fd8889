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
	@$(LINK) $< -o $@ -L$(BUILD) -lkjit -Wl,-rpath,'$$ORIGIN/..'
