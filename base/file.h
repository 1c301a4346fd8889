// Whole files. Each function returns 0 or an errno value, and none raises a signal.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/buffer.h"

#include <sys/types.h>

// Appends what `descriptor` holds, giving EFBIG past `limit` bytes.
int file_read_descriptor(int descriptor, size_t limit, Buffer *content);
int file_read(const char *path, size_t limit, Buffer *content);
int file_write_descriptor(int descriptor, Bytes content);
int file_resize(int descriptor, off_t size);
// Writes beside `path` and renames, so that a reader sees the old content or all of the new.
int file_publish(const char *path, Bytes content, mode_t mode);
// Creates `path` and its missing parents.
int folder_create(const char *path, mode_t mode);
bool file_exists(const char *path);
// Whether both lead to one regular file.
bool is_same_file(const char *a, const char *b);

// What file_publish puts in the name of a file that it is still writing.
#define FILE_TEMPORARY_MARK ".tmp-"

#endif
