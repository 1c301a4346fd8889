// The builtins of kjit's table, and inline PTX.
#include "compiler/front/translate/translator.h"

namespace front {
namespace {

const char *role_problem(char role, const Type *type, uint32_t constant) {
    bool is_pointer = type->kind == TYPE_POINTER, is_group = type->kind == TYPE_OPAQUE;
    bool is_tile = is_group && type->opaque == OPAQUE_TILE;
    if (role == 'g' && !is_group) return "a group, such as cg::this_thread_block(),";
    if (role == 'p' && !(is_group && type->opaque == OPAQUE_BLOCK) && !(is_tile && type->count >= constant))
        return "a thread block, or a tile that is no smaller,";
    if (role == 'w' && !is_tile && !(is_group && type->opaque == OPAQUE_COALESCED))
        return "a tile or a coalesced group";
    if (role == 'd' && (!is_pointer || type->qualifiers & QUALIFIER_CONST))
        return "the destination, a pointer to what is not const,";
    if (role == 's' && !is_pointer) return "the source, a pointer,";
    if (role == '6' && type->target->alignment < 16) return "a pointer to a type that is aligned to 16 bytes,";
    return nullptr;
}

// In kjit's own headers, "%@" stands for the next operand.
std::string numbered(StringRef text) {
    std::string result;
    for (unsigned next = 0; text.contains("%@"); text = text.split("%@").second)
        result += text.split("%@").first.str() + "%" + std::to_string(next++);
    return result + text.str();
}

} // namespace

// Makes `call` the builtin that the declaration stands for, and returns whether there is one.
bool Translator::find_builtin(const clang::ValueDecl *declaration, Node *call) {
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    // A program may give a builtin a body of its own, as many do for old architectures.
    if (function && function->hasBody()) return false;
    const Builtin *builtin = std::end(builtins);
    if (const auto *mark = find_mark(declaration, "kjit.builtin.")) {
        unsigned id = BUILTIN_COUNT;
        mark->getAnnotation().drop_front(strlen("kjit.builtin.")).getAsInteger(10, id);
        builtin = builtins + std::min<unsigned>(id, BUILTIN_COUNT);
        if (mark->args_size()) call->constant = evaluate_integer(*mark->args_begin(), "a builtin's template argument");
    } else if (function && function->getBuiltinID()) {
        builtin = llvm::find_if(builtins, [&](const Builtin &each) {
            return each.scope == SCOPE_CLANG && function->getName() == each.name;
        });
    }
    if (builtin == std::end(builtins)) return false;
    call->kind = NODE_BUILTIN;
    call->builtin = BuiltinId(builtin - builtins);
    return true;
}

void Translator::check_roles(const Node *call, ArrayRef<const Expr *> arguments, SourceLocation user) const {
    const Builtin &builtin = builtins[call->builtin];
    std::string name = std::string(scopes[builtin.scope].prefix) + builtin.name;
    StringRef roles = builtin.roles ? builtin.roles : "";
    for (auto [index, role] : llvm::enumerate(roles)) {
        const Type *type = ARGUMENT(call, index)->type;
        if (const char *wanted = role_problem(role, type, call->constant))
            refuse(arguments[index]->getExprLoc(), "argument " + llvm::Twine(index + 1) + " of " + name + " must be " +
                                                       wanted + " but it is '" + type_spelling(module->arena, type) +
                                                       "'");
    }
    if (roles != "gd-s") return;
    const Type *destination = ARGUMENT(call, 1)->type->target, *source = ARGUMENT(call, 3)->type->target;
    if (destination != source || !source->size)
        refuse(user, name + " counts elements only between pointers to one type, but these point to '" +
                         type_spelling(module->arena, destination) + "' and '" + type_spelling(module->arena, source) +
                         "'");
}

Node *Translator::translate_assembly(const clang::GCCAsmStmt *assembly) {
    SourceLocation location = assembly->getAsmLoc();
    Position position = at(location);
    if (assembly->isAsmGoto()) refuse(location, "'asm goto' is not supported");
    auto text_node = [&](const std::string &text) { return build_string(module, bytes_of(keep(text)), position); };
    StringRef text = assembly->getAsmString()->getString();
    Node *node = statement(NODE_ASSEMBLY, position,
                           {text_node(is_in_library(unit, location) ? numbered(text) : text.str()), nullptr});
    if (assembly->isVolatile()) node->integer |= ASSEMBLY_VOLATILE;
    for (unsigned i = 0; i < assembly->getNumClobbers(); i++)
        if (assembly->getClobber(i) == "memory") node->integer |= ASSEMBLY_CLOBBERS_MEMORY;

    std::string constraints;
    auto add = [&](StringRef name, StringRef constraint, const Expr *operand, bool is_output) {
        if (!name.empty()) refuse(location, "named operands of 'asm' are not supported; number them");
        if (constraint.contains(',')) refuse(location, "a constraint of 'asm' with alternatives is not supported");
        constraints += constraint.str() + ",";
        Node *translated =
            is_output ? place(operand)
            : constraint == "n"
                ? build_integer(module, type_of(operand),
                                evaluate_integer(operand, "an operand with the constraint \"n\""), position)
                : value(operand);
        if (!type_is_scalar(translated->type))
            refuse(operand->getExprLoc(), "an operand of 'asm' must be a number of up to 64 bits, or a pointer");
        node_append(module, node, translated);
    };
    for (unsigned i = 0; i < assembly->getNumOutputs(); i++)
        add(assembly->getOutputName(i), assembly->getOutputConstraint(i), assembly->getOutputExpr(i), true);
    for (unsigned i = 0; i < assembly->getNumInputs(); i++)
        add(assembly->getInputName(i), assembly->getInputConstraint(i), assembly->getInputExpr(i), false);
    ASSEMBLY_CONSTRAINTS(node) = text_node(constraints);
    return node;
}

} // namespace front
