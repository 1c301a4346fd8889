#include "compiler/ir/object.h"

#define POSITION_NUMBERS(X) X(position.file) X(position.line) X(position.column)
#define KERNEL_NUMBERS(X) X(function) POSITION_NUMBERS(X)
#define SYMBOL_NUMBERS(X) X(id) X(is_for_device) X(body_hash) POSITION_NUMBERS(X)
#define PACK(field) pack_number(out, item->field);
#define UNPACK(field) item.field = (__typeof__(item.field))unpack_number(in);

static void pack_kernel(Buffer *out, const ObjectKernel *item) {
    pack_number(out, item->kind);
    pack_string(out, item->name);
    pack_string(out, item->signature);
    pack_bytes(out, item->refusal);
    KERNEL_NUMBERS(PACK)
}

static ObjectKernel unpack_kernel(Reader *in) {
    ObjectKernel item = {.kind = unpack_below(in, KERNEL_KIND_COUNT)};
    item.name = unpack_string(in);
    item.signature = unpack_string(in);
    item.refusal = unpack_bytes(in);
    KERNEL_NUMBERS(UNPACK)
    return item;
}

static void pack_symbol(Buffer *out, const Symbol *item) {
    pack_number(out, item->kind);
    pack_number(out, item->binding);
    pack_string(out, item->mangled);
    pack_string(out, item->name);
    pack_string(out, item->type);
    pack_bytes(out, item->refusal);
    SYMBOL_NUMBERS(PACK)
}

static Symbol unpack_symbol(Reader *in) {
    Symbol item = {.kind = unpack_below(in, SYMBOL_KIND_COUNT)};
    item.binding = unpack_below(in, BINDING_COUNT);
    item.mangled = unpack_string(in);
    item.name = unpack_string(in);
    item.type = unpack_string(in);
    item.refusal = unpack_bytes(in);
    SYMBOL_NUMBERS(UNPACK)
    return item;
}

// Each stretch that a #line renumbers counts as a file, and they all share one text.
static void pack_texts(Buffer *out, const Object *object) {
    const ObjectText *texts = object->texts.items;
    pack_number(out, object->texts.count);
    for (uint32_t i = 0; i < object->texts.count; i++) {
        uint32_t first = 0;
        while (texts[first].text.data != texts[i].text.data) first++;
        pack_number(out, first);
        if (first == i) pack_bytes(out, texts[i].text);
        pack_number(out, (uint32_t)texts[i].line_shift);
    }
}

static void unpack_texts(Reader *in, Arena *arena, Object *object) {
    for (uint32_t left = unpack_count(in); left; left--) {
        uint32_t first = unpack_below(in, object->texts.count + 1);
        ObjectText text = first < object->texts.count ? object->texts.items[first] : (ObjectText){unpack_bytes(in), 0};
        text.line_shift = (int)unpack_number(in);
        LIST_ADD(arena, object->texts, text);
    }
}

// The kernels come first, since the library reads them alone.
void object_pack(const Object *object, Buffer *bytes) {
    pack_number(bytes, object->kernels.count);
    LIST_EACH (kernel, object->kernels) pack_kernel(bytes, kernel);
    pack_bytes(bytes, object->refusal);
    pack_bytes(bytes, object->template_refusal);
    pack_number(bytes, object->symbols.count);
    LIST_EACH (symbol, object->symbols) pack_symbol(bytes, symbol);
    pack_bytes(bytes, object->warnings);
    pack_strings(bytes, object->includes);
    pack_texts(bytes, object);
    pack_bytes(bytes, object->ir);
}

static ObjectKernelList unpack_kernels(Reader *in, Arena *arena) {
    ObjectKernelList kernels = {0};
    for (uint32_t left = unpack_count(in); left; left--) LIST_ADD(arena, kernels, unpack_kernel(in));
    return kernels;
}

ObjectKernelList object_kernels(Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    return unpack_kernels(&in, arena);
}

bool object_unpack(Object *object, Arena *arena, Bytes bytes) {
    Reader in = reader_of(bytes);
    *object = (Object){.kernels = unpack_kernels(&in, arena)};
    object->refusal = unpack_bytes(&in);
    object->template_refusal = unpack_bytes(&in);
    for (uint32_t left = unpack_count(&in); left; left--) LIST_ADD(arena, object->symbols, unpack_symbol(&in));
    object->warnings = unpack_bytes(&in);
    object->includes = unpack_strings(&in, arena);
    unpack_texts(&in, arena, object);
    object->ir = unpack_bytes(&in);
    return !in.failed && in.at == in.end;
}
