// Builtins that look through an array for one answer.
#include "arrays.h"
#include "core/overloads.h"

static int64_t count_recursively(Array *array) {
    if (array->flags & ARRAY_VISITING) {
        raise_builtin_error(E_WARNING, "Recursion detected");
        return 0;
    }
    op_stack_check();
    int64_t total = array->count;
    array_retain(array)->flags |= ARRAY_VISITING;
    ARRAY_EACH(array, position) {
        Value element = array_value_at(array, position);
        if (element.tag == TAG_ARRAY) total += count_recursively(as_array(element));
    }
    array->flags &= ~ARRAY_VISITING;
    array_release(array);
    return total;
}

int64_t count_slow(Value value, int64_t mode) {
    if (mode != 0 && mode != 1) {
        throw_argument_error(&class_ValueError, 2, "must be either COUNT_NORMAL or COUNT_RECURSIVE");
        return 0;
    }
    if (value.tag == TAG_ARRAY) return count_recursively(as_array(value));
    Value answer = method_call(as_object(value), LITERAL("count"), 0, NULL);
    int64_t count = value_to_int(answer);
    value_release(answer);
    return count;
}

bool key_exists_slow(Value key, Array *array) {
    if (key.tag == TAG_NULL) {
        raise_error(
            E_DEPRECATED,
            "Using null as the key parameter for array_key_exists() is deprecated, use an empty string instead");
        key = string_value((String *)&empty_string);
    }
    key = value_to_key(key);
    return key.tag != TAG_UNDEF && array_find(array, key) >= 0;
}

// Returns the position of the first boxed `element` that `matches`.
#define RETURN_FIRST(matches)                                                                                          \
    do {                                                                                                               \
        size_t stride = array->kind == ARRAY_HASH ? sizeof(Bucket) : sizeof(Value);                                    \
        const char *cursor = (char *)array->data + (size_t)start * stride;                                             \
        for (int64_t position = start, used = array->used; position < used; position++, cursor += stride) {            \
            Value element = value_deref(*(Value *)cursor);                                                             \
            if (matches) return position;                                                                              \
        }                                                                                                              \
        return -1;                                                                                                     \
    } while (0)

int64_t array_position_of(Array *array, Value needle, bool strict, int64_t start) {
    if (array->kind == ARRAY_INTS && needle.tag == TAG_INT) {
        for (int64_t position = start, used = array->used, *words = array->data; position < used; position++)
            if (words[position] == needle.bits) return position;
        return -1;
    }
    if (array->kind >= ARRAY_VALUES && needle.tag == TAG_STRING) {
        String *text = as_string(needle);
        if (strict) RETURN_FIRST(element.tag == TAG_STRING && string_equals(as_string(element), text));
        bool numeric = false;
        if ((uint8_t)text->data[0] <= '9') string_to_number(text->data, text->length, &numeric);
        if (!numeric)
            RETURN_FIRST(element.tag == TAG_STRING ? string_equals(as_string(element), text)
                                                   : element.tag != TAG_UNDEF && value_equals(needle, element));
    }
    const Site *site = current_site;
    if (array->kind >= ARRAY_VALUES && strict) RETURN_FIRST(op_identical(element, needle, site));
    for (int64_t position = start; (position = array_seek(array, position)) >= 0; position++) {
        Value element = array_value_at(array, position);
        if (strict ? op_identical(needle, element, site) : op_equal(needle, element, site)) return position;
    }
    return -1;
}

static Value key_or(Array *array, int64_t position, Value otherwise) {
    return position < 0 ? otherwise : value_retain(array_key_at(array, position));
}

static Value value_or_null(Array *array, int64_t position) {
    return position < 0 ? NULL_VALUE : value_copy_at(array, position);
}

Value php_array_search(Value needle, Array *array, bool strict) {
    return key_or(array, array_position_of(array, needle, strict, 0), FALSE_VALUE);
}

Value php_array_key_first(Array *array) { return key_or(array, array_seek(array, 0), NULL_VALUE); }
Value php_array_key_last(Array *array) { return key_or(array, array_seek_back(array, array->used), NULL_VALUE); }
Value php_array_first(Array *array) { return value_or_null(array, array_seek(array, 0)); }
Value php_array_last(Array *array) { return value_or_null(array, array_seek_back(array, array->used)); }

