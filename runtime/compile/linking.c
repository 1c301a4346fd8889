#include "runtime/compile/linking.h"

#include "base/error.h"
#include "compiler/ir/object.h"
#include "runtime/compile/compile.h"

static bool has_source_named(const Request *request, const char *name) {
    LIST_EACH (linked, request->linked)
        if (strcmp(linked->source.name, name) == 0) return true;
    return strcmp(request->source.name, name) == 0;
}

// The output's storage is still empty, and is freed with it even if the arena runs out.
static kjit_status read_linked_file(Bytes *text, kjit_output *output, const char *path) {
    TRY(read_source_file(path, &output->storage));
    *text = buffer_keep(&output->storage, &output->arena);
    return KJIT_OK;
}

kjit_status read_linked_sources(Request *request, kjit_output *output, const kjit_compile_options *options) {
    for (size_t i = 0; i < options->source_count; i++) {
        const kjit_source *source = options->sources ? &options->sources[i] : NULL;
        if (!source || !source->name || !source->name[0])
            return FAIL(KJIT_ERROR_ARGUMENT, "sources[%zu] needs a name, which is its path if it has no text", i);
        if (has_source_named(request, source->name))
            return FAIL(KJIT_ERROR_ARGUMENT, "two of the sources are named '%s'; give each once", source->name);
        LinkedSource linked = {{source->name, bytes_of(source->text ? source->text : "")}, !source->text};
        if (linked.is_file) TRY(read_linked_file(&linked.source.text, output, source->name));
        LIST_ADD(&output->arena, request->linked, linked);
    }
    return KJIT_OK;
}

// It leaves out what only later stages read, so that one object serves every goal and every choice of kernels.
Request object_request(const Request *whole, uint32_t index) {
    Request request = *whole;
    if (index) {
        request.source = whole->linked.items[index - 1].source;
        request.is_file = whole->linked.items[index - 1].is_file;
    }
    request.is_object = true;
    request.goal = whole->goal == GOAL_INTERPRET ? GOAL_INTERPRET : GOAL_LOAD;
    request.spelled_instances = !whole->kernels.count && (whole->goal < GOAL_LOAD || whole->spelled_instances);
    request.linked.count = request.kernels.count = 0;
    request.is_instance = request.prefers_ptx = false;
    request.assumptions = NULL;
    request.prefix = NULL;
    request.driver_version = 0;
    return request;
}

typedef struct {
    kjit_output *output;
    kjit_context *context;
    const Request *whole;
    bool no_cache;
    bool *is_made; // for each kernel that is asked for
} Builder;

static kjit_status compile_object(Builder *builder, const Request *request, Bytes *object) {
    kjit_output *made;
    TRY(compile_request(&made, builder->context, request, builder->no_cache));
    made->objects = builder->output->objects;
    builder->output->objects = made;
    *object = made->artifact.code;
    return KJIT_OK;
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; word[0] && (at = strstr(at, word)); at++)
        if ((at == text || !is_identifier_char(at[-1])) && !is_identifier_char(at[strlen(word)])) return true;
    return false;
}

static const char *without_scopes(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool names_one_of(ObjectKernelList kernels, const char *name) {
    LIST_EACH (kernel, kernels)
        if (kernel->kind <= KERNEL_TEMPLATE && has_word(name, without_scopes(kernel->name))) return true;
    return false;
}

static bool is_in_text(Arena *arena, Bytes text, const char *name) {
    name = kernel_name_start(name);
    const char *stem = without_scopes(arena_copy(arena, name, strcspn(name, "<( ")));
    return !stem[0] || has_word(text.data, stem);
}

// The name as this source is to be asked for it. NULL if clang is not needed, or it is another source's.
static const char *name_for(const Builder *builder, uint32_t kernel, const char *source) {
    const Request *whole = builder->whole;
    const char *name = whole->kernels.items[kernel];
    if (builder->is_made[kernel]) return NULL;
    if (name_within(name, source)) {
        name = name_within(name, source);
        return strpbrk(name, "<(") ? name : NULL;
    }
    LIST_EACH (linked, whole->linked)
        if (name_within(name, linked->source.name)) return NULL;
    return strpbrk(name, "<(") && !name_within(name, whole->source.name) ? name : NULL;
}

static void note_what_is_made(Builder *builder, const char *source, Bytes object) {
    ObjectKernelList kernels = object_kernels(&builder->output->arena, object);
    for (uint32_t i = 0; i < builder->whole->kernels.count; i++) {
        const char *name = name_for(builder, i, source);
        LIST_EACH (kernel, kernels)
            if (name && kernel->kind == KERNEL_ASKED && strcmp(kernel->name, kernel_name_start(name)) == 0)
                builder->is_made[i] |= !kernel->refusal.size;
    }
}

// A name such as `k<float>` takes a parse of a source that has the kernel, which its plain object shows. The first
// source is likely to have it and to be new, and so is asked at once if its text has the word.
static kjit_status object_of(Builder *builder, uint32_t index, NamedText *object) {
    Arena *arena = &builder->output->arena;
    Request request = object_request(builder->whole, index);
    StringList open = {0}, asked = {0};
    bool has_them = !index;
    for (uint32_t i = 0; i < builder->whole->kernels.count; i++) {
        const char *name = name_for(builder, i, request.source.name);
        if (!name) continue;
        LIST_ADD(arena, open, name);
        has_them = has_them && is_in_text(arena, request.source.text, name);
    }
    object->name = request.source.name;
    if (has_them) request.kernels = open;
    TRY(compile_object(builder, &request, &object->text));
    if (!open.count) return KJIT_OK;
    ObjectKernelList kernels = object_kernels(arena, object->text);
    LIST_EACH (name, open)
        if (!has_them && names_one_of(kernels, *name)) LIST_ADD(arena, asked, *name);
    request.kernels = asked;
    if (asked.count) TRY(compile_object(builder, &request, &object->text));
    note_what_is_made(builder, object->name, object->text);
    return KJIT_OK;
}

kjit_status compile_objects(Request *link, kjit_output *output, kjit_context *context, const Request *whole,
                            bool no_cache) {
    Builder builder = {output, context, whole, no_cache, ARENA_ARRAY(&output->arena, bool, whole->kernels.count)};
    *link = *whole;
    link->source.text = bytes_of("");
    link->linked.count = link->headers.count = link->files.count = 0;
    for (uint32_t index = 0; index <= whole->linked.count; index++) {
        NamedText object;
        TRY(object_of(&builder, index, &object));
        LIST_ADD(&output->arena, link->objects, object);
    }
    return KJIT_OK;
}

void list_linked_files(kjit_output *output, const Request *request) {
    StringList files = {0};
    LIST_EACH (linked, request->linked)
        if (linked->is_file) LIST_ADD(&output->arena, files, arena_string(&output->arena, linked->source.name));
    if (!files.count) return;
    LIST_EACH (path, output->artifact.includes) LIST_ADD(&output->arena, files, *path);
    output->info.includes = files.items;
    output->info.include_count = files.count;
}
