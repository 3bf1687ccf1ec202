// The metadata of declared types.
#include "link.h"

static void add_word(Builder *text, const char *word) {
    if (text->length) builder_add_byte(text, '|');
    builder_add_c(text, word);
}

static void print_classes(Builder *text, const Type *type) {
    ClassName *const *name = type->classes;
    for (int64_t group = 0; group < type->group_count; group++, name++) {
        bool is_grouped = name[1] && (type->mask || type->group_count > 1);
        add_word(text, is_grouped ? "(" : "");
        for (; *name; name++) builder_printf(text, name[1] ? "%s&" : "%s", (*name)->name->data);
        if (is_grouped) builder_add_byte(text, ')');
    }
    if (type->mask & TYPE_ITERABLE) add_word(text, "Traversable");
}

static String *type_text(Unit *unit, const Type *type) {
    static const struct {
        int64_t mask;
        const char *word;
    } words[] = {
        {TYPE_ANYTHING, "mixed"},        {TYPE_STATIC, "static"},       {TYPE_CALLABLE, "callable"},
        {TAG_BIT(TAG_OBJECT), "object"}, {TAG_BIT(TAG_ARRAY), "array"}, {TAG_BIT(TAG_STRING), "string"},
        {TAG_BIT(TAG_INT), "int"},       {TAG_BIT(TAG_FLOAT), "float"}, {TYPE_BOOL, "bool"},
        {TAG_BIT(TAG_FALSE), "false"},   {TAG_BIT(TAG_TRUE), "true"},   {TYPE_VOID, "void"},
        {TYPE_NEVER, "never"},
    };
    Builder text = {0};
    print_classes(&text, type);
    int64_t rest = type->mask, part_count = type->group_count + !!(rest & TYPE_ITERABLE);
    for (size_t index = 0; rest && index < sizeof words / sizeof *words; index++) {
        if ((rest & words[index].mask) != words[index].mask) continue;
        add_word(&text, words[index].word);
        rest &= ~words[index].mask;
        part_count++;
    }
    bool is_nullable = rest & TAG_BIT(TAG_NULL),
         has_mark = is_nullable && part_count == 1 && text.string->data[0] != '(';
    if (is_nullable && !has_mark) add_word(&text, "null");
    String *printed = has_mark ? unit_string(unit, string_printf("?%.*s", (int)text.length, text.string->data))
                               : unit_intern(unit, text.string->data, text.length);
    builder_discard(&text);
    return printed;
}

Type *type_new(Unit *unit, int64_t mask, String *const *names, int64_t count) {
    Type *type = arena_allocate(&unit->arena, sizeof(Type) + count * sizeof(ClassName *));
    type->mask = mask;
    for (int64_t index = 0; index < count; index++) {
        if (names[index]) (type->classes[index] = UNIT_NEW(unit, ClassName, 1))->name = names[index];
        else type->group_count++;
    }
    type->text = type_text(unit, type);
    return type;
}

int64_t type_entry_count(const Type *type) {
    int64_t count = 0;
    for (int64_t group = 0; group < type->group_count; count++) group += !type->classes[count];
    return count;
}

Type *type_in_class(Unit *unit, Type *type, const ClassDeclaration *class) {
    int64_t count = type && !(class->flags & IS_TRAIT) ? type_entry_count(type) : 0;
    String *names[count + 1];
    bool is_changed = false;
    for (int64_t index = 0; index < count; index++) {
        String *name = type->classes[index] ? type->classes[index]->name : NULL;
        int which = name ? relative_class_keyword(name) : -1;
        names[index] = which == 0 ? class->name : which == 1 && class->parent ? class->parent : name;
        is_changed |= names[index] != name;
    }
    return is_changed ? type_new(unit, type->mask, names, count) : type;
}
