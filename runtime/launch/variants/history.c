// The first value is bound at once, and so is each in a rotation from its second turn. While only new values come, each
// must last twice as long as the one before to be bound, so that a step counter soon stops making variants. A counter
// that starts again, as a token's position does, is not taken for a rotation.
#include "runtime/launch/variants/history.h"

enum { WAYS = 8, MOST_NOVELTY = 8, ENOUGH = 1 << MOST_NOVELTY, LONGEST_ROTATION = 32 };

static unsigned find_slot(History *history, uint64_t value) {
    unsigned first = (unsigned)(value * 0x9e3779b97f4a7c15u >> 32), weakest = first % HISTORY_SIZE;
    for (unsigned way = 0; way < WAYS; way++) {
        unsigned slot = (first + way) % HISTORY_SIZE;
        if (history->counts[slot] && history->values[slot] == value) return history->novelty = 0, slot;
        if (history->counts[slot] < history->counts[weakest]) weakest = slot;
    }
    if (history->counts[history->latest] && history->novelty < MOST_NOVELTY) history->novelty++;
    history->values[weakest] = value, history->counts[weakest] = 0, history->is_insisted[weakest] = false;
    return weakest;
}

static void note_change(History *history, uint64_t value) {
    uint64_t stride = value - history->values[history->latest];
    bool counts_on = stride == history->stride;
    history->streak = counts_on == history->is_counter ? 0 : history->streak + 1;
    if (history->streak == LONGEST_ROTATION) history->is_counter = counts_on, history->streak = 0;
    history->stride = stride;
    history->stay = 0;
    history->latest = (uint8_t)find_slot(history, value);
}

bool history_note(History *history, uint64_t value, bool insists) {
    if (!history->counts[history->latest] || history->values[history->latest] != value) note_change(history, value);
    history->stay += history->stay < ENOUGH;
    history->is_insisted[history->latest] |= insists;
    uint16_t *count = &history->counts[history->latest];
    *count = insists || *count == ENOUGH ? ENOUGH : *count + 1;
    if (history->is_counter) return history->stay == ENOUGH || history->is_insisted[history->latest];
    return *count >> history->novelty;
}
