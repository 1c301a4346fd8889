// Functions. Each is translated when something first reaches it. A method takes its object as a first parameter, and a
// function whose result stays in place takes the address for that as its last.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

bool has_object(const FunctionDecl *function) {
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    return method && method->isImplicitObjectMemberFunction();
}

std::string name_of(const FunctionDecl *function) {
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    return method && method->getParent()->isLambda() ? "lambda" : function->getNameAsString();
}

} // namespace

void Translator::read_attributes(const FunctionDecl *definition, Function *function) {
    const FunctionDecl *latest = definition->getMostRecentDecl();
    function->is_kernel = is_kernel(latest);
    if (find_mark(latest, "kjit.forceinline") || latest->hasAttr<clang::AlwaysInlineAttr>())
        function->inlining = INLINE_ALWAYS;
    if (find_mark(latest, "kjit.noinline") || latest->hasAttr<clang::NoInlineAttr>()) function->inlining = INLINE_NEVER;
    // Returns whether the function has the attribute.
    auto read_numbers = [&](const char *mark, StringRef name, llvm::MutableArrayRef<uint32_t> numbers, uint32_t least) {
        const auto *found = find_mark(latest, mark);
        if (!found) return false;
        if (!function->is_kernel || found->args_size() > numbers.size())
            refuse(definition->getLocation(), name + " belongs on a kernel, and takes at most " +
                                                  (numbers.size() == 1 ? "one number" : "three numbers"));
        for (auto [index, argument] : llvm::enumerate(found->args())) {
            std::string what = "an argument of " + name.str();
            uint64_t number = evaluate_integer(argument, what.c_str());
            if (number > INT32_MAX || number < least)
                refuse(argument->getExprLoc(), what + (least ? " must be positive" : " must not be negative"));
            numbers[index] = number;
        }
        return true;
    };
    bool is_bounded = read_numbers("kjit.launch_bounds", "__launch_bounds__", function->launch_bounds, 0);
    if (read_numbers("kjit.maxnreg", "__maxnreg__", function->max_registers, 1) && is_bounded)
        refuse(definition->getLocation(), "a kernel cannot have both __maxnreg__ and __launch_bounds__");
    uint32_t *cluster = function->cluster_dims;
    function->needs_cluster = read_numbers("kjit.cluster_dims", "__cluster_dims__", function->cluster_dims, 1);
    for (int axis = 1; cluster[0] && axis < 3; axis++) cluster[axis] = std::max(cluster[axis], 1u);
}

void Translator::declare_parameters(const FunctionDecl *definition, Function *function) {
    auto add = [&](Variable *parameter) { LIST_ADD(module->arena, function->parameters, parameter); };
    SourceLocation location = definition->getLocation();
    if (has_object(definition)) {
        QualType self = cast<CXXMethodDecl>(definition)->getThisType();
        const Type *group = group_type(self->getPointeeType());
        add(variable_new(module, "self", group ? group : type_of(self, location), SPACE_LOCAL, function->position));
    }
    for (const clang::ParmVarDecl *declaration : definition->parameters()) {
        QualType type = declaration->getType();
        if (function->is_kernel && is_reference(type))
            refuse(declaration->getLocation(), "a kernel's parameter cannot be a reference; pass a value or a pointer");
        if (names_function(type) && !function->is_kernel) continue;
        const Type *translated = type_of(type, declaration->getLocation());
        bool is_address = stays_in_place(type) && !function->is_kernel;
        Variable *parameter =
            new_variable(declaration, is_address ? type_pointer(module, translated, 0) : translated, SPACE_LOCAL);
        parameter->type_name = keep(spelling(type.getCanonicalType().getUnqualifiedType()));
        if (find_mark(declaration, "kjit.grid_constant")) {
            if (!function->is_kernel || !type.isConstQualified())
                refuse(declaration->getLocation(), "__grid_constant__ belongs on a kernel's parameter that is const");
            parameter->is_grid_constant = true;
            parameter->qualifiers |= QUALIFIER_CONST;
        }
        add(parameter);
    }
    function->result = type_of(definition->getReturnType(), location);
    const clang::RecordDecl *result = definition->getReturnType()->getAsRecordDecl();
    if (result && records[result].holds_group)
        refuse(location, "returning a lambda that captures a group is not supported; pass the group to it");
    if (!stays_in_place(definition->getReturnType())) return;
    add(variable_new(module, "result", type_pointer(module, function->result, 0), SPACE_LOCAL, function->position));
    function->result = scalar(TYPE_VOID);
}

