// A cubin is an ELF file. Each kernel has a section .nv.info.SYMBOL of attributes, one of which describes a parameter.
#include "compiler/protocol/ptx.h"
#include "runtime/compile/foreign.h"

#include <elf.h>
#include <string.h>

enum { MACHINE_CUDA = 190, MARK_OF_ENTRY = 0x10 };
// An attribute of this format has a size and then that many bytes. The others have just a value.
enum { FORMAT_SIZED = 4 };
// The first keeps the size in its top 14 bits. A kernel with more than 4,096 bytes of parameters has the second.
enum { ATTRIBUTE_PARAMETER = 0x17, ATTRIBUTE_LARGE_PARAMETER = 0x45, SIZE_SHIFT = 18 };

typedef struct {
    uint8_t format, kind;
    uint16_t size;
} Attribute;

typedef struct {
    uint32_t unused;
    uint16_t index, offset;
    uint32_t size;
} Parameter;

typedef struct {
    Arena *arena;
    Bytes file; // it ends in a NUL
    Elf64_Ehdr header;
    bool is_damaged;
} Cubin;

static Bytes part_of(Cubin *cubin, Bytes whole, uint64_t offset, uint64_t size) {
    if (offset <= whole.size && size <= whole.size - offset) return (Bytes){whole.data + offset, size};
    cubin->is_damaged = true;
    return bytes_of("");
}

// What lies outside is read as zeros.
static void read_at(Cubin *cubin, Bytes whole, uint64_t offset, void *into, size_t size) {
    Bytes part = part_of(cubin, whole, offset, size);
    memset(into, 0, size);
    memcpy(into, part.data, part.size);
}

static Elf64_Shdr section_at(Cubin *cubin, size_t index) {
    Elf64_Shdr section;
    Bytes table = part_of(cubin, cubin->file, cubin->header.e_shoff, cubin->header.e_shnum * sizeof section);
    read_at(cubin, table, index * sizeof section, &section, sizeof section);
    return section;
}

static Bytes content_of(Cubin *cubin, Elf64_Shdr section) {
    return part_of(cubin, cubin->file, section.sh_offset, section.sh_size);
}

static const char *string_at(Cubin *cubin, size_t table, size_t offset) {
    return part_of(cubin, content_of(cubin, section_at(cubin, table)), offset, 1).data;
}

static const char *section_name(Cubin *cubin, size_t index) {
    return string_at(cubin, cubin->header.e_shstrndx, section_at(cubin, index).sh_name);
}

static void read_parameters(Cubin *cubin, Signature *kernel, Bytes attributes) {
    ParameterList *list = &kernel->parameters;
    for (size_t at = 0; at < attributes.size && !cubin->is_damaged;) {
        Attribute attribute;
        Parameter read;
        read_at(cubin, attributes, at, &attribute, sizeof attribute);
        size_t start = at + sizeof attribute;
        at = start + (attribute.format == FORMAT_SIZED ? attribute.size : 0);
        if (attribute.kind != ATTRIBUTE_PARAMETER && attribute.kind != ATTRIBUTE_LARGE_PARAMETER) continue;
        read_at(cubin, attributes, start, &read, sizeof read);
        size_t size = attribute.kind == ATTRIBUTE_PARAMETER ? read.size >> SIZE_SHIFT : read.size & UINT16_MAX;
        while (list->count <= read.index) LIST_ADD(cubin->arena, *list, (kjit_parameter_info){0});
        list->items[read.index] = opaque_parameter(cubin->arena, read.index, read.offset, size);
    }
    LIST_EACH (parameter, *list) cubin->is_damaged |= !parameter->size;
}

static void read_kernel(Cubin *cubin, Artifact *artifact, const char *symbol) {
    static const char prefix[] = ".nv.info.";
    Signature kernel = opaque_kernel(symbol);
    bool is_described = false;
    for (size_t i = 0; i < cubin->header.e_shnum; i++) {
        const char *name = section_name(cubin, i);
        if (!starts_with(name, prefix) || strcmp(name + strlen(prefix), symbol) != 0) continue;
        read_parameters(cubin, &kernel, content_of(cubin, section_at(cubin, i)));
        is_described = true;
    }
    cubin->is_damaged |= !is_described;
    LIST_ADD(cubin->arena, artifact->kernels, kernel);
}

static void read_symbols(Cubin *cubin, Artifact *artifact, Elf64_Shdr section) {
    Bytes table = content_of(cubin, section);
    for (size_t at = 0; at < table.size && !cubin->is_damaged; at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        read_at(cubin, table, at, &symbol, sizeof symbol);
        if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE) continue;
        const char *name = string_at(cubin, section.sh_link, symbol.st_name),
                   *home = section_name(cubin, symbol.st_shndx);
        Exported variable = {name, name, "", .size = symbol.st_size, .is_constant = strcmp(home, ".nv.constant3") == 0};
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_other & MARK_OF_ENTRY)
            read_kernel(cubin, artifact, name);
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && (variable.is_constant || starts_with(home, ".nv.global")))
            LIST_ADD(cubin->arena, artifact->variables, variable);
    }
}

const char *cubin_read(Artifact *artifact, Arena *arena, Bytes bytes) {
    Cubin cubin = {arena, bytes, {.e_type = 0}, false};
    const Elf64_Ehdr *header = &cubin.header;
    artifact->is_native = true;
    read_at(&cubin, bytes, 0, &cubin.header, sizeof cubin.header);
    if (!cubin.is_damaged && (header->e_machine != MACHINE_CUDA || header->e_ident[EI_CLASS] != ELFCLASS64))
        return "it is code for the host; build it with nvcc's -cubin";
    // The driver is not told the size, so all that it may read must be there.
    part_of(&cubin, bytes, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
    for (size_t i = 0; i < header->e_shnum && !cubin.is_damaged; i++) {
        Elf64_Shdr section = section_at(&cubin, i);
        if (section.sh_type == SHT_PROGBITS) content_of(&cubin, section);
        if (section.sh_type == SHT_SYMTAB) read_symbols(&cubin, artifact, section);
    }
    return cubin.is_damaged ? "it is damaged or cut short" : NULL;
}
