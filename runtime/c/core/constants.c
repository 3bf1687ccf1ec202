// Global constants. A namespace is matched without regard to case, and the last part of a name exactly.
#include "members.h"
#include "process.h"

#include <string.h>

Array *user_constants; // by the name as written
static Array *by_key;  // those and the builtins evaluated so far
static Array *deprecations;
static Array *files, *all_annotations; // addresses, for Reflection

static String *key_of(String *name) {
    const char *last = strrchr(name->data, '\\');
    if (!last) return string_retain(name);
    int64_t start = name->data[0] == '\\';
    String *key = string_allocate(name->length - start);
    for (int64_t index = start; index < name->length; index++) {
        char byte = name->data[index];
        key->data[index - start] = name->data + index < last && byte >= 'A' && byte <= 'Z' ? byte + 'a' - 'A' : byte;
    }
    return key;
}

static void remember(Array **table, String *key, OWNED Value value) {
    if (!*table) *table = array_new_hash(0);
    array_set_string(*table, key, value);
}

static BuiltinConstant *builtin_named(String *key) {
    static NameTable builtins = {.is_exact = true};
    if (!builtins.count) {
        for (int64_t index = 0; index < php_program.constant_count; index++)
            names_add(&builtins, php_program.constants[index].name, &php_program.constants[index]);
    }
    return names_find(&builtins, key);
}

static BORROWED Value find_by_key(String *key) {
    Value value = by_key ? array_get_string(by_key, key) : UNDEF_VALUE;
    if (value.tag != TAG_UNDEF) return value;
    if (key->length == 4 && string_equals_ignoring_case(key, LITERAL("true"))) return TRUE_VALUE;
    if (key->length == 5 && string_equals_ignoring_case(key, LITERAL("false"))) return FALSE_VALUE;
    if (key->length == 4 && string_equals_ignoring_case(key, LITERAL("null"))) return NULL_VALUE;
    BuiltinConstant *builtin = builtin_named(key);
    if (!builtin) return UNDEF_VALUE;
    value = initializer_evaluate(builtin->initializer, NULL);
    remember(&by_key, key, value);
    if (builtin->flags & IS_DEPRECATED) remember(&deprecations, key, int_value((int64_t)builtin->annotations));
    return value;
}

Value constant_find(String *name) {
    String *key = key_of(name);
    Value value = find_by_key(key);
    string_release(key);
    return value;
}

// True if the constant is deprecated, in which case every use must come back here.
static bool warn_if_deprecated(String *name) {
    if (!deprecations) return false;
    String *key = key_of(name);
    Value annotations = array_get_string(deprecations, key);
    if (annotations.tag == TAG_INT) {
        String *subject = string_printf("Constant %s", name->data);
        array_set_string(deprecations, key, NULL_VALUE); // its message may mention the constant itself
        raise_deprecated(subject->data, (Annotations *)annotations.bits, NULL, builtin_named(key));
        array_set_string(deprecations, key, annotations);
        string_release(subject);
    }
    string_release(key);
    return annotations.tag != TAG_UNDEF;
}

Value constant_lookup(ConstantName *constant, const Site *site) {
    current_site = site;
    String *name = constant->name;
    Value value = constant_find(name);
    if (value.tag == TAG_UNDEF && constant->fallback) value = constant_find(name = constant->fallback);
    if (value.tag == TAG_UNDEF) {
        refuse_if_left_out("constant", name);
        throw_error(&class_Error, "Undefined constant \"%s\"%s", constant->name->data, absence_note(name));
        return NULL_VALUE;
    }
    if (!warn_if_deprecated(name)) constant->value = value;
    return value;
}

bool constant_define(String *name, Value value) {
    String *key = key_of(name);
    bool is_new = find_by_key(key).tag == TAG_UNDEF && !string_equals(key, LITERAL("__COMPILER_HALT_OFFSET__"));
    if (is_new) {
        remember(&by_key, key, value);
        remember(&user_constants, name, value_retain(value));
        remember(&files, key, int_value((int64_t)current_location().file));
    } else {
        raise_error(E_WARNING, "Constant %s already defined, this will be an error in PHP 9", key->data);
        value_release(value);
    }
    string_release(key);
    return is_new;
}

void op_constant_declare(String *name, Value value, Annotations *annotations, const Site *site) {
    current_site = site;
    if (!constant_define(name, value) || !annotations) return;
    String *key = key_of(name);
    remember(&all_annotations, key, int_value((int64_t)annotations));
    for (int64_t index = 0; index < annotations->attribute_count; index++) {
        if (!string_equals_ignoring_case(annotations->attributes[index].name, LITERAL("Deprecated"))) continue;
        remember(&deprecations, key, int_value((int64_t)annotations));
    }
    string_release(key);
}

static void *address_in(Array *table, String *key) {
    Value address = table ? array_get_string(table, key) : UNDEF_VALUE;
    return address.tag == TAG_INT ? (void *)address.bits : NULL;
}

COLD ConstantOrigin constant_origin(String *name) {
    String *key = key_of(name);
    ConstantOrigin origin = {address_in(files, key), address_in(all_annotations, key), 0};
    if (!origin.file) origin.flags |= IS_BUILTIN;
    if (deprecations && array_get_string(deprecations, key).tag != TAG_UNDEF) origin.flags |= IS_DEPRECATED;
    string_release(key);
    return origin;
}
