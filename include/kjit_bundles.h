/* Kernels that ship compiled. Include kjit.h, whose rules hold here. */
#ifndef KJIT_BUNDLES_H
#define KJIT_BUNDLES_H

/* The output's bytes hold a cubin for each architecture, PTX for later GPUs, the signatures, and the source with its
 * includes. With no architectures they hold only the source. options->arch is not used. */
KJIT_API kjit_status kjit_bundle_file(kjit_output **output, kjit_context *context, const char *path,
                                      const char *const *archs, size_t arch_count, const kjit_compile_options *options);
KJIT_API kjit_status kjit_bundle_source(kjit_output **output, kjit_context *context, const char *source,
                                        const char *const *archs, size_t arch_count,
                                        const kjit_compile_options *options);

/* On a GPU that the bundle has code for, these need only the driver. The bytes are copied. */
KJIT_API kjit_status kjit_module_from_bundle(kjit_module **module, kjit_context *context, const void *bytes,
                                             size_t size);
KJIT_API kjit_status kjit_module_from_bundle_file(kjit_module **module, kjit_context *context, const char *path);

/* Compiles the source that a bundle holds, with the options that it was made with. Of `options`, only arch, kernels,
 * no_cache and timeout_ms are used, and one that would change the code is refused. */
KJIT_API kjit_status kjit_compile_bundle(kjit_output **output, kjit_context *context, const void *bytes, size_t size,
                                         kjit_emit emit, const kjit_compile_options *options);

/* For the headers that `kjit header` writes. */
KJIT_API kjit_status kjit_launch_named(kjit_module *module, const char *kernel, const kjit_config *config,
                                       const kjit_arg *args, size_t count);
#define KJIT_ASSERT_LAYOUT(type, holds) typedef char type##_must_have_the_kernels_layout[(holds) ? 1 : -1]

/* How their launch functions take either a kjit_array or a pointer of the right type. */
#ifndef __cplusplus

#define KJIT_POINTER_OR_ARRAY_(pointer) kjit_arg
static inline kjit_arg kjit_arg_const_array_(const kjit_array *array) {
    return kjit_arg_array((kjit_array *)(uintptr_t)array);
}
/* Unlike _Generic, these builtins serve C99 too. */
#define KJIT_IS_ARRAY_(x)                                         \
    (__builtin_types_compatible_p(__typeof__(x), kjit_array *) || \
     __builtin_types_compatible_p(__typeof__(x), const kjit_array *))
#define KJIT_CONVERT_(from_pointer, x) __builtin_choose_expr(KJIT_IS_ARRAY_(x), kjit_arg_const_array_, from_pointer)(x)

/* Only KJIT_END_ makes two arguments of one, which moves `yes` into the third place. */
#define KJIT_IF_END_(word, yes, no) KJIT_THIRD_(word(), yes, no, ~)
#define KJIT_END_() ~, ~
#define KJIT_THIRD_(...) KJIT_THIRD_OF_(__VA_ARGS__)
#define KJIT_THIRD_OF_(first, second, third, ...) third

#elif __cplusplus >= 201103L

extern "C++" {
#include <type_traits>

namespace kjit_detail {
template <class Pointer> struct pointer_or_array : kjit_arg {
    template <bool holds> using only_if = typename std::enable_if<holds, int>::type;

    pointer_or_array(Pointer pointer = nullptr) : kjit_arg(kjit_arg_pointer(pointer)) {}
    /* It is a template so that NULL is no array. */
    template <class Array, only_if<std::is_same<const Array, const kjit_array>::value> = 0>
    pointer_or_array(Array *array) : kjit_arg(kjit_arg_array(const_cast<kjit_array *>(array))) {}
    /* For a class that converts to the pointer, since C++ chains no two conversions. */
    template <class Holder, class Plain = typename std::decay<Holder>::type,
              only_if<!std::is_scalar<Plain>::value && std::is_convertible<Holder, Pointer>::value> = 0>
    pointer_or_array(Holder &&holder) : kjit_arg(kjit_arg_pointer(converted(static_cast<Holder &&>(holder)))) {}

    static Pointer converted(Pointer pointer) { return pointer; }
};
} // namespace kjit_detail
}
#define KJIT_POINTER_OR_ARRAY_(pointer) kjit_detail::pointer_or_array<pointer>

#endif

#endif
