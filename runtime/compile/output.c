#include "runtime/compile/output.h"

#include "base/error.h"

#include <stdlib.h>

void output_list_includes(kjit_output *output) {
    output->info.includes = output->artifact.includes.items,
    output->info.include_count = output->artifact.includes.count;
}

kjit_status output_list_warnings(kjit_output *output) {
    Bytes lists[] = {output->artifact.warnings, buffer_bytes(&output->left_out)};
    LIST(const kjit_diagnostic *) records = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Reader in = reader_of(lists[i]);
        for (kjit_diagnostic next; diagnostic_next(&in, &next);) {
            kjit_diagnostic *record = ARENA_NEW(&output->arena, kjit_diagnostic);
            *record = next;
            LIST_ADD(&output->arena, records, record);
        }
        diagnostics_print(&output->warnings, lists[i]);
    }
    output->info.warnings = buffer_string(&output->warnings);
    output->info.diagnostics = records.items;
    output->info.diagnostic_count = records.count;
    return output->left_out.failed || output->warnings.failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

static kjit_status guard_memory(kjit_output *output, OutputWork *work, void *data) {
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory)) return FAIL_NO_MEMORY();
    output->arena.out_of_memory = &out_of_memory;
    kjit_status status = work(output, data);
    output->arena.out_of_memory = NULL;
    return status;
}

kjit_status output_make(kjit_output **output, OutputWork *work, void *data) {
    kjit_output *made = calloc(1, sizeof *made);
    kjit_status status = made ? guard_memory(made, work, data) : FAIL_NO_MEMORY();
    if (status == KJIT_OK && output)
        *output = made;
    else
        kjit_output_free(made);
    return status;
}

const char *kjit_output_data(const kjit_output *output) { return output ? output->artifact.code.data : ""; }

size_t kjit_output_size(const kjit_output *output) { return output ? output->artifact.code.size : 0; }

const kjit_compile_info *kjit_output_info(const kjit_output *output) { return output ? &output->info : NULL; }

void kjit_output_free(kjit_output *output) {
    if (!output) return;
    kjit_output_free(output->objects);
    arena_free(&output->arena);
    buffer_free(&output->storage);
    buffer_free(&output->request);
    buffer_free(&output->notes);
    buffer_free(&output->left_out);
    buffer_free(&output->warnings);
    free(output);
}
