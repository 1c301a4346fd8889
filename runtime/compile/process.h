// One helper process, as the library sees it: how it is started and ended, and why it died.
#ifndef RUNTIME_COMPILE_PROCESS_H
#define RUNTIME_COMPILE_PROCESS_H

#include "kjit.h"

#include <sys/types.h>

// Zero is no helper.
typedef struct {
    pid_t pid;
    int socket;
    int complaints; // its standard error, until it has first answered; then zero
} Worker;

typedef struct {
    int status;          // as from waitpid; zero if it had to be killed, or the host reaped it
    char complaint[512]; // why it could not start, if it or the loader said
} Ending;

kjit_status worker_start(Worker *worker, const char *program, const char *nvrtc);
void worker_note_answer(Worker *worker);
// One that has hung up is given time to exit, so that its own status is known. Any other is killed.
Ending worker_end(Worker *worker, bool has_hung_up);
kjit_status worker_explain(const Ending *ending, const char *program);

#endif
