// What a launch says when a thread goes wrong. The first failure ends the launch.
#include "runtime/device/cpu/machine.h"

#include <inttypes.h>
#include <stdio.h>

static SourcePlace site_of(const Run *run, const Op *op) {
    return source_place(run->program->module, op->node->position);
}

void describe_site(const Run *run, const Op *op, Buffer *text) {
    SourcePlace place = site_of(run, op);
    buffer_printf(text, "%s:%u:%u", place.file, place.line, place.column);
}

static void describe_index(const char *what, uint64_t number, const unsigned size[3], Buffer *text) {
    buffer_printf(text, "%s (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", what, number % size[0],
                  number / size[0] % size[1], number / size[0] / size[1]);
}

void describe_thread(const Run *run, uint64_t block, unsigned thread, Buffer *text) {
    describe_index("block", block, run->launch->grid, text);
    describe_index(", thread", thread, run->launch->block, text);
}

static const Node *first_variable(const Node *node) {
    if (!node || node->kind == NODE_VARIABLE) return node;
    const Node *found = NULL;
    for (uint32_t i = 0; i < node->children.count && !found; i++) found = first_variable(CHILD(node, i));
    return found;
}

const char *blame_variable(Thread thread, const Node *expression) {
    const Node *found = first_variable(expression);
    char *text = thread.warp->worker->blamed;
    if (found) snprintf(text, sizeof thread.warp->worker->blamed, " ('%.100s')", found->variable->name);
    return found ? text : "";
}

Buffer report_begin(Thread thread) {
    Buffer text = {0};
    describe_thread(run_of(thread.warp), thread.warp->block->number, thread.warp->number * LANES + thread.lane, &text);
    buffer_text(&text, ": ");
    return text;
}

void report_late_visit(Thread thread, const Block *owner) {
    thread_fail(
        thread,
        "the block of rank %u may end before this use of its shared memory; sync the cluster before any block ends",
        owner->rank);
}

void run_fail(Run *run, kjit_status status, SourcePlace place, const char *message) {
    pthread_mutex_lock(&run->lock);
    if (!run->has_failed) {
        run->status = status;
        diagnostic_add(&run->report, KJIT_SEVERITY_ERROR, place, "%s", message);
        run->has_failed = true;
    }
    pthread_mutex_unlock(&run->lock);
}

void report_fail(Thread thread, Buffer *text) {
    Run *run = run_of(thread.warp);
    run_fail(run, run->checker ? KJIT_ERROR_CHECK : KJIT_ERROR_FAULT, site_of(run, thread.op), buffer_string(text));
    buffer_free(text);
    longjmp(thread.warp->worker->abandon, 1);
}

// Only the checker warns, and it has one worker.
void report_warn(Run *run, const Op *op, Buffer *text) {
    diagnostic_add(&run->warnings, KJIT_SEVERITY_WARNING, site_of(run, op), "%s", buffer_string(text));
    buffer_free(text);
}

void thread_fail(Thread thread, const char *format, ...) {
    Buffer text = report_begin(thread);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    report_fail(thread, &text);
}
