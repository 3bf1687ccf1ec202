// range(): ints, floats or single bytes, decided by how its bounds read.
#include "arrays.h"

#include <math.h>

typedef struct {
    Value number;
    bool is_byte; // it can stand for one
    bool is_text; // it can stand for nothing else
} Bound;

static bool require_finite(Value number, int64_t position) {
    if (number.tag == TAG_INT || isfinite(as_float(number))) return true;
    return REJECT_ARGUMENT(position, "must be a finite number, %s provided", isnan(as_float(number)) ? "NAN" : "INF");
}

static const char *bound_name(int position) { return position == 1 ? "#1 ($start)" : "#2 ($end)"; }

static bool read_bound(Value given, int position, Bound *bound) {
    *bound = (Bound){.number = given};
    if (given.tag != TAG_STRING) return require_finite(given, position);
    String *text = as_string(given);
    bool whole;
    Value number = string_to_number(text->data, text->length, &whole);
    *bound = (Bound){whole ? number : int_value(0), whole ? text->length == 1 : text->length > 0,
                     !whole && text->length > 0};
    if (text->length == 0)
        raise_builtin_error(E_WARNING, "Argument %s must not be empty, casted to 0", bound_name(position));
    else if (bound->is_text && text->length > 1)
        raise_builtin_error(E_WARNING, "Argument %s must be a single byte, subsequent bytes are ignored",
                            bound_name(position));
    return !pending_exception && require_finite(bound->number, position);
}

static bool check_step(bool ascends, bool step_is_negative, bool step_exceeds_span) {
    if (ascends && step_is_negative) return REJECT_ARGUMENT(3, "must be greater than 0 for increasing ranges");
    if (!step_exceeds_span) return true;
    return REJECT_ARGUMENT(3, "must be less than the range spanned by argument #1 ($start) and argument #2 ($end)");
}

static Array *float_range(double start, double end, double signed_step) {
    double step = fabs(signed_step), span = fabs(end - start), size = span / step + 1;
    if (start != end && !check_step(start < end, signed_step < 0, span < step)) return NULL;
    if (size >= ARRAY_SIZE_LIMIT) {
        throw_error(&class_ValueError,
                    "The supplied range exceeds the maximum array size by %.1f elements: start=%.1f, end=%.1f, "
                    "step=%.1f. Max size: %d",
                    size - ARRAY_SIZE_LIMIT, fmin(start, end), fmax(start, end), step, ARRAY_SIZE_LIMIT);
        return NULL;
    }
    int64_t count = (int64_t)round(size);
    Array *list = array_new_of_kind(ARRAY_FLOATS, count);
    array_push(list, float_value(start));
    for (int64_t index = 1; index < count; index++) {
        double element = start < end ? start + (double)index * step : start - (double)index * step;
        if (start < end ? element > end : element < end) break;
        array_push(list, float_value(element));
    }
    return list;
}

static Array *int_range(int64_t start, int64_t end, int64_t signed_step) {
    int64_t low = smaller(start, end), high = larger(start, end), step = signed_step < 0 ? -signed_step : signed_step;
    uint64_t span = (uint64_t)high - (uint64_t)low, steps = span / (uint64_t)step;
    if (span && !check_step(start < end, signed_step < 0, steps == 0)) return NULL;
    if (steps >= ARRAY_SIZE_LIMIT - 1) {
        throw_error(
            &class_ValueError,
            "The supplied range exceeds the maximum array size by %llu elements: start=%lld, end=%lld, step=%lld. "
            "Calculated size: %llu. Maximum size: %d.",
            (unsigned long long)(steps - ARRAY_SIZE_LIMIT + 1), (long long)low, (long long)high, (long long)step,
            (unsigned long long)steps, ARRAY_SIZE_LIMIT);
        return NULL;
    }
    return int_sequence(start, start > end ? -step : step, (int64_t)steps + 1);
}

static Array *byte_range(uint8_t start, uint8_t end, int64_t step) {
    Array *list = int_range(start, end, step);
    if (!list) return NULL;
    ARRAY_EACH(list, position) {
        Value *slot = array_slot_at(list, position);
        *slot = string_value(string_retain(string_of_byte((uint8_t)slot->bits)));
    }
    return list;
}

Array *php_range(Value start, Value end, Value step) {
    if (!require_finite(step, 3)) return NULL;
    if (step.tag == TAG_INT && step.bits == INT64_MIN)
        return REJECT_ARGUMENT(3, "must be greater than %lld", (long long)INT64_MIN);
    double real_step = number_to_float(step);
    if (real_step == 0) return REJECT_ARGUMENT(3, "cannot be 0");
    if (step.tag == TAG_FLOAT && fabs(real_step) < 0x1p63 && real_step == trunc(real_step))
        step = int_value((int64_t)real_step);
    Bound first, last;
    if (!read_bound(start, 1, &first) || !read_bound(end, 2, &last)) return NULL;
    if (first.is_byte && last.is_byte && step.tag == TAG_INT)
        return byte_range(as_string(start)->data[0], as_string(end)->data[0], step.bits);
    if (first.is_byte && last.is_byte && (first.is_text || last.is_text)) {
        raise_builtin_error(
            E_WARNING,
            "Argument #3 ($step) must be of type int when generating an array of characters, inputs converted to 0");
    } else if (first.is_text || last.is_text) {
        const char *text = bound_name(first.is_text ? 1 : 2), *other = bound_name(first.is_text ? 2 : 1);
        raise_builtin_error(E_WARNING,
                            "Argument %s must be a single byte string if argument %s is a single byte string, argument "
                            "%s converted to 0",
                            other, text, text);
    }
    if (pending_exception) return NULL;
    if (both_ints(first.number, last.number) && step.tag == TAG_INT)
        return int_range(first.number.bits, last.number.bits, step.bits);
    return float_range(number_to_float(first.number), number_to_float(last.number), real_step);
}
