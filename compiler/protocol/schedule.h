// Which hardware block, thread and register runs each launched thread, and what passes through shared memory.
#ifndef COMPILER_PROTOCOL_SCHEDULE_H
#define COMPILER_PROTOCOL_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_AXES = 8, MAX_TILE = 64, MAX_BLOCK = 1024, MAX_DEPTH = 256, MAX_STAGES = 8 };

// A block lies on two of the launch's axes, and neighbouring threads on the first. Along the others it is one wide.
// Where blocks are merged, the axes are the grid's and the tile is of whole blocks. `threads` are then both 1, or else
// they count warps, each of which runs a whole tile.
typedef struct {
    uint8_t axes[2];
    uint8_t tile[2];     // the launched threads that each hardware thread runs
    uint16_t threads[2]; // in a block
    uint16_t depth;      // the turns of a loop that one stage holds, or zero if nothing is staged
    uint8_t stages;
    uint8_t feeders; // the threads that only copy, for each that computes
} Schedule;

typedef struct {
    char text[80];
} ScheduleText;

// Such as "axes=0,1 tile=4,8 block=16,8 stage=16,3 feed=1". The last part, or the last two, may be missing.
ScheduleText schedule_text(const Schedule *schedule);
// Returns false unless the text has that format, and numbers that some kernel could take.
bool schedule_parse(Schedule *schedule, const char *text);

// As one word, which a launch can read without a lock. No schedule is zero.
uint64_t schedule_pack(const Schedule *schedule);
Schedule schedule_unpack(uint64_t word);

static inline bool is_side_of(const Schedule *schedule, unsigned axis) {
    return schedule->axes[0] == axis || schedule->axes[1] == axis;
}

static inline unsigned computing_threads(const Schedule *schedule) {
    return (unsigned)schedule->threads[0] * schedule->threads[1];
}

static inline unsigned schedule_threads(const Schedule *schedule) {
    return computing_threads(schedule) * (1u + schedule->feeders);
}

static inline int64_t schedule_lanes(const Schedule *schedule) {
    return (int64_t)schedule->tile[0] * schedule->tile[1];
}

// The launched threads that a block runs along one side.
static inline int64_t schedule_width(const Schedule *schedule, unsigned side) {
    return (int64_t)schedule->tile[side] * schedule->threads[side];
}

#endif
