// The first value is bound at once, and so is each in a rotation from its second turn. While only new values come, each
// must last twice as long as the one before to be bound, so that a step counter soon stops making variants.
#include "runtime/launch/variants/history.h"

enum { WAYS = 8, MOST_NOVELTY = 8, ENOUGH = 1 << MOST_NOVELTY };

static unsigned find_slot(History *history, uint64_t value) {
    unsigned first = (unsigned)(value * 0x9e3779b97f4a7c15u >> 32), weakest = first % HISTORY_SIZE;
    for (unsigned way = 0; way < WAYS; way++) {
        unsigned slot = (first + way) % HISTORY_SIZE;
        if (history->counts[slot] && history->values[slot] == value) return history->novelty = 0, slot;
        if (history->counts[slot] < history->counts[weakest]) weakest = slot;
    }
    if (history->counts[history->latest] && history->novelty < MOST_NOVELTY) history->novelty++;
    history->values[weakest] = value, history->counts[weakest] = 0;
    return weakest;
}

bool history_note(History *history, uint64_t value, bool insists) {
    if (!history->counts[history->latest] || history->values[history->latest] != value)
        history->latest = (uint8_t)find_slot(history, value);
    uint16_t *count = &history->counts[history->latest];
    *count = insists || *count == ENOUGH ? ENOUGH : *count + 1;
    return *count >> history->novelty;
}
