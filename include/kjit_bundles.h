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

#endif
