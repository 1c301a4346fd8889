#!/bin/sh
# Usage: run.sh BUILD_FOLDER RUNS. Makes seeds with kjit itself, and fuzzes each reader. A finding is left in the build folder.
set -eu
build=$1 runs=$2 scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkdir "$scratch/ir" "$scratch/entry" "$scratch/bundle" "$scratch/npy" "$scratch/descriptor"
export KJIT_CACHE_DIR="$scratch/cache"
for name in control integers warp; do
    "$build/kjit" run "tests/cases/$name.cu" k --device cpu --grid 1 --block 32 --shared 8192 in=arange:1024 out=fill:8x8:-1 \
        --save "out=$scratch/npy/$name.npy" >/dev/null
done
cp tests/bundles/*.kjb "$scratch/bundle"
for reader in ir entry; do cp "$scratch"/cache/*/*.kjit "$scratch/$reader"; done
for reader in ir entry bundle npy descriptor; do
    FUZZ_READER=$reader "$build/fuzz/readers" -seed=1 -runs="$runs" -timeout=20 -artifact_prefix="$build/fuzz/$reader-" \
        "$scratch/$reader" 2>"$scratch/log" || { tail -n 40 "$scratch/log" && exit 1; }
    echo "fuzzing $reader: $(tail -n 1 "$scratch/log")"
done
