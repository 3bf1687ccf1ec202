// Asking for the type of a value, and converting strings in other bases.
#include "text.h"

#include <stdlib.h>

bool php_is_numeric(Value value) {
    bool whole = value_is_number(value);
    if (value.tag == TAG_STRING) string_to_number(as_string(value)->data, as_string(value)->length, &whole);
    return whole;
}

bool php_is_resource(Value value) { return value.tag == TAG_RESOURCE && !resource_is_closed(as_resource(value)); }

String *php_gettype(Value value) {
    switch (value.tag) {
    case TAG_NULL: return string_retain(LITERAL("NULL"));
    case TAG_INT: return string_retain(LITERAL("integer"));
    case TAG_FLOAT: return string_retain(LITERAL("double"));
    case TAG_STRING: return string_retain(LITERAL("string"));
    case TAG_ARRAY: return string_retain(LITERAL("array"));
    case TAG_OBJECT: return string_retain(LITERAL("object"));
    case TAG_RESOURCE:
        return string_retain(php_is_resource(value) ? LITERAL("resource") : LITERAL("resource (closed)"));
    default: return string_retain(LITERAL("boolean"));
    }
}

String *php_get_debug_type(Value value) {
    if (value.tag != TAG_RESOURCE) return string_from_c(value_type_name(value));
    return string_printf("resource (%s)", php_is_resource(value) ? as_resource(value)->type_name : "closed");
}

int64_t int_from_base(String *text, int64_t base) {
    const char *digits = text->data;
    while (byte_is(*digits, BYTE_SPACE)) digits++;
    bool negative = *digits == '-';
    const char *prefix = digits + (negative || *digits == '+');
    if ((base != 0 && base != 2) || prefix[0] != '0' || byte_lower(prefix[1]) != 'b')
        return base < 0 || base > 36 ? 0 : strtoll(digits, NULL, (int)base);
    String *plain = string_printf("%s%s", negative ? "-" : "", prefix + 2);
    int64_t number = strtoll(plain->data, NULL, 2);
    string_release(plain);
    return number;
}
