// What the checker says of each kind of race.
#include "runtime/device/cpu/checker/checker.h"

#include <inttypes.h>

// A race of volatile accesses is a warning only if no thread ever tests the word, which only the launch's end can tell.
struct Suspicion {
    uint64_t address;
    const Op *op;
    const char *text; // NULL once it is withdrawn
};

static const struct {
    const char *name, *cause;
    bool is_error;
} kinds[] = {
    [RACE] = {"data race", "", true},
    [RACE_OF_EQUAL_STORES] = {"stores of the same value race", "", false},
    [RACE_OF_SCOPES] = {"data race", "; an atomic of block scope is not atomic for another block", true},
    [RACE_WITHOUT_ACQUIRE] = {"data race",
                              "; this thread has read the flag that releases it, but needs a fence after that", false},
    [RACE_IN_OTHER_ORDER] = {"possible data race",
                             " if the two take their lock in the other order; that thread needs a fence, wide enough "
                             "for both, after it has taken the lock",
                             false},
    [RACE_OF_VOLATILES] = {"data race", "; volatile does not order accesses", false},
};

static Buffer describe_race(const Event *event, uint64_t offset, RaceKind kind, const Access *old, uint32_t lanes) {
    const Run *run = run_of(event->thread.warp);
    Buffer text = report_begin(event->thread);
    buffer_printf(&text, "%s on byte %" PRIu64 " of ", kinds[kind].name, offset);
    describe_window(event->thread, event->window, &text);
    buffer_printf(&text, ": nothing orders this %s %s the %s at ", event->kind & WRITES ? "write" : "read",
                  kind == RACE_IN_OTHER_ORDER ? "before" : "after", old->writes ? "write" : "read");
    describe_site(run, &run->program->code.items[old->op], &text);
    buffer_text(&text, " by ");
    describe_thread(run, old->block, old->warp * LANES + LANES - 1 - (unsigned)__builtin_clz(lanes), &text);
    buffer_text(&text, kinds[kind].cause);
    return text;
}

static void suspect(Checker *checker, uint64_t address, const Op *op, Buffer *text) {
    const char *kept = buffer_keep(text, &checker->arena).data;
    Suspicion *suspicion = ARENA_NEW(&checker->arena, Suspicion);
    *suspicion = (Suspicion){address, op, kept};
    LIST_ADD(&checker->arena, checker->suspicions, suspicion);
    map_put(&checker->arena, &checker->suspects, KEY_OF(address), suspicion);
}

// Each line is warned of once, and so is each word with volatile races.
void report_race(const Event *event, uint64_t offset, RaceKind kind, const Access *old, uint32_t lanes) {
    Checker *checker = checker_of(event->thread);
    const Op *op = event->thread.op;
    uint64_t address = unique_address(event->window, offset);
    if (!kinds[kind].is_error) {
        if (map_get(&checker->warned, KEY_OF(op))) return;
        if (kind == RACE_OF_VOLATILES && map_get(&checker->suspects, KEY_OF(address))) return;
        map_put(&checker->arena, &checker->warned, KEY_OF(op), op);
    }
    Buffer text = describe_race(event, offset, kind, old, lanes);
    if (kinds[kind].is_error) report_fail(event->thread, &text);
    if (kind == RACE_OF_VOLATILES)
        suspect(checker, address, op, &text);
    else
        report_warn(run_of(event->thread.warp), op, &text);
}

void report_flag(Checker *checker, uint64_t address) {
    Suspicion *suspicion = checker->suspects.count ? map_get(&checker->suspects, KEY_OF(address)) : NULL;
    if (suspicion) suspicion->text = NULL;
}

void checker_finish(Run *run) {
    LIST_EACH (suspicion, run->checker->suspicions) {
        Buffer text = {0};
        if (!(*suspicion)->text) continue;
        buffer_text(&text, (*suspicion)->text);
        report_warn(run, (*suspicion)->op, &text);
    }
}
