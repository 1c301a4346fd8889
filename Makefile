# make            the library, its helper and the kjit command, in build/
# make demo       builds and runs the samples
# make test       every test that this machine can run, plain and under the sanitizers
# make test-gpu   the tests that need a GPU; a skip is a failure
# make fuzz       a short run of libFuzzer on each reader; FUZZ_RUNS makes it longer
# make install    to PREFIX, under DESTDIR; also uninstall, dist, deb and test-install
# make python     the Python package, in build/python; also test-python and test-python-install
# make bench      the benchmarks, each beside its peer; also bench-python
# make lint       the direction of includes, clang-format, clang-tidy, ruff and mypy
# FETCH=0 turns off the fetching of missing dependencies. LLVM=DIR names clang 19's prefix.

BUILD ?= build
DEPS := build/deps
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1 -g1
export CC CXX CPPFLAGS FETCH LLVM
MAKEFLAGS += --no-print-directory

# Where tools/deps.sh unpacks packages for a user who is not root.
UNPACKED := $(abspath $(wildcard $(DEPS)/root))
ifdef UNPACKED
UNPACKED_LIBRARIES := $(UNPACKED)/usr/lib/$(shell uname -m)-linux-gnu
export PATH := $(PATH):$(UNPACKED)/usr/bin
export PKG_CONFIG_PATH := $(PKG_CONFIG_PATH:%=%:)$(UNPACKED_LIBRARIES)/pkgconfig
export LD_LIBRARY_PATH := $(LD_LIBRARY_PATH:%=%:)$(UNPACKED_LIBRARIES):$(subst /usr/lib/,/lib/,$(UNPACKED_LIBRARIES))
override LDFLAGS += -L$(UNPACKED_LIBRARIES)
endif

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes $(WERROR)
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -I. -Iinclude -isystem $(CLANG_INCLUDE) -isystem $(DEPS)/include $(UNPACKED:%=-idirafter %/usr/include)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE) -ffp-contract=off -fPIC -fvisibility=hidden -MMD -MP
# clang's headers must be read as they were for its libraries: with no assertions, and no hooks for ASan.
CXX_LANGUAGE = -std=gnu++17 -DNDEBUG -U__SANITIZE_ADDRESS__ -I. -Iinclude -isystem $(CLANG_INCLUDE) $(UNPACKED:%=-idirafter %/usr/include)
# GCC sees a null pointer in code that it inlines from clang's headers.
CXX_WARNINGS := -Wall -Wextra -Wno-nonnull $(WERROR)
COMPILE_CXX = $(or $(UNPACKED_CXX),$(CXX)) $(CXX_LANGUAGE) $(CXX_WARNINGS) $(CPPFLAGS) $(CXXFLAGS) $(SANITIZE) -fvisibility=hidden -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--build-id
SYSTEM_LIBRARIES := -pthread -ldl -lm
SONAME := libkjit.so.0

objects = $(patsubst %,$(BUILD)/objects/%.o,$(basename $(patsubst $(BUILD)/%,%,$(1))))

# Which program a file belongs to follows from its folder.
sources_in = $(sort $(shell find $(1) -name '*.c' -o -name '*.cpp'))
COMMON := $(call sources_in,base grammar compiler/protocol compiler/ir) $(BUILD)/generated/stamp.c
LIBRARY := $(COMMON) $(call sources_in,runtime)
WORKER := $(sort $(COMMON) $(call sources_in,compiler)) $(BUILD)/generated/stand_in_headers.c $(BUILD)/generated/device_helpers.c \
          $(BUILD)/generated/native_headers.c