Function *Translator::function_for(const FunctionDecl *declaration, SourceLocation user,
                                   const FunctionArguments &arguments) {
    auto known = functions.find({declaration->getCanonicalDecl(), arguments});
    if (known != functions.end()) return known->second;
    const FunctionDecl *definition = nullptr;
    bool has_body = declaration->hasBody(definition);
    for (const FunctionDecl *each : declaration->redecls()) check_sound(each, user);
    if (!has_body && (!can_import(declaration) || is_kernel(declaration)))
        refuse(user, "'" + declaration->getNameAsString() +
                         "' has no body here; include its definition, or link the source that has it");
    if (!has_body && !arguments.empty())
        refuse(user, "'" + declaration->getNameAsString() +
                         "' takes a function, so it cannot be linked; include its definition");
    if (!has_body) definition = declaration;
    SourceLocation location = definition->getLocation();
    if (definition->isVariadic()) refuse(location, "functions with a variable number of arguments are not supported");
    Function *function = function_new(module, keep(name_of(definition)), at(location));
    functions[{declaration->getCanonicalDecl(), arguments}] = function;
    read_attributes(definition, function);
    if (function->is_kernel && !definition->getReturnType()->isVoidType())
        refuse(location, "a kernel must return void; write its result through a pointer");
    declare_parameters(definition, function);
    if (!has_body) return function;
    bool is_users = user.isValid() && !is_in_library(unit, user);
    pending.push_back({function, definition, arguments, is_users ? user : frame ? frame->blame : location});
    return function;
}

void Translator::bind_parameters(const Pending &job) {
    Variable **next = job.function->parameters.items;
    const FunctionDecl *const *next_function = job.functions.data();
    if (has_object(job.definition)) frame->self = *next++;
    for (const clang::ParmVarDecl *declaration : job.definition->parameters()) {
        if (names_function(declaration->getType())) {
            frame->functions[declaration] = *next_function++;
            continue;
        }
        if (stays_in_place(declaration->getType()) && !job.function->is_kernel) frame->addresses.insert(*next);
        frame->locals[declaration] = *next++;
    }
    if (stays_in_place(job.definition->getReturnType())) {
        frame->result = *next;
        frame->addresses.insert(frame->result);
    }
    const auto *method = dyn_cast<CXXMethodDecl>(job.definition);
    if (method && method->getParent()->isLambda() && method->getOverloadedOperator() == clang::OO_Call)
        method->getParent()->getCaptureFields(frame->captures, frame->captured_this);
}

void Translator::initialise_members(const clang::CXXConstructorDecl *constructor, Node *body) {
    const CXXRecordDecl *record = constructor->getParent();
    for (const clang::CXXCtorInitializer *each : constructor->inits()) {
        const Expr *initializer = each->getInit();
        Node *target = build_dereference(module, use(frame->self, at(initializer))), *effects;
        if (each->isBaseInitializer()) {
            const CXXRecordDecl *base = each->getBaseClass()->getAsCXXRecordDecl();
            target = reinterpret(target, type_of(initializer), 0, base_offset(record, base));
        }
        if (!each->isAnyMemberInitializer()) {
            effects = initialise(target, initializer, Extent::SUBOBJECT);
        } else {
            // A member of an anonymous union or struct is reached through each that holds it.
            if (each->isIndirectMemberInitializer())
                for (const clang::NamedDecl *step : each->getIndirectMember()->chain().drop_back())
                    target = field_of(target, cast<FieldDecl>(step)->getParent(), cast<FieldDecl>(step));
            effects = initialise_field(target, each->getAnyMember(), initializer, false);
        }
        if (effects) node_append(module, body, effects);
    }
}

