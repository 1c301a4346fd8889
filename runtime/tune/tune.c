// Searches the combinations of knob values and block sizes. They are numbered with the block changing fastest, and then
// the last knob.
#include "base/error.h"
#include "runtime/launch/launch.h"
#include "runtime/streams/waits.h"
#include "runtime/tune/buffers.h"
#include "runtime/tune/knobs.h"
#include "runtime/tune/memory.h"

#include <stdlib.h>
#include <string.h>

enum { RUNS = 7, MOST_CONFIGURATIONS = 100000 };
#define DEFAULT_TOLERANCE 1e-4

// One configuration, with the text that it points to.
struct kjit_tuning {
    kjit_trial trial;
    kjit_trial *shown; // the trial as the program sees it
    Bytes diagnostics; // of its rejection
    Arena arena;
};

typedef struct {
    kjit_context *context;
    kjit_tune_options options;
    kjit_compile_options compile;
    kjit_config config;
    size_t config_size; // in the program
    const kjit_arg *args;
    size_t count, total;
    Buffers buffers;
    void *events[2];
    kjit_tuning *best, *first_rejected;
    kjit_status first_rejection;
} Search;

const kjit_trial *kjit_tuning_best(const kjit_tuning *tuning) { return tuning ? tuning->shown : NULL; }

// A trial has a config in its middle, so where its later fields lie depends on the program's version of kjit.h.
enum { TRIAL_HEAD = offsetof(kjit_trial, config), TRIAL_TAIL = sizeof(kjit_trial) - offsetof(kjit_trial, ms) };

static size_t common_config_size(const Search *search) {
    return search->config_size < sizeof(kjit_config) ? search->config_size : sizeof(kjit_config);
}

static kjit_trial *show(const Search *search, const kjit_tuning *tuning) {
    memcpy(tuning->shown, &tuning->trial, TRIAL_HEAD + common_config_size(search));
    memcpy((char *)tuning->shown + TRIAL_HEAD + search->config_size, &tuning->trial.ms, TRIAL_TAIL);
    tuning->shown->config.size = search->config_size;
    return tuning->shown;
}

static kjit_status configure(const Search *search, kjit_tuning *tuning) {
    kjit_config *config = &tuning->trial.config;
    search->options.configure(search->options.data, show(search, tuning));
    TRY(OPTIONS_READ(config, &tuning->shown->config, kjit_config));
    config->size = sizeof *config;
    // It would be the fastest, and could become the reference.
    bool does_nothing = search->config.grid.x && !config->grid.x;
    return does_nothing ? FAIL(KJIT_ERROR_LAUNCH, "%s: its grid is empty", search->options.kernel) : KJIT_OK;
}

void kjit_tuning_free(kjit_tuning *tuning) {
    if (!tuning) return;
    kjit_kernel_free(tuning->trial.kernel);
    kjit_module_free(tuning->trial.module);
    arena_free(&tuning->arena);
    free(tuning);
}

