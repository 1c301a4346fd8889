// Prints docs/builtins.md from the tables in grammar/.
#include "grammar/builtins.h"

#include <stdio.h>
#include <string.h>

static void print_features(void) {
    puts("## Features\n\nA builtin may be used where its feature is available. Kernels ask with `#if KJIT_HAS(name)`, "
         "hosts with\n"
         "`kjit_feature_available`, and `kjit doctor` lists them.\n\n| feature | CUDA | architecture | covers |\n| --- "
         "| --- | --- | --- |");
    for (const Feature *feature = features; feature < features + FEATURE_COUNT; feature++) {
        printf("| `%s` | ", feature->name);
        if (feature->first_version) printf("from %d.%d ", VERSION_PARTS(feature->first_version));
        if (feature->last_version) printf("to %d.%d ", VERSION_PARTS(feature->last_version));
        fputs("| ", stdout);
        if (feature->least_arch) printf("from sm_%d ", feature->least_arch);
        if (feature->last_arch) printf("to sm_%d ", feature->last_arch);
        printf("| %s |\n", feature->summary);
    }
}

static bool differ(const char *a, const char *b) { return strcmp(a ? a : "", b ? b : "") != 0; }

static bool shares_row(const Builtin *a, const Builtin *b) {
    return a->scope == b->scope && a->feature == b->feature && !differ(a->signatures, b->signatures) &&
           !differ(a->types, b->types);
}

static bool is_listed(const Builtin *builtin) { return !builtin->refusal && !starts_with(builtin->name, "__kjit"); }

// Builtins that differ only in name share a row, at the place of the first.
static void print_row(const Builtin *first) {
    for (const Builtin *earlier = builtins; earlier < first; earlier++)
        if (is_listed(earlier) && shares_row(earlier, first)) return;
    fputs("|", stdout);
    for (const Builtin *builtin = first; builtin < builtins + BUILTIN_COUNT; builtin++)
        if (is_listed(builtin) && shares_row(builtin, first))
            printf(" `%s%s`", scopes[builtin->scope].prefix, builtin->name);
    printf(" | `%s` | %s | %s |\n", first->signatures, first->types ? first->types : "",
           first->feature == FEATURE_core ? "" : features[first->feature].name);
}

int main(void) {
    puts("# Builtins\n\n`make reference` writes this page from the tables in `grammar/`. Each builtin means what it "
         "does in CUDA.\n");
    print_features();
    puts("\n## Functions and variables\n\n| names | signatures | T | feature |\n| --- | --- | --- | --- |");
    for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++)
        if (is_listed(builtin)) print_row(builtin);
    return ferror(stdout);
}
