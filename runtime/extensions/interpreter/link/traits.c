// Copies the members of a class's traits into its declaration, by PHP's rules.
//
// Own members win over a trait's. Aliases are added before the method that they rename. Abstract methods are copied
// last, and only if nothing else, inherited methods included, implements them. A copy shares its trait's code, compiled
// or loaded, which takes its scope and its static variables from the Function that it is entered with.
#include "../run/bytecode.h"
#include "link.h"

#include <string.h>

typedef struct {
    LoadedClass *loaded;
    Class *class, *parent;
    Class **traits;
    int64_t trait_count;
    Function **aliased; // for each rule, the method that it gives an alias or modifiers
    Array *excluded;    // by the address of a method
    NameTable methods;  // of the declaration so far
    Array *origins;     // by the address of a copy, that of its original
} Composition;

void *unit_extend(Unit *unit, const void *items, int64_t count, int64_t extra, size_t size) {
    void *copy = arena_allocate(&unit->arena, (count + extra) * size);
    return count ? memcpy(copy, items, count * size) : copy;
}

static Class *named_trait(Composition *composition, String *name) {
    Class *trait = class_find(name, false), *class = composition->class;
    if (!trait) link_refuse(class, "Could not find trait %s", name->data);
    if (!(trait->flags & IS_TRAIT))
        link_refuse(class, "Class %s is not a trait, Only traits may be used in 'as' and 'insteadof' statements",
                    NAME(trait));
    for (int64_t index = 0; index < composition->trait_count; index++)
        if (composition->traits[index] == trait) return trait;
    link_refuse(class, "Required Trait %s wasn't added to %s", NAME(trait), NAME(class));
}

static bool is_excluded(Composition *composition, const Function *method) {
    return array_get_int(composition->excluded, (int64_t)method).tag != TAG_UNDEF;
}

static void apply_precedence(Composition *composition, const TraitRule *rule) {
    Class *winner = named_trait(composition, rule->trait), *class = composition->class;
    const char *method = rule->method->data;
    if (!class_method(winner, rule->method))
        link_refuse(class, "A precedence rule was defined for %s::%s but this method does not exist", NAME(winner),
                    method);
    for (String **name = rule->excluded; *name; name++) {
        Class *loser = named_trait(composition, *name);
        Function *lost = class_method(loser, rule->method);
        if (lost && is_excluded(composition, lost))
            link_refuse(class,
                        "Failed to evaluate a trait precedence (%s). Method of trait %s was defined to be excluded "
                        "multiple times",
                        method, NAME(loser));
        if (loser == winner)
            link_refuse(class,
                        "Inconsistent insteadof definition. The method %s is to be used from %s, but %s is also on the "
                        "exclude list",
                        method, NAME(winner), NAME(winner));
        array_set_int(composition->excluded, (int64_t)lost, TRUE_VALUE);
    }
}

static Function *aliased_method(Composition *composition, const TraitRule *rule) {
    Class *class = composition->class, *trait = rule->trait ? named_trait(composition, rule->trait) : NULL;
    const char *method = rule->method->data;
    Function *found = trait ? class_method(trait, rule->method) : NULL;
    if (trait && !found)
        link_refuse(class, "An alias was defined for %s::%s but this method does not exist", NAME(trait), method);
    for (int64_t index = 0; !trait && index < composition->trait_count; index++) {
        Function *other = class_method(composition->traits[index], rule->method);
        if (found && other)
            link_refuse(class,
                        "An alias was defined for method %s(), which exists in both %s and %s. Use %s::%s or %s::%s to "
                        "resolve the ambiguity",
                        method, NAME(found->class), NAME(other->class), NAME(found->class), method, NAME(other->class),
                        method);
        found = found ?: other;
    }
    if (!found && rule->alias)
        link_refuse(class, "An alias (%s) was defined for method %s(), but this method does not exist",
                    rule->alias->data, method);
    if (!found)
        link_refuse(class, "The modifiers of the trait method %s() are changed, but this method does not exist. Error",
                    method);
    return found;
}

Function *trait_function_copy(LoadedClass *loaded, const Function *original) {
    if (!original) return NULL;
    Unit *unit = loaded->unit;
    LoadedFunction *copy = UNIT_NEW(unit, LoadedFunction, 1);
    Function *function = &copy->function;
    *function = *original;
    if (original->entry == interpret_function) copy->code = ((const LoadedFunction *)original)->code;
    function->class = &loaded->class;
    function->statics = function->static_count ? UNIT_NEW(unit, Value, function->static_count) : NULL;
    function->return_type = type_in_class(unit, function->return_type, &loaded->declaration);
    function->parameters = unit_extend(unit, function->parameters, function->parameter_count, 0, sizeof(Parameter));
    for (int64_t index = 0; index < function->parameter_count; index++)
        function->parameters[index].type = type_in_class(unit, function->parameters[index].type, &loaded->declaration);
    return function;
}

// Two traits may have the same method from a third.
static bool has_same_source(const Function *left, const Function *right) {
    return left->file == right->file && left->line == right->line && left->end_line == right->end_line &&
           (left->entry != interpret_function || right->entry != interpret_function ||
            ((LoadedFunction *)left)->code == ((LoadedFunction *)right)->code);
}