// They are destroyed however the body is left.
void Translator::destroy_members_later(const clang::CXXDestructorDecl *destructor) {
    const CXXRecordDecl *record = destructor->getParent();
    SourceLocation location = destructor->getLocation();
    if (record->isUnion()) return;
    auto self = [&] { return build_dereference(module, use(frame->self, at(location))); };
    for (const clang::CXXBaseSpecifier &base : record->bases()) {
        int64_t offset = base_offset(record, base.getType()->getAsCXXRecordDecl());
        Node *part = reinterpret(self(), type_of(base.getType(), location), 0, offset);
        if (Node *ending = destroy(part, base.getType(), location)) frame->cleanups.push_back({ending});
    }
    for (const FieldDecl *field : record->fields())
        if (field->getType().isDestructedType() &&
            !(field->isAnonymousStructOrUnion() && field->getType()->isUnionType()))
            if (Node *ending = destroy(field_of(self(), record, field), field->getType(), location))
                frame->cleanups.push_back({ending});
}

void Translator::translate_body(const Pending &job) {
    Frame own;
    llvm::SaveAndRestore outer(frame, &own);
    own.function = job.function;
    own.definition = job.definition;
    own.blame = job.blame;
    bind_parameters(job);
    const Stmt *body = job.definition->getBody();
    if (!isa<clang::CompoundStmt>(body)) refuse_construct(body);
    Node *block = job.function->body = statement(NODE_BLOCK, at(body->getBeginLoc()));
    in_scope(body, block, [&] {
        if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(job.definition))
            initialise_members(constructor, block);
        if (const auto *destructor = dyn_cast<clang::CXXDestructorDecl>(job.definition))
            destroy_members_later(destructor);
        for (const Stmt *each : body->children()) translate(each, block);
    });
    function_declare_first(module, job.function, own.temporaries);
}

void Translator::translate_pending() {
    // Each body may add to the list.
    for (size_t i = 0; i < pending.size(); i++) translate_body(Pending(pending[i]));
}

// An expression cannot hold a loop, and the array may be long, so this calls a function with one. `body` is given an
// element and, if there is a source, that array as the function sees it.
Node *Translator::for_each_element(Node *array, uint64_t first, Node *source, bool is_backward,
                                   llvm::function_ref<Node *(Node *element, Node *source)> body) {
    Position position = array->position;
    Node *call = statement(NODE_CALL, position, {build_decay(module, array)});
    if (source) node_append(module, call, address_of(source));
    Frame own;
    own.blame = frame->blame;
    own.function = call->function = function_new(module, "for_each_element", position);
    llvm::SaveAndRestore outer(frame, &own);
    Variable *parameters[2] = {};
    for (uint32_t i = 0; i < call->children.count; i++) {
        parameters[i] = variable_new(module, i ? "source" : "elements", ARGUMENT(call, i)->type, SPACE_LOCAL, position);
        LIST_ADD(module->arena, own.function->parameters, parameters[i]);
    }
    Variable *counter = variable_new(module, "i", scalar(TYPE_LONG), SPACE_LOCAL, position);
    Node *count = number(TYPE_LONG, array->type->count, position);
    own.element_index = use(counter, position);
    if (is_backward)
        own.element_index =
            build_binary(module, OP_SUBTRACT, number(TYPE_LONG, array->type->count - 1, position), own.element_index);
    Node *element = build_index(module, use(parameters[0], position), copy(own.element_index));
    Node *effects = full_expression(false, [&] {
        return body(element, source ? build_dereference(module, use(parameters[1], position)) : nullptr);
    });
    Node *loop = statement(NODE_LOOP, position,
                           {build_binary(module, OP_LESS, use(counter, position), count),
                            build_update(module, OP_ADD, use(counter, position), number(TYPE_INT, 1, position)),
                            statement(NODE_BLOCK, position, {as_void(effects, position)})});
    own.function->body =
        statement(NODE_BLOCK, position, {build_declare(module, counter, number(TYPE_LONG, first, position)), loop});
    function_declare_first(module, own.function, own.temporaries);
    return call;
}

} // namespace front