static kjit_status build(const Search *search, kjit_tuning *tuning) {
    const kjit_tune_options *options = &search->options;
    kjit_trial *trial = &tuning->trial;
    Combination combination = combination_at(&tuning->arena, options, (trial->number - 1) / options->block_count);
    trial->values = combination.values;
    trial->config = search->config;
    trial->config.block = options->blocks[(trial->number - 1) % options->block_count];
    kjit_compile_options compile = search->compile;
    compile.defines = combination.defines.items;
    compile.define_count = combination.defines.count;
    compile.kernels = &combination.kernel;
    compile.kernel_count = 1;
    TRY(options->path ? kjit_module_from_file(&trial->module, search->context, options->path, &compile)
                      : kjit_module_from_source(&trial->module, search->context, options->source, &compile));
    return kjit_kernel_find(&trial->kernel, trial->module, combination.kernel);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static kjit_status measure(Search *search, kjit_trial *trial) {
    Device *device = search->context->device;
    const DeviceOperations *operations = device->operations;
    void *stream = stream_handle(trial->config.stream);
    double times[RUNS];
    for (int i = 0; i < 2; i++)
        if (!search->events[i]) TRY(operations->event_new(device, true, &search->events[i]));
    for (int run = 0; run < RUNS; run++) {
        TRY(buffers_restore(&search->buffers));
        TRY(operations->event_record(device, search->events[0], stream));
        TRY(kjit_launch(trial->kernel, &trial->config, search->args, search->count));
        TRY(operations->event_record(device, search->events[1], stream));
        TRY(operations->stream_wait(device, stream));
        TRY(operations->event_elapsed(device, search->events[0], search->events[1], &times[run]));
    }
    qsort(times, RUNS, sizeof *times, by_value);
    trial->ms = times[RUNS / 2];
    return KJIT_OK;
}

// A configuration is timed as it will run, with the variant that its launch gets. The eager mode keeps that from
// changing.
static kjit_status run(Search *search, kjit_tuning *tuning, bool is_timed) {
    kjit_trial *trial = &tuning->trial;
    Launch launch;
    Arguments arguments;
    bool specialises = is_timed && search->context->specialize != KJIT_SPECIALIZE_OFF &&
                       search->context->device->info.kind == KJIT_DEVICE_GPU;
    if (search->options.configure) TRY(configure(search, tuning));
    if (trial->config.stream && stream_is_captured(trial->config.stream))
        return FAIL(KJIT_ERROR_ARGUMENT, "tuning runs the kernel, so its stream cannot be one that is being captured");
    TRY(launch_plan(&launch, &arguments, trial->kernel, &trial->config, search->args, search->count));
    if (!search->buffers.device) TRY(buffers_keep(&search->buffers, trial->kernel, search->args, &search->options));
    TRY(buffers_restore(&search->buffers));
    kjit_kernel_specialize(trial->kernel, specialises ? KJIT_SPECIALIZE_EAGER : KJIT_SPECIALIZE_OFF);
    TRY(kjit_launch(trial->kernel, &trial->config, search->args, search->count));
    TRY(buffers_compare(&search->buffers, trial->kernel, search->options.tolerance));
    if (is_timed) TRY(measure(search, trial));
    return kjit_kernel_specialize(trial->kernel, KJIT_SPECIALIZE_DEFAULT);
}

static void reject(kjit_tuning *tuning) {
    Bytes list = error_diagnostics();
    tuning->diagnostics = (Bytes){arena_copy(&tuning->arena, list.data, list.size), list.size};
    tuning->trial.rejection = arena_string(&tuning->arena, kjit_error_message());
}

// Fails only where no later configuration could work. A GPU cannot go on after a fault.
static kjit_status try_configuration(Search *search, kjit_tuning *tuning, bool is_timed) {
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory)) return FAIL_NO_MEMORY();
    tuning->arena.out_of_memory = &out_of_memory;
    tuning->shown = arena_alloc(&tuning->arena, sizeof(kjit_trial) + search->config_size);
    kjit_status status = build(search, tuning);
    if (status == KJIT_OK) status = run(search, tuning, is_timed);
    bool is_own_fault = status == KJIT_ERROR_COMPILE || status == KJIT_ERROR_LAUNCH || status == KJIT_ERROR_CHECK ||
                        (status == KJIT_ERROR_FAULT && search->context->device->info.kind == KJIT_DEVICE_CPU);
    if (status != KJIT_OK) reject(tuning);
    if (is_timed && search->options.progress) search->options.progress(search->options.data, show(search, tuning));
    if (status != KJIT_OK && !search->first_rejection) search->first_rejection = status;
    return status == KJIT_OK || is_own_fault ? KJIT_OK : FAIL_WITH(status, tuning->diagnostics);
}

// Keeps the configuration if it is the best, or the first to be rejected. One that is not timed beats any other.
static kjit_status consider(Search *search, size_t number, bool is_timed) {
    kjit_tuning *tuning = calloc(1, sizeof *tuning), **place = NULL;
    if (!tuning) return FAIL_NO_MEMORY();
    tuning->trial = (kjit_trial){.number = number, .total = search->total};
    kjit_status status = try_configuration(search, tuning, is_timed);
    if (tuning->trial.rejection && !search->first_rejected) place = &search->first_rejected;
    if (status == KJIT_OK && !tuning->trial.rejection && (!search->best || tuning->trial.ms <= search->best->trial.ms))
        place = &search->best;
    kjit_tuning_free(place ? *place : tuning);
    if (place) *place = tuning;
    return status;
}

static kjit_status name_of(const Search *search, SearchName *name) {
    return search_name(name, search->context, &search->options, &search->config, search->args, search->count);
}

// If a file was saved during the search, the times are of neither its old text nor its new.
static void remember_best(const Search *search, Hash started_as) {
    SearchName name;
    if (name_of(search, &name) == KJIT_OK && hash_equal(name.full, started_as))
        tuning_remember(search->context, name.full, &search->options, &search->best->trial);
    else
        context_log(search->context, "the tuning is not remembered: its source changed during the search");
}

