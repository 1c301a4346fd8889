// kjit-worker: the helper process, which holds clang and NVRTC so that the host need not.
#include "base/stamp.h"
#include "compiler/front/front.h"
#include "compiler/pipeline.h"
#include "compiler/worker/nvrtc.h"
#include "compiler/worker/watchdog.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// Returns whether to go on serving.
static bool answer(Nvrtc *nvrtc, Bytes packed) {
    Arena arena = {0};
    Request request;
    if (!request_unpack(&request, &arena, packed)) return false;
    // With no folder to be in, relative paths must find nothing.
    if (chdir(request.directory) != 0 && chdir("/proc/self/fdinfo") != 0) return false;
    Compilation compilation = {.request = &request, .nvrtc = nvrtc, .arena = &arena};
    watchdog_begin(&request);
    pipeline_run(&compilation);
    watchdog_end();

    Buffer artifact = {0}, bytes = {0};
    if (compilation.status == KJIT_OK) artifact_pack(&compilation.artifact, &artifact);
    Reply reply = {.status = compilation.status,
                   .diagnostics = buffer_bytes(&compilation.packed_diagnostics),
                   .artifact = buffer_bytes(&artifact),
                   .dependencies = compilation.dependencies.list,
                   .is_uncacheable = compilation.is_uncacheable || compilation.dependencies.has_changed,
                   .nvrtc_microseconds = compilation.nvrtc_microseconds,
                   .nvrtc_version = nvrtc_version(nvrtc),
                   .clang_version = front_clang_version(&arena)};
    reply_pack(&reply, &bytes);
    bool is_whole = !compilation.packed_diagnostics.failed && !artifact.failed && !bytes.failed;
    bool sent = is_whole && frame_send(WORKER_SOCKET, buffer_bytes(&bytes), NULL) == 0;
    buffer_free(&artifact);
    buffer_free(&bytes);
    compilation_free(&compilation);
    arena_free(&arena);
    return sent && !watchdog_want_restart();
}

static void serve(void *nvrtc_path) {
    // The host reads standard error only to learn why a helper did not start. Standard output is /dev/null.
    dup2(STDOUT_FILENO, STDERR_FILENO);
    Nvrtc *nvrtc = nvrtc_at(nvrtc_path);
    Buffer packed = {0};
    while (frame_receive(WORKER_SOCKET, &packed, NULL) == 0 && answer(nvrtc, buffer_bytes(&packed)))
        buffer_truncate(&packed, 0);
    shutdown(WORKER_SOCKET, SHUT_RDWR);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("kjit-worker is started by the kjit library; run kjit instead\n", stderr);
        return 2;
    }
    if (strcmp(argv[2], build_stamp) != 0) return EXIT_OTHER_BUILD;
    // Descriptors that the host left open would keep its pipes and files alive.
    if (syscall(SYS_close_range, WORKER_SOCKET + 1, ~0u, 0) != 0)
        for (int descriptor = WORKER_SOCKET + 1; descriptor < 4096; descriptor++) close(descriptor);
    // Whatever clang or NVRTC may write, a file size limit is to be an error and not a death.
    signal(SIGXFSZ, SIG_IGN);
    // clang and NVRTC take options from the environment, such as CPATH and NVRTC_APPEND_FLAGS, which
    // is no part of the cache key. The loader has already read what it needs.
    clearenv();
    // Each compile would otherwise hand its memory back and fault it in again, which is a tenth of its time.
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    int error = watchdog_supervise(serve, argv[1]);
    if (error) fprintf(stderr, "it cannot make a thread, for lack of memory or of processes: %s\n", strerror(error));
    _exit(error ? EXIT_FAILURE : EXIT_SUCCESS);
}
