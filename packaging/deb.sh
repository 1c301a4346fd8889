#!/bin/sh
# Usage: deb.sh INSTALLED_TREE VERSION LIBCLANG OUTPUT_FOLDER
set -eu
tree=$1
clang=$(dpkg -S "$3" | cut -d: -f1)
[ -n "$clang" ] || { echo "kjit: $3 is not from a Debian package, so no package can depend on it" >&2 && exit 3; }
strip --strip-unneeded "$tree/usr/bin/kjit" "$tree/usr/libexec/kjit/kjit-worker" "$tree"/usr/lib/libkjit.so.*
strip --strip-debug "$tree/usr/lib/libkjit.a"
gzip -9n "$tree/usr/share/man/man1/kjit.1"
install -d -m755 "$tree/DEBIAN"
echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
cat >"$tree/DEBIAN/control" <<END
Package: kjit
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-The kjit authors}
Section: devel
Priority: optional
Depends: libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2)), $clang
Suggests: libcuda1 | libcuda.so.1, libnvrtc12 | libnvrtc11.2 | cuda-nvrtc-13-0, clangd
Description: compiler of GPU kernels at run time, for C programs
 Running on a GPU needs NVIDIA's driver and NVRTC. The CPU device needs neither.
END
dpkg-deb --root-owner-group --build "$tree" "$4"
