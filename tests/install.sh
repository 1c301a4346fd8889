#!/bin/bash
# Usage: install.sh TARBALL DEB, from the root of the repository. Installs what is committed as a user would, and uses it.
set -euo pipefail
repository=$PWD tarball=$PWD/$1 deb=$PWD/$2 scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "install.sh failed at line $LINENO" >&2' ERR
# The calling make's job server does not reach a script.
export KJIT_CACHE_DIR=$scratch/cache KJIT_DEVICE=auto MAKEFLAGS=-j$(nproc)
cd "$scratch"

# The two builds are unoptimised, to be quick, and borrow the header that has been fetched.
install_from() {
    make -s -C "$1" install CFLAGS=-O0 CXXFLAGS=-O0 CPPFLAGS="-I$repository/build/deps/include" FETCH=0 DESTDIR="$scratch/staged" PREFIX=/opt/kjit >/dev/null
    mv staged/opt/kjit "$2"
    rm -rf "$1" staged
}

build_a_sample_with() (
    prefix=$scratch/$1
    mkdir "user-$1" && cd "user-$1"
    cp "$repository"/samples/{saxpy.c,saxpy.kj,sample.h} .
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs kjit)
    cc saxpy.c "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o plain
    ./plain | grep correct
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(user C)' 'find_package(kjit 0.1 REQUIRED)' \
        'add_executable(shared saxpy.c)' 'target_link_libraries(shared kjit::kjit)' \
        'add_executable(static saxpy.c)' 'target_link_libraries(static kjit::static)' >CMakeLists.txt
    { cmake . -DCMAKE_PREFIX_PATH="$prefix" && cmake --build .; } >/dev/null
    ./shared | grep correct
    PATH=$prefix/bin:$PATH ./static | grep correct
)

tar xf "$tarball"
install_from kjit-*/ from-tarball
git clone -q "file://$repository" clone
install_from clone from-clone
dpkg -x "$deb" unpacked && mv unpacked/usr from-deb
dpkg -f "$deb" Depends | grep libclang
for tree in from-tarball from-clone from-deb; do build_a_sample_with $tree; done

mv from-tarball 'moved again'
(cd "$repository" && tests/editor.sh "$scratch/moved again/bin/kjit" && tests/cmake.sh "$scratch/moved again")
from-deb/bin/kjit flags | grep -x "$scratch/from-deb/share/kjit/headers"

for language in 'c -std=c99' 'c -std=c11' 'c++ -std=c++11' 'c++ -std=c++20'; do
    read -ra flags <<<"$language"
    cc -x "${flags[@]}" -Wall -Wextra -pedantic -Werror -fsyntax-only -Ifrom-clone/include - <<<'#include <kjit.h>'
done
nm -D --defined-only from-clone/lib/libkjit.so | awk '{ print $3 }' | LC_ALL=C sort | diff - "$repository/packaging/symbols.txt"
grep -c 'emit' from-clone/share/man/man1/kjit.1 >/dev/null
# shellcheck source=/dev/null
. from-clone/share/bash-completion/completions/kjit
COMP_WORDS=(kjit run --pri) COMP_CWORD=2
_kjit from-clone/bin/kjit
[ "${COMPREPLY[*]}" = --print ]
COMP_WORDS=(kjit flags --ar)
_kjit from-clone/bin/kjit
[ "${COMPREPLY[*]}" = --arch ]
grep -q 'KJIT FLAGS' from-clone/share/man/man1/kjit.1
make -s -C "$repository" uninstall PREFIX="$scratch/from-clone" >/dev/null
[ -z "$(find from-clone ! -type d -o -name kjit)" ]
echo "installing works"
