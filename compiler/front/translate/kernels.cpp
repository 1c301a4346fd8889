// Finds the kernels that were asked for, names them, and drives their translation.
#include "compiler/front/translate/exporter.h"

extern "C" {
#include "base/nearest.h"
}

namespace front {
namespace {

// The name with its namespaces, apart from anonymous ones.
std::string qualified_name(const clang::NamedDecl *declaration) {
    std::string name = declaration->getNameAsString();
    for (const clang::DeclContext *scope = declaration->getDeclContext(); scope; scope = scope->getParent())
        if (const auto *space = dyn_cast<clang::NamespaceDecl>(scope); space && !space->isAnonymousNamespace())
            name.insert(0, space->getNameAsString() + "::");
    return name;
}

class KernelFinder {
    Unit &unit;
    const Faults &faults;
    Translator translator;
    std::vector<const FunctionDecl *> kernels;
    std::vector<const clang::FunctionTemplateDecl *> templates;
    std::vector<const VarDecl *> variables;
    llvm::DenseSet<const FunctionDecl *> added;
    llvm::StringSet<> names;
    std::vector<Message> left_out; // the templates that give no kernel
    Object *object = nullptr;      // if one is made, it lists the kernels, and the linker names them

    void survey(const clang::DeclContext *scope);
    std::string signature_of(const FunctionDecl *kernel) const;
    std::string template_head(const clang::FunctionTemplateDecl *kernel) const;
    std::string instance_name(const FunctionDecl *instance) const;
    const FunctionDecl *probed_kernel(size_t index) const;
    const Fault *fault_of_kernel(StringRef name, bool is_template) const;
    void add(const FunctionDecl *kernel, std::string name);
    [[noreturn]] void refuse_name(StringRef name) const;
    void add_named(const char *typed);
    std::string why_unresolved(StringRef stem) const;
    void add_probed(size_t index);
    void add_if_possible(const FunctionDecl *instance);
    void add_instances();
    void add_all();
    void add_unreached_variables();
    void list(KernelKind kind, const FunctionDecl *kernel, StringRef name, uint32_t function, Bytes refusal = {});
    void list_templates();

