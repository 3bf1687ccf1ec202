// Namespaces and imports: the full form of a name, and the names that declarations may take.
#include "compiler.h"

#include <string.h>
#include <strings.h>

static const char *const symbol_words[] = {"class", "function", "const"};

void compile_enter_namespace(FileScope *file, String *name) {
    file->namespace = name;
    for (int kind = 0; kind < SYMBOL_KINDS; kind++) {
        file->imports[kind] = array_retain(&empty_array);
        file->declared[kind] = array_retain(&empty_array);
    }
}

void compile_leave_namespace(FileScope *file) {
    for (int kind = 0; kind < SYMBOL_KINDS; kind++) {
        array_release(file->imports[kind]);
        array_release(file->declared[kind]);
    }
}

static String *symbol_key(int kind, const char *name, int64_t length) {
    String *key = string_allocate(length);
    for (int64_t index = 0; index < length; index++) {
        bool is_folded = kind != SYMBOL_CONSTANT && name[index] >= 'A' && name[index] <= 'Z';
        key->data[index] = is_folded ? name[index] | 32 : name[index];
    }
    return key;
}

static String *symbol_find(Array *table, int kind, const char *name, int64_t length) {
    if (!table->count) return NULL;
    String *key = symbol_key(kind, name, length);
    Value found = array_get_string(table, key);
    string_release(key);
    return found.tag == TAG_STRING ? as_string(found) : NULL;
}

static void symbol_add(Array **table, int kind, const char *name, String *full_name) {
    String *key = symbol_key(kind, name, strlen(name));
    array_set_string(*table = array_own(*table), key, string_value(string_retain(full_name)));
    string_release(key);
}

static String *joined(Compiler *c, String *prefix, const char *rest) {
    Builder text = {0};
    builder_add_string(&text, prefix);
    builder_add_byte(&text, '\\');
    builder_add_c(&text, rest);
    String *name = unit_intern(c->file->unit, text.string->data, text.length);
    builder_discard(&text);
    return name;
}

String *name_qualify(Compiler *c, String *name) {
    return c->file->namespace ? joined(c, c->file->namespace, name->data) : name;
}

bool name_is_imported(Compiler *c, String *alias) {
    return symbol_find(c->file->imports[SYMBOL_CLASS], SYMBOL_CLASS, alias->data, alias->length);
}

String *name_with_fallback(Compiler *c, const Node *node, int kind, String **fallback) {
    String *name = node->name;
    *fallback = NULL;
    if (node->token == T_NAME_FULLY_QUALIFIED) return name;
    if (node->token == T_NAME_QUALIFIED) {
        const char *split = strchr(name->data, '\\');
        String *prefix = symbol_find(c->file->imports[SYMBOL_CLASS], SYMBOL_CLASS, name->data, split - name->data);
        if (prefix) return joined(c, prefix, split + 1);
    } else if (node->token == T_STRING) {
        String *imported = symbol_find(c->file->imports[kind], kind, name->data, name->length);
        if (imported) return imported;
        if (c->file->namespace) *fallback = name;
    }
    return name_qualify(c, name);
}

String *name_of_class(Compiler *c, const Node *name) {
    if (name->token == T_STRING && relative_class_keyword(name->name) >= 0) return name->name;
    return name_with_fallback(c, name, SYMBOL_CLASS, &(String *){NULL});
}

bool is_class_known(const Compiler *c) {
    if (c->node && c->node->kind == NODE_CLOSURE) return false;
    return c->class ? c->class->node->token != T_TRAIT : c->node != NULL;
}

int name_relative(Compiler *c, const Node *name, int32_t line) {
    static const char *const words[] = {"self", "parent", "static"};
    int which = relative_class_keyword(name->name);
    if (which < 0) return which;
    if (name->token == T_NAME_FULLY_QUALIFIED)
        compile_refuse(c, line, "'\\%s' is an invalid class name", name->name->data);
    if (name->token == T_NAME_RELATIVE)
        compile_refuse(c, line, "'namespace\\%s' is an invalid class name", name->name->data);
    if (!is_class_known(c)) return which;
    if (!c->class) compile_refuse(c, line, "Cannot use \"%s\" when no class scope is active", words[which]);
    if (which == RELATIVE_PARENT && !c->class->loaded->declaration.parent)
        compile_refuse(c, line, "Cannot use \"parent\" when current class scope has no parent");
    return which;
}

static bool is_reserved(const char *name) {
    static const char *const words[] = {"self",  "parent",   "static",   "int",   "float", "string",
                                        "bool",  "true",     "false",    "null",  "array", "object",
                                        "mixed", "callable", "iterable", "never", "void"};
    for (size_t index = 0; index < sizeof words / sizeof *words; index++)
        if ((*name | 32) == *words[index] && !strcasecmp(name, words[index])) return true;
    return false;
}

void name_check_not_reserved(Compiler *c, int32_t line, String *name, const char *role) {
    if (is_reserved(last_segment(name)))
        compile_refuse(c, line, "Cannot use \"%s\" as %s as it is reserved", name->data, role);
    if (IS_WORD(name, "_")) COMPILE_WARN(c, line, E_DEPRECATED, "Using \"_\" as %s is deprecated since 8.4", role);
}

static bool is_same_symbol(int kind, String *left, String *right) {
    return kind == SYMBOL_CONSTANT ? string_equals(left, right) : has_name(left, right);
}

void name_declare(Compiler *c, int kind, String *name, int32_t line) {
    const char *last = last_segment(name);
    String *imported = symbol_find(c->file->imports[kind], kind, last, strlen(last));
    symbol_add(&c->file->declared[kind], kind, last, name);
    if (!imported || is_same_symbol(kind, imported, name)) return;
    if (kind == SYMBOL_CONSTANT)
        compile_refuse(c, line, "Cannot declare const %s because the name is already in use", name->data);
    compile_refuse(c, line, "Cannot redeclare %s %s%s (previously declared as local import)", symbol_words[kind],
                   name->data, kind == SYMBOL_FUNCTION ? "()" : "");
}

void compile_import(Compiler *c, Node *node) {
    FileScope *file = c->file;
    int kind = node->token == T_CLASS ? SYMBOL_CLASS : node->token == T_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_CONSTANT;
    const char *name = node->name->data, *alias = node->key ? node->key->name->data : last_segment(node->name);
    if (!node->key && alias == name && !file->namespace)
        COMPILE_WARN(c, node->line, E_WARNING, "The use statement with non-compound name '%s' has no effect", name);
    if (kind == SYMBOL_CLASS && is_reserved(alias))
        compile_refuse(c, node->line, "Cannot use %s as %s because '%s' is a special class name", name, alias, alias);
    String *declared = symbol_find(file->declared[kind], kind, alias, strlen(alias));
    if (symbol_find(file->imports[kind], kind, alias, strlen(alias)) || (declared && !has_name(declared, node->name)))
        compile_refuse(c, node->line, "Cannot use %s%s%s as %s because the name is already in use",
                       kind == SYMBOL_CLASS ? "" : symbol_words[kind], kind == SYMBOL_CLASS ? "" : " ", name, alias);
    symbol_add(&file->imports[kind], kind, alias, node->name);
}
