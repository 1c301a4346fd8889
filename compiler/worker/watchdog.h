// Keeps the helper within its time and memory, and ends it when the host is gone.
#ifndef COMPILER_WORKER_WATCHDOG_H
#define COMPILER_WORKER_WATCHDOG_H

#include "compiler/protocol/request.h"

// Runs `serve` on a thread with a large stack, and watches it until it returns. A limit that is passed, or a crash, is
// sent as the reply to the current request, and ends the process. Returns 0, or an errno value if there can be no
// thread.
int watchdog_supervise(void (*serve)(void *data), void *data);
void watchdog_begin(const Request *request);
void watchdog_enter_nvrtc(void);
// After this, only the caller may reply.
void watchdog_end(void);
// Whether the process has grown so much that a fresh one should replace it.
bool watchdog_want_restart(void);

#endif
