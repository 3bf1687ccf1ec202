// Type declarations: whether they are well formed, and their metadata.
#include "compiler.h"

#include <string.h>
#include <strings.h>

typedef struct {
    Compiler *c;
    int32_t line; // PHP reports a faulty type on the line of the declaration that has it
    int64_t mask;
    Builder names; // as `type_new` takes them
} Parts;

static int64_t builtin_mask(String *name) {
    static const struct {
        const char *name;
        int64_t mask;
    } types[] = {
        {"int", TAG_BIT(TAG_INT)},     {"string", TAG_BIT(TAG_STRING)},
        {"array", TAG_BIT(TAG_ARRAY)}, {"void", TYPE_VOID},
        {"bool", TYPE_BOOL},           {"null", TAG_BIT(TAG_NULL)},
        {"float", TAG_BIT(TAG_FLOAT)}, {"mixed", TYPE_ANYTHING},
        {"static", TYPE_STATIC},       {"object", TAG_BIT(TAG_OBJECT)},
        {"callable", TYPE_CALLABLE},   {"iterable", TYPE_ITERABLE | TAG_BIT(TAG_ARRAY)},
        {"false", TAG_BIT(TAG_FALSE)}, {"true", TAG_BIT(TAG_TRUE)},
        {"never", TYPE_NEVER},
    };
    for (size_t index = 0; index < sizeof types / sizeof *types; index++)
        if ((name->data[0] | 32) == types[index].name[0] && !strcasecmp(name->data, types[index].name))
            return types[index].mask;
    return 0;
}

static String **names_of(Parts *parts) { return parts->names.string ? (String **)parts->names.string->data : NULL; }
static int64_t count_of(Parts *parts) { return parts->names.length / sizeof(String *); }
static void add_name(Parts *parts, String *name) { builder_add(&parts->names, (const char *)&name, sizeof name); }

static const char *text_of(Parts *parts, int64_t mask, String **names, int64_t count) {
    return type_new(parts->c->file->unit, mask, names, count)->text->data;
}

static int64_t group_length(String **group) {
    int64_t length = 0;
    while (group[length]) length++;
    return length;
}

static bool group_has(String **group, int64_t length, String *name) {
    for (int64_t index = 0; index < length; index++)
        if (has_name(group[index], name)) return true;
    return false;
}

static void warn_if_confusable(Parts *parts, const Node *node, String *resolved) {
    Compiler *c = parts->c;
    const char *name = node->name->data;
    const char *meant = !strcmp(name, "boolean")   ? "bool"
                        : !strcmp(name, "integer") ? "int"
                        : !strcmp(name, "double")  ? "float"
                                                   : NULL;
    if (node->token != T_STRING || (!meant && strcmp(name, "resource")) || name_is_imported(c, node->name)) return;
    const char *problem = meant ? PRINTED(c, "will be interpreted as a class name. Did you mean \"%s\"?", meant)->data
                                : "is not a supported builtin type and will be interpreted as a class name.";
    COMPILE_WARN(c, parts->line, E_COMPILE_WARNING, "\"%s\" %s Write \"\\%s\"%s to suppress this warning", name,
                 problem, resolved->data, c->file->namespace ? " or import the class with \"use\"" : "");
}

// A class, which it gives, or a builtin type, whose mask it sets.
static String *simple_type(Parts *parts, const Node *node, int64_t *mask) {
    Compiler *c = parts->c;
    *mask = builtin_mask(node->name);
    if (*mask && node->token == T_STRING) {
        if (*mask == TYPE_STATIC && !c->class && is_class_known(c))
            compile_refuse(c, parts->line, "Cannot use \"static\" when no class scope is active");
        return NULL;
    }
    if (*mask & ~(TYPE_STATIC | TYPE_CALLABLE) && *mask != TAG_BIT(TAG_ARRAY))
        compile_refuse(c, parts->line, "Type declaration '%s' must be unqualified", string_lower(node->name)->data);
    *mask = 0;
    int which = name_relative(c, node, parts->line);
    if (which >= 0 && !is_class_known(c)) return node->name;
    if (which >= 0)
        return which == RELATIVE_SELF ? c->class->loaded->declaration.name : c->class->loaded->declaration.parent;
    String *name = name_of_class(c, node);
    name_check_not_reserved(c, parts->line, name, "a type name");
    warn_if_confusable(parts, node, name);
    return name;
}