  public:
    KernelFinder(Unit &unit, const Faults &faults)
        : unit(unit), faults(faults), translator(unit, faults, unit.compilation->module) {}
    void translate();
    bool translate(Object &made);
};

void KernelFinder::survey(const clang::DeclContext *scope) {
    for (const clang::Decl *each : scope->decls()) {
        if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(each)) survey(cast<clang::DeclContext>(each));
        const auto *variable = dyn_cast<VarDecl>(each);
        if (variable && variable->isThisDeclarationADefinition() && !variable->isTemplated() &&
            (find_mark(variable, "kjit.device") || find_mark(variable, "kjit.constant")))
            variables.push_back(variable);
        const FunctionDecl *function = each->getAsFunction();
        if (!function || !is_kernel(function) || !function->doesThisDeclarationHaveABody()) continue;
        if (const auto *generic = dyn_cast<clang::FunctionTemplateDecl>(each))
            templates.push_back(generic);
        else if (!function->isFunctionTemplateSpecialization())
            kernels.push_back(function);
    }
}

std::string KernelFinder::signature_of(const FunctionDecl *kernel) const {
    std::vector<std::string> types;
    for (QualType type : kernel->getType()->castAs<clang::FunctionProtoType>()->param_types())
        types.push_back(type->isDependentType() ? type.getAsString()
                                                : translator.spelling(type.getCanonicalType().getUnqualifiedType()));
    return "(" + llvm::join(types, ", ") + ")";
}

// Such as `gemm<class T, int N>`.
std::string KernelFinder::template_head(const clang::FunctionTemplateDecl *kernel) const {
    std::string parameters;
    llvm::raw_string_ostream out(parameters);
    kernel->getTemplateParameters()->print(out, *unit.ast, unit.ast->getPrintingPolicy(), true);
    return qualified_name(kernel) + StringRef(parameters).rtrim().str();
}

std::string KernelFinder::instance_name(const FunctionDecl *instance) const {
    std::string name = qualified_name(instance);
    llvm::raw_string_ostream out(name);
    clang::PrintingPolicy policy = unit.ast->getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.AnonymousTagLocations = policy.SuppressDefaultTemplateArgs = false;
    clang::printTemplateArgumentList(out, instance->getTemplateSpecializationArgs()->asArray(), policy,
                                     instance->getPrimaryTemplate()->getTemplateParameters());
    return name;
}

const FunctionDecl *KernelFinder::probed_kernel(size_t index) const {
    auto found = unit.ast->getTranslationUnitDecl()->lookup(&unit.ast->Idents.get(probe_name(index)));
    const auto *probe = found.empty() ? nullptr : dyn_cast<VarDecl>(found.front());
    if (!probe || probe->isInvalidDecl() || !probe->getInit() || probe->getInit()->containsErrors()) return nullptr;
    const APValue *address = probe->evaluateValue();
    if (!address || !address->isLValue()) return nullptr;
    return dyn_cast_or_null<FunctionDecl>(address->getLValueBase().dyn_cast<const clang::ValueDecl *>());
}

// clang may know nothing of a kernel whose declaration fails, so this asks the outline. No name stands for any.
const Fault *KernelFinder::fault_of_kernel(StringRef name, bool is_template) const {
    for (auto [index, each] : llvm::enumerate(unit.outline.declarations)) {
        const Fault *fault = each.is_kernel && each.is_template() == is_template ? faults.of_outlined(index) : nullptr;
        if (!fault) continue;
        // An unknown macro in its head hides which of the words there is its name.
        for (Index at = each.head; at < std::min(each.body, each.end); at++) {
            const IdentifierInfo *word = name_of(unit.tokens[at]);
            bool is_called = word && unit.tokens[at + 1].isOneOf(tok::l_paren, tok::less);
            if (name.empty() || (is_called && each.scope + word->getName().str() == name)) return fault;
        }
    }
    return nullptr;
}

void KernelFinder::add(const FunctionDecl *kernel, std::string name) {
    bool is_new = added.insert(kernel->getCanonicalDecl()).second;
    if (object) return list(KERNEL_INSTANCE, kernel, name, translator.function_for(kernel, {})->id);
    if (is_new && names.contains(name)) name += signature_of(kernel);
    for (std::string stem = name; is_new && !names.insert(name).second;)
        name = stem + "#" + std::to_string(names.size());
    translator.function_for(kernel, {})->name = translator.keep(name);
}

void KernelFinder::refuse_name(StringRef name) const {
    for (const auto *each : templates)
        if (qualified_name(each) == name)
            refuse(unit, each->getLocation(),
                   "the kernel '" + name + "' is a template; give its arguments, for " + template_head(each));
    if (const Fault *fault = fault_of_kernel(name, true)) faults.refuse(*fault);
    std::string typed = name.str();
    std::vector<std::string> known;
    known.reserve(kernels.size() + templates.size());
    for (const FunctionDecl *each : kernels) known.push_back(qualified_name(each));
    for (const auto *each : templates) known.push_back(template_head(each));
    Nearest nearest = {};
    nearest.typed = typed.c_str();
    for (const std::string &each : known) nearest_consider(&nearest, each.c_str());
    refuse(unit, {},
           "there is no kernel named '" + name + "' (it has: " + (known.empty() ? "none" : llvm::join(known, ", ")) +
               ")" + nearest_hint(&nearest),
           KJIT_ERROR_NOT_FOUND);
}

void KernelFinder::add_named(const char *typed) {
    StringRef name = kernel_name_start(typed);
    if (const Fault *fault = fault_of_kernel(name, false)) faults.refuse(*fault);
    std::vector<const FunctionDecl *> found;
    llvm::copy_if(kernels, std::back_inserter(found),
                  [&](const FunctionDecl *each) { return qualified_name(each) == name; });
    if (found.empty()) refuse_name(name);
    if (found.size() > 1) {
        std::vector<std::string> choices;
        choices.reserve(found.size());
        for (const FunctionDecl *each : found) choices.push_back("'" + name.str() + signature_of(each) + "'");
        refuse(unit, found[1]->getLocation(),
               "two kernels are named '" + name + "'; choose one by its parameters: " + llvm::join(choices, " or "));
    }
    add(found[0], name.str());
}

std::string KernelFinder::why_unresolved(StringRef stem) const {
    std::vector<std::string> forms;
    for (const FunctionDecl *each : kernels)
        if (qualified_name(each) == stem) forms.push_back(stem.str() + signature_of(each));
    for (const auto *each : templates)
        if (qualified_name(each) == stem) forms.push_back(template_head(each) + signature_of(each->getTemplatedDecl()));
    if (forms.size() == 1) return "its arguments do not fit " + forms[0];
    return "its arguments and parameters must fit just one of " +
           (forms.empty() ? "its kernels" : llvm::join(forms, " and "));
}

void KernelFinder::add_probed(size_t index) {
    const Probe &probe = unit.probes[index];
    StringRef name = kernel_name_start(probe.kernel.c_str()), stem = name.substr(0, name.find_first_of("<(")).trim();
    const FunctionDecl *kernel = probed_kernel(index);
    const Fault *own = kernel || stem.empty() ? nullptr : fault_of_kernel(stem, name.contains('<'));
    if (own) faults.refuse(*own);
    const Fault *fault = faults.of_probe(index);
    // A guess is dropped if it names nothing, but not if it names something that is in doubt.
    if (probe.is_guess && (!kernel || !is_kernel(kernel))) return;
    bool is_made_elsewhere = kernel && !kernel->hasBody() &&
                             kernel->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDeclaration;
    if (probe.is_guess && !fault && (is_made_elsewhere || (object && !kernel->hasBody()))) return;
    std::string failure = "cannot make the kernel '" + name.str() + "': ";
    // clang's words for these would be about the probe.
    if (fault && fault->causes.empty() && StringRef(faults.first_error(*fault)).contains("overloaded function"))
        refuse(unit, {}, failure + why_unresolved(stem));
    if (fault) faults.refuse(*fault, {}, failure);
    if (!kernel || !is_kernel(kernel))
        refuse(unit, kernel ? kernel->getLocation() : SourceLocation(), failure + "it is not declared __global__");
    if (is_made_elsewhere && !object)
        refuse(unit, kernel->getPointOfInstantiation(),
               failure + "`extern template` leaves it to another source; link that one, or remove this line");
    add(kernel, name.str());
}

// Nobody asked for this one by name, so it does not fail the others. It is tried apart, to leave nothing behind.
void KernelFinder::add_if_possible(const FunctionDecl *instance) {
    std::string name = instance_name(instance);
    try {
        Translator trial(unit, faults, module_new(unit.compilation->arena));
        trial.function_for(instance, {});
        trial.translate_pending();
    } catch (const Refusal &refusal) {
        std::string cause = refusal.fault ? faults.first_error(*refusal.fault) : refusal.text;
        Message warning = {instance->getLocation(),
                           "the kernel '" + name + "' is left out: " + cause + "; name it with --kernel to see more",
                           false};
        report_message(unit, warning);
        return;
    }
    add(instance, name);
}

// Those that the host's code launches or that are instantiated by hand, as far as clang could tell.
void KernelFinder::add_instances() {
    for (size_t index = 0; index < unit.probes.size(); index++) add_probed(index);
    for (const auto *generic : templates) {
        bool has_instance = false;
        for (const FunctionDecl *instance : generic->specializations()) {
            bool is_made = instance->isUsed(false) || instance->hasBody();
            if (!is_made || instance->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDeclaration)
                continue;
            has_instance = true;
            if (!added.contains(instance->getCanonicalDecl())) add_if_possible(instance);
        }
        if (has_instance || faults.of(generic->getTemplatedDecl())) continue;
        left_out.push_back({generic->getLocation(),
                            "the template kernel " + template_head(generic) +
                                " is left out, since kjit finds no instance of it; name one with --kernel",
                            false});
    }
    for (auto [index, each] : llvm::enumerate(unit.outline.declarations)) {
        if (!each.is_kernel || !each.is_template() || !faults.of_outlined(index)) continue;
        left_out.push_back({unit.tokens[each.head].getLocation(),
                            "the template kernel '" + each.scope + faults.of_outlined(index)->name +
                                "' is left out, since it does not compile; name an instance with --kernel to see why",
                            false});
    }
}

void KernelFinder::add_all() {
    if (const Fault *fault = fault_of_kernel("", false)) faults.refuse(*fault);
    for (const Fault *fault : faults.doubtful_kernels()) faults.refuse(*fault);
    llvm::StringMap<int> counts;
    for (const FunctionDecl *each : kernels) counts[qualified_name(each)]++;
    for (const FunctionDecl *each : kernels)
        add(each, qualified_name(each) + (counts[qualified_name(each)] > 1 ? signature_of(each) : ""));
    if (unit.wants_instances()) add_instances();
    bool has_sound_template =
        llvm::any_of(templates, [&](const auto *each) { return !faults.of(each->getTemplatedDecl()); });
    // A module may hold only templates, since its kernels are named later.
    if (translator.has_functions() || (unit.request().goal >= GOAL_LOAD && has_sound_template)) return;
    if (const Fault *fault = has_sound_template ? nullptr : fault_of_kernel("", true)) faults.refuse(*fault);
    if (!templates.empty()) refuse_name(qualified_name(templates[0]));
    // Whatever is wrong with the source may be why.
    for (Message &message : llvm::MutableArrayRef(unit.messages).take_front(3)) report_message(unit, message);
    refuse(unit, {}, "there is no kernel: no function is declared __global__");
}

// The host may look up a variable that no kernel uses yet. Each is tried apart first, since one that cannot be
// translated must leave nothing behind.
void KernelFinder::add_unreached_variables() {
    for (const VarDecl *each : variables) {
        if (translator.has_static(each)) continue;
        try {
            Translator(unit, faults, module_new(unit.compilation->arena)).static_variable(each, each->getLocation());
        } catch (const Refusal &) {
            continue;
        }
        translator.static_variable(each, each->getLocation());
    }
}

void KernelFinder::translate() {
    const Request &request = unit.request();
    survey(unit.ast->getTranslationUnitDecl());
    size_t next_probe = 0;
    LIST_EACH (name, request.kernels) {
        if (is_plain_name(*name))
            add_named(*name);
        else
            add_probed(next_probe++);
    }
    if (!request.kernels.count) add_all();
    translator.translate_pending();
    for (Message &warning : left_out) report_message(unit, warning);
    if (!request.is_instance) add_unreached_variables();
}

void KernelFinder::list(KernelKind kind, const FunctionDecl *kernel, StringRef name, uint32_t function, Bytes refusal) {
    ObjectKernel listed = {kind, translator.keep(name), "", function, {}, refusal};
    if (kernel) listed.signature = translator.keep(signature_of(kernel));
    if (kernel) listed.position = position_of(unit, kernel->getLocation());
    LIST_ADD(unit.compilation->arena, object->kernels, listed);
}

void KernelFinder::list_templates() {
    for (const auto *each : templates) {
        list(KERNEL_TEMPLATE, each->getTemplatedDecl(), qualified_name(each), NO_ID);
        object->kernels.items[object->kernels.count - 1].signature = translator.keep(template_head(each));
    }
}

// Every plain kernel is translated, so that one object serves whichever are asked for.
bool KernelFinder::translate(Object &made) {
    Exporter exporter(translator, made);
    object = &made;
    survey(unit.ast->getTranslationUnitDecl());
    list_templates();
    for (const FunctionDecl *each : kernels) {
        std::string name = qualified_name(each);
        Bytes refusal = exporter.attempt(true, [&] {
            if (const Fault *fault = fault_of_kernel(name, false)) faults.refuse(*fault);
            list(KERNEL_PLAIN, each, name, translator.function_for(each, {})->id);
        });
        if (refusal.size) list(KERNEL_PLAIN, each, name, NO_ID, refusal);
    }
    for (uint32_t index = 0; index < unit.request().kernels.count; index++) {
        Bytes refusal = exporter.attempt(false, [&] { add_probed(index); });
        if (refusal.size)
            list(KERNEL_ASKED, nullptr, kernel_name_start(unit.probes[index].kernel.c_str()), NO_ID, refusal);
        made.kernels.items[made.kernels.count - 1].kind = KERNEL_ASKED;
    }
    made.refusal = exporter.attempt(true, [&] {
        if (const Fault *fault = fault_of_kernel("", false)) faults.refuse(*fault);
        for (const Fault *fault : faults.doubtful_kernels()) faults.refuse(*fault);
        if (unit.wants_instances()) add_instances();
    });
    made.template_refusal = exporter.attempt(false, [&] {
        if (const Fault *fault = fault_of_kernel("", true)) faults.refuse(*fault);
    });
    exporter.export_all();
    for (Message &warning : left_out) report_message(unit, warning);
    return exporter.suspects_misspelling;
}

} // namespace

void report_refusal(Unit &unit, const Faults &faults, const Refusal &refusal) {
    if (refusal.fault) faults.refuse(*refusal.fault, refusal.location);
    Message message = {refusal.location, refusal.text};
    if (refusal.used_at.isValid()) message.notes.push_back({refusal.used_at, "the class is used here"});
    report_message(unit, message);
    throw Stop{KJIT_ERROR_COMPILE};
}

bool translate_object(Unit &unit, const Faults &faults, Object &object) {
    return KernelFinder(unit, faults).translate(object);
}

void translate_kernels(Unit &unit, const Faults &faults) {
    try {
        KernelFinder(unit, faults).translate();
    } catch (const Refusal &refusal) {
        report_refusal(unit, faults, refusal);
    }
}

} // namespace front
