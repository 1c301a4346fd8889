// Destructors. The IR has none, so each call is written out on every way that leaves the object's scope.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

bool holds(const Stmt *tree, const Stmt *part) {
    return tree == part ||
           (tree && llvm::any_of(tree->children(), [&](const Stmt *child) { return holds(child, part); }));
}

bool ends_in_jump(const Node *block) {
    if (!block->children.count) return false;
    NodeKind last = CHILD(block, block->children.count - 1)->kind;
    return last == NODE_RETURN || last == NODE_BREAK || last == NODE_CONTINUE || last == NODE_GOTO;
}

// Many classes have a destructor with nothing in it, and no code should be the worse for that.
bool does_nothing(const CXXRecordDecl *record, const Faults &faults) {
    if (!record || record->hasTrivialDestructor()) return true;
    const FunctionDecl *definition = nullptr;
    const clang::CXXDestructorDecl *destructor = record->getDestructor();
    if (!destructor || !destructor->hasBody(definition) || !definition->hasTrivialBody() || faults.of(definition))
        return false;
    auto is_idle = [&](QualType type) {
        return does_nothing(type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl(), faults);
    };
    return llvm::all_of(record->bases(), [&](const auto &base) { return is_idle(base.getType()); }) &&
           llvm::all_of(record->fields(), [&](const FieldDecl *field) { return is_idle(field->getType()); });
}

} // namespace

// Returns NULL where there is nothing to do.
Node *Translator::destroy(Node *object, QualType type, SourceLocation user) {
    const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (does_nothing(record, faults)) return nullptr;
    if (object->type->kind == TYPE_ARRAY)
        return for_each_element(object, 0, nullptr, true,
                                [&](Node *element, Node *) { return destroy(element, type, user); });
    return call_function(record->getDestructor(), build_address(module, object), {}, user);
}

// One that only some paths make is destroyed under a flag, which `effects` then sets.
void Translator::destroy_temporary_later(Node *object, QualType type, SourceLocation user, bool is_extended,
                                         Node *&effects) {
    Node *ending = destroy(object, type, user);
    if (!ending) return;
    if (!frame->temporary_cleanups) refuse(user, "a temporary with a destructor is not supported here");
    Position position = at(user);
    if (frame->conditions) {
        Variable *flag = new_temporary(scalar(TYPE_BOOL), position, "is_made");
        auto set = [&](bool value) {
            return build_assign(module, use(flag, position), number(TYPE_BOOL, value, position));
        };
        frame->flag_resets = then(frame->flag_resets, set(false));
        effects = then(effects, set(true));
        ending = build_select(module, use(flag, position), ending, nothing(position));
    }
    (is_extended ? frame->cleanups : *frame->temporary_cleanups).push_back({ending, frame->scope});
}

//     f(Guard())   becomes   (Guard(&t), result = f(&t), ~Guard(&t), result)
Node *Translator::full_expression(bool keeps_value, llvm::function_ref<Node *()> translate) {
    std::vector<Cleanup> cleanups;
    llvm::SaveAndRestore outer_cleanups(frame->temporary_cleanups, &cleanups);
    llvm::SaveAndRestore<Node *> outer_resets(frame->flag_resets, nullptr);
    llvm::SaveAndRestore outer_conditions(frame->conditions, 0u);
    Node *result = translate(), *effects = frame->flag_resets;
    if (cleanups.empty()) return then(effects, result);
    if (keeps_value && result->type->kind != TYPE_VOID)
        result = remember(result, effects);
    else
        effects = then(effects, std::exchange(result, nullptr));
    for (const Cleanup &cleanup : llvm::reverse(cleanups)) effects = then(effects, cleanup.call);
    return then(effects, result);
}

// `spared` is being returned in place.
void Translator::run_cleanups(size_t down_to, Node *block, const VarDecl *spared) {
    for (const Cleanup &cleanup : llvm::reverse(ArrayRef(frame->cleanups).drop_front(down_to)))
        if (!spared || cleanup.variable != spared) node_append(module, block, copy(cleanup.call));
}

// C++ lets no jump pass over such a variable's declaration, so the label's own variables are the first of those here.
void Translator::run_cleanups_for(const clang::GotoStmt *jump, Node *block) {
    auto earlier = frame->cleanups_at_label.find(jump->getLabel());
    size_t kept = 0;
    for (; kept < frame->cleanups.size(); kept++) {
        const Cleanup &cleanup = frame->cleanups[kept];
        bool is_alive = earlier == frame->cleanups_at_label.end()
                            ? !cleanup.scope || holds(cleanup.scope, jump->getLabel()->getStmt())
                            : kept < earlier->second.size() && earlier->second[kept].call == cleanup.call;
        if (!is_alive) break;
    }
    run_cleanups(kept, block);
}

void Translator::in_scope(const Stmt *scope, Node *block, llvm::function_ref<void()> translate) {
    size_t outside = frame->cleanups.size();
    llvm::SaveAndRestore outer(frame->scope, scope);
    translate();
    if (!ends_in_jump(block)) run_cleanups(outside, block);
    frame->cleanups.erase(frame->cleanups.begin() + long(outside), frame->cleanups.end());
}

} // namespace front
