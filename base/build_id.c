#include "base/build_id.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_at(int descriptor, void *bytes, size_t size, uint64_t offset) {
    return offset <= INT64_MAX && pread(descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool search_notes(int descriptor, const Elf64_Phdr *segment, Hash *id) {
    char notes[1024];
    size_t size = segment->p_filesz < sizeof notes ? segment->p_filesz : sizeof notes;
    if (!read_at(descriptor, notes, size, segment->p_offset)) return false;
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
        Elf64_Nhdr note;
        memcpy(&note, notes + at, sizeof note);
        size_t content = at + sizeof note + ((size_t)note.n_namesz + 3) / 4 * 4;
        at = content + ((size_t)note.n_descsz + 3) / 4 * 4;
        if (note.n_type != NT_GNU_BUILD_ID || at > size) continue;
        *id = hash_bytes((Bytes){notes + content, note.n_descsz});
        return true;
    }
    return false;
}

static bool read_build_id(int descriptor, Hash *id) {
    Elf64_Ehdr header;
    Elf64_Phdr segments[32];
    if (!read_at(descriptor, &header, sizeof header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
    size_t count = header.e_phnum < 32 ? header.e_phnum : 32;
    if (!read_at(descriptor, segments, count * sizeof segments[0], header.e_phoff)) return false;
    for (size_t i = 0; i < count; i++)
        if (segments[i].p_type == PT_NOTE && search_notes(descriptor, &segments[i], id)) return true;
    return false;
}

Hash build_id_of(const char *path) {
    Hash id = {0};
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return id;
    if (!read_build_id(descriptor, &id) && fstat(descriptor, &status) == 0) {
        int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        id = hash_bytes((Bytes){(const char *)facts, sizeof facts});
    }
    close(descriptor);
    return id;
}
