// A copy of a ledger, as rows and as a table.
#include "base/arena.h"
#include "base/error.h"
#include "runtime/profile/ledger.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct kjit_profile {
    Arena arena;
    LIST(kjit_profile_row) rows;
    Buffer text;
};

// The caller holds the lock.
static kjit_status copy_rows(kjit_profile *profile, const Ledger *ledger) {
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory)) return FAIL_NO_MEMORY();
    profile->arena.out_of_memory = &out_of_memory;
    for (const Account *account = ledger->accounts; account; account = account->next) {
        if (!account->row.launches) continue;
        kjit_profile_row row = account->row;
        row.name = arena_string(&profile->arena, row.name);
        row.reasons = arena_string(&profile->arena, row.reasons);
        LIST_ADD(&profile->arena, profile->rows, row);
    }
    profile->arena.out_of_memory = NULL;
    return KJIT_OK;
}

static int longest_first(const void *left, const void *right) {
    const kjit_profile_row *a = left, *b = right;
    return a->gpu_ms != b->gpu_ms ? (a->gpu_ms < b->gpu_ms) - (a->gpu_ms > b->gpu_ms) : strcmp(a->name, b->name);
}

// A figure that is not known is a dash.
static void print_figure(Buffer *out, int width, int decimals, double figure, const char *unit) {
    if (figure > 0)
        buffer_printf(out, "%*.*f%s", width - (int)strlen(unit), decimals, figure, unit);
    else
        buffer_printf(out, "%*s", width, "-");
}

static void print_row(Buffer *out, const kjit_profile_row *row, int name_width) {
    buffer_printf(out, "%-*s%10" PRIu64, name_width, row->name, row->launches);
    print_figure(out, 12, 3, row->gpu_ms, "");
    print_figure(out, 12, 1, row->timed_launches ? 1000 * row->gpu_ms / (double)row->timed_launches : 0, "");
    print_figure(out, 12, 1, row->compile_ms, "");
    print_figure(out, 13, 1, row->variant_compile_ms, "");
    print_figure(out, 9, 2, row->gain, "x");
    buffer_text(out, "\n");
    if (row->timed_launches < row->launches)
        buffer_printf(out, "    not timed: %" PRIu64 " launches, which were captured or had not ended\n",
                      row->launches - row->timed_launches);
    for (const char *line = row->reasons; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        buffer_printf(out, "    %.*s\n", length, line);
        line += length;
    }
}

static void print_table(kjit_profile *profile, const char *device) {
    size_t name_width = strlen("kernel");
    LIST_EACH (row, profile->rows)
        if (strlen(row->name) > name_width) name_width = strlen(row->name);
    buffer_printf(&profile->text, "kjit's profile on %s\n%-*s%10s%12s%12s%12s%13s%9s\n", device, (int)name_width,
                  "kernel", "launches", "GPU ms", "us each", "compile ms", "variants ms", "gain");
    LIST_EACH (row, profile->rows) print_row(&profile->text, row, (int)name_width);
}

static kjit_status fill(kjit_profile *profile, Ledger *ledger, const char *device) {
    pthread_mutex_lock(&ledger->lock);
    ledger_collect(ledger);
    kjit_status status = copy_rows(profile, ledger);
    pthread_mutex_unlock(&ledger->lock);
    TRY(status);
    if (profile->rows.count) qsort(profile->rows.items, profile->rows.count, sizeof(kjit_profile_row), longest_first);
    print_table(profile, device);
    return profile->text.failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

kjit_status kjit_profile_take(kjit_profile **profile, kjit_context *context) {
    REQUIRE(profile);
    *profile = NULL;
    REQUIRE(context);
    if (!context->ledger)
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "this context keeps no profile; open it with `profile`, or set KJIT_PROFILE=1");
    const kjit_device_info *device = kjit_context_device(context);
    if (cuda_is_forked && device->kind == KJIT_DEVICE_GPU) return cuda_refuse_fork();
    kjit_profile *made = calloc(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    kjit_status status = fill(made, context->ledger, device->name);
    if (status == KJIT_OK)
        *profile = made;
    else
        kjit_profile_free(made);
    return status;
}

const kjit_profile_row *kjit_profile_at(const kjit_profile *profile, size_t index) {
    return profile && index < profile->rows.count ? &profile->rows.items[index] : NULL;
}

const char *kjit_profile_text(const kjit_profile *profile) { return profile ? buffer_string(&profile->text) : ""; }

void kjit_profile_free(kjit_profile *profile) {
    if (!profile) return;
    arena_free(&profile->arena);
    buffer_free(&profile->text);
    free(profile);
}
