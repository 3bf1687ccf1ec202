// Casts, and the names of types in messages.
#include "members.h"
#include "overloads.h"

BORROWED const char *value_type_name(Value value) {
    value = value_deref(value);
    switch (value.tag) {
    case TAG_FALSE:
    case TAG_TRUE: return "bool";
    case TAG_INT: return "int";
    case TAG_FLOAT: return "float";
    case TAG_STRING: return "string";
    case TAG_ARRAY: return "array";
    case TAG_OBJECT: return as_object(value)->class->name->data;
    case TAG_RESOURCE: return "resource";
    default: return "null";
    }
}

BORROWED const char *value_given_name(Value value) {
    value = value_deref(value);
    return value.tag == TAG_TRUE ? "true" : value.tag == TAG_FALSE ? "false" : value_type_name(value);
}

void warn_nan_coerced(const char *type, const Site *site) {
    current_site = site;
    raise_error(E_WARNING, "unexpected NAN value was coerced to %s", type);
}

// Wraps around, as if the number were a wider integer.
int64_t float_to_int(double number) {
    if (likely(float_fits_int(number))) return (int64_t)number;
    uint64_t bits = (uint64_t)float_value(number).bits, shift = (bits >> 52 & 0x7ff) - 1075;
    uint64_t magnitude = shift < 64 ? ((bits & ((1ull << 52) - 1)) | 1ull << 52) << shift : 0;
    return (int64_t)(number < 0 ? -magnitude : magnitude);
}

static COLD void raise_about_float(int64_t level, const char *before, double number, const char *after) {
    char text[FLOAT_TEXT_SIZE];
    int length = (int)float_format(text, number, -1);
    raise_error(level, "%s %.*s %s", before, length, text, after);
}

static int64_t cast_float(double number) {
    if (unlikely(!float_fits_int(number)))
        raise_about_float(E_WARNING, "The float", number, "is not representable as an int, cast occurred");
    return float_to_int(number);
}

int64_t float_to_int_implicitly(double number) {
    int64_t result = cast_float(number);
    if (unlikely((double)result != number) && (float_fits_int(number) || __builtin_isnan(number)))
        raise_about_float(E_DEPRECATED, "Implicit conversion from float", number, "to int loses precision");
    return result;
}

// Unlike a float, a numeric string saturates.
int64_t string_to_int(String *string) {
    Value number = string_to_number(string->data, string->length, NULL);
    if (number.tag != TAG_FLOAT) return number.bits;
    double real = as_float(number);
    if (float_fits_int(real)) return (int64_t)real;
    return __builtin_isinf(real) ? 0 : real > 0 ? INT64_MAX : INT64_MIN;
}

double string_to_float(String *string) {
    Value number = string_to_number(string->data, string->length, NULL);
    if (number.tag == TAG_UNDEF) return 0;
    if (number.tag == TAG_FLOAT || number.bits) return number_to_float(number);
    const char *sign = string->data;
    while (*sign <= ' ') sign++;
    return *sign == '-' ? -0.0 : 0.0;
}

bool native_to_bool(Object *object) { return overloaded_cast(object, CAST_BOOL).tag != TAG_FALSE; }

static Value object_to_number(Value object, Cast cast) {
    Value number = overloaded_cast(as_object(object), cast);
    if (value_is_number(number)) return number;
    if (!pending_exception)
        raise_error(E_WARNING, "Object of class %s could not be converted to %s", value_type_name(object),
                    cast == CAST_INT ? "int" : "float");
    return int_value(1);
}

int64_t value_to_int(Value value) {
    switch (value.tag) {
    case TAG_INT: return value.bits;
    case TAG_FLOAT: return cast_float(as_float(value));
    case TAG_STRING: return string_to_int(as_string(value));
    case TAG_OBJECT: return object_to_number(value, CAST_INT).bits;
    case TAG_RESOURCE: return as_resource(value)->id;
    default: return value_to_bool(value);
    }
}

double value_to_float(Value value) {
    switch (value.tag) {
    case TAG_FLOAT: return as_float(value);
    case TAG_STRING: return string_to_float(as_string(value));
    case TAG_OBJECT: return number_to_float(object_to_number(value, CAST_FLOAT));
    default: return (double)value_to_int(value);
    }
}

String *value_to_string(Value value) {
    switch (value.tag) {
    case TAG_STRING: return string_retain(as_string(value));
    case TAG_TRUE: return string_retain(string_of_byte('1'));
    case TAG_INT: return string_from_int(value.bits);
    case TAG_FLOAT:
        if (value_is_nan(value)) warn_nan_coerced("string", current_site);
        return string_from_float(as_float(value));
    case TAG_ARRAY: raise_error(E_WARNING, "Array to string conversion"); return string_retain(LITERAL("Array"));
    case TAG_RESOURCE: return string_printf("Resource id #%lld", (long long)as_resource(value)->id);
    case TAG_OBJECT: {
        String *string = object_to_string(as_object(value));
        if (string) return string;
    }
    }
    return string_retain((String *)&empty_string);
}

Array *value_to_array(Value value) {
    if (value.tag == TAG_ARRAY) return array_retain(as_array(value));
    if (value.tag <= TAG_NULL) return array_retain(&empty_array);
    if (value.tag == TAG_OBJECT && as_object(value)->class != &class_Closure) {
        Array *shared = dynamic_as_array(as_object(value));
        return shared ? array_retain(shared) : object_to_array(as_object(value));
    }
    if (value_is_nan(value)) warn_nan_coerced("array", current_site);
    value_retain(value);
    return op_array_from_list(&value, 1);
}

int64_t to_int_slow(Value value, const Site *site) {
    current_site = site;
    return value_to_int(value);
}

double to_float_slow(Value value, const Site *site) {
    current_site = site;
    return value_to_float(value);
}

String *to_string_slow(Value value, const Site *site) {
    current_site = site;
    return value_to_string(value);
}

Array *op_to_array(Value value, const Site *site) {
    current_site = site;
    return value_to_array(value);
}