static void copy_method(Composition *composition, Function *method, String *name, int64_t change) {
    LoadedClass *loaded = composition->loaded;
    Function *copy = trait_function_copy(loaded, method), *existing = names_find(&composition->methods, name);
    Value origin = array_get_int(composition->origins, (int64_t)existing);
    Function *rival = origin.tag == TAG_INT ? (Function *)origin.bits : NULL;
    copy->name = name;
    copy->flags = (change & VISIBILITY ? copy->flags & ~VISIBILITY : copy->flags) | change;
    if (rival && has_same_source(rival, method) && rival->class != method->class &&
        !((existing->flags ^ copy->flags) & VISIBILITY) &&
        (rival->class->declaration->trait_count || method->class->declaration->trait_count))
        return;
    if (rival == method && !((existing->flags ^ copy->flags) & VISIBILITY)) return;
    if ((copy->flags & MODIFIER_ABSTRACT) &&
        (existing || (composition->parent && class_method(composition->parent, name)))) {
        Requirement **end = &loaded->requirements;
        while (*end) end = &(*end)->next;
        *(*end = UNIT_NEW(loaded->unit, Requirement, 1)) = (Requirement){copy, method->class, NULL};
    } else if (rival) {
        link_refuse(composition->class,
                    "Trait method %s::%s has not been applied as %s::%s, because of collision with %s::%s",
                    NAME(method->class), method->name->data, NAME(composition->class), name->data, NAME(rival->class),
                    existing->name->data);
    } else if (!existing) {
        names_add(&composition->methods, name, copy);
        array_set_int(composition->origins, (int64_t)copy, int_value((int64_t)method));
    }
}

static void copy_with_aliases(Composition *composition, Function *method) {
    int64_t change = 0;
    for (int64_t index = 0; index < composition->loaded->rule_count; index++) {
        const TraitRule *rule = &composition->loaded->rules[index];
        if (composition->aliased[index] != method) continue;
        if (rule->alias) copy_method(composition, method, rule->alias, rule->modifiers);
        else change = rule->modifiers;
    }
    if (!is_excluded(composition, method)) copy_method(composition, method, method->name, change);
}

static void copy_methods(Composition *composition) {
    ClassDeclaration *declaration = &composition->loaded->declaration;
    NameTable *methods = &composition->methods;
    for (int64_t index = 0; index < declaration->method_count; index++)
        names_add(methods, declaration->methods[index]->name, declaration->methods[index]);
    for (int64_t abstract = 0; abstract <= MODIFIER_ABSTRACT; abstract += MODIFIER_ABSTRACT) {
        for (int64_t index = 0; index < composition->trait_count; index++) {
            const ClassDeclaration *trait = composition->traits[index]->declaration;
            for (Function **method = trait->methods; method < trait->methods + trait->method_count; method++)
                if (((*method)->flags & MODIFIER_ABSTRACT) == abstract) copy_with_aliases(composition, *method);
        }
    }
    declaration->methods = UNIT_NEW(composition->loaded->unit, Function *, declaration->method_count = methods->count);
    for (uint32_t index = 0; index < methods->count; index++)
        declaration->methods[index] = methods->entries[index].item;
}

// What the compiler writes after the traits, for Reflection.
static void list_aliases(Composition *composition) {
    LoadedClass *loaded = composition->loaded;
    ClassDeclaration *declaration = &loaded->declaration;
    declaration->traits = unit_extend(loaded->unit, declaration->traits, declaration->trait_count,
                                      2 * loaded->rule_count + 1, sizeof(String *));
    String **next = declaration->traits + declaration->trait_count;
    for (int64_t index = 0; index < loaded->rule_count; index++) {
        if (!loaded->rules[index].alias) continue;
        *next++ = loaded->rules[index].alias;
        *next++ = unit_string(loaded->unit, string_printf("%s::%s", NAME(composition->aliased[index]->class),
                                                          loaded->rules[index].method->data));
    }
}

void traits_copy(LoadedClass *loaded, Class *parent, Class **traits) {
    Composition composition = {.loaded = loaded,
                               .class = &loaded->class,
                               .parent = parent,
                               .traits = traits,
                               .aliased = UNIT_NEW(loaded->unit, Function *, loaded->rule_count),
                               .excluded = array_new_hash(0),
                               .origins = array_new_hash(0)};
    for (int64_t index = 0; index < loaded->declaration.trait_count; index++) {
        bool is_repeated = false;
        for (int64_t earlier = 0; earlier < composition.trait_count; earlier++)
            is_repeated |= traits[earlier] == traits[index];
        if (!is_repeated) traits[composition.trait_count++] = traits[index];
    }
    for (int64_t index = 0; index < loaded->rule_count; index++)
        if (loaded->rules[index].excluded) apply_precedence(&composition, &loaded->rules[index]);
    for (int64_t index = 0; index < loaded->rule_count; index++)
        if (!loaded->rules[index].excluded)
            composition.aliased[index] = aliased_method(&composition, &loaded->rules[index]);
    copy_methods(&composition);
    list_aliases(&composition);
    traits_copy_values(loaded, traits, composition.trait_count);
    names_free(&composition.methods);
    array_release(composition.excluded);
    array_release(composition.origins);
}
