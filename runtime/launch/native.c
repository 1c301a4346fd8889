// A native template instance is a whole new build of its source, with its own copy of each variable. Constant data can
// be kept alike, since only the host writes it. A __device__ variable cannot, so one build must serve all the kernels.
#include "base/error.h"
#include "runtime/launch/module.h"

static const Exported *first_global_variable(const Artifact *artifact) {
    LIST_EACH (variable, artifact->variables)
        if (!variable->is_constant) return variable;
    return NULL;
}

static bool has_given_a_kernel(const kjit_module *module) {
    for (const Part *part = module->first; part; part = part->next)
        for (uint32_t i = 0; i < part->output->artifact.kernels.count; i++)
            if (part->kernels[i].entry) return true;
    return false;
}

kjit_status load_native_part(kjit_module *module, Part *part) {
    const Artifact *artifact = &part->output->artifact;
    const Exported *global = first_global_variable(artifact);
    Device *device = module->context->device;
    if (global && has_given_a_kernel(module))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "'%s' would get its own copy of the variable '%s', since the module is native; list all the "
                    "kernels in the options' `kernels` when it is loaded",
                    artifact->kernels.items[0].name, global->name);
    TRY(device->operations->load(device, artifact, part->addresses, &part->program));
    kjit_status status = module_repeat_writes(module, part);
    if (status != KJIT_OK) return device->operations->unload(device, part->program), status;
    for (Part *old = module->first; old && global; old = old->next) old->is_superseded = true;
    return KJIT_OK;
}