CLI := $(wildcard cli/*.c) base/arena.c base/buffer.c base/dtype.c base/file.c base/hash.c base/knob.c base/nearest.c base/narrow.c \
       grammar/features.c grammar/macros.c compiler/protocol/request.c

STAMPED := $(sort $(shell find base grammar compiler runtime include -type f))

.PHONY: all clean nvrtc
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/kjit $(BUILD)/kjit-worker $(BUILD)/libkjit.so $(BUILD)/libkjit.a $(BUILD)/headers/kjit/editor/start.h

clean:
	rm -rf build

ifneq ($(MAKECMDGOALS),clean)
-include $(DEPS)/clang.mk
endif
$(DEPS)/clang.mk: tools/deps.sh
	@tools/deps.sh $(DEPS) build

nvrtc: all
	@tools/deps.sh $(DEPS) nvrtc

$(BUILD)/objects/%.o: %.c $(DEPS)/clang.mk
	@mkdir -p $(@D)
	@echo "  CC   $<"
	@$(COMPILE) -c $< -o $@

# clang's headers are most of the time that a C++ file takes, so they are compiled once.
PRECOMPILED := $(BUILD)/objects/compiler/front/clang.h
$(PRECOMPILED).gch: compiler/front/clang.h $(DEPS)/clang.mk
	@mkdir -p $(@D)
	@echo "  CXX  $<"
	@echo '#include "$<"' >$(PRECOMPILED)
	@$(COMPILE_CXX) -x c++-header $(PRECOMPILED) -o $@

$(BUILD)/objects/%.o: %.cpp $(PRECOMPILED).gch
	@mkdir -p $(@D)
	@echo "  CXX  $<"
	@$(COMPILE_CXX) -include $(PRECOMPILED) -c $< -o $@

$(BUILD)/objects/generated/%.o: $(BUILD)/generated/%.c $(DEPS)/clang.mk
	@mkdir -p $(@D)
	@$(COMPILE) -c $< -o $@

$(BUILD)/generated/stand_in_headers.c: $(shell find grammar/headers) tools/embed.sh
	@mkdir -p $(@D)
	@tools/embed.sh stand_in_headers grammar/headers >$@

$(BUILD)/generated/device_helpers.c: $(shell find compiler/emit/device) tools/embed.sh
	@mkdir -p $(@D)
	@tools/embed.sh device_helpers compiler/emit/device >$@

$(BUILD)/generated/native_headers.c: $(shell find compiler/native/headers) tools/embed.sh
	@mkdir -p $(@D)
	@tools/embed.sh native_headers compiler/native/headers >$@

$(BUILD)/generated/stamp.c: $(STAMPED) $(DEPS)/clang.mk
	@mkdir -p $(@D)
	@printf 'const char %s[] = "%s";\n' build_stamp "$$(cat $(STAMPED) | sha256sum | cut -c1-32)" \
	    build_folder "$(abspath build)" libclang_soname "$(CLANG_SONAME)" libclang_folder "$(dir $(CLANG_LIBRARY))" >$@

# It stays loaded, since threads that it has touched may outlive a dlclose.
$(BUILD)/$(SONAME): $(call objects,$(LIBRARY)) packaging/exports.map
	@echo "  LINK $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,-z,nodelete -Wl,--version-script=packaging/exports.map \
	    $(filter %.o,$^) -o $@ $(SYSTEM_LIBRARIES)

$(BUILD)/libkjit.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# One object with only the API visible, so that kjit's inner names cannot clash with a program's.
$(BUILD)/libkjit.a: $(call objects,$(LIBRARY))
	@echo "  AR   $@"
	@$(LD) -r --force-group-allocation $^ -o $(BUILD)/objects/kjit.o
	@objcopy --localize-hidden --wildcard --keep-global-symbol='kjit_*' $(BUILD)/objects/kjit.o
	@rm -f $@ && $(AR) rcs $@ $(BUILD)/objects/kjit.o

# A search path serves only a program's own libraries, so it also links those of libclang's that were unpacked.
$(BUILD)/kjit-worker: $(call objects,$(WORKER))
	@echo "  LINK $@"
	@$(LINK) $^ -o $@ $(CLANG_LIBRARY) $(LLVM_LIBRARY) -l:libstdc++.so.6 -Wl,--no-as-needed $(CLANG_UNPACKED) -Wl,--enable-new-dtags \
	    $(addprefix -Xlinker -rpath=,$(sort $(dir $(CLANG_LIBRARY) $(CLANG_UNPACKED))) '$$ORIGIN') $(SYSTEM_LIBRARIES)

$(BUILD)/kjit: $(call objects,$(CLI)) $(BUILD)/libkjit.a
	@echo "  LINK $@"
	@$(LINK) $^ -o $@ $(SYSTEM_LIBRARIES)

$(BUILD)/editor_headers: $(call objects,tools/editor_headers.c compiler/front/prelude.c $(COMMON) $(BUILD)/generated/stand_in_headers.c)
	@$(LINK) $^ -o $@ $(SYSTEM_LIBRARIES)

# What the front end reads from memory, as files for an editor.
$(BUILD)/headers/kjit/editor/start.h: $(BUILD)/editor_headers $(wildcard packaging/editor/*.h)
	@echo "  GEN  $(BUILD)/headers"
	@rm -rf $(BUILD)/headers
	@$< $(BUILD)/headers
	@cp $(filter %.h,$^) $(@D)

# The interpreter's loops over a warp's lanes are worth vectorising.
$(BUILD)/objects/runtime/device/cpu/%.o: COMPILE += -ftree-vectorize

-include samples/samples.mk tests/tests.mk bench/bench.mk tools/tools.mk packaging/packaging.mk python/python.mk
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
