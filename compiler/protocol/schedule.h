// Which hardware block, thread and register runs each launched thread.
#ifndef COMPILER_PROTOCOL_SCHEDULE_H
#define COMPILER_PROTOCOL_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_AXES = 8, MAX_TILE = 64 };

// A block lies on two of the launch's axes, and neighbouring threads on the first. Along the others it is one wide.
typedef struct {
    uint8_t axes[2];
    uint8_t tile[2];     // the launched threads that each hardware thread runs
    uint16_t threads[2]; // in a block
} Schedule;

#define SCHEDULE_FORMAT "axes=%u,%u tile=%u,%u block=%u,%u"
#define SCHEDULE_PARTS(schedule)                                                                           \
    (schedule).axes[0], (schedule).axes[1], (schedule).tile[0], (schedule).tile[1], (schedule).threads[0], \
        (schedule).threads[1]

// Returns false unless the text has that format, and numbers that some kernel could take.
bool schedule_parse(Schedule *schedule, const char *text);

#endif
