// A file that tools/embed.sh compiled into the program. A table of them ends with a NULL name.
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

typedef struct {
    const char *name, *text;
} EmbeddedFile;

#endif
