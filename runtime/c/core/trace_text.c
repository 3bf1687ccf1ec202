// Prints a trace as PHP does. Reflection can put anything in one, so nothing is taken for granted.
#include "process.h"

#include <string.h>

int64_t trace_string_limit = 15;

static void add_quoted(Builder *text, String *string) {
    static const char special[] = "\n\r\t\f\v\\\033", letters[] = "nrtfv\\e";
    builder_add_byte(text, '\'');
    for (int64_t index = 0; index < string->length && index < trace_string_limit; index++) {
        unsigned char byte = string->data[index];
        const char *found = byte ? strchr(special, byte) : NULL;
        if (found) builder_printf(text, "\\%c", letters[found - special]);
        else if (byte < ' ' || byte > '~') builder_printf(text, "\\x%02X", byte);
        else builder_add_byte(text, byte);
    }
    builder_add_c(text, string->length > trace_string_limit ? "...'" : "'");
}

COLD void describe_value(Builder *text, Value value) {
    switch (value.tag) {
    case TAG_NULL: return builder_add_c(text, "NULL");
    case TAG_FALSE: return builder_add_c(text, "false");
    case TAG_TRUE: return builder_add_c(text, "true");
    case TAG_STRING: return add_quoted(text, as_string(value));
    case TAG_FLOAT:
        if (__builtin_isnan(as_float(value))) return builder_add_c(text, "NAN"); // converting it would warn
        break;
    case TAG_ARRAY: return builder_add_c(text, "Array");
    case TAG_OBJECT: {
        Object *object = as_object(value);
        if (!(object->class->flags & IS_ENUM)) return builder_printf(text, "Object(%s)", object->class->name->data);
        return builder_printf(text, "%s::%s", object->class->name->data, as_string(object->slots[0])->data);
    }
    }
    String *plain = value_to_string(value);
    builder_add_string(text, plain);
    if (value.tag == TAG_FLOAT && !strpbrk(plain->data, ".EN")) builder_add_c(text, ".0");
    string_release(plain);
}

static BORROWED Value field(Array *entry, String *key) { return value_deref(array_get_string(entry, key)); }

static void add_place(Builder *text, Array *entry) {
    Value file = field(entry, LITERAL("file")), line = field(entry, LITERAL("line"));
    if (file.tag == TAG_UNDEF) return builder_add_c(text, "[internal function]: ");
    if (file.tag != TAG_STRING) {
        raise_error(E_WARNING, "File name is not a string");
        return builder_add_c(text, "[unknown file]: ");
    }
    if (line.tag != TAG_UNDEF && line.tag != TAG_INT) raise_error(E_WARNING, "Line is not an int");
    builder_printf(text, "%s(%lld): ", as_string(file)->data, line.tag == TAG_INT ? (long long)line.bits : 0);
}

static void add_name(Builder *text, Array *entry, String *key) {
    Value name = field(entry, key);
    if (name.tag == TAG_UNDEF) return;
    if (name.tag != TAG_STRING) raise_error(E_WARNING, "Value for %s is not a string", key->data);
    builder_add_c(text, name.tag == TAG_STRING ? as_string(name)->data : "[unknown]");
}

static void add_arguments(Builder *text, Value list) {
    if (list.tag == TAG_UNDEF) return;
    if (list.tag != TAG_ARRAY) return raise_error(E_WARNING, "args element is not an array");
    const char *separator = "";
    ARRAY_EACH(as_array(list), position) {
        Value key = array_key_at(as_array(list), position);
        builder_add_c(text, separator);
        if (key.tag == TAG_STRING) builder_printf(text, "%s: ", as_string(key)->data);
        describe_value(text, array_value_at(as_array(list), position));
        separator = ", ";
    }
}

COLD void trace_format(Builder *text, Array *trace, bool with_main) {
    long long number = 0;
    ARRAY_EACH(trace, position) {
        Value entry = array_value_at(trace, position), key = array_key_at(trace, position);
        if (entry.tag != TAG_ARRAY) {
            raise_error(E_WARNING, "Expected array for frame %lld", key.tag == TAG_INT ? (long long)key.bits : number);
            continue;
        }
        builder_printf(text, "#%lld ", number++);
        add_place(text, as_array(entry));
        add_name(text, as_array(entry), LITERAL("class"));
        add_name(text, as_array(entry), LITERAL("type"));
        add_name(text, as_array(entry), LITERAL("function"));
        builder_add_byte(text, '(');
        add_arguments(text, field(as_array(entry), LITERAL("args")));
        builder_add_c(text, ")\n");
    }
    if (with_main) builder_printf(text, "#%lld {main}", number);
}
