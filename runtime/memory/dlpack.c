// The exchange of arrays through DLPack.
#include "base/error.h"
#include "runtime/memory/foreign.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>

static const uint8_t type_codes[] = {
    [KJIT_UNTYPED] = kDLUInt, [KJIT_BOOL] = kDLBool,   [KJIT_I8] = kDLInt,      [KJIT_U8] = kDLUInt,
    [KJIT_I16] = kDLInt,      [KJIT_U16] = kDLUInt,    [KJIT_I32] = kDLInt,     [KJIT_U32] = kDLUInt,
    [KJIT_I64] = kDLInt,      [KJIT_U64] = kDLUInt,    [KJIT_F32] = kDLFloat,   [KJIT_F64] = kDLFloat,
    [KJIT_F16] = kDLFloat,    [KJIT_BF16] = kDLBfloat, [KJIT_C64] = kDLComplex, [KJIT_C128] = kDLComplex};

// The codes of the floats of 8 bits and fewer, which older releases of the header lack.
enum { FIRST_SMALL_FLOAT = 7, LAST_SMALL_FLOAT = 17 };

// A kernel's small floats are structs of one byte.
static DLDataType type_as_stored(DLDataType type) {
    bool is_small_float = type.code >= FIRST_SMALL_FLOAT && type.code <= LAST_SMALL_FLOAT;
    return is_small_float && type.bits * type.lanes == 8 ? (DLDataType){kDLUInt, 8, 1} : type;
}

static uint64_t data_of(const DLTensor *tensor) {
    return tensor->data ? (uintptr_t)tensor->data + tensor->byte_offset : 0;
}

static kjit_status check_version(const DLManagedTensorVersioned *tensor) {
    if (tensor->version.major == 1) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "the tensor's DLPack version is %u.%u, and kjit knows major version 1",
                tensor->version.major, tensor->version.minor);
}

static kjit_status read_layout(Layout *layout, const DLTensor *tensor) {
    DLDataType given = type_as_stored(tensor->dtype);
    kjit_type type = KJIT_BOOL;
    int64_t strides[KJIT_MAX_RANK];
    while (type < COUNT_OF(type_codes) && (type_codes[type] != given.code || 8 * kjit_type_size(type) != given.bits))
        type++;
    if (type == COUNT_OF(type_codes) || given.lanes != 1)
        return FAIL(KJIT_ERROR_ARGUMENT, "the tensor has an unknown type: code %d, %d bits, %d lanes", given.code,
                    given.bits, given.lanes);
    if (tensor->ndim < 0) return FAIL(KJIT_ERROR_ARGUMENT, "the tensor has the negative rank %d", tensor->ndim);
    for (int axis = 0; tensor->strides && axis < tensor->ndim && axis < KJIT_MAX_RANK; axis++)
        if (__builtin_mul_overflow(tensor->strides[axis], kjit_type_size(type), &strides[axis]))
            return FAIL(KJIT_ERROR_ARGUMENT, "the array's extent overflows");
    return layout_make(layout, type, (size_t)tensor->ndim, tensor->shape, tensor->strides ? strides : NULL, false);
}

static kjit_status import(kjit_array **array, kjit_context *context, const DLTensor *tensor, bool is_read_only,
                          void (*delete)(void *), void *owner) {
    DLDeviceType where = tensor->device.device_type;
    bool is_host = where == kDLCPU || where == kDLCUDAHost,
         is_cpu_device = kjit_context_device(context)->kind == KJIT_DEVICE_CPU;
    if (!is_host && where != kDLCUDA && where != kDLCUDAManaged)
        return FAIL(KJIT_ERROR_ARGUMENT, "the tensor is on a device of type %d, which is neither CUDA nor the CPU",
                    where);
    if (is_cpu_device && where == kDLCUDA)
        return FAIL(KJIT_ERROR_ARGUMENT, "the tensor is on a GPU, and the context is on the CPU device");
    Layout layout;
    TRY(read_layout(&layout, tensor));
    // Some libraries call pinned memory CPU memory, and managed memory CUDA memory, so the driver is asked which it is.
    return array_borrow(array, context, data_of(tensor), &layout, is_read_only,
                        &(kjit_wrap_options){.release = delete, .owner = owner});
}

static void delete_versioned(void *owner) {
    DLManagedTensorVersioned *tensor = owner;
    if (tensor->deleter) tensor->deleter(tensor);
}

static void delete_legacy(void *owner) {
    DLManagedTensor *tensor = owner;
    if (tensor->deleter) tensor->deleter(tensor);
}

kjit_status kjit_array_from_dlpack(kjit_array **array, kjit_context *context, DLManagedTensorVersioned *tensor) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(tensor);
    TRY(check_version(tensor));
    return import(array, context, &tensor->dl_tensor, tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY, delete_versioned,
                  tensor);
}

kjit_status kjit_array_from_dlpack_legacy(kjit_array **array, kjit_context *context, DLManagedTensor *tensor) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(tensor);
    return import(array, context, &tensor->dl_tensor, false, delete_legacy, tensor);
}

