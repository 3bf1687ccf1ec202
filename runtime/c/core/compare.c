// Loose and strict comparison. Values that cannot be ordered compare as 1, whichever way round.
#include "overloads.h"

#include <string.h>

static inline Value whole_number(String *string) {
    if (string->length == 0 || (unsigned char)string->data[0] > '9') return UNDEF_VALUE;
    char last = string->data[string->length - 1];
    if (last > '9' || (string->length == 1 && last < '0')) return UNDEF_VALUE;
    bool whole;
    Value number = string_to_number(string->data, string->length, &whole);
    return whole ? number : UNDEF_VALUE;
}

static inline int64_t compare_numbers(Value left, Value right) {
    if (both_ints(left, right)) return int_compare(left.bits, right.bits);
    return float_compare(number_to_float(left), number_to_float(right));
}

static bool is_overflowed_int(String *text, Value number) {
    return number.tag == TAG_FLOAT && !strpbrk(text->data, ".eE");
}

static int64_t string_compare_loosely(String *left, String *right) {
    Value first = whole_number(left), second = first.tag == TAG_UNDEF ? first : whole_number(right);
    if (second.tag == TAG_UNDEF) return string_compare(left, right);
    int64_t order = compare_numbers(first, second);
    if (order || both_ints(first, second) || __builtin_fabs(number_to_float(first)) < 0x1p63) return order;
    // Equal only as floats, which have lost digits.
    bool left_overflowed = is_overflowed_int(left, first), right_overflowed = is_overflowed_int(right, second);
    if ((left_overflowed && right_overflowed) || __builtin_isinf(number_to_float(first)))
        return string_compare(left, right);
    if (left_overflowed && second.tag == TAG_INT) return as_float(first) > 0 ? 1 : -1;
    if (right_overflowed && first.tag == TAG_INT) return as_float(second) > 0 ? -1 : 1;
    return 0;
}

static int64_t compare_number_with_string(Value number, String *string) {
    Value other = whole_number(string);
    if (other.tag != TAG_UNDEF) return compare_numbers(number, other);
    String *text = value_to_string(number);
    int64_t order = string_compare(text, string);
    string_release(text);
    return order;
}

static int64_t compare_elements(Array *left, Array *right, bool strict) {
    int64_t other_position = -1;
    if (strict && array_is_flat(left) && array_is_flat(right)) {
        for (int64_t index = 0; index < left->count; index++)
            if (!op_identical(array_value_at(left, index), array_value_at(right, index), current_site)) return 1;
        return 0;
    }
    ARRAY_EACH(left, position) {
        Value key = array_key_at(left, position), value = array_value_at(left, position);
        if (strict) {
            other_position = array_seek(right, other_position + 1);
            if (!value_identical(key, array_key_at(right, other_position))) return 1;
            if (!value_identical(value, array_value_at(right, other_position))) return 1;
            continue;
        }
        Value other = array_get(right, key);
        int64_t order = other.tag == TAG_UNDEF ? 1 : op_compare(value, value_deref(other), current_site);
        if (order) return order;
    }
    return 0;
}

static int64_t compare_arrays(Array *left, Array *right, bool strict) {
    if (left == right) return 0;
    if (left->count != right->count || left->count == 0) return int_compare(left->count, right->count);
    // Tuples, such as the entries of a heap, mostly differ in a leading number.
    if (!strict && array_is_flat(left) && array_is_flat(right)) {
        for (int64_t index = 0; index < left->count; index++) {
            Value first = array_raw_at(left, index), second = array_raw_at(right, index);
            if (!both_numbers(first, second)) break;
            int64_t order = compare_numbers(first, second);
            if (order || index == left->count - 1) return order;
        }
    }
    if (left->flags & ARRAY_COMPARING) {
        throw_error(&class_Error, "Nesting level too deep - recursive dependency?");
        return 1;
    }
    op_stack_check();
    // Both are held, since comparing an object may run code that writes to them.
    array_retain(left)->flags |= ARRAY_COMPARING;
    int64_t order = compare_elements(left, array_retain(right), strict);
    left->flags &= ~ARRAY_COMPARING;
    array_release(left);
    array_release(right);
    return order;
}