static void add_intersection(Parts *parts, const Node *node) {
    int64_t first = count_of(parts), mask;
    EACH(member, node->items) {
        String *name = simple_type(parts, member, &mask);
        if (!name || relative_class_keyword(name) >= 0)
            compile_refuse(parts->c, parts->line, "Type %s cannot be part of an intersection type",
                           name ? name->data : text_of(parts, mask, NULL, 0));
        if (count_of(parts) > first && group_has(names_of(parts) + first, count_of(parts) - first, name))
            compile_refuse(parts->c, parts->line, "Duplicate type %s is redundant", name->data);
        add_name(parts, name);
    }
    add_name(parts, NULL);
}

static void check_redundancy(Parts *parts, String **earlier, String **added) {
    bool is_added_wider = group_length(added) < group_length(earlier);
    String **wider = is_added_wider ? added : earlier, **narrower = is_added_wider ? earlier : added;
    int64_t length = group_length(narrower);
    for (String **name = wider; *name; name++)
        if (!group_has(narrower, length, *name)) return;
    if (length == 1) compile_refuse(parts->c, parts->line, "Duplicate type %s is redundant", added[0]->data);
    compile_refuse(parts->c, parts->line, "Type %s is redundant %s type %s", text_of(parts, 0, narrower, length + 1),
                   group_length(wider) == length ? "with" : "as it is more restrictive than",
                   text_of(parts, 0, wider, group_length(wider) + 1));
}

static void add_member(Parts *parts, const Node *node) {
    int64_t first = count_of(parts), mask = 0;
    if (node->kind == NODE_COMPOSITE_TYPE) add_intersection(parts, node);
    else {
        String *name = simple_type(parts, node, &mask);
        if (name) add_name(parts, name), add_name(parts, NULL);
    }
    int64_t overlap = parts->mask & mask & ~TYPE_ITERABLE;
    if (overlap && mask != TYPE_ANYTHING)
        compile_refuse(parts->c, parts->line, "Duplicate type %s is redundant", text_of(parts, overlap, NULL, 0));
    if ((parts->mask & TYPE_BOOL) && (mask & TYPE_BOOL) && mask != TYPE_ANYTHING)
        compile_refuse(parts->c, parts->line, "Type contains both true and false, bool must be used instead");
    parts->mask |= mask;
    String **names = names_of(parts), *traversable[] = {LITERAL("Traversable"), NULL};
    for (int64_t group = 0; group < count_of(parts); group += group_length(names + group) + 1) {
        if (parts->mask & TYPE_ITERABLE) check_redundancy(parts, traversable, names + group);
        if (!mask && group < first) check_redundancy(parts, names + group, names + first);
    }
}

static void add_union(Parts *parts, const Node *node) {
    EACH(member, node->items) {
        add_member(parts, member);
        if (parts->mask & TYPE_MIXED)
            compile_refuse(parts->c, parts->line, "Type mixed can only be used as a standalone type");
    }
    if ((parts->mask & TAG_BIT(TAG_OBJECT)) && (count_of(parts) || (parts->mask & TYPE_STATIC)))
        compile_refuse(parts->c, parts->line, "Type %s contains both object and a class type, which is redundant",
                       text_of(parts, parts->mask, names_of(parts), count_of(parts)));
}

Type *compile_type(Compiler *c, const Node *node, int32_t line, int64_t implied_mask) {
    Parts parts = {.c = c, .line = line};
    bool is_composite = node->kind == NODE_COMPOSITE_TYPE, is_nullable = is_composite && node->token == '?';
    if (is_composite && node->token == '|') add_union(&parts, node);
    else add_member(&parts, is_nullable ? node->items : node);
    if (is_nullable && (parts.mask & TYPE_MIXED))
        compile_refuse(c, line, "Type mixed cannot be marked as nullable since mixed already includes null");
    if (is_nullable && (parts.mask & TAG_BIT(TAG_NULL))) compile_refuse(c, line, "null cannot be marked as nullable");
    if ((parts.mask & TYPE_VOID) && is_composite) compile_refuse(c, line, "Void can only be used as a standalone type");
    if ((parts.mask & TYPE_NEVER) && is_composite)
        compile_refuse(c, line, "never can only be used as a standalone type");
    Type *type = type_new(c->file->unit, parts.mask | implied_mask | (is_nullable ? TAG_BIT(TAG_NULL) : 0),
                          names_of(&parts), count_of(&parts));
    builder_discard(&parts.names);
    return type;
}

bool type_takes_literal(const Type *type, Value *value) {
    return (type->mask & TAG_BIT(value->tag)) || type_coerce(type->mask, value, true);
}
