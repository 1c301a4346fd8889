#!/bin/sh
# Usage: manual.sh KJIT. Writes the man page from the command's own help, so that the two cannot differ.
set -eu
kjit=$1
printf '%s\n' ".TH KJIT 1 \"\" \"$("$kjit" --version)\"" '.SH NAME' 'kjit \- compile and run GPU kernels'
for command in $("$kjit" --help | sed -n 's/^  kjit \[*\([a-z]*\)\]* .*/\1/p'); do
    echo ".SH KJIT $(echo "$command" | tr a-z A-Z)"
    "$kjit" help "$command" | sed -E -e '/^$/d' -e 's/\\/\\e/g; s/^Usage: (.*)/.B \1\n.PP/; s/^Example:/.TP\nExample:/' \
        -e 's/^  (-[^ ]+( [^ ]+)?) +(.*)/.TP\n.B \1\n\3/; s/^  //; s/-/\\-/g'
done
cat <<'END'
.SH ENVIRONMENT
KJIT_DEVICE, KJIT_SPECIALIZE, KJIT_CACHE_DIR, KJIT_CACHE_SIZE, KJIT_NVRTC and KJIT_LOG.
.B kjit doctor
shows what they have chosen.
KJIT_PROFILE=1 prints a table of each kernel's launches and times on standard error when a context closes.
.SH FILES
.TP
.I PREFIX/share/kjit/headers
What kernels can include and what kjit declares for them, as files for an editor.
.B kjit flags
points clangd there.
.SH EXIT STATUS
0 for success, 1 if the input is at fault, 2 for wrong usage, and 3 if the machine lacks something.
END
