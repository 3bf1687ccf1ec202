// Attributes: their arguments, and where those that PHP itself defines may stand.
#include "compiler.h"

#include <strings.h>

static const char *const target_names[] = {"class",          "function",  "method",  "property",
                                           "class constant", "parameter", "constant"};

static const struct BuiltinAttribute {
    const char *name;
    int targets;
    int64_t flag;
} builtin_attributes[] = {
    {"Attribute", ON_CLASS, 0},
    {"AllowDynamicProperties", ON_CLASS, ALLOWS_DYNAMIC_PROPERTIES},
    {"ReturnTypeWillChange", ON_METHOD, 0},
    {"SensitiveParameter", ON_PARAMETER, IS_SENSITIVE},
    {"Override", ON_METHOD | ON_PROPERTY, 0},
    {"Deprecated", ON_CLASS | ON_FUNCTION | ON_METHOD | ON_CLASS_CONSTANT | ON_CONSTANT, IS_DEPRECATED},
    {"NoDiscard", ON_FUNCTION | ON_METHOD, MUST_USE_RESULT},
    {"DelayedTargetValidation", ~0, 0},
    {NULL, 0, 0},
};

static void refuse_target(Compiler *c, int32_t line, String *name, int targets, int allowed) {
    Builder list = {0};
    for (int bit = 0; 1 << bit <= ON_CONSTANT; bit++)
        if (allowed & 1 << bit) builder_printf(&list, "%s%s", list.length ? ", " : "", target_names[bit]);
    compile_refuse(c, line, "Attribute \"%s\" cannot target %s (allowed targets: %s)", name->data,
                   target_names[31 - __builtin_clz(targets)], builder_finish(&list)->data);
}

// What kind of class it is, if the attribute does not suit that.
static const char *unsuited_class(Compiler *c, String *name) {
    Class *class = &c->class->loaded->class;
    int64_t flags = class->declaration->flags;
    bool is_class = c->class->node->token == T_CLASS;
    if (IS_WORD(name, "Deprecated")) return flags & IS_TRAIT ? NULL : class_kind(class);
    if (!is_class) return IS_WORD(name, "DelayedTargetValidation") ? NULL : class_kind(class);
    if (IS_WORD(name, "Attribute") && (flags & MODIFIER_ABSTRACT)) return "abstract class";
    return IS_WORD(name, "AllowDynamicProperties") && (flags & MODIFIER_READONLY) ? "readonly class" : NULL;
}

// Gives the flag that it stands for.
static int64_t check_builtin(Compiler *c, const Annotations *annotations, int64_t index, int32_t line, int targets) {
    String *name = annotations->attributes[index].name;
    const struct BuiltinAttribute *builtin = builtin_attributes;
    while (builtin->name && strcasecmp(builtin->name, name->data)) builtin++;
    if (!builtin->name) return 0;
    // With this attribute, a misplaced one is reported only when Reflection instantiates it.
    bool is_delayed = annotations_have(annotations, LITERAL("DelayedTargetValidation"));
    if (!(builtin->targets & targets) && !is_delayed) refuse_target(c, line, name, targets, builtin->targets);
    for (int64_t other = 0; other < annotations->attribute_count; other++)
        if (other != index && has_name(annotations->attributes[other].name, name))
            compile_refuse(c, line, "Attribute \"%s\" must not be repeated", name->data);
    bool is_on_hook = builtin->flag == MUST_USE_RESULT && c->property && targets == ON_METHOD;
    const char *kind = targets == ON_CLASS && (builtin->targets & targets) ? unsuited_class(c, name) : NULL;
    if (is_on_hook && !is_delayed) compile_refuse(c, line, "#[\\NoDiscard] is not supported for property hooks");
    if (kind && !is_delayed)
        compile_refuse(c, line, "Cannot apply #[\\%s] to %s %s", builtin->name, kind, class_name_of(c));
    return is_on_hook || kind || !(builtin->targets & targets) ? 0 : builtin->flag;
}

static Value compile_arguments(Compiler *c, Node *attribute, int32_t line) {
    if (attribute->flags & NODE_MAKES_CLOSURE) compile_refuse(c, line, "Cannot create Closure as attribute argument");
    EACH(argument, attribute->items) {
        if (argument->flags & NODE_IS_SPREAD)
            compile_refuse(c, line, "Cannot use unpacking in attribute argument list");
        for (const Node *earlier = attribute->items; earlier != argument; earlier = earlier->next) {
            if (earlier->key && !argument->key)
                compile_refuse(c, line, "Cannot use positional argument after named argument");
            if (earlier->key && earlier->key->literal.bits == argument->key->literal.bits)
                compile_refuse(c, line, "Duplicate named parameter $%s", as_string(argument->key->literal)->data);
        }
    }
    return compile_initializer(
        c, &(Node){.kind = NODE_ARRAY, .token = '[', .line = attribute->line, .items = attribute->items}, line, true);
}

static String *resolve_name(void *c, const Node *name, bool is_class) {
    if (is_class) return name_of_class(c, name);
    bool is_keyword = IS_WORD(name->name, "null") || IS_WORD(name->name, "true") || IS_WORD(name->name, "false");
    return is_keyword ? name->name : name_with_fallback(c, name, SYMBOL_CONSTANT, &(String *){NULL});
}

String *default_text(Compiler *c, Node *value) {
    if (!value || compile_fold(c, value)) return NULL;
    return unit_string(c->file->unit, tree_print(c->file->tree, value, resolve_name, c));
}

static String **argument_texts(Compiler *c, Node *attribute) {
    bool are_known = true;
    EACH(argument, attribute->items) are_known &= compile_fold(c, argument->value);
    if (are_known) return NULL;
    String **texts = arena_allocate(&c->file->unit->arena, (nodes_count(attribute->items) + 1) * sizeof *texts);
    String **next = texts;
    EACH(argument, attribute->items) {
        Builder text = {0};
        if (argument->key) builder_printf(&text, "%s = ", as_string(argument->key->literal)->data);
        String *value = tree_print(c->file->tree, argument->value, resolve_name, c);
        builder_add_string(&text, value);
        string_release(value);
        *next++ = unit_string(c->file->unit, builder_finish(&text));
    }
    *next = NULL;
    return texts;
}

Annotations *compile_annotations(Compiler *c, const Declaration *declaration, int32_t line, int targets, String *text,
                                 int64_t *flags) {
    int64_t count = nodes_count(declaration->attributes);
    if (!count && !text && !declaration->doc_comment) return NULL;
    Annotations *annotations = arena_allocate(&c->file->unit->arena, sizeof(Annotations) + count * sizeof(Attribute));
    *annotations = (Annotations){declaration->doc_comment, text, count};
    Attribute *next = annotations->attributes;
    EACH(attribute, declaration->attributes) {
        *next = (Attribute){name_of_class(c, attribute->base), compile_arguments(c, attribute, line),
                            attribute->line | (c->file->is_strict ? SITE_STRICT : 0), NULL};
        next++->texts = argument_texts(c, attribute);
    }
    for (int64_t index = 0; index < count; index++) *flags |= check_builtin(c, annotations, index, line, targets);
    return annotations;
}
