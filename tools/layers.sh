#!/bin/sh
# Usage: tools/layers.sh FILE...
# Fails on an include that points up or across in tools/layers.txt, or into another program's code.
exec awk '
function layer_of(path,    name, longest) {
    for (name in rank)
        if (index(path, name) == 1 && length(name) > length(longest)) longest = name
    return longest
}
function program_of(path) {
    if (path ~ /^compiler\/(ir|protocol)\//) return "any"
    return path ~ /^compiler\// ? "helper" : path ~ /^runtime\// ? "library" : path ~ /^cli\// ? "command" : "any"
}
function fail(why) {
    print FILENAME ":" FNR ": " why
    failed = 1
}
NR == FNR {
    if ($1 != "#") for (i = 1; i <= NF; i++) rank[$i] = FNR
    next
}
FNR == 1 && !(from = layer_of(FILENAME)) { fail("is in no layer of tools/layers.txt") }
from && /^ *# *include *"/ {
    split($0, parts, "\"")
    path = parts[2] ~ /\// ? parts[2] : "include/" parts[2]
    to = layer_of(path)
    if (!to || to != from && rank[to] >= rank[from])
        fail(path " is not below " from)
    else if (program_of(path) != "any" && program_of(path) != program_of(FILENAME))
        fail(path " belongs to the " program_of(path))
}
END { exit failed }
' "$(dirname "$0")/layers.txt" "$@"
