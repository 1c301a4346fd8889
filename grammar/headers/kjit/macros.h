// The predefined macros that are the same for every target. grammar/macros.c writes the others.
#define __KJIT__ 1
// Function-like, so that a mistyped feature is an error rather than zero.
#define KJIT_HAS(feature) __kjit_has_##feature()

// kjit takes sources that were written for NVRTC and for nvcc, so it answers to both.
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __NVCC__ 1
#define __CUDANVVM__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDACC_VER__ "use __CUDACC_VER_MAJOR__ and __CUDACC_VER_MINOR__"
#define __CUDACC_VER_BUILD__ 0
#pragma clang deprecated(__CUDACC_VER_BUILD__, "kjit is not told NVRTC's build number, and gives 0")

// nvcc's host, which decides the layout of what a program shares with its kernels.
#define __linux__ 1
#define __unix__ 1
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GNUG__
#define __GNUC__ 12
#define __GNUC_MINOR__ 1
#define __GNUC_PATCHLEVEL__ 0
#define __GNUG__ 12

// What would send a source down its path for clang's CUDA, or for a later C++.
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__
#undef __NVPTX__
#undef __PTX__
#undef __STRICT_ANSI__
#undef __GNUC_GNU_INLINE__
#undef __LITTLE_ENDIAN__
#undef __cpp_constexpr_in_decltype
#undef __cpp_deleted_function
#undef __cpp_impl_destroying_delete
#undef __cpp_named_character_escapes
#undef __cpp_pack_indexing
#undef __cpp_placeholder_variables
#undef __cpp_static_call_operator
#undef __cpp_structured_bindings
#define __cpp_structured_bindings 201606L
#undef __STDCPP_DEFAULT_NEW_ALIGNMENT__
#define __STDCPP_DEFAULT_NEW_ALIGNMENT__ 16UL

#if KJIT_CUDA_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif

#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
#ifdef __CUDA_ARCH_SPECIFIC__
#define __CUDA_HAS_ARCH_SPECIFIC(sm) (__CUDA_ARCH__ == 10 * (sm))
#elif KJIT_CUDA_VERSION >= 12090
#define __CUDA_HAS_ARCH_SPECIFIC(sm) 0
#endif
// A family is an architecture and the nine numbers after it, but sm_101 is a family by itself.
#ifdef __CUDA_ARCH_FAMILY_SPECIFIC__
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(sm) \
    ((__CUDA_ARCH__ == 1010) == ((sm) == 101) && __CUDA_ARCH__ / 10 >= (sm) && __CUDA_ARCH__ / 10 < (sm) + 10)
#elif KJIT_CUDA_VERSION >= 12090
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(sm) 0
#endif
#include <nv/target>

// The guards of the headers that both compilers include unasked. Sources test them to learn what is declared.
#define __COMMON_FUNCTIONS_H__
#define __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_DOUBLE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_TYPES_H__
#define __DRIVER_TYPES_H__
#define __HOST_CONFIG_H__
#define __HOST_DEFINES_H__
#define __LIBRARY_TYPES_H__
#define __MATH_FUNCTIONS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_35_ATOMIC_FUNCTIONS_H__
#define __SM_35_INTRINSICS_H__
#define __SM_80_RT_H__
#define __SM_90_RT_H__
#define __SM_100_RT_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __SURFACE_TYPES_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define __VECTOR_TYPES_H__

// Calling conventions, which mean nothing on Linux.
#define CUDARTAPI
#define CUDARTAPI_CDECL
#define CUDART_CB
#define __cdecl

// The front end reads CUDA's qualifiers as annotations.
#define __KJIT_MARK(...) __attribute__((annotate(__VA_ARGS__)))
#define __global__ __KJIT_MARK("kjit.global")
#define __device__ __KJIT_MARK("kjit.device")
#define __shared__ __KJIT_MARK("kjit.shared")
#define __constant__ __KJIT_MARK("kjit.constant")
#define __managed__ __KJIT_MARK("kjit.managed")
#define __grid_constant__ __KJIT_MARK("kjit.grid_constant")
#define __host__
#define __forceinline__ inline __KJIT_MARK("kjit.forceinline")
#define __noinline__ __KJIT_MARK("kjit.noinline")
#define __no_return__ __attribute__((noreturn))
#define __launch_bounds__(...) __KJIT_MARK("kjit.launch_bounds", __VA_ARGS__)
#define __cluster_dims__(...) __KJIT_MARK("kjit.cluster_dims", ##__VA_ARGS__)
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#if KJIT_CUDA_VERSION >= 12030
// The emitter declares every function inline already.
#define __inline_hint__
#endif

// For a declaration that is there only to say why it cannot be used.
#define __KJIT_UNAVAILABLE(reason) __attribute__((unavailable(reason)))
// For a function or a class, which is refused if a kernel reaches it.
#define __KJIT_REFUSED(message) __KJIT_MARK("kjit.refused." message)
#define __nv_register_params__ __KJIT_REFUSED("__nv_register_params__ is not supported")
#if KJIT_CUDA_VERSION >= 12040
#define __maxnreg__(...) __KJIT_MARK("kjit.maxnreg", __VA_ARGS__)
#endif
#if KJIT_CUDA_VERSION >= 12050
#define __nv_pure__ __KJIT_REFUSED("__nv_pure__ is not supported")
#endif
#if KJIT_CUDA_VERSION >= 12090
#define __block_size__(...) __KJIT_REFUSED("__block_size__ is not supported; give the size in the launch")
#define __local_maxnreg__(...) __KJIT_REFUSED("__local_maxnreg__ is not supported")
#endif
#if KJIT_CUDA_VERSION >= 13000
#define __tile__ __KJIT_REFUSED("__tile__ is not supported")
#define __tile_global__ __global__ __KJIT_REFUSED("__tile_global__ is not supported")
#endif
