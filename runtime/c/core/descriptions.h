// The parts of a declaration's metadata that few files read. Some follow the end of a table of `metadata.h`.
#pragma once

#include "members.h"

#define HAS_STRICT_PROPERTIES (1LL << 42) // #[StrictProperties]; subclasses do not inherit it
#define CONVERTS_PROPERTIES (1LL << 44)   // #[ConvertsProperties]

static inline bool refuses_dynamic_properties(const Class *class) {
    int64_t opaque = IS_BUILTIN | MODIFIER_FINAL | IS_NOT_SERIALIZABLE;
    return class->flags & (IS_ENUM | MODIFIER_READONLY | HAS_STRICT_PROPERTIES) || (class->flags & opaque) == opaque;
}

// With the padding that lets Values follow.
static inline size_t variable_names_size(const Function *function) {
    return ((function->capture_count + function->static_count) * sizeof(String *) + 7) & ~7;
}

// For each static variable, its initializer if that is a constant, and else null.
static inline const Value *initial_statics(const Function *function) {
    return (const Value *)((char *)function->variable_names + variable_names_size(function));
}

// Pairs of an alias and "Trait::method", up to a NULL. The class must use a trait.
static inline String **trait_aliases(const ClassDeclaration *declaration) {
    return declaration->traits + declaration->trait_count;
}

// By name, the captured variables among `values`, and with `with_statics` the static ones.
Array *function_variables(const Function *function, const Value *values, bool with_statics);
