// An argument such as texture:linear,wrap,normalized-coordinates:image.npy or surface:uint8:fill:4x4:0.
#include "base/dtype.h"
#include "base/nearest.h"
#include "cli/call.h"

#include <string.h>

typedef enum { KIND, CHANNELS, ADDRESS, FILTER, READ, COORDINATES } Setting;

static const struct {
    const char *name;
    Setting setting;
    unsigned value;
} modes[] = {
    {"layered", KIND, KJIT_TEXTURE_LAYERED},
    {"buffer", KIND, KJIT_TEXTURE_BUFFER},
    {"2-channels", CHANNELS, 2},
    {"4-channels", CHANNELS, 4},
    {"clamp", ADDRESS, KJIT_ADDRESS_CLAMP},
    {"border", ADDRESS, KJIT_ADDRESS_BORDER},
    {"wrap", ADDRESS, KJIT_ADDRESS_WRAP},
    {"mirror", ADDRESS, KJIT_ADDRESS_MIRROR},
    {"point", FILTER, KJIT_FILTER_POINT},
    {"linear", FILTER, KJIT_FILTER_LINEAR},
    {"normalized-read", READ, KJIT_READ_NORMALIZED},
    {"normalized-coordinates", COORDINATES, true},
};

static void apply(kjit_texture_options *options, Setting setting, unsigned value) {
    switch (setting) {
    case KIND: options->kind = value; break;
    case CHANNELS: options->channels = value; break;
    case ADDRESS: options->address[0] = options->address[1] = options->address[2] = value; break;
    case FILTER: options->filter = value; break;
    case READ: options->read = value; break;
    case COORDINATES: options->normalized_coordinates = value; break;
    }
}

static void read_mode(const char *word, kjit_texture_options *options, kjit_parameter_info *element) {
    Nearest nearest = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (strcmp(word, modes[i].name) == 0) return apply(options, modes[i].setting, modes[i].value);
        nearest_consider(&nearest, modes[i].name);
    }
    for (kjit_type type = KJIT_I8; type <= KJIT_F16; type++) {
        nearest_consider(&nearest, dtype_name(type));
        if (strcmp(word, dtype_name(type)) != 0) continue;
        element->type = type;
        element->target_size = kjit_type_size(type);
        return;
    }
    die(EXIT_INPUT, "'%s' is given '%s', which is no mode of a texture and no type%s", element->name, word,
        nearest_hint(&nearest));
}

bool names_texture(const char *text) { return starts_with(text, "texture:") || starts_with(text, "surface:"); }

kjit_arg texture_argument(const Call *call, Binding *binding) {
    Arena *arena = &call->invocation->arena;
    kjit_texture_options options = {.size = sizeof options, .has_surface = starts_with(binding->text, "surface:")};
    // With no size, it takes a file of any type.
    kjit_parameter_info element = {.name = binding->info->name, .type = KJIT_F32};
    const char *word = strchr(binding->text, ':') + 1, *end = strchr(word, ':');
    if (!end)
        die(EXIT_INPUT, "'%s' needs texture:MODES:ARRAY or surface:MODES:ARRAY, where MODES may be empty",
            element.name);
    for (size_t length; word < end; word += length + 1) {
        length = strcspn(word, ",:");
        read_mode(arena_copy(arena, word, length), &options, &element);
    }
    element.type_name = arena_printf(arena, "a texture of %s", kjit_type_name(element.type));
    if (names_file(end + 1)) use_file(call->invocation, end + 1, FILE_ARRAY);
    binding->host = parse_array(&element, end + 1);
    binding_upload(call, binding, true);
    kjit_status status = kjit_texture_new(&binding->texture, binding->array, &options);
    if (status == KJIT_ERROR_ARGUMENT) die(EXIT_INPUT, "'%s': %s", element.name, kjit_error_message());
    must(status);
    return options.has_surface ? kjit_arg_surface(binding->texture) : kjit_arg_texture(binding->texture);
}
