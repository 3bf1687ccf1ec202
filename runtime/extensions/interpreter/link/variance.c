// Subtyping between declared types, and whether one method or hook can stand in for another.
#include "link.h"

#include <string.h>

static const Verdict fits = {FITS, NULL}, fits_not = {FITS_NOT, NULL};

static Verdict both(Verdict first, Verdict second) { return second.answer < first.answer ? second : first; }
static Verdict either(Verdict first, Verdict second) { return second.answer > first.answer ? second : first; }
static Verdict missing(String *name) { return (Verdict){FITS_UNKNOWN, name}; }

// It goes by names, since a class may be asked about while its ancestors are being loaded.
static Verdict descends_from(String *name, String *ancestor, bool autoload, int depth) {
    enum { DEEPEST = 256 }; // for a class that would be its own ancestor
    if (has_name(name, ancestor)) return fits;
    Class *linked = class_find(name, false), *linked_ancestor = class_find(ancestor, false);
    if (linked && linked_ancestor) return class_is(linked, linked_ancestor) ? fits : fits_not;
    const ClassDeclaration *class = declaration_find(name, autoload);
    if (!class) return missing(name);
    if (class_find(name, false) && class_find(ancestor, false)) return descends_from(name, ancestor, autoload, depth);
    Verdict verdict =
        class->parent && depth < DEEPEST ? descends_from(class->parent, ancestor, autoload, depth + 1) : fits_not;
    for (int64_t index = 0; index < class->interface_count && verdict.answer != FITS && depth < DEEPEST; index++)
        verdict = either(verdict, descends_from(class->interfaces[index], ancestor, autoload, depth + 1));
    return verdict;
}

static Verdict is_subclass(String *name, String *ancestor, bool autoload) {
    Verdict verdict = descends_from(name, ancestor, autoload, 0);
    if (verdict.answer != FITS_NOT || class_find(ancestor, false)) return verdict;
    // Loading it may yet make it an alias.
    return declaration_find(ancestor, autoload) ? descends_from(name, ancestor, autoload, 0) : missing(ancestor);
}

static ClassName *const *next_group(ClassName *const *group) {
    while (*group) group++;
    return group + 1;
}

static bool group_names(ClassName *const *group, String *name) {
    while (*group && !has_name((*group)->name, name)) group++;
    return *group;
}

static Verdict some_is_subclass(ClassName *const *group, String *ancestor, bool autoload) {
    Verdict verdict = group_names(group, ancestor) ? fits : fits_not;
    for (; *group && verdict.answer != FITS; group++)
        verdict = either(verdict, is_subclass((*group)->name, ancestor, autoload));
    return verdict;
}

static Verdict fits_class_part(ClassName *const *group, const Type *supertype, bool autoload) {
    Verdict verdict =
        supertype->mask & TYPE_ITERABLE ? some_is_subclass(group, LITERAL("Traversable"), autoload) : fits_not;
    ClassName *const *option = supertype->classes;
    for (int64_t index = 0; index < supertype->group_count && verdict.answer != FITS;
         index++, option = next_group(option)) {
        Verdict all = fits;
        for (ClassName *const *required = option; *required; required++)
            all = both(all, some_is_subclass(group, (*required)->name, autoload));
        verdict = either(verdict, all);
    }
    return verdict;
}

static Verdict intersection_fits(ClassName *const *group, const Type *supertype, const Class *self, bool autoload) {
    const ClassDeclaration *own = self->declaration;
    // A final class has no subclass for `static` to mean.
    if ((supertype->mask & TYPE_STATIC) && (own->flags & MODIFIER_FINAL) && group_names(group, own->name)) return fits;
    if ((supertype->mask & TYPE_CALLABLE) && group_names(group, LITERAL("Closure"))) return fits;
    if (supertype->mask & TAG_BIT(TAG_OBJECT)) {
        for (ClassName *const *name = group; *name; name++)
            if (declaration_find((*name)->name, autoload)) return fits;
        return missing((*group)->name);
    }
    // What is at hand may settle it.
    Verdict verdict = fits_class_part(group, supertype, false);
    return verdict.answer == FITS_UNKNOWN && autoload ? fits_class_part(group, supertype, true) : verdict;
}

// `self` is the class in which `subtype` is written, which `static` is at least.
Verdict type_is_subtype(const Type *subtype, const Type *supertype, const Class *self, bool autoload) {
    if (subtype->mask == TYPE_NEVER) return fits;
    if (supertype->mask & TYPE_MIXED) return subtype->mask & TYPE_VOID ? fits_not : fits;
    int64_t added = subtype->mask & ~supertype->mask;
    if (added & ~(TYPE_STATIC | TYPE_ITERABLE)) return fits_not;
    ClassName *own[] = {&(ClassName){.name = self->declaration->name}, NULL},
              *traversable[] = {&(ClassName){.name = LITERAL("Traversable")}, NULL};
    if ((added & TYPE_STATIC) && intersection_fits(own, supertype, self, false).answer != FITS) return fits_not;
    Verdict verdict = added & TYPE_ITERABLE ? intersection_fits(traversable, supertype, self, autoload) : fits;
    ClassName *const *group = subtype->classes;
    for (int64_t index = 0; index < subtype->group_count; index++, group = next_group(group))
        verdict = both(verdict, intersection_fits(group, supertype, self, autoload));
    return verdict;
}

