#include "compiler/front/hints.h"

#include "base/nearest.h"
#include "grammar/builtins.h"

#include <string.h>

// A hint applies where the message holds `message` and the offending line holds `line`.
static const struct {
    const char *message, *line, *hint;
} hints[] = {
    {"null character ignored", "", "the file holds NUL bytes, as UTF-16 does; save it as UTF-8"},
    {"<U+201C>", "", "it is a curly quote; type a straight \" instead"},
    {"<U+201D>", "", "it is a curly quote; type a straight \" instead"},
    {"<U+2018>", "", "it is a curly quote; type a straight ' instead"},
    {"<U+2019>", "", "it is a curly quote; type a straight ' instead"},
    {"<U+2013>", "", "it is a dash; type a plain - instead"},
    {"<U+2212>", "", "it is a minus sign; type a plain - instead"},
    {"no matching function for call to 'wait_prior'", "",
     "the step N of cg::wait_prior<N>(group) must be a compile-time constant that is not negative"},
    {"not a constant expression", "aligned_size_t",
     "the alignment N of cuda::aligned_size_t<N> must be a compile-time constant"},
    {"no matching function for call to 'memcpy_async'", "",
     "cg::memcpy_async takes (group, destination, source, bytes) or (group, destination, count, source, count)"},
    {"function-like macro '__kjit_has_", "", "KJIT_HAS names an unknown feature; `kjit doctor` lists them"},
    {"of type 'void *'", "", "unlike C, CUDA needs a cast from 'void *'"},
    {"from 'void *'", "", "unlike C, CUDA needs a cast from 'void *'"},
    {"no matching function for call to 'atomic", "",
     "an atomic takes a pointer to a type that CUDA offers it for, then values of that type"},
    {"in namespace 'std'", "", "kjit has only the small parts of the C++ standard library that its manual lists"},
    {"in namespace 'cuda::std'", "", "kjit has only the small parts of libcu++ that its manual lists"},
    {"in namespace 'kjit'", "", "all but kjit::array needs #include <kjit/device.h>"},
    {"template named 'texture'", "", "CUDA 12 removed texture references; use a cudaTextureObject_t"},
    {"template named 'surface'", "", "CUDA 12 removed surface references; use a cudaSurfaceObject_t"},
    {"no matching function for call to 'tex", "",
     "a fetch is written as in tex2D<T>(texture, x, y), where T has 1, 2 or 4 floats or integers of up to 32 bits"},
    {"no matching function for call to 'surf", "",
     "a surface is used as in surf2Dread<T>(surface, x, y), where T has 1, 2 or 4 floats or integers, in up to 16 "
     "bytes"},
    {"'CUtexObject'", "", "include <cuda.h>"},
    {"'CUsurfObject'", "", "include <cuda.h>"},
    {"'cudaGraphConditionalHandle'", "", "kernels cannot call the CUDA runtime"},
    {"'curand", "", "cuRAND is not supported; <kjit/device.h> has a Philox generator"},
    {"'operator new'", "", "new is not supported"},
    {"named 'experimental'", "", "nvcuda::experimental is not supported; use cuda::pipeline"},
    {"incomplete type 'void'", "__maxnreg__", "__maxnreg__ needs CUDA 12.4 or newer"},
    {"named 'barrier'", "", "include <cuda/barrier>"},
    {"in namespace 'cuda::ptx'", "", "of cuda::ptx, kjit has only barriers and bulk copies; use asm for the rest"},
    {"type name 'half", "", "include <cuda_fp16.h>"},
    {"type name '__half", "", "include <cuda_fp16.h>"},
    {"type name '__nv_bfloat16", "", "include <cuda_bf16.h>"},
};

const char *with_hint(Arena *arena, const char *message, Bytes line) {
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(message, hints[i].message) && (!hints[i].line[0] || bytes_contain(line, hints[i].line)))
            return arena_printf(arena, "%s: %s", message, hints[i].hint);
    // clang suggests no name that starts with two underscores.
    if (!starts_with(message, "use of undeclared identifier '__") || strchr(message, ';')) return message;
    const char *name = strchr(message, '\'') + 1;
    Nearest nearest = {.typed = arena_copy(arena, name, strcspn(name, "'"))};
    for (size_t i = 0; i < BUILTIN_COUNT; i++) nearest_consider(&nearest, builtins[i].name);
    return arena_printf(arena, "%s%s", message, nearest_hint(&nearest));
}
