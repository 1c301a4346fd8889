#include "base/knob.h"
#include "cli/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Call call;
    LIST(kjit_knob) knobs;
} Tuner;

// NAME=A,B,C. A comma inside brackets belongs to its value.
static kjit_knob parse_knob(Arena *arena, const char *word) {
    StringList values = {0};
    const char *at = strchr(word, '=');
    if (!at || at == word || !at[1]) die(EXIT_USAGE, "--try takes NAME=VALUE,VALUE..., not '%s'", word);
    kjit_knob knob = {.name = arena_copy(arena, word, (size_t)(at - word))};
    while (*at) {
        const char *begin = ++at;
        for (int depth = 0; *at && (depth || *at != ','); at++)
            depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        LIST_ADD(arena, values, arena_copy(arena, begin, (size_t)(at - begin)));
    }
    knob.values = values.items, knob.value_count = values.count;
    return knob;
}

static const char *value_named(const Tuner *tuner, const char *const *values, const char *name) {
    for (uint32_t i = 0; i < tuner->knobs.count; i++)
        if (strcmp(tuner->knobs.items[i].name, name) == 0) return values ? values[i] : tuner->knobs.items[i].values[0];
    LIST_EACH (word, tuner->call.invocation->words)
        if (starts_with(*word, name) && (*word)[strlen(name)] == '=') return *word + strlen(name) + 1;
    return name;
}

// Each size is numbers, knobs and parameters, joined by * and by a / that rounds up.
static kjit_dim evaluate(const Tuner *tuner, const char *const *values, const char *text) {
    uint64_t sizes[3] = {1, 1, 1};
    char operation = '*';
    const char *at = text;
    for (int axis = 0; operation; axis += operation == ',') {
        size_t length = strcspn(at, "*/,");
        const char *value = value_named(tuner, values, arena_copy(&tuner->call.invocation->arena, at, length));
        char *end;
        uint64_t number = strtoull(value, &end, 10);
        if (axis == 3 || *value < '0' || *value > '9' || *end || (operation == '/' && !number))
            die(EXIT_USAGE,
                "cannot work out the size '%s': use whole numbers, parameters and names given to --try, joined by * "
                "and /",
                text);
        sizes[axis] = operation == '/' ? (sizes[axis] + number - 1) / number : sizes[axis] * number;
        operation = at[length];
        at += length + 1;
    }
    return kjit_xyz(sizes[0], sizes[1], sizes[2]);
}

static void configure(void *data, kjit_trial *trial) {
    const Tuner *tuner = data;
    const Invocation *invocation = tuner->call.invocation;
    trial->config.grid = evaluate(tuner, trial->values, invocation->grid);
    if (invocation->blocks.count)
        trial->config.block =
            evaluate(tuner, trial->values, invocation->blocks.items[(trial->number - 1) % invocation->blocks.count]);
    if (invocation->shared) trial->config.shared_bytes = evaluate(tuner, trial->values, invocation->shared).x;
}

static const char *describe_trial(const Tuner *tuner, const kjit_trial *trial) {
    Invocation *invocation = tuner->call.invocation;
    kjit_dim block = trial->config.block;
    Buffer text = {0};
    if (trial->kernel) buffer_printf(&text, "block=%" PRIu64 ",%" PRIu64 ",%" PRIu64 " ", block.x, block.y, block.z);
    for (uint32_t i = 0; i < tuner->knobs.count; i++)
        buffer_printf(&text, "%s=%s ", tuner->knobs.items[i].name, trial->values[i]);
    if (!trial->rejection)
        buffer_printf(&text, "%.4f ms%s\n", trial->ms, trial->is_remembered ? " (remembered)" : "");
    else if (invocation->wants_json)
        buffer_printf(&text, "rejected: %s", trial->rejection);
    else
        buffer_printf(&text, "rejected: %.*s\n", (int)strcspn(trial->rejection, "\n"), trial->rejection);
    return buffer_keep(&text, &invocation->arena).data;
}

static void progress(void *data, const kjit_trial *trial) {
    const Tuner *tuner = data;
    Arena *arena = &tuner->call.invocation->arena;
    diagnose_note("", arena_printf(arena, "[%zu/%zu] %s", trial->number, trial->total, describe_trial(tuner, trial)));
}

// The first value of each knob gives the parameters, and so the arguments.
static void load_first(Tuner *tuner) {
    Invocation *invocation = tuner->call.invocation;
    kjit_compile_options options = invocation->compile;
    const char *name = invocation->words.items[1];
    StringList defines = {0};
    LIST_EACH (define, invocation->defines) LIST_ADD(&invocation->arena, defines, *define);
    LIST_EACH (knob, tuner->knobs) name = knob_apply(&invocation->arena, knob->name, knob->values[0], name, &defines);
    options.defines = defines.items, options.define_count = defines.count;
    call_load(&tuner->call, name, &options);
    call_bind(&tuner->call, false);
    const char *member = call_array_in_struct(&tuner->call);
    if (member)
        die(EXIT_INPUT, "'%s' is in a struct, so the tuner could not restore or compare its array; make it a parameter",
            member);
}

int command_tune(Invocation *invocation) {
    static Tuner tuner;
    Arena *arena = &invocation->arena;
    LIST(kjit_dim) blocks = {0};
    LIST_EACH (word, invocation->tries) LIST_ADD(arena, tuner.knobs, parse_knob(arena, *word));
    call_open(&tuner.call, invocation, NULL);
    require_source(invocation, &tuner.call.input);
    const char *problem = arena_printf(arena, "%s %s", invocation->grid, invocation->shared ? invocation->shared : "");
    LIST_EACH (block, invocation->blocks) {
        LIST_ADD(arena, blocks, evaluate(&tuner, NULL, *block));
        problem = arena_printf(arena, "%s %s", problem, *block);
    }
    invocation->config.grid = evaluate(&tuner, NULL, invocation->grid);
    load_first(&tuner);
    kjit_tune_options options = {.size = sizeof options,
                                 .path = tuner.call.input.source ? NULL : invocation->words.items[0],
                                 .source = tuner.call.input.source,
                                 .kernel = invocation->words.items[1],
                                 .compile = &invocation->compile,
                                 .knobs = tuner.knobs.items,
                                 .knob_count = tuner.knobs.count,
                                 .blocks = blocks.items,
                                 .block_count = blocks.count,
                                 .configure = configure,
                                 .progress = progress,
                                 .data = &tuner,
                                 .outputs = invocation->compared.items,
                                 .output_count = invocation->compared.count,
                                 .tolerance = invocation->tolerance,
                                 .problem = problem,
                                 .retune = invocation->retunes};
    kjit_tuning *tuning;
    must(kjit_tune(&tuning, tuner.call.context, &options, &invocation->config, tuner.call.args, tuner.call.count));
    fputs(describe_trial(&tuner, kjit_tuning_best(tuning)), stdout);
    kjit_tuning_free(tuning);
    call_close(&tuner.call);
    return 0;
}