// `sign` is 1 for the greatest and -1 for the least. The three forms of call differ in how they treat ties, and values
// that cannot be ordered.
static Value extreme_of_array(Value value, int sign) {
    if (value.tag != TAG_ARRAY) {
        throw_argument_error(&class_TypeError, 1, "must be of type array, %s given", value_given_name(value));
        return NULL_VALUE;
    }
    Array *array = as_array(value);
    if (array->count == 0) return REJECT_ARGUMENT_VALUE(1, "must contain at least one element");
    if (array->kind == ARRAY_INTS) {
        int64_t *word = array->data, *end = word + array->count, flip = sign > 0 ? 0 : -1, best = *word ^ flip;
        while (++word < end) best = larger(best, *word ^ flip);
        return int_value(best ^ flip);
    }
    int64_t best = array_seek(array, 0);
    for (int64_t position = best; (position = array_seek(array, position + 1)) >= 0;)
        if (op_compare(array_value_at(array, best), array_value_at(array, position), current_site) * sign < 0)
            best = position;
    return value_copy_at(array, best);
}

// A float is compared as a number only with an int that it could hold. Otherwise NAN counts as the greater.
static bool are_plain_numbers(Value left, Value right) {
    if (!both_numbers(left, right) || left.tag == right.tag) return both_numbers(left, right);
    int64_t whole = left.tag == TAG_INT ? left.bits : right.bits;
    return (double)whole < 0x1p63 && (int64_t)(double)whole == whole;
}

// Two values are compared the other way round from more, which shows with NAN and with equal values of two types.
Value extreme_of_two(Value left, Value right, int64_t sign, const Site *site) {
    current_site = site;
    if (!are_plain_numbers(left, right))
        return value_retain((value_compare(left, right) < 0) == (sign > 0) ? right : left);
    return (sign > 0 ? op_less_or_equal(right, left, NULL) : op_less(left, right, NULL)) ? left : right;
}

static Value extreme(Value best, Array *others, int sign) {
    if (others->count == 0) return extreme_of_array(best, sign);
    bool numbers = true, replaces;
    ARRAY_EACH(others, position) {
        Value other = array_value_at(others, position);
        numbers = numbers && are_plain_numbers(best, other);
        if (numbers) replaces = sign > 0 ? op_less(best, other, NULL) : op_less(other, best, NULL);
        else replaces = value_compare(other, best) * sign > 0;
        if (replaces) best = other;
    }
    return value_retain(best);
}

Value php_max(Value value, Array *values) { return extreme(value, values, 1); }
Value php_min(Value value, Array *values) { return extreme(value, values, -1); }

static COLD Value accumulate_unusual(int64_t update, Value total, Value element) {
    Value cast = element.tag == TAG_OBJECT ? overloaded_cast(as_object(element), CAST_NUMBER) : UNDEF_VALUE;
    if (cast.tag != TAG_UNDEF) return value_update(update, total, cast);
    bool counts = element.tag != TAG_ARRAY && element.tag != TAG_OBJECT;
    if (element.tag <= TAG_TRUE ||
        (element.tag == TAG_STRING &&
         string_to_number(as_string(element)->data, as_string(element)->length, NULL).tag != TAG_UNDEF))
        return value_update(update, total, element);
    Value number = int_value(element.tag == TAG_RESOURCE ? as_resource(element)->id : 0);
    raise_builtin_error(E_WARNING, "%s is not supported on type %s",
                        update == UPDATE_ADD ? "Addition" : "Multiplication", value_type_name(element));
    return counts ? value_update(update, total, number) : total;
}

INLINED Value accumulate(Array *array, int64_t update, Value total) {
    int64_t start = 0;
    if (array->kind == ARRAY_INTS) {
        for (Value next; start < array->used; start++, total = next)
            if ((next = int_update(update, total.bits, array_words(array)[start])).tag == TAG_UNDEF) break;
    }
    if (array->kind == ARRAY_FLOATS && array->used) {
        double real = number_to_float(total);
        for (double *next = array->data, *end = next + array->used; next < end; next++)
            real = update == UPDATE_ADD ? real + *next : real * *next;
        return float_value(real);
    }
    for (int64_t position = start; (position = array_seek(array, position)) >= 0; position++) {
        Value element = array_value_at(array, position);
        total = value_is_number(element) ? arithmetic(update, total, element, current_site)
                                         : accumulate_unusual(update, total, element);
        if (unlikely(total.tag == TAG_NULL)) return int_value(0);
    }
    return total;
}

Value php_array_sum(Array *array) { return accumulate(array, UPDATE_ADD, int_value(0)); }
Value php_array_product(Array *array) { return accumulate(array, UPDATE_MULTIPLY, int_value(1)); }
