/* Buffers, arrays, textures, and their exchange with other libraries. Include kjit.h, whose rules hold here. */
#ifndef KJIT_MEMORY_H
#define KJIT_MEMORY_H

/* ---- Buffers ---- */

/* Bytes that the device can reach. On the CPU device every kind is host memory. */
typedef struct kjit_buffer kjit_buffer;
/* Keeps freed memory for later stream-ordered allocations. */
typedef struct kjit_pool kjit_pool;

typedef enum {
    KJIT_MEMORY_DEFAULT = 0, /* device memory or, when wrapping, whatever the pointer is */
    KJIT_MEMORY_DEVICE = 1,
    KJIT_MEMORY_MANAGED = 2,
    KJIT_MEMORY_PINNED = 3 /* page-locked host memory */
} kjit_memory_kind;

typedef struct {
    size_t size;
    kjit_memory_kind kind;
    size_t alignment; /* a power of two; it is at least 256 anyway */
    /* Device memory that is allocated in the order of `stream`, from `pool` or else the device's own. Another stream
     * must wait for that one before using it. It needs driver 11.2 and a device with memory_pools. Giving a pool
     * implies it. */
    bool is_stream_ordered;
    kjit_stream *stream;
    kjit_pool *pool;
} kjit_buffer_options;

/* The bytes start undefined. */
KJIT_API kjit_status kjit_buffer_new(kjit_buffer **buffer, kjit_context *context, size_t bytes,
                                     const kjit_buffer_options *options);

typedef struct {
    size_t size;
    kjit_memory_kind kind; /* what the memory must be */
    bool copies;           /* if it is of another kind, or is plain host memory, copy it instead of refusing */
    /* Called exactly once: when the last buffer, array or view is gone and the work queued on it has finished, or as
     * soon as a copy is made. It is not called if wrapping fails. */
    void (*release)(void *owner);
    void *owner;
} kjit_wrap_options;

/* Uses memory that someone else owns. With no context, one is opened on the GPU that the pointer belongs to. */
KJIT_API kjit_status kjit_buffer_wrap(kjit_buffer **buffer, kjit_context *context, void *pointer, size_t bytes,
                                      const kjit_wrap_options *options);

typedef struct {
    size_t bytes;
    kjit_memory_kind kind;
    kjit_context *context; /* kjit_context_device gives its device */
} kjit_buffer_info;

KJIT_API const kjit_buffer_info *kjit_buffer_describe(const kjit_buffer *buffer);
/* The address, which for wrapped memory is the pointer that was given. kjit cannot see what uses it, so from now on the
 * buffer waits for the whole device. */
KJIT_API void *kjit_buffer_data(kjit_buffer *buffer);

/* These follow the work that is queued on their buffers, and return when done. Offsets and sizes are in bytes. A
 * pattern has 1, 2, 4, 8 or 16 of them, which must divide the offset and the size. */
KJIT_API kjit_status kjit_buffer_fill(kjit_buffer *buffer, size_t offset, size_t bytes, const void *pattern,
                                      size_t pattern_bytes);
KJIT_API kjit_status kjit_buffer_copy(kjit_buffer *to, size_t to_offset, kjit_buffer *from, size_t from_offset,
                                      size_t bytes);
KJIT_API kjit_status kjit_buffer_read(kjit_buffer *buffer, size_t offset, size_t bytes, void *host);
KJIT_API kjit_status kjit_buffer_write(kjit_buffer *buffer, size_t offset, size_t bytes, const void *host);
/* These are only queued on the stream. */
KJIT_API kjit_status kjit_buffer_fill_on(kjit_stream *stream, kjit_buffer *buffer, size_t offset, size_t bytes,
                                         const void *pattern, size_t pattern_bytes);
KJIT_API kjit_status kjit_buffer_copy_on(kjit_stream *stream, kjit_buffer *to, size_t to_offset, kjit_buffer *from,
                                         size_t from_offset, size_t bytes);

/* Safe while work that uses it is queued: the memory goes once that is done, and once its arrays are gone too. The call
 * waits, unless a stream that may have used the buffer is being captured. Then kjit_synchronize, kjit_close or another
 * free completes it after the capture, and calls any `release` on its own thread. */
KJIT_API void kjit_buffer_free(kjit_buffer *buffer);
/* The same, but stream-ordered memory goes back in the order of `stream`, and the host does not wait. */
KJIT_API void kjit_buffer_free_on(kjit_stream *stream, kjit_buffer *buffer);

KJIT_API kjit_status kjit_pool_new(kjit_pool **pool, kjit_context *context);
/* Its memory goes back to the device once its buffers are freed too. */
KJIT_API void kjit_pool_free(kjit_pool *pool);

/* ---- Arrays ---- */

/* Elements in a buffer, with a type and a shape. For structs, use KJIT_UNTYPED and count bytes. */
typedef struct kjit_array kjit_array;

#define KJIT_MAX_RANK 64

/* One axis of `count` elements, which start as zero. */
KJIT_API kjit_status kjit_array_new(kjit_array **array, kjit_context *context, kjit_type type, size_t count);
KJIT_API kjit_status kjit_array_from_host(kjit_array **array, kjit_context *context, kjit_type type, size_t count,
                                          const void *host);