Verdict signature_fits(const Function *child, const Function *parent, bool autoload) {
    if (child->required_count > parent->required_count ||
        (parent->flags & ~child->flags & (IS_BY_REFERENCE | IS_VARIADIC)))
        return fits_not;
    Verdict verdict = fits;
    for (int64_t index = 0; index < parent->parameter_count || index < child->parameter_count; index++) {
        const Parameter *inherited = parameter_at((Function *)parent, index),
                        *own = parameter_at((Function *)child, index);
        if (!inherited) continue;
        if (!own || ((own->flags ^ inherited->flags) & IS_BY_REFERENCE)) return fits_not;
        if (!own->type || (own->type->mask & TYPE_MIXED)) continue;
        verdict = both(verdict, inherited->type ? type_is_subtype(inherited->type, own->type, parent->class, autoload)
                                                : fits_not);
        if (verdict.answer == FITS_NOT) return verdict;
    }
    if (!parent->return_type) return verdict;
    Verdict result = child->return_type
                         ? type_is_subtype(child->return_type, parent->return_type, child->class, autoload)
                         : fits_not;
    if (result.answer == FITS_NOT && (parent->flags & HAS_TENTATIVE_TYPE)) result.answer = FITS_BUT_TENTATIVE;
    return both(verdict, result);
}

static void print_default(Builder *text, const Function *function, const Parameter *parameter) {
    enum { LONGEST = 10 };
    const char *written = parameter->annotations && parameter->annotations->source_text
                              ? parameter->annotations->source_text->data
                              : NULL;
    Value value = parameter->initializer;
    if (value.tag == TAG_ARRAY_LITERAL) value = array_value(op_array_literal((ArrayLiteral *)value.bits));
    if ((function->flags & IS_BUILTIN) && written && *written == '\'')
        builder_printf(text, "\"%.*s\"", (int)strlen(written) - 2, written + 1);
    else if (function->flags & IS_BUILTIN) builder_add_c(text, written ?: "<default>");
    else if (value.tag == TAG_STRING)
        builder_printf(text, "'%.*s%s'", LONGEST, as_string(value)->data,
                       as_string(value)->length > LONGEST ? "..." : "");
    else if (value.tag == TAG_ARRAY) builder_add_c(text, as_array(value)->count ? "[...]" : "[]");
    else if (value.tag == TAG_INT) builder_add_int(text, value.bits);
    else if (value.tag == TAG_FLOAT) builder_add_float(text, as_float(value), ini_precision);
    else if (value.tag <= TAG_TRUE)
        builder_add_c(text, value.tag == TAG_TRUE ? "true" : value.tag == TAG_FALSE ? "false" : "null");
    else builder_add_c(text, written && !strpbrk(written, " ([") ? written + (*written == '\\') : "<expression>");
}

static String *signature_text(const Function *function, const Class *owner) {
    Builder text = {0};
    builder_printf(&text, "%s%s::%s(", function->flags & IS_BY_REFERENCE ? "& " : "", owner->declaration->name->data,
                   function->name->data);
    for (int64_t index = 0; index < function->parameter_count; index++) {
        const Parameter *parameter = &function->parameters[index];
        builder_printf(&text, "%s%s%s%s%s$%s", index ? ", " : "", parameter->type ? parameter->type->text->data : "",
                       parameter->type ? " " : "", parameter->flags & IS_BY_REFERENCE ? "&" : "",
                       parameter->flags & IS_VARIADIC ? "..." : "", parameter->name->data);
        if (index < function->required_count || (parameter->flags & IS_VARIADIC)) continue;
        builder_add_c(&text, " = ");
        print_default(&text, function, parameter);
    }
    builder_add_byte(&text, ')');
    if (function->return_type) builder_printf(&text, ": %s", function->return_type->text->data);
    return builder_finish(&text);
}

void signature_check(Class *class, const Function *child, const Function *parent, const Class *parent_owner) {
    Verdict verdict = signature_fits(child, parent, true);
    link_stop_if_thrown(class, "During inheritance of %s, while autoloading %s", class->name->data,
                        verdict.missing ? verdict.missing->data : "");
    if (verdict.answer == FITS) return;
    if (verdict.answer == FITS_BUT_TENTATIVE && annotations_have(child->annotations, LITERAL("ReturnTypeWillChange")))
        return;
    String *own = signature_text(child, child->class), *inherited = signature_text(parent, parent_owner);
    if (verdict.answer == FITS_NOT)
        link_refuse_at(class, child, "Declaration of %s must be compatible with %s", own->data, inherited->data);
    if (verdict.answer == FITS_UNKNOWN)
        link_refuse_at(class, child,
                       "Could not check compatibility between %s and %s, because class %s is not available", own->data,
                       inherited->data, verdict.missing->data);
    raise_at(child->file, child->line, E_DEPRECATED,
             "Return type of %s should either be compatible with %s, or the #[\\ReturnTypeWillChange] attribute should "
             "be used to temporarily suppress the notice",
             own->data, inherited->data);
    link_stop_if_thrown(class, "During inheritance of %s", parent_owner->declaration->name->data);
    string_release(own);
    string_release(inherited);
}
