#include "compiler/front/translate/translator.h"

namespace front {

using namespace clang;

Node *Translator::block_of(const Stmt *body) {
    Node *block = statement(NODE_BLOCK, at(body->getBeginLoc()));
    in_scope(body, block, [&] {
        if (!isa<CompoundStmt>(body)) return translate(body, block);
        for (const Stmt *each : body->children()) translate(each, block);
    });
    return block;
}

// What a statement's head declares has a block of its own, to which `rest` adds the statement itself.
void Translator::with_head(const Stmt *whole, const Stmt *first, const VarDecl *variable, Node *block,
                           llvm::function_ref<void(Node *)> rest) {
    Node *scope = statement(NODE_BLOCK, at(whole->getBeginLoc()));
    in_scope(whole, scope, [&] {
        if (first) translate(first, scope);
        if (variable) declare_local(variable, scope);
        rest(scope);
    });
    if (scope->children.count)
        node_append(module, block,
                    scope->children.count == 1 && CHILD(scope, 0)->kind != NODE_DECLARE ? CHILD(scope, 0) : scope);
}

void Translator::translate_if(const IfStmt *branch, Node *block) {
    if (branch->isConsteval()) refuse_construct(branch);
    with_head(branch, branch->getInit(), branch->getConditionVariable(), block, [&](Node *scope) {
        if (branch->isConstexpr() && !branch->getCond()->containsErrors()) {
            const Stmt *kept = *branch->getNondiscardedCase(ast);
            if (kept) node_append(module, scope, block_of(kept));
            return;
        }
        Node *test = condition(branch->getCond()), *chosen = block_of(branch->getThen());
        Node *otherwise = branch->getElse() ? block_of(branch->getElse()) : nullptr;
        node_append(module, scope, statement(NODE_IF, scope->position, {test, chosen, otherwise}));
    });
}

void Translator::translate_switch(const SwitchStmt *choice, Node *block) {
    with_head(choice, choice->getInit(), choice->getConditionVariable(), block, [&](Node *scope) {
        Node *selector = value(choice->getCond());
        if (!type_is_integer(selector->type))
            refuse(choice->getBeginLoc(), "a 'switch' on an __int128 is not supported");
        selector = build_convert(module, selector, type_promoted(module, selector->type));
        llvm::SaveAndRestore outer_selector(frame->selector, selector->type);
        llvm::SaveAndRestore outer_break(frame->cleanups_at_break, frame->cleanups.size());
        node_append(module, scope, statement(NODE_SWITCH, scope->position, {selector, block_of(choice->getBody())}));
    });
}

// `first` starts each turn. A variable in the condition is declared anew for each, and the step can see it:
//
//     for (; T x = f(); step) body   becomes   for (;;) { T x = f(); if (!x) break; body; next: step; }
Node *Translator::plain_loop(const Stmt *loop, const VarDecl *variable, const Expr *test, const Expr *step,
                             const Stmt *first, const Stmt *body) {
    Position position = at(loop->getBeginLoc());
    if (!variable && !first) {
        Node *goes_on = test ? condition(test) : nullptr, *advance = step ? discard(step) : nullptr;
        return statement(NODE_LOOP, position, {goes_on, advance, block_of(body)});
    }
    Node *turn = statement(NODE_BLOCK, position), *result = statement(NODE_LOOP, position, {nullptr, nullptr, turn});
    if (first) {
        CONDITION(result) = condition(test);
        LOOP_STEP(result) = discard(step);
    }
    in_scope(body, turn, [&] {
        if (first) translate(first, turn);
        if (variable) {
            declare_local(variable, turn);
            Node *stops = build_unary(module, OP_NOT, condition(test)), *leave = statement(NODE_BLOCK, position);
            run_cleanups(frame->cleanups_at_break, leave);
            node_append(module, leave, statement(NODE_BREAK, position));
            node_append(module, turn, statement(NODE_IF, position, {stops, leave, nullptr}));
        }
        if (!variable || !step) return node_append(module, turn, block_of(body));
        Node *next = statement(NODE_LABEL, position);
        frame->continue_label = next->label = frame->function->label_count++;
        frame->cleanups_at_continue = frame->cleanups.size();
        node_append(module, turn, block_of(body));
        node_append(module, turn, next);
        node_append(module, turn, as_void(discard(step), position));
    });
    return result;
}

void Translator::translate_loop(const Stmt *loop, uint32_t unroll, Node *block) {
    const auto *counted = dyn_cast<ForStmt>(loop);
    const auto *ranged = dyn_cast<CXXForRangeStmt>(loop);
    with_head(loop,
              counted  ? counted->getInit()
              : ranged ? ranged->getInit()
                       : nullptr,
              nullptr, block, [&](Node *scope) {
                  if (ranged)
                      for (const Stmt *part : {ranged->getRangeStmt(), ranged->getBeginStmt(), ranged->getEndStmt()}) {
                          if (!part) refuse_construct(loop);
                          translate(part, scope);
                      }
                  llvm::SaveAndRestore outer_break(frame->cleanups_at_break, frame->cleanups.size());
                  llvm::SaveAndRestore outer_continue(frame->cleanups_at_continue, frame->cleanups.size());
                  llvm::SaveAndRestore outer_label(frame->continue_label, std::optional<uint32_t>());
                  Node *made;
                  if (counted) {
                      made = plain_loop(loop, counted->getConditionVariable(), counted->getCond(), counted->getInc(),
                                        nullptr, counted->getBody());
                  } else if (ranged) {
                      made = plain_loop(loop, nullptr, ranged->getCond(), ranged->getInc(), ranged->getLoopVarStmt(),
                                        ranged->getBody());
                  } else if (const auto *tested = dyn_cast<WhileStmt>(loop)) {
                      made = plain_loop(loop, tested->getConditionVariable(), tested->getCond(), nullptr, nullptr,
                                        tested->getBody());
                  } else {
                      Node *body = block_of(cast<DoStmt>(loop)->getBody());
                      made = statement(NODE_DO, scope->position, {body, condition(cast<DoStmt>(loop)->getCond())});
                  }
                  made->unroll = unroll;
                  node_append(module, scope, made);
              });
}

uint32_t Translator::unroll_count(const AttributedStmt *attributed) {
    for (const Attr *each : attributed->getAttrs()) {
        const auto *hint = dyn_cast<LoopHintAttr>(each);
        if (!hint) continue;
        if (hint->getOption() == LoopHintAttr::Unroll)
            return hint->getState() == LoopHintAttr::Disable ? 1 : uint32_t{UNROLL_FULLY};
        if (hint->getOption() == LoopHintAttr::UnrollCount)
            return std::max<uint32_t>(evaluate_integer(hint->getValue(), "the count of '#pragma unroll'"), 1);
    }
    return UNROLL_UNSTATED;
}

void Translator::translate_return(const ReturnStmt *exit, Node *block) {
    const Expr *given = exit->getRetValue();
    const VarDecl *in_place = exit->getNRVOCandidate();
    if (!frame->result || !in_place || !in_place->isNRVOVariable()) in_place = nullptr;
    Position position = at(exit->getBeginLoc());
    QualType type = frame->definition->getReturnType();
    Node *effects = nullptr, *result = nullptr;
    if (given && type->isVoidType())
        effects = discard(given);
    else if (given && frame->result && !in_place)
        effects = initialise(build_dereference(module, use(frame->result, position)), given);
    else if (given && !frame->result)
        result = argument(given, type);
    if (result && !frame->cleanups.empty()) result = remember(result, effects);
    if (effects) node_append(module, block, effects);
    run_cleanups(0, block, in_place);
    node_append(module, block, statement(NODE_RETURN, position, {result}));
}

Node *Translator::jump_point(NodeKind kind, const LabelDecl *label, SourceLocation location) {
    auto [known, is_new] = frame->labels.try_emplace(label, frame->function->label_count);
    frame->function->label_count += is_new;
    Node *node = statement(kind, at(location));
    node->label = known->second;
    return node;
}

// A run of labels nests in clang, but not in the IR. Returns the statement that they mark.
const Stmt *Translator::translate_labels(const Stmt *labelled, Node *block) {
    for (;;) {
        SourceLocation location = labelled->getBeginLoc();
        if (const auto *label = dyn_cast<LabelStmt>(labelled)) {
            frame->cleanups_at_label[label->getDecl()] = frame->cleanups;
            node_append(module, block, jump_point(NODE_LABEL, label->getDecl(), location));
            labelled = label->getSubStmt();
            continue;
        }
        if (!isa<SwitchCase>(labelled)) return labelled;
        const auto *valued = dyn_cast<CaseStmt>(labelled);
        if (valued && valued->caseStmtIsGNURange()) refuse(location, "a range in a 'case' is not supported");
        Node *selected =
            valued ? build_integer(module, frame->selector, evaluate_integer(valued->getLHS(), "a case"), at(location))
                   : nullptr;
        node_append(module, block, statement(NODE_CASE, at(location), {selected}));
        labelled = cast<SwitchCase>(labelled)->getSubStmt();
    }
}

void Translator::translate_jump(const Stmt *jump, Node *block) {
    Position position = at(jump->getBeginLoc());
    Node *node;
    if (const auto *to_label = dyn_cast<GotoStmt>(jump)) {
        run_cleanups_for(to_label, block);
        node = jump_point(NODE_GOTO, to_label->getLabel(), jump->getBeginLoc());
    } else if (isa<BreakStmt>(jump)) {
        run_cleanups(frame->cleanups_at_break, block);
        node = statement(NODE_BREAK, position);
    } else {
        run_cleanups(frame->cleanups_at_continue, block);
        node = statement(frame->continue_label ? NODE_GOTO : NODE_CONTINUE, position);
        node->label = frame->continue_label.value_or(0);
    }
    node_append(module, block, node);
}

void Translator::translate(const Stmt *each, Node *block) {
    each = translate_labels(each, block);
    Descent descent(*this, each->getBeginLoc());
    uint32_t unroll = UNROLL_UNSTATED;
    // Other attributes, such as [[fallthrough]] and [[likely]], change no meaning.
    while (const auto *attributed = dyn_cast<AttributedStmt>(each)) {
        unroll = std::max(unroll, unroll_count(attributed));
        each = translate_labels(attributed->getSubStmt(), block);
    }
    switch (each->getStmtClass()) {
    case Stmt::NullStmtClass: break;
    case Stmt::CompoundStmtClass: node_append(module, block, block_of(each)); break;
    case Stmt::DeclStmtClass:
        // Types, aliases, prototypes and assertions have done their work in clang.
        for (const Decl *declaration : cast<DeclStmt>(each)->decls())
            if (const auto *variable = dyn_cast<VarDecl>(declaration)) declare_local(variable, block);
        break;
    case Stmt::IfStmtClass: translate_if(cast<IfStmt>(each), block); break;
    case Stmt::SwitchStmtClass: translate_switch(cast<SwitchStmt>(each), block); break;
    case Stmt::ForStmtClass:
    case Stmt::CXXForRangeStmtClass:
    case Stmt::WhileStmtClass:
    case Stmt::DoStmtClass: translate_loop(each, unroll, block); break;
    case Stmt::GotoStmtClass:
    case Stmt::BreakStmtClass:
    case Stmt::ContinueStmtClass: translate_jump(each, block); break;
    case Stmt::ReturnStmtClass: translate_return(cast<ReturnStmt>(each), block); break;
    case Stmt::GCCAsmStmtClass: node_append(module, block, translate_assembly(cast<GCCAsmStmt>(each))); break;
    default:
        if (!isa<Expr>(each)) refuse_construct(each);
        if (Node *effects = discard(cast<Expr>(each))) node_append(module, block, effects);
    }
}

} // namespace front
