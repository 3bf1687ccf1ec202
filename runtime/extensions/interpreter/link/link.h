// Declaring a loaded class. This does at run time what a build does for compiled classes: it copies traits in and
// checks inheritance. It reads only metadata, so any ancestor may be compiled, loaded or builtin.
#pragma once

#include "../unit.h"

typedef struct {
    String *trait; // or NULL
    String *method;
    String *alias; // or NULL
    int64_t modifiers;
    String **excluded; // for `insteadof`, up to a NULL; else NULL
} TraitRule;

// An abstract method of a trait, which another method implements.
typedef struct Requirement {
    const Function *method;
    const Class *trait;
    struct Requirement *next;
} Requirement;

typedef struct LoadedClass {
    Class class;
    ClassDeclaration declaration;
    Unit *unit;
    TraitRule *rules;
    int64_t rule_count;
    Requirement *requirements;
    bool has_traits_copied;
} LoadedClass;

// classes.c
void loaded_class_declare(LoadedClass *loaded, const Site *site);
bool loaded_class_can_link_early(LoadedClass *loaded);
const ClassDeclaration *declaration_find(String *name, bool autoload); // also of a class that is being declared
COLD _Noreturn void link_refuse(const Class *class, const char *format, ...) PRINTF(2);
COLD _Noreturn void link_refuse_at(const Class *class, const Function *method, const char *format, ...) PRINTF(3);
void link_stop_if_thrown(const Class *class, const char *format, ...) PRINTF(2);
const char *class_title(const Class *class); // such as "Enum Suit"
bool annotations_have(const Annotations *annotations, String *attribute);
const char *magic_method_unfit_for_enums(String *name); // as PHP spells it, or NULL for any other method

// traits.c, trait_values.c
#define NAME(class) (class)->declaration->name->data
void *unit_extend(Unit *unit, const void *items, int64_t count, int64_t extra, size_t size); // a copy with more room
Function *trait_function_copy(LoadedClass *loaded, const Function *original);
void traits_copy_values(LoadedClass *loaded, Class **traits, int64_t count);
void traits_copy(LoadedClass *loaded, Class *parent, Class **traits);

// inherit_methods.c, inherit_properties.c
void methods_check_against(Class *class, Class *ancestor);
void methods_check_requirements(LoadedClass *loaded);
void methods_check_complete(Class *class);
void methods_check_override_attributes(LoadedClass *loaded);
void properties_check_against(Class *class, Class *ancestor);
void properties_check_own(Class *class);
void properties_list_missing_hooks(Class *class, Array *names);
void constants_check_against(Class *class, Class *ancestor);
COLD _Noreturn void refuse_access_level(const Class *class, const Function *method, String *member, int64_t flags,
                                        const Class *owner, const char *kind);

// variance.c. PHP loads a class to compare types only when the names do not settle it, and fails if it cannot.
typedef struct {
    enum { FITS_NOT, FITS_UNKNOWN, FITS_BUT_TENTATIVE, FITS } answer;
    String *missing; // the class, for FITS_UNKNOWN
} Verdict;

Verdict type_is_subtype(const Type *subtype, const Type *supertype, const Class *self, bool autoload);
Verdict signature_fits(const Function *child, const Function *parent, bool autoload);
void signature_check(Class *class, const Function *child, const Function *parent, const Class *parent_owner);

// types.c
#define TYPE_BOOL (TAG_BIT(TAG_FALSE) | TAG_BIT(TAG_TRUE))
#define TYPE_ANYTHING (TYPE_MIXED | ALL_VALUE_TAGS)

// `names` holds `count` entries, with a NULL after each intersection.
Type *type_new(Unit *unit, int64_t mask, String *const *names, int64_t count);
int64_t type_entry_count(const Type *type);
Type *type_in_class(Unit *unit, Type *type, const ClassDeclaration *class); // with `self` and `parent` resolved