typedef struct {
    size_t size;
    bool is_fortran;        /* the first axis changes fastest, rather than the last */
    kjit_memory_kind kind;  /* of new memory, which starts as zero */
    kjit_buffer *buffer;    /* memory to use instead */
    size_t offset;          /* in that buffer, of the element whose indices are all zero, in bytes */
    const int64_t *strides; /* in that buffer, in bytes, for each axis; default: no gaps */
    bool is_read_only;
} kjit_array_options;

/* An array with no elements allocates nothing. The context may be NULL if a buffer is given. */
KJIT_API kjit_status kjit_array_shaped(kjit_array **array, kjit_context *context, kjit_type type, size_t rank,
                                       const int64_t *shape, const kjit_array_options *options);

typedef struct {
    kjit_type type;
    size_t rank, count;
    const int64_t *shape, *strides; /* strides are in bytes */
    size_t offset;
    kjit_buffer *buffer; /* it belongs to the array */
    bool is_fortran;     /* it was made in that order, which its plain copies then use too */
    bool is_contiguous;  /* in its own order */
    bool is_read_only;
    /* It is contiguous, or is an import that has no gaps in Fortran order. Such an import's plain copies are in C
     * order. */
    bool fits_plain_pointer;
} kjit_array_info;

KJIT_API const kjit_array_info *kjit_array_describe(const kjit_array *array);
KJIT_API kjit_type kjit_array_type(const kjit_array *array);
KJIT_API size_t kjit_array_count(const kjit_array *array);
/* The address of the element whose indices are all zero. As with kjit_buffer_data, the array then waits for the whole
 * device. */
KJIT_API void *kjit_array_data(kjit_array *array);

/* Views share the array's memory, and stand for just the elements that they span: see kjit_arg_span. */
/* `count` positions along the first axis, from `first` on. */
KJIT_API kjit_status kjit_array_slice(kjit_array **slice, kjit_array *array, size_t first, size_t count);
/* The positions first, first + step and so on along any axis. The step may be negative. */
KJIT_API kjit_status kjit_array_slice_axis(kjit_array **slice, kjit_array *array, size_t axis, int64_t first,
                                           int64_t count, int64_t step);
/* Axis i of the view is axes[i] of the array. With no `axes`, their order is reversed. */
KJIT_API kjit_status kjit_array_transpose(kjit_array **view, kjit_array *array, const size_t *axes);
/* The same elements in the array's own order. One extent may be -1, for the rest. It fails where that would need a
 * copy. */
KJIT_API kjit_status kjit_array_reshape(kjit_array **view, kjit_array *array, size_t rank, const int64_t *shape);

/* These copy after the work that is queued on the array, and return when done. The host's elements are packed in the
 * array's own order. Of an array that is contiguous or has one axis, the first `count` may be copied; of any other,
 * all. */
KJIT_API kjit_status kjit_array_to_host(kjit_array *array, size_t count, void *host);
KJIT_API kjit_status kjit_array_write(kjit_array *array, size_t count, const void *host);
/* Likewise for all the elements, with the host's own stride in bytes for each axis. */
KJIT_API kjit_status kjit_array_to_host_strided(kjit_array *array, void *host, const int64_t *host_strides);
KJIT_API kjit_status kjit_array_write_strided(kjit_array *array, const void *host, const int64_t *host_strides);

/* Safe while work that uses it is queued: the last array of a buffer frees it, as kjit_buffer_free does. */
KJIT_API void kjit_array_free(kjit_array *array);

/* ---- Tensor maps ---- */

/* A CUtensorMap. Pass it to a parameter that is `const __grid_constant__ CUtensorMap`. */
typedef struct {
    uint64_t opaque[16];
} kjit_tensor_map;

typedef struct {
    size_t size;
    size_t swizzle_bytes;      /* 32, 64 or 128: shuffles a tile's 16-byte pieces in shared memory, within that span */
    size_t l2_promotion_bytes; /* 64, 128 or 256: the least that a copy brings into the L2 cache at once */
} kjit_tensor_map_options;

/* Describes the array to tensor copies, which move one tile at a time. `tile` has a size for each of the array's axes,
 * in their order. A kernel gives a tile's coordinates the other way round, from the contiguous axis on. The map does
 * not keep the array alive, and as with kjit_array_data, the array then waits for the whole device. A store writes
 * whole pieces of 16 bytes, so it also writes what follows a row that ends inside one. */
KJIT_API kjit_status kjit_array_tensor_map(kjit_tensor_map *map, kjit_array *array, size_t rank, const int64_t *tile,
                                           const kjit_tensor_map_options *options);

/* ---- Textures and surfaces ---- */

/* Texels that kernels fetch through a cudaTextureObject_t, and may read and write through a cudaSurfaceObject_t. Pass
 * it to a launch as it is for the first, and as kjit_arg_surface(texture) for the second. */
typedef struct kjit_texture kjit_texture;

