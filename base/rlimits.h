// The limits of `ulimit`, as the likely cause of a failure. A helper inherits its host's.
#ifndef BASE_RLIMITS_H
#define BASE_RLIMITS_H

typedef struct {
    char text[256];
} LimitsNote;

// The end of a message, such as "; memory is limited to 244 MiB (ulimit -v)", or "" with no limits.
LimitsNote rlimits_note(void);

#endif
