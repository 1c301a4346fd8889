// printf, assertions, traps and hints.
#include "base/clock.h"
#include "runtime/device/cpu/meaning.h"

#include <stdio.h>

enum { WIDEST_FIELD = 4096 };

// Strings are read where they lie, so each must end inside its object.
static const char *string_at(Thread thread, uint64_t address, uint64_t most) {
    Window window;
    const char *text = memory_locate(thread, address, 1, ACCESS_READ, &window);
    uint64_t room = window.start + window.size - address;
    if (most > room && !memchr(text, 0, room)) memory_locate(thread, address, room + 1, ACCESS_READ, &window);
    return text;
}

typedef struct {
    const Call *call;
    const char *at;
    uint32_t next;
    Buffer *out;
} Formatter;

static Value next_value(Formatter *formatter) {
    const Call *call = formatter->call;
    return formatter->next < call->thread.op->argument_count ? call->x[formatter->next++] : 0;
}

static int read_number(Formatter *formatter) {
    int number = 0;
    if (*formatter->at == '*') formatter->at++, number = (int)next_value(formatter);
    for (; *formatter->at >= '0' && *formatter->at <= '9'; formatter->at++)
        number = number < WIDEST_FIELD ? 10 * number + *formatter->at - '0' : number;
    return number > WIDEST_FIELD ? WIDEST_FIELD : number < -WIDEST_FIELD ? -WIDEST_FIELD : number;
}

// The host is only ever given a format that was put together here, with an argument of the type that it names.
static void print_conversion(Formatter *formatter) {
    const char *start = formatter->at++;
    int flags = (int)strspn(formatter->at, "-+ #0");
    formatter->at += flags;
    int width = read_number(formatter),
        precision = *formatter->at == '.' ? (formatter->at++, read_number(formatter)) : -1;
    size_t modifiers = strspn(formatter->at, "hlzjtL");
    unsigned spare = !modifiers ? 32 : *formatter->at != 'h' ? 0 : modifiers == 1 ? 48 : 56;
    formatter->at += modifiers;
    char conversion = *formatter->at, format[24];
    formatter->at += conversion != '\0';
    if (!conversion || !strchr("diouxXcfFeEgGaAsp", conversion)) {
        buffer_add(formatter->out, start, conversion == '%' ? 1 : (size_t)(formatter->at - start));
        return;
    }
    Value value = next_value(formatter);
    snprintf(format, sizeof format, "%%%.*s*.*%s%c", flags < 8 ? flags : 8, start + 1,
             strchr("diouxX", conversion) ? "ll" : "", conversion);
    if (conversion == 'd' || conversion == 'i')
        buffer_printf(formatter->out, format, width, precision, (long long)(value << spare) >> spare);
    else if (strchr("ouxX", conversion))
        buffer_printf(formatter->out, format, width, precision, (unsigned long long)(value << spare >> spare));
    else if (conversion == 'c')
        buffer_printf(formatter->out, format, width, precision, (int)value);
    else if (conversion == 'p')
        buffer_printf(formatter->out, format, width, precision, host_pointer(value));
    else if (conversion == 's')
        buffer_printf(formatter->out, format, width, precision,
                      value
                          ? string_at(formatter->call->thread, value, precision < 0 ? UINT64_MAX : (uint64_t)precision)
                          : "(null)");
    else
        buffer_printf(formatter->out, format, width, precision, as_double(value));
}

// Like the driver, this is the one thing that the library writes to the host's standard output.
static Value print(const Call *call) {
    Buffer *out = &call->thread.warp->worker->printed;
    Formatter formatter = {call, string_at(call->thread, call->x[0], UINT64_MAX), 1, out};
    buffer_truncate(out, 0);
    while (*formatter.at)
        if (*formatter.at == '%')
            print_conversion(&formatter);
        else
            buffer_add(out, formatter.at++, 1);
    fwrite(buffer_string(out), 1, out->size, stdout);
    call->thread.warp->wrote = true;
    return call->thread.op->argument_count - 1;
}

static Value assertion_failed(const Call *call) {
    thread_fail(call->thread, "the assertion `%s` failed", string_at(call->thread, call->x[0], UINT64_MAX));
}

static Value trap(const Call *call) {
    thread_fail(call->thread, "%s was reached", builtins[call->thread.op->node->builtin].name);
}

static Value assume(const Call *call) {
    if (!call->x[0] && run_of(call->thread.warp)->checker)
        thread_fail(call->thread, "the condition of __builtin_assume is false");
    return 0;
}

static Value assume_aligned(const Call *call) {
    Value offset = call->thread.op->node->children.count > 2 ? call->x[2] : 0;
    if ((call->x[0] - offset) & (call->x[1] - 1) && run_of(call->thread.warp)->checker)
        thread_fail(call->thread, "the address given to __builtin_assume_aligned is not aligned");
    return call->x[0];
}

static Value check_index(const Call *call) {
    if (call->x[1] >= call->x[2])
        thread_fail(call->thread, "out-of-bounds index %lld on %s, which has %lld elements", (long long)call->x[1],
                    string_at(call->thread, call->x[3], UINT64_MAX), (long long)call->x[2]);
    return call->x[0];
}

LANE_FUNCTION(give_way, call->thread.warp->polled = true)
// A cycle is a nanosecond. Reading the clock is progress, since a loop may be waiting for it alone.
LANE_FUNCTION(read_clock, (call->thread.warp->wrote = true, clock_nanoseconds()))
LANE_FUNCTION(first_argument, x[0])
LANE_FUNCTION(do_nothing, 0)

const Meaning system_meanings[] = {
    {BUILTIN_printf, .lane = print},
    {BUILTIN___assertfail, .lane = assertion_failed},
    {BUILTIN___trap, .lane = trap},
    {BUILTIN___builtin_unreachable, .lane = trap},
    {BUILTIN___builtin_assume, .lane = assume},
    {BUILTIN___builtin_expect, .lane = first_argument},
    {BUILTIN___builtin_assume_aligned, .lane = assume_aligned},
    {BUILTIN___kjit_check_index, .lane = check_index},
    {BUILTIN___kjit_opaque, .lane = first_argument},
    {BUILTIN___kjit_fp8, .lane = first_argument},
    {BUILTIN___kjit_microscaling, .lane = first_argument},
    {BUILTIN___kjit_keep_apart, .lane = do_nothing},
    {BUILTIN_clock, .lane = read_clock},
    {BUILTIN_clock64, .lane = read_clock},
    {BUILTIN___nanosleep, .lane = give_way},
    {0},
};
