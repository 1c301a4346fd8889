// The host's access to a module's __device__ and __constant__ variables.
#include "base/error.h"
#include "base/nearest.h"
#include "runtime/launch/module.h"
#include "runtime/streams/waits.h"

#include <string.h>

// Returns its index among the part's, or -1.
static int part_variable(const Part *part, const char *name) {
    const Artifact *artifact = &part->output->artifact;
    for (uint32_t i = 0; i < artifact->variables.count && !part->is_superseded; i++)
        if (strcmp(artifact->variables.items[i].name, name) == 0 && part->addresses[i]) return (int)i;
    return -1;
}

const Exported *module_variable(const kjit_module *module, const char *name, uint64_t *address) {
    for (const Part *part = module->first; part; part = part->next) {
        int index = part_variable(part, name);
        if (index < 0) continue;
        *address = part->addresses[index];
        return &part->output->artifact.variables.items[index];
    }
    return NULL;
}

// The rest of a variable is left as the part starts it, since that may hold the addresses of its own functions.
kjit_status module_repeat_writes(const kjit_module *module, Part *part) {
    for (const Part *old = module->first; old; old = old->next) {
        for (uint32_t i = 0; i < old->output->artifact.variables.count && !old->is_superseded; i++) {
            const Exported *variable = &old->output->artifact.variables.items[i];
            Written written = old->written[i];
            int index = part_variable(part, variable->name);
            if (index < 0 || !written.end || written.end > part->output->artifact.variables.items[index].size) continue;
            TRY(device_copy(module->context->device, part->addresses[index] + written.start,
                            old->addresses[i] + written.start, written.end - written.start));
            part->written[index] = written;
        }
    }
    return KJIT_OK;
}

static kjit_status write_in_part(Device *device, Part *part, const char *name, size_t offset, size_t size,
                                 const void *from) {
    int index = part_variable(part, name);
    if (index < 0) return KJIT_OK;
    Written *written = &part->written[index];
    if (!written->end || offset < written->start) written->start = offset;
    if (offset + size > written->end) written->end = offset + size;
    return device_write(device, part->addresses[index] + offset, from, size);
}

// Among linked sources a static variable is named as in `lib.cu:count`, and its source may be left out.
static bool is_short_for(const char *name, const char *whole) {
    size_t start = strlen(whole) - strlen(name);
    return ends_with(whole, name) && start >= 2 && whole[start - 1] == ':' && whole[start - 2] != ':';
}

static kjit_status complete_name(const char **name, const kjit_module *module) {
    const char *found = NULL;
    uint64_t address;
    if (module_variable(module, *name, &address)) return KJIT_OK;
    for (const Part *part = module->first; part; part = part->next) {
        LIST_EACH (variable, part->output->artifact.variables) {
            if (!is_short_for(*name, variable->name)) continue;
            if (found && strcmp(found, variable->name) != 0)
                return FAIL(KJIT_ERROR_ARGUMENT, "several sources have a static '%s'; name one, as in '%s' or '%s'",
                            *name, found, variable->name);
            found = variable->name;
        }
    }
    if (found) *name = found;
    return KJIT_OK;
}

static kjit_status find_range(const Exported **variable, uint64_t *address, const kjit_module *module, const char *name,
                              size_t offset, size_t size) {
    *variable = NULL;
    TRY(complete_name(&name, module));
    *variable = module_variable(module, name, address);
    if (!*variable) {
        Nearest nearest = {.typed = name};
        LIST_EACH (other, module->first->output->artifact.variables) nearest_consider(&nearest, other->name);
        return FAIL(KJIT_ERROR_NOT_FOUND, "the module has no __device__ or __constant__ variable named '%s'%s", name,
                    nearest_hint(&nearest));
    }
    if (offset <= (*variable)->size && size <= (*variable)->size - offset) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "cannot copy %zu bytes at offset %zu: '%s' has %zu", size, offset, name,
                (size_t)(*variable)->size);
}

// Each part may have its own copy of constant data, and all get the write.
static kjit_status copy(kjit_module *module, const char *name, size_t offset, size_t size, const void *from, void *to) {
    Device *device = module->context->device;
    const Exported *variable;
    uint64_t address;
    TRY(find_range(&variable, &address, module, name, offset, size));
    if (from && variable->is_read_only)
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "'%s' is const, so its value may be built into the code; declare it without const", name);
    if (!size) return KJIT_OK;
    TRY(context_settle(module->context));
    if (to) return device_read(device, to, address + offset, size);
    for (Part *part = module->first; part; part = part->next)
        TRY(write_in_part(device, part, variable->name, offset, size, from));
    return KJIT_OK;
}

static kjit_status copy_under_lock(kjit_module *module, const char *name, size_t offset, size_t size, const void *from,
                                   void *to) {
    if (!module || !name || (size && !from && !to))
        return FAIL(KJIT_ERROR_ARGUMENT, "the module, the variable's name or the host memory is NULL");
    pthread_mutex_lock(&module->lock);
    kjit_status status = copy(module, name, offset, size, from, to);
    pthread_mutex_unlock(&module->lock);
    return status;
}

kjit_status kjit_variable_write(kjit_module *module, const char *name, size_t offset, size_t size, const void *host) {
    return copy_under_lock(module, name, offset, size, host, NULL);
}

kjit_status kjit_variable_read(kjit_module *module, const char *name, size_t offset, size_t size, void *host) {
    return copy_under_lock(module, name, offset, size, NULL, host);
}

kjit_status kjit_variable_size(size_t *size, kjit_module *module, const char *name) {
    REQUIRE(size);
    REQUIRE(module);
    REQUIRE(name);
    const Exported *variable;
    uint64_t address;
    pthread_mutex_lock(&module->lock);
    kjit_status status = find_range(&variable, &address, module, name, 0, 0);
    pthread_mutex_unlock(&module->lock);
    *size = variable ? variable->size : 0;
    return status;
}
