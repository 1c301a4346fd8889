/* Where a context's time has gone. Include kjit.h, whose rules hold here. */
#ifndef KJIT_PROFILE_H
#define KJIT_PROFILE_H

/* A kernel, or a graph. It may gain fields at its end. */
typedef struct {
    const char *name;        /* a graph's is such as "graph 1" */
    uint64_t launches;       /* a graph's replays are in its own row, and not in those of its kernels */
    uint64_t timed_launches; /* those that have ended, unless another library captured them */
    double gpu_ms;           /* of the timed launches together */
    double compile_ms;       /* of the compile that made it, which the other kernels of its module share */
    double variant_compile_ms;
    /* These two describe the kind of launch that has come most often. */
    double gain;         /* the general kernel's time over that of the variant in use; 0 if they were not compared */
    const char *reasons; /* a line for each reason why it got no more */
} kjit_profile_row;

/* A copy of the figures at one moment. */
typedef struct kjit_profile kjit_profile;

/* The context must have been opened with `profile`, or under $KJIT_PROFILE. It does not wait for queued launches. */
KJIT_API kjit_status kjit_profile_take(kjit_profile **profile, kjit_context *context);
/* Each kernel or graph that has been launched, freed ones too, from the one that took longest. Then NULL. */
KJIT_API const kjit_profile_row *kjit_profile_at(const kjit_profile *profile, size_t index);
/* The table that $KJIT_PROFILE prints. */
KJIT_API const char *kjit_profile_text(const kjit_profile *profile);
KJIT_API void kjit_profile_free(kjit_profile *profile);

#endif
