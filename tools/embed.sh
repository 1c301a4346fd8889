#!/bin/sh
# Usage: embed.sh TABLE FOLDER. Prints C source for a table of every file under FOLDER.
set -eu
printf '#include "base/embedded.h"\nconst EmbeddedFile %s[] = {\n' "$1"
cd "$2"
find . -type f | LC_ALL=C sort | while read -r file; do
    printf '{"%s",\n' "${file#./}"
    sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$file"
    printf '},\n'
done
printf '{0, 0}};\n'
