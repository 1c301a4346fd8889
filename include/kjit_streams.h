/* Streams, events and graphs. Include kjit.h, whose rules hold here. */
#ifndef KJIT_STREAMS_H
#define KJIT_STREAMS_H

/* A queue of device work. NULL stands for CUDA's legacy default stream. On the CPU device, work runs as it is queued.
 */
typedef struct kjit_stream kjit_stream;

/* The new stream does not synchronise with the default one. */
KJIT_API kjit_status kjit_stream_new(kjit_stream **stream, kjit_context *context);
/* Uses a CUstream or cudaStream_t of the same CUDA context. Its owner destroys it, after this handle is freed. */
KJIT_API kjit_status kjit_stream_adopt(kjit_stream **stream, kjit_context *context, void *handle);
/* On a GPU, it fails while the stream is being captured. */
KJIT_API kjit_status kjit_stream_synchronize(kjit_stream *stream);
/* The CUstream or cudaStream_t, for other libraries. As on an adopted stream, an array that is used on it then waits
 * for the whole device. */
KJIT_API void *kjit_stream_handle(const kjit_stream *stream);
/* Work that is queued still runs. */
KJIT_API void kjit_stream_free(kjit_stream *stream);

/* Later work on `stream` waits for what is now queued on the others. The host does not wait. */
KJIT_API kjit_status kjit_stream_join(kjit_stream *stream, kjit_stream *const *others, size_t count);
/* Later work on the others waits for what is now queued on `stream`. */
KJIT_API kjit_status kjit_stream_fork(kjit_stream *stream, kjit_stream *const *others, size_t count);

/* A point in a stream. */
typedef struct kjit_event kjit_event;

KJIT_API kjit_status kjit_event_new(kjit_event **event, kjit_context *context);
KJIT_API kjit_status kjit_event_record(kjit_event *event, kjit_stream *stream);
/* The host waits. On a GPU, this and the next two fail for an event that was recorded in a capture. */
KJIT_API kjit_status kjit_event_synchronize(kjit_event *event);
KJIT_API kjit_status kjit_event_is_reached(bool *is_reached, kjit_event *event);
/* Waits for both, which must have been recorded. */
KJIT_API kjit_status kjit_event_elapsed(double *ms, kjit_event *start, kjit_event *end);
/* Later work on the stream waits. */
KJIT_API kjit_status kjit_stream_wait_event(kjit_stream *stream, kjit_event *event);
KJIT_API void kjit_event_free(kjit_event *event);

/* Work that is recorded once and replayed cheaply. It keeps its kernels and arrays alive. */
typedef struct kjit_graph kjit_graph;

/* From now on, the launches, copies and fills on the stream are recorded instead of run. So are those on a stream that
 * waits for it, which it must join again before the end. The default stream cannot be captured. */
KJIT_API kjit_status kjit_capture_begin(kjit_stream *stream);
KJIT_API kjit_status kjit_capture_end(kjit_graph **graph, kjit_stream *stream);
KJIT_API kjit_status kjit_graph_launch(kjit_graph *graph, kjit_stream *stream);
KJIT_API void kjit_graph_free(kjit_graph *graph);

#endif