// Only pinned or managed memory will do, and the driver must be asked whether it is.
static kjit_status check_reach(Device *device, const DLTensor *tensor, const Layout *layout) {
    uint64_t address = data_of(tensor);
    kjit_memory_kind kind = KJIT_MEMORY_DEFAULT;
    if (tensor->device.device_type != kDLCPU || device->info.kind != KJIT_DEVICE_GPU || !layout->count) return KJIT_OK;
    TRY(device->operations->borrow(device, &address, 1, &kind));
    device->operations->disown(device, address, 1);
    return kind ? KJIT_OK
                : FAIL(KJIT_ERROR_ARGUMENT, "the array is in the host's memory, which the GPU cannot reach; copy it to "
                                            "the GPU, or use the device \"cpu\"");
}

kjit_status kjit_array_borrow_dlpack(kjit_array **array, kjit_context *context,
                                     const DLManagedTensorVersioned *tensor) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    REQUIRE(tensor);
    TRY(context_require_device(context));
    TRY(check_version(tensor));
    const DLTensor *plain = &tensor->dl_tensor;
    const kjit_device_info *device = &context->device->info;
    bool is_read_only = tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY;
    Layout layout;
    TRY(read_layout(&layout, plain));
    if (device->kind == KJIT_DEVICE_GPU && plain->device.device_type == kDLCUDA &&
        plain->device.device_id == device->ordinal)
        return array_on_trust(array, context, data_of(plain), &layout, is_read_only);
    TRY(check_reach(context->device, plain, &layout));
    TRY(import(array, context, plain, is_read_only, NULL, NULL));
    (*array)->info.buffer->is_kept_by_owner = true;
    return KJIT_OK;
}

// Either kind of tensor, at the address of the whole.
typedef struct {
    union {
        DLManagedTensorVersioned versioned;
        DLManagedTensor legacy;
    };
    kjit_array *array;
    int64_t strides[];
} Export;

static void free_export(Export *export) {
    kjit_array_free(export->array);
    free(export);
}

static void free_versioned(DLManagedTensorVersioned *tensor) { free_export(tensor->manager_ctx); }

static void free_legacy(DLManagedTensor *tensor) { free_export(tensor->manager_ctx); }

static kjit_status export_array(Export **export, DLTensor *tensor, kjit_array *array) {
    static const DLDeviceType places[] = {
        [KJIT_MEMORY_DEVICE] = kDLCUDA, [KJIT_MEMORY_MANAGED] = kDLCUDAManaged, [KJIT_MEMORY_PINNED] = kDLCUDAHost};
    const kjit_array_info *info = &array->info;
    const kjit_device_info *device = kjit_context_device(info->buffer->info.context);
    int64_t size = (int64_t)kjit_type_size(info->type);
    for (size_t axis = 0; axis < info->rank; axis++)
        if (info->strides[axis] % size)
            return FAIL(KJIT_ERROR_ARGUMENT,
                        "the stride of axis %zu is not a whole number of elements, which DLPack needs", axis);
    TRY(buffer_hand_out(info->buffer));
    *export = malloc(sizeof **export + info->rank * sizeof(int64_t));
    if (!*export) return FAIL_NO_MEMORY();
    for (size_t axis = 0; axis < info->rank; axis++) (*export)->strides[axis] = info->strides[axis] / size;
    retain(&((*export)->array = array)->references);
    DLDeviceType place = device->kind == KJIT_DEVICE_CPU ? kDLCPU : places[info->buffer->info.kind];
    *tensor = (DLTensor){.data = info->count ? buffer_pointer(info->buffer, array->address) : NULL,
                         .device = {place, place == kDLCUDA ? device->ordinal : 0},
                         .ndim = (int32_t)info->rank,
                         .dtype = {type_codes[info->type], (uint8_t)(8 * size), 1},
                         .shape = array->sizes,
                         .strides = (*export)->strides};
    return KJIT_OK;
}

kjit_status kjit_array_to_dlpack(DLManagedTensorVersioned **tensor, kjit_array *array) {
    REQUIRE(tensor);
    *tensor = NULL;
    REQUIRE(array);
    Export *export;
    DLTensor plain;
    TRY(export_array(&export, &plain, array));
    export->versioned = (DLManagedTensorVersioned){
        {1, 0}, export, free_versioned, array->info.is_read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0, plain};
    *tensor = &export->versioned;
    return KJIT_OK;
}

kjit_status kjit_array_to_dlpack_legacy(DLManagedTensor **tensor, kjit_array *array) {
    REQUIRE(tensor);
    *tensor = NULL;
    REQUIRE(array);
    if (array->info.is_read_only)
        return FAIL(KJIT_ERROR_ARGUMENT, "the array is read-only, which only a versioned tensor can say");
    Export *export;
    DLTensor plain;
    TRY(export_array(&export, &plain, array));
    export->legacy = (DLManagedTensor){plain, export, free_legacy};
    *tensor = &export->legacy;
    return KJIT_OK;
}