typedef enum {
    KJIT_TEXTURE_PLAIN = 0,   /* a copy of an array of 1, 2 or 3 axes, for tex1D, tex2D or tex3D */
    KJIT_TEXTURE_LAYERED = 1, /* the same, but the first of 2 or 3 axes counts layers */
    KJIT_TEXTURE_BUFFER = 2   /* the array's own memory, as one row, for tex1Dfetch */
} kjit_texture_kind;

/* What a coordinate beyond the edge gives. The last two need normalized_coordinates. */
typedef enum {
    KJIT_ADDRESS_CLAMP = 0,
    KJIT_ADDRESS_BORDER = 1, /* zeros */
    KJIT_ADDRESS_WRAP = 2,
    KJIT_ADDRESS_MIRROR = 3
} kjit_address_mode;

typedef enum {
    KJIT_FILTER_POINT = 0,
    KJIT_FILTER_LINEAR = 1 /* for texels that are read as floats */
} kjit_filter_mode;

typedef enum {
    KJIT_READ_ELEMENT = 0,   /* integers as they are, and halves and floats as floats */
    KJIT_READ_NORMALIZED = 1 /* 8-bit and 16-bit integers as floats, from 0 or -1 to 1 */
} kjit_read_mode;

typedef struct {
    size_t size;
    kjit_texture_kind kind;
    unsigned channels; /* 1, 2 or 4. With 2 or 4, they are the array's last axis, which is not counted above. */
    kjit_address_mode address[3]; /* along x, y and z; x runs along the array's last axis */
    kjit_filter_mode filter;
    kjit_read_mode read;
    bool normalized_coordinates; /* from 0 to 1, rather than from 0 to the size */
    bool has_surface;
} kjit_texture_options;

/* The array must be contiguous in C order, and hold floats, halves or integers of up to 32 bits. A buffer texture keeps
 * its memory alive; any other has no further use for it. */
KJIT_API kjit_status kjit_texture_new(kjit_texture **texture, kjit_array *array, const kjit_texture_options *options);

/* These copy all the texels from or to an array of the first one's type and shape. They follow the work that is queued
 * on both, and return when done. */
KJIT_API kjit_status kjit_texture_write(kjit_texture *texture, kjit_array *from);
KJIT_API kjit_status kjit_texture_read(kjit_texture *texture, kjit_array *to);

/* The objects themselves, to put in a struct or in memory, or to give to CUDA; zero if there is none. As with
 * kjit_buffer_data, the texture then waits for the whole device. */
KJIT_API uint64_t kjit_texture_object(kjit_texture *texture);
KJIT_API uint64_t kjit_texture_surface(kjit_texture *texture);

/* Safe while work that uses it is queued, as kjit_buffer_free is. A graph keeps those that its launches were passed. */
KJIT_API void kjit_texture_free(kjit_texture *texture);

/* ---- Other libraries' arrays, with no copy ---- */

/* From <dlpack/dlpack.h>. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* On success the array owns the tensor, and calls its deleter as kjit_wrap_options describes. The context may be NULL.
 */
KJIT_API kjit_status kjit_array_from_dlpack(kjit_array **array, kjit_context *context,
                                            struct DLManagedTensorVersioned *tensor);
KJIT_API kjit_status kjit_array_from_dlpack_legacy(kjit_array **array, kjit_context *context,
                                                   struct DLManagedTensor *tensor);
/* A cheap array for the length of a launch, as a framework's operator needs. It never calls the deleter, and freeing it
 * does not wait: the tensor's owner must keep the memory until the work on it is done. */
KJIT_API kjit_status kjit_array_borrow_dlpack(kjit_array **array, kjit_context *context,
                                              const struct DLManagedTensorVersioned *tensor);
/* These first wait for the work that is queued on the array. The tensor keeps it alive until its deleter is called. */
KJIT_API kjit_status kjit_array_to_dlpack(struct DLManagedTensorVersioned **tensor, kjit_array *array);
KJIT_API kjit_status kjit_array_to_dlpack_legacy(struct DLManagedTensor **tensor, kjit_array *array);

/* The fields of Python's __cuda_array_interface__. */
typedef struct {
    size_t size;
    int version; /* 0 to 3 */
    void *data;
    bool is_read_only;
    const char *typestr; /* such as "<f4" */
    const int64_t *shape;
    size_t rank;
    const int64_t *strides; /* in bytes; NULL for C order */
    size_t stride_count;
    void *stream; /* to wait for first: NULL for none, 1 for the default stream, 2 for the thread's, or a CUstream */
    /* If `buffer` is given, the elements must lie in those bytes; otherwise in the allocation that `data` points into.
     */
    const void *buffer;
    size_t buffer_bytes;
} kjit_array_interface;

/* The context and the options may be NULL. */
KJIT_API kjit_status kjit_array_from_interface(kjit_array **array, kjit_context *context,
                                               const kjit_array_interface *interface, const kjit_wrap_options *options);
/* The caller sets interface->size. It first waits for the work that is queued on the array, and points into the array.
 */
KJIT_API kjit_status kjit_array_to_interface(kjit_array_interface *interface, kjit_array *array);

#endif
