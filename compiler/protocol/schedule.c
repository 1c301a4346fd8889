#include "compiler/protocol/schedule.h"

#include <stdio.h>

static bool is_power_of_two(unsigned value) { return value && !(value & (value - 1)); }

bool schedule_parse(Schedule *schedule, const char *text) {
    unsigned axes[2], tile[2], threads[2];
    char more;
    // NOLINTNEXTLINE(cert-err34-c): the widths keep the numbers small
    int count = sscanf(text, " axes=%4u,%4u tile=%4u,%4u block=%4u,%4u %c", &axes[0], &axes[1], &tile[0], &tile[1],
                       &threads[0], &threads[1], &more);
    if (count != 6) return false;
    for (int i = 0; i < 2; i++) {
        if (axes[i] >= MAX_AXES || !is_power_of_two(tile[i]) || tile[i] > MAX_TILE) return false;
        if (!threads[i] || threads[i] > 1024) return false;
        schedule->axes[i] = (uint8_t)axes[i];
        schedule->tile[i] = (uint8_t)tile[i];
        schedule->threads[i] = (uint16_t)threads[i];
    }
    return axes[0] != axes[1] && tile[0] * tile[1] <= MAX_TILE && threads[0] * threads[1] <= 1024;
}
