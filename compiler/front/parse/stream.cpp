// Puts together the tokens that the parser reads: the source, less what it does not need of kjit's headers, and with
// CUDA's own syntax turned into C++.
#include "compiler/front/parse/unit.h"

namespace front {
namespace {

class StreamWriter {
    Unit &unit;
    const std::vector<Token> &tokens;
    const Outline &outline;
    LibraryNeeds needs;

    template <class... Kinds> bool is(Index at, Kinds... kinds) const {
        return at < tokens.size() && (tokens[at].is(kinds) || ...);
    }

    void copy(Index begin, Index end) { unit.stream.insert(unit.stream.end(), &tokens[begin], &tokens[0] + end); }

    void add(std::initializer_list<tok::TokenKind> kinds, Index beside) {
        for (tok::TokenKind kind : kinds) {
            Token token;
            token.startToken();
            token.setKind(kind);
            token.setLocation(tokens[beside].getLocation());
            unit.stream.push_back(token);
        }
    }

    // C++ reads `<<<` as two tokens. Returns the `(` after the matching `>>>`, or NO_INDEX if no launch is here.
    Index launch_arguments(Index at) const {
        if (!is(at, tok::lessless) || !is(at + 1, tok::less) || is(at - 1, tok::kw_operator)) return NO_INDEX;
        for (at += 2; at < tokens.size() && !is(at, tok::semi, tok::r_brace); at = outline.partner(at) + 1) {
            bool closes = (is(at, tok::greatergreater) && is(at + 1, tok::greater)) ||
                          (is(at, tok::greater) && is(at + 1, tok::greatergreater));
            if (closes && is(at + 2, tok::l_paren)) return at + 2;
        }
        return NO_INDEX;
    }

    // The start of `a::k<...>`, which ends before `end`. NO_INDEX if no template arguments end there.
    Index instance_start(Index end, Index earliest) const {
        if (!is(end - 1, tok::greater, tok::greatergreater)) return NO_INDEX;
        Index start = NO_INDEX;
        for (Index at = end - 1; at > earliest && !is(at, tok::semi); at--)
            if (is(at, tok::less) && is(at - 1, tok::identifier) && outline.closing_angle(tokens, at) == end - 1)
                start = at - 1;
        while (start != NO_INDEX && is(start - 1, tok::coloncolon)) start -= 1 + is(start - 2, tok::identifier);
        return start;
    }

    // The instance is named by itself too, so that clang makes it even if it cannot make sense of the arguments:
    //
    //     k<T, N><<<grid, block>>>(x)   becomes   ({ (void)&k<T, N>; k<T, N>(x); })
    Index write_launch(Index at, Index arguments, Index earliest) {
        Index end = outline.partner(arguments) + 1, start = instance_start(at, earliest);
        if (start == NO_INDEX) return arguments;
        unit.stream.resize(unit.stream.size() - (at - start));
        add({tok::l_paren, tok::l_brace, tok::l_paren, tok::kw_void, tok::r_paren, tok::amp}, at);
        copy(start, at);
        add({tok::semi}, at);
        copy(start, at);
        write_range(arguments, end);
        add({tok::semi, tok::r_brace, tok::r_paren}, end - 1);
        return end;
    }

    // clang takes `[] __device__ (int x) {}` only in its CUDA mode. Returns the end of such qualifiers.
    Index after_lambda_qualifiers(Index at) const {
        Index end = at;
        while (is(end, tok::kw___attribute) && is(end + 1, tok::l_paren)) end = outline.partner(end + 1) + 1;
        return is(at - 1, tok::r_square) && is(end, tok::l_paren, tok::l_brace) ? end : at;
    }

    // A function's __shared__ variable is static, though it need not say so: no lambda copies it, and a jump may pass
    // it.
    bool implies_static(Index at) const {
        if (!is(at, tok::kw___attribute) || at + 5 >= tokens.size() || !is_mark(tokens[at + 5], "kjit.shared"))
            return false;
        Index owner = outline.owner(at), start = at;
        if (owner == NO_INDEX || !outline.declarations[owner].is_in_body(at)) return false;
        while (!is(start - 1, tok::semi, tok::l_brace, tok::r_brace, tok::colon)) start--;
        bool is_outermost = false;
        for (; start < tokens.size() && !is(start, tok::semi, tok::r_brace); start = outline.partner(start) + 1) {
            if (is(start, tok::kw_static, tok::kw_extern, tok::kw_typedef, tok::kw_using)) return false;
            is_outermost |= start == at;
        }
        return is_outermost;
    }

    void write_range(Index begin, Index end) {
        for (Index at = begin, copied_from = begin; at < end;) {
            if (implies_static(at)) add({tok::kw_static}, at);
            Index arguments = at ? launch_arguments(at) : NO_INDEX;
            Index next = arguments != NO_INDEX ? write_launch(at, arguments, copied_from)
                         : at                  ? after_lambda_qualifiers(at)
                                               : at;
            if (next == at)
                unit.stream.push_back(tokens[at++]);
            else
                at = copied_from = next;
        }
    }

    Index first_launch(const Declaration &function) const {
        for (Index at = function.body; at < function.end; at++)
            if (launch_arguments(at) != NO_INDEX) return at;
        return NO_INDEX;
    }

    void write_function(const Declaration &function) {
        // Its launches would have clang make instances that nobody asked for.
        bool is_wanted = unit.wants_instances() && !function.is_kernel && !function.is_device;
        Index launch = is_wanted || function.is_evaluated ? NO_INDEX : first_launch(function);
        if (launch != NO_INDEX) unit.unparsed_launches.push_back(launch);
        write_range(function.begin, launch == NO_INDEX ? function.end : function.body);
        // After an error clang skips to a semicolon, which must not be that of a later declaration.
        if (!unit.is_library[function.begin]) add({tok::semi}, function.end - 1);
        // This pragma outlasts the body that it stands in.
        for (Index at = function.body; launch != NO_INDEX && at < function.end; at++)
            if (is(at, tok::annot_pragma_pack)) copy(at, at + 1);
    }

    // Writes a stretch that holds whole declarations of `parent`.
    void write_scope(Index begin, Index end, Index parent) {
        for (Index at = begin; at < end;) {
            Index index = outline.owner(at);
            if (index == parent) {
                Index stop = at;
                while (stop < end && outline.owner(stop) == parent) stop++;
                write_range(at, stop);
                at = stop;
                continue;
            }
            const Declaration &declaration = outline.declarations[index];
            if (!needs.is_unused[index] && declaration.body != NO_INDEX)
                write_function(declaration);
            else if (!needs.is_unused[index])
                write_scope(declaration.begin, declaration.end, index);
            at = declaration.end;
        }
    }

  public:
    explicit StreamWriter(Unit &unit)
        : unit(unit), tokens(unit.tokens), outline(unit.outline), needs(find_library_needs(unit)) {}

    void write() {
        unit.stream.reserve(tokens.size() + needs.generated.size());
        write_scope(0, unit.prelude_end, NO_INDEX);
        llvm::append_range(unit.stream, needs.generated);
        write_scope(unit.unasked_begin, unit.unasked_end, NO_INDEX);
        write_scope(unit.prelude_end, unit.unasked_begin, NO_INDEX);
        write_scope(unit.unasked_end, tokens.size(), NO_INDEX);
        add({tok::eof}, (unit.unasked_end < tokens.size() ? tokens.size() : unit.unasked_begin) - 1);
    }
};

} // namespace

void make_stream(Unit &unit) { StreamWriter(unit).write(); }

} // namespace front
