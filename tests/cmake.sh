#!/bin/bash
# Usage: cmake.sh PREFIX. Builds a project with the kjit_add_kernels that is installed there.
set -Eeuo pipefail
prefix=$1 scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "cmake.sh failed at line $LINENO" >&2' ERR
export KJIT_DEVICE=cpu
cd "$scratch"

write_project() {
    rm -rf 'my project' 'my build'
    mkdir -p 'my project/my headers' 'my project/more'
    echo '#define FACTOR 2' >'my project/my headers/factor.h'
    echo '#define TERM 1' >'my project/more/term.h'
    printf '%s\n' '#include "term.h"' '__device__ int term() { return TERM; }' >'my project/second file.kj'
    printf '%s\n' '#include "factor.h"' '__device__ int term();' \
        '__global__ void k(int *p) { *p = FACTOR * BASE(5, 2) + term(); }' >'my project/first.kj'
    cat >'my project/main.c' <<'END'
#include "kernels.h"
#include <stdio.h>
int main(void) {
    kjit_context *context;
    kjit_module *module;
    kjit_array *array;
    int value;
    if (kjit_open(&context, NULL) || mine_load(&module, context) || kjit_array_new(&array, context, KJIT_I32, 1) ||
        mine_launch_k(module, kjit_grid(1, 1), array) || kjit_array_to_host(array, 1, &value))
        return 1;
    printf("%d\n", value);
}
END
    cat >'my project/CMakeLists.txt' <<'END'
cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(kjit REQUIRED)
set(BASE "(a * b)" CACHE STRING "")
add_library(paths INTERFACE)
target_include_directories(paths INTERFACE "my headers" more)
kjit_add_kernels(typed HEADER "made here/kernels.h" PREFIX mine SOURCES first.kj "second file.kj"
                 DEFINES "BASE(a, b)=${BASE}" INCLUDE_DIRS "my headers" more)
kjit_add_kernels(shipped BUNDLE kernels.kjb SOURCES first.kj "second file.kj" ARCHS sm_80 sm_90 KERNELS k
                 INCLUDE_DIRS "$<TARGET_PROPERTY:paths,INTERFACE_INCLUDE_DIRECTORIES>" "$<0:none>"
                 OPTIONS "-DBASE(a, b)=${BASE}" -Werror)
add_executable(user main.c)
target_link_libraries(user typed kjit::kjit)
END
}

# builds_to VALUE FILES_WRITTEN
builds_to() {
    cmake --build 'my build' >log 2>&1 || { cat log && false; }
    [ "$(grep -c 'Writing kjit' log || true)" = "$2" ]
    [ "$('my build/user')" = "$1" ]
    [ "$("$prefix/bin/kjit" run 'my build/kernels.kjb' k --grid 1 --block 1 p=0 --print p)" = "$1" ]
}

for generator in 'Unix Makefiles' Ninja; do
    write_project
    cmake -S 'my project' -B 'my build' -G "$generator" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    builds_to 21 2
    for arch in sm_80 sm_90; do grep -qa $arch 'my build/kernels.kjb'; done
    builds_to 21 0
    echo '#define FACTOR 3' >'my project/my headers/factor.h'
    builds_to 31 2
    echo '#define TERM 2' >'my project/more/term.h'
    builds_to 32 2
    cmake 'my build' '-DBASE=(a + b)' >/dev/null
    builds_to 23 2
    builds_to 23 0
    echo '__device__ int term() { return 4; }' >'my project/second file.kj'
    rm 'my project/more/term.h'
    builds_to 25 2
    builds_to 25 0
done

# refuses ARGUMENTS MESSAGE
refuses() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(user NONE)' 'find_package(kjit REQUIRED)' \
        "kjit_add_kernels($1)" >'my project/CMakeLists.txt'
    ! cmake -S 'my project' -B refused -DCMAKE_PREFIX_PATH="$prefix" >log 2>&1 && tr -s ' \n' ' ' <log | grep -qF "$2"
}
refuses 'k SOURCES first.kj' 'either HEADER or BUNDLE'
refuses 'k HEADER k.h BUNDLE k.kjb SOURCES first.kj' 'either HEADER or BUNDLE'
refuses 'k HEADER SOURCES first.kj' 'HEADER needs a value'
refuses 'k HEADER k.h' 'SOURCES needs at least one'
refuses 'k HEADER k.h first.kj' "'first.kj' is not a keyword"
refuses 'k HEADER k.h SOURCES first.kj ARCH sm_90' "'ARCH' is not a file"
refuses 'k BUNDLE k.kjb SOURCES first.kj' 'needs ARCHS'
refuses 'k BUNDLE k.kjb SOURCES first.kj ARCHS sm_90 PREFIX p' 'PREFIX is only for a HEADER'
refuses 'HEADER k.h SOURCES first.kj' 'must name the new target'
echo "kjit_add_kernels works"
