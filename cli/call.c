#include "cli/call.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

// In `a.cu b.cu k x=1` the kernel is the last word before the values. A word that cannot be a file ends the files too,
// so that a value that lacks its `=` is reported as that.
static uint32_t further_files(StringList words) {
    uint32_t count = 0;
    for (; count + 2 < words.count; count++) {
        const char *word = words.items[count + 1], *next = words.items[count + 2];
        bool is_value = next[strcspn(next, "=<(")] == '=';
        if (is_value || (!strpbrk(word, "./") && !file_exists(word))) break;
    }
    return count;
}

void call_open(Call *call, Invocation *invocation, const char *device) {
    take_linked_sources(invocation, further_files(invocation->words));
    StringList words = invocation->words;
    bool has_shape = invocation->grid && (invocation->blocks.count || invocation->config.cover);
    if (words.count < 2 || !has_shape)
        die(EXIT_USAGE, "%s needs FILE, KERNEL, --grid and --block; see `kjit %s --help`", invocation->command,
            invocation->command);
    for (uint32_t i = 2; i < words.count; i++)
        if (!strchr(words.items[i], '=')) die(EXIT_USAGE, "'%s' is not PARAMETER=VALUE", words.items[i]);
    if (!device) device = invocation->device ? invocation->device : getenv("KJIT_DEVICE");
    bool is_automatic = !device || !device[0] || strcmp(device, "auto") == 0;
    *call = (Call){.invocation = invocation, .context = open_context(is_automatic ? "auto" : device)};
    const char *name = kjit_context_device(call->context)->name;
    if (is_automatic) diagnose_note("kjit: ", arena_printf(&invocation->arena, "running on %s\n", name));
    call->input = read_input(invocation, words.items[0]);
}

void call_load(Call *call, const char *kernel, const kjit_compile_options *options) {
    kjit_compile_options only = *options;
    only.kernels = &kernel, only.kernel_count = 1;
    kjit_module *module = load_module(call->context, &call->input, &only);
    use_includes(call->invocation, kjit_module_info(module));
    show_report(call->invocation, kjit_module_info(module));
    must(kjit_kernel_find(&call->kernel, module, kernel));
    kjit_module_free(module);
}

void call_close(Call *call) {
    for (size_t i = 0; i < call->count + call->members; i++) {
        kjit_texture_free(call->bindings[i].texture);
        kjit_array_free(call->bindings[i].array);
        free(call->bindings[i].host.data);
    }
    kjit_kernel_free(call->kernel);
    kjit_close(call->context);
}
