#include "compiler/protocol/schedule.h"

#include <stdio.h>

static bool is_power_of_two(unsigned value) { return value && !(value & (value - 1)); }

ScheduleText schedule_text(const Schedule *s) {
    ScheduleText made;
    int length = snprintf(made.text, sizeof made.text, "axes=%u,%u tile=%u,%u block=%u,%u", s->axes[0], s->axes[1],
                          s->tile[0], s->tile[1], s->threads[0], s->threads[1]);
    if (s->depth)
        length += snprintf(made.text + length, sizeof made.text - (size_t)length, " stage=%u,%u", s->depth, s->stages);
    if (s->feeders) snprintf(made.text + length, sizeof made.text - (size_t)length, " feed=%u", s->feeders);
    return made;
}

bool schedule_parse(Schedule *schedule, const char *text) {
    unsigned axes[2], tile[2], threads[2], depth = 0, stages = 0, feeders = 0;
    int end = 0;
    // NOLINTBEGIN(cert-err34-c): the widths keep the numbers small
    int count =
        sscanf(text, " axes=%4u,%4u tile=%4u,%4u block=%4u,%4u %nstage=%4u,%4u %nfeed=%2u %n", &axes[0], &axes[1],
               &tile[0], &tile[1], &threads[0], &threads[1], &end, &depth, &stages, &end, &feeders, &end);
    // NOLINTEND(cert-err34-c)
    if (count < 6 || text[end]) return false;
    if (count > 6 && (!is_power_of_two(depth) || depth > MAX_DEPTH || stages < 2 || stages > MAX_STAGES)) return false;
    *schedule = (Schedule){.depth = (uint16_t)depth, .stages = (uint8_t)stages, .feeders = (uint8_t)feeders};
    for (int i = 0; i < 2; i++) {
        if (axes[i] >= MAX_AXES || !is_power_of_two(tile[i]) || tile[i] > MAX_TILE) return false;
        if (!threads[i] || threads[i] > MAX_BLOCK) return false;
        schedule->axes[i] = (uint8_t)axes[i];
        schedule->tile[i] = (uint8_t)tile[i];
        schedule->threads[i] = (uint16_t)threads[i];
    }
    return axes[0] != axes[1] && schedule_lanes(schedule) <= MAX_TILE && feeders < 100 &&
           schedule_threads(schedule) <= MAX_BLOCK;
}

typedef union {
    uint64_t word;
    struct {
        uint64_t axis0 : 3, axis1 : 3, tile0 : 7, tile1 : 7, threads0 : 11, threads1 : 11;
        uint64_t depth : 9, stages : 4, feeders : 9;
    };
} Packed;

uint64_t schedule_pack(const Schedule *s) {
    return (Packed){.axis0 = s->axes[0],
                    s->axes[1],
                    s->tile[0],
                    s->tile[1],
                    s->threads[0],
                    s->threads[1],
                    s->depth,
                    s->stages,
                    s->feeders}
        .word;
}

Schedule schedule_unpack(uint64_t word) {
    Packed p = {word};
    return (Schedule){{p.axis0, p.axis1}, {p.tile0, p.tile1}, {p.threads0, p.threads1}, p.depth, p.stages, p.feeders};
}
