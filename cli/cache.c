#include "base/nearest.h"
#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int fill(Invocation *invocation) {
    if (invocation->words.count < 2 || !invocation->compile.arch) die(EXIT_USAGE, "cache fill needs FILE and --arch");
    // Each FILE is a module by itself.
    take_linked_sources(invocation, 0);
    kjit_context *context = open_context("none");
    for (uint32_t i = 1; i < invocation->words.count; i++)
        must(kjit_cache_fill(context, invocation->words.items[i], &invocation->compile));
    kjit_close(context);
    return 0;
}

int command_cache(Invocation *invocation) {
    static const char *const actions[] = {
        [KJIT_CACHE_STATS] = "stats", [KJIT_CACHE_VERIFY] = "verify", [KJIT_CACHE_CLEAR] = "clear", "fill"};
    Nearest nearest = {.typed = invocation->words.count ? invocation->words.items[0] : ""};
    if (strcmp(nearest.typed, "fill") == 0) return fill(invocation);
    size_t action = 0;
    for (; action < COUNT_OF(actions) && strcmp(actions[action], nearest.typed) != 0; action++)
        nearest_consider(&nearest, actions[action]);
    if (action == COUNT_OF(actions) || invocation->words.count != 1)
        die(EXIT_USAGE, "cache takes one of stats, verify and clear, or fill FILE%s",
            action == COUNT_OF(actions) ? nearest_hint(&nearest) : "");
    kjit_context *context = open_context("none");
    kjit_cache_report report = {.size = sizeof report};
    must(kjit_cache_inspect(&report, context, (kjit_cache_action)action));
    printf("folder:  %s\n", report.dir[0] ? report.dir : "none");
    if (report.objection) printf("unused:  %s\n", report.objection);
    if (action != KJIT_CACHE_STATS)
        printf("removed: %" PRIu64 "%s\n", report.removed, action == KJIT_CACHE_VERIFY ? " damaged" : "");
    printf("files:   %" PRIu64 "\nbytes:   %" PRIu64 "\nlimit:   %" PRIu64 "\n", report.files, report.bytes,
           report.limit);
    kjit_close(context);
    return 0;
}