// A remembered configuration is checked against the reference again, since the data may have changed.
static kjit_status find_best(Search *search) {
    SearchName name;
    double ms;
    TRY(name_of(search, &name));
    size_t remembered = search->options.retune ? 0 : tuning_recall(search->context, &name, &ms);
    if (remembered && remembered <= search->total) {
        for (size_t number = 1; number < remembered && !search->best; number++) TRY(consider(search, number, false));
        TRY(consider(search, remembered, false));
        if (search->best && search->best->trial.number == remembered)
            return search->best->trial.is_remembered = true, search->best->trial.ms = ms, KJIT_OK;
        kjit_tuning_free(search->best);
        search->best = NULL;
    }
    for (size_t number = 1; number <= search->total; number++) TRY(consider(search, number, true));
    if (!search->best) return FAIL_WITH(search->first_rejection, search->first_rejected->diagnostics);
    remember_best(search, name.full);
    return KJIT_OK;
}

static kjit_status plan(Search *search) {
    static const kjit_dim lines[] = {{256, 1, 1}, {64, 1, 1}, {128, 1, 1}, {512, 1, 1}, {1024, 1, 1}},
                          planes[] = {{32, 8, 1}, {32, 4, 1},  {32, 16, 1}, {16, 16, 1},
                                      {64, 4, 1}, {128, 2, 1}, {8, 8, 1}};
    kjit_tune_options *options = &search->options;
    const kjit_config *config = &search->config;
    if (!options->path == !options->source || !options->kernel)
        return FAIL(KJIT_ERROR_ARGUMENT, "tuning needs the kernel's name, and either a path or a source");
    if ((options->block_count && !options->blocks) || (options->knob_count && !options->knobs))
        return FAIL(KJIT_ERROR_ARGUMENT, "the blocks or the knobs to tune have a count, but are NULL");
    if (!options->block_count && config->cover && !config->block.x) {
        options->blocks = config->grid.y > 1 ? planes : lines;
        options->block_count = config->grid.y > 1 ? COUNT_OF(planes) : COUNT_OF(lines);
    }
    if (!options->block_count) options->blocks = &config->block, options->block_count = 1;
    if (options->tolerance == 0) options->tolerance = DEFAULT_TOLERANCE;
    options->compile = &search->compile;
    search->total = options->block_count;
    for (size_t i = 0; i < options->knob_count; i++) {
        const kjit_knob *knob = &options->knobs[i];
        bool is_whole = knob->name && knob->name[0] && knob->values && knob->value_count;
        for (size_t j = 0; is_whole && j < knob->value_count; j++) is_whole = knob->values[j] && knob->values[j][0];
        if (!is_whole) return FAIL(KJIT_ERROR_ARGUMENT, "knobs[%zu] needs a name and values, none of them empty", i);
        if (knob->value_count > MOST_CONFIGURATIONS / search->total)
            return FAIL(KJIT_ERROR_ARGUMENT, "there are more than %d configurations to try; give fewer values",
                        MOST_CONFIGURATIONS);
        search->total *= knob->value_count;
    }
    return KJIT_OK;
}

kjit_status kjit_tune(kjit_tuning **tuning, kjit_context *context, const kjit_tune_options *options,
                      const kjit_config *config, const kjit_arg *args, size_t count) {
    REQUIRE(tuning);
    *tuning = NULL;
    REQUIRE(context);
    REQUIRE(config);
    TRY(context_require_device(context));
    Search search = {.context = context, .args = args, .count = count};
    TRY(OPTIONS_READ(&search.options, options, kjit_tune_options));
    TRY(OPTIONS_READ(&search.compile, search.options.compile, kjit_compile_options));
    TRY(OPTIONS_READ(&search.config, config, kjit_config));
    search.config_size = round_up(config->size, _Alignof(kjit_config));
    search.compile.size = sizeof search.compile, search.config.size = sizeof search.config;
    TRY(plan(&search));
    kjit_status status = find_best(&search),
                restored = search.buffers.scratch ? buffers_restore(&search.buffers) : KJIT_OK;
    if (status == KJIT_OK) status = restored;
    if (search.best) show(&search, search.best);
    if (status == KJIT_OK) *tuning = search.best;
    if (status != KJIT_OK) kjit_tuning_free(search.best);
    kjit_tuning_free(search.first_rejected);
    buffers_free(&search.buffers);
    for (int i = 0; i < 2; i++)
        if (search.events[i]) context->device->operations->event_free(context->device, search.events[i]);
    return status;
}