// The object is cast to the type of the other value; where it cannot be, it is the greater.
static int64_t compare_with_object(Value object, Value other, bool object_is_left) {
    Class *class = as_object(object)->class;
    Value cast;
    if (class->flags & IS_ENUM) return 1;
    if (value_is_number(other)) {
        cast = overloaded_cast(as_object(object), other.tag == TAG_INT ? CAST_INT : CAST_FLOAT);
        if (cast.tag != TAG_UNDEF) return object_is_left ? value_compare(cast, other) : value_compare(other, cast);
        raise_error(E_NOTICE, "Object of class %s could not be converted to %s", class->name->data,
                    value_type_name(other));
        cast = int_value(1);
    } else if (other.tag == TAG_STRING && class_is(class, &class_Stringable)) {
        cast = string_value(value_to_string(object));
    } else {
        return object_is_left ? 1 : -1;
    }
    int64_t order = object_is_left ? value_compare(cast, other) : value_compare(other, cast);
    value_release(cast);
    return order;
}

static const Overloads *comparing_overloads(Value value) {
    const Overloads *overloads = value.tag == TAG_OBJECT ? overloads_of(as_object(value)) : NULL;
    return overloads && overloads->compare ? overloads : NULL;
}

// At least one side is an object, and neither is null or a bool.
static int64_t compare_objects(Value left, Value right) {
    if (left.tag == right.tag && left.bits == right.bits) return 0;
    const Overloads *overloads = comparing_overloads(left) ?: comparing_overloads(right);
    if (overloads) return overloads->compare(left, right);
    if (left.tag == right.tag) return object_compare(as_object(left), as_object(right));
    return left.tag == TAG_OBJECT ? compare_with_object(left, right, true) : compare_with_object(right, left, false);
}

static Value scalar_to_number(Value value) {
    if (value.tag == TAG_RESOURCE) return int_value(as_resource(value)->id);
    return value.tag == TAG_STRING ? float_value(string_to_float(as_string(value))) : value;
}

int64_t value_compare(Value left, Value right) {
    if (left.tag == TAG_ARRAY && right.tag == TAG_ARRAY) return compare_arrays(as_array(left), as_array(right), false);
    if (left.tag == TAG_STRING && right.tag == TAG_STRING)
        return left.bits == right.bits ? 0 : string_compare_loosely(as_string(left), as_string(right));
    if (both_numbers(left, right)) return compare_numbers(left, right);
    if (left.tag == TAG_NULL && right.tag == TAG_STRING) return -(as_string(right)->length != 0);
    if (left.tag == TAG_STRING && right.tag == TAG_NULL) return as_string(left)->length != 0;
    if (left.tag == TAG_NULL && right.tag == TAG_OBJECT) return -1;
    if (left.tag == TAG_OBJECT && right.tag == TAG_NULL) return 1;
    if (left.tag <= TAG_TRUE || right.tag <= TAG_TRUE) return value_to_bool(left) - value_to_bool(right);
    if (left.tag == TAG_OBJECT || right.tag == TAG_OBJECT) return compare_objects(left, right);
    if (left.tag == TAG_ARRAY) return 1;
    if (right.tag == TAG_ARRAY) return -1;
    if (left.tag == TAG_RESOURCE || right.tag == TAG_RESOURCE)
        return compare_numbers(scalar_to_number(left), scalar_to_number(right));
    if (value_is_nan(left) || value_is_nan(right)) return 1;
    if (right.tag == TAG_STRING) return compare_number_with_string(left, as_string(right));
    return -compare_number_with_string(right, as_string(left));
}

bool value_equals(Value left, Value right) {
    if (left.tag == TAG_STRING && right.tag == TAG_STRING) {
        if (string_equals(as_string(left), as_string(right))) return true;
        if (whole_number(as_string(right)).tag == TAG_UNDEF) return false;
    }
    return value_compare(left, right) == 0;
}

bool value_identical(Value left, Value right) {
    if (left.tag != right.tag) return false;
    switch (left.tag) {
    case TAG_FLOAT: return as_float(left) == as_float(right);
    case TAG_STRING: return string_equals(as_string(left), as_string(right));
    case TAG_ARRAY: return compare_arrays(as_array(left), as_array(right), true) == 0;
    default: return left.tag < TAG_INT || left.bits == right.bits;
    }
}

bool equal_slow(Value left, Value right, const Site *site) {
    if (left.tag <= TAG_TRUE && right.tag <= TAG_TRUE) return (left.tag == TAG_TRUE) == (right.tag == TAG_TRUE);
    current_site = site;
    return value_equals(left, right);
}

bool identical_slow(Value left, Value right, const Site *site) {
    current_site = site;
    return value_identical(left, right);
}

int64_t compare_slow(Value left, Value right, const Site *site) {
    current_site = site;
    return value_compare(left, right);
}
