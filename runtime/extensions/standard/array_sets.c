// Differences, intersections and array_unique().
//
// Values compare as strings, through a hash. Where callbacks compare, or conversions have effects, the arrays are
// sorted and then walked side by side, which calls them as PHP does.
#include "arrays.h"

// The slot of the value in a set of texts, null if it was absent; or NULL if it is absent and not to be added.
INLINED Value *text_entry(Array *set, Value value, bool add) {
    String *text = likely(value.tag == TAG_INT || value.tag == TAG_STRING) ? NULL : value_to_string(value);
    Value key = value.tag == TAG_INT ? value : string_to_key(text ? text : as_string(value));
    Value *entry = add ? hash_slot(set, key) : array_probe_slot(set, key);
    if (text) string_release(text);
    return entry;
}

// Some elements of an array, gathered first so that the result is made once, in the right kind and size.
typedef struct {
    Array *array;
    uint32_t *positions;
    int64_t count;
} Subset;

static Subset subset_of(Array *array) { return (Subset){array, heap_allocate(array->count * sizeof(uint32_t)), 0}; }
static inline void subset_add(Subset *subset, int64_t position) {
    subset->positions[subset->count++] = (uint32_t)position;
}

static Array *subset_finish(Subset subset) {
    Array *array = subset.array, *result;
    int64_t extent = subset.count ? subset.positions[subset.count - 1] + 1 : 0;
    if (array->kind == ARRAY_HASH || extent > subset.count * 3) {
        result = array_new_hash(subset.count);
        for (uint32_t *next = subset.positions; next < subset.positions + subset.count; next++)
            hash_add(result, array_key_at(array, *next), element_copy(array, *next));
    } else if (extent == subset.count) {
        result = array_like(array, extent);
        copy_elements(result, array, 0, extent, KEEP_NO_KEYS);
    } else {
        result = array_new_of_kind(ARRAY_VALUES, extent);
        Value *values = memset(result->data, 0, (size_t)extent * sizeof(Value));
        for (uint32_t *next = subset.positions; next < subset.positions + subset.count; next++)
            values[*next] = element_copy(array, *next);
        result->used = (uint32_t)extent;
        result->count = (uint32_t)subset.count;
    }
    heap_free(subset.positions);
    return result;
}

// For results that PHP makes by removing elements from a copy, which keeps the internal pointer.
static Array *with_pointer_of(Array *array, OWNED Array *subset) {
    if (!array->pointer) return subset;
    int64_t position = array_seek(array, array->pointer), found = position < 0 ? 0 : -1;
    for (; found < 0 && position >= 0; position = array_seek(array, position + 1))
        found = array_find(subset, array_key_at(array, position));
    subset->pointer = found < 0 ? subset->used : found;
    return subset;
}

static Array *unique_by_sorting(Array *array, int64_t flags) {
    Array *unique = array_copy(array), *held = hold_referenced_values(array);
    SortItem *items = sort_items_of(array, false), *kept = items;
    Order order = order_by_flags(flags, false);
    order.stable = false;
    sort_items(items, array->count, &order);
    for (SortItem *item = items + 1; item < items + array->count; item++) {
        if (order.compare(&order, kept, item)) {
            kept = item;
            continue;
        }
        array_remove_at(unique, larger(kept->position, item->position));
        if (item->position < kept->position) kept = item;
    }
    heap_free(items);
    array_release(held);
    return unique;
}

Array *php_array_unique(Array *array, int64_t flags) {
    if (array->count <= 1) return array_retain(array);
    if (flags != SORT_STRING && (flags != SORT_REGULAR || array->kind != ARRAY_INTS))
        return unique_by_sorting(array, flags);
    Array *seen = array_new_hash(smaller(array->count, 1 << 16));
    Subset unique = subset_of(array);
    ARRAY_EACH(array, position) {
        Value *entry = text_entry(seen, array_value_at(array, position), true);
        if (entry->tag == TAG_NULL) subset_add(&unique, position);
        *entry = TRUE_VALUE;
    }
    array_release(seen);
    return flags == SORT_STRING ? subset_finish(unique) : with_pointer_of(array, subset_finish(unique));
}

static Array *difference_of_one(Array *array, Array *others) {
    String *text = string_of_value(array_value_at(array, array_seek(array, 0)));
    bool found = false;
    ARRAY_EACH(others, index) {
        Array *other = array_argument(others, index);
        for (int64_t position = 0; !found && (position = array_seek(other, position)) >= 0; position++) {
            String *candidate = string_of_value(array_value_at(other, position));
            found = string_equals(text, candidate);
            string_release(candidate);
        }
    }
    string_release(text);
    return array_retain(found ? &empty_array : array);
}

Array *php_array_diff(Array *array, Array *others) {
    if (!require_arrays(others, others->count, 2)) return NULL;
    if (array->count == 0) return array_retain(&empty_array);
    if (array->count == 1) return difference_of_one(array, others);
    int64_t total = 0;
    ARRAY_EACH(others, index) total += array_argument(others, index)->count;
    if (total == 0) return array_retain(array);
    Array *excluded = array_new_hash(total);
    Subset kept = subset_of(array);
    ARRAY_EACH(others, index) {
        Array *other = array_argument(others, index);
        ARRAY_EACH(other, position) text_entry(excluded, array_value_at(other, position), true);
    }
    ARRAY_EACH(array, position) {
        if (!text_entry(excluded, array_value_at(array, position), false)) subset_add(&kept, position);
    }
    array_release(excluded);
    return subset_finish(kept);
}

typedef enum { IGNORED, BUILT_IN, BY_CALLBACK } Matching;

typedef struct {
    Array *array, *held;
    SortItem *items, *next, *end;
} SortedArray;

typedef struct {
    Array *array, *others;
    int64_t other_count;
    bool intersects;
    Matching keys, values;
    Order key_order, value_order;
} SetOperation;

static bool read_callback(SetOperation *operation, Matching matching, int64_t index, Order *order) {
    *order = order_by_flags(SORT_STRING, false);
    if (matching == BY_CALLBACK) {
        Callee callback;
        String *why_not = NULL;
        if (!callable_resolve(array_value_at(operation->others, index), &callback, &why_not)) {
            if (!pending_exception)
                throw_argument_error(&class_TypeError, index + 2, "must be a valid callback, %s", why_not->data);
            if (why_not) string_release(why_not);
            return false;
        }
        *order = order_by_callback(callback);
    }
    order->stable = false;
    return true;
}

static bool read_arguments(SetOperation *operation) {
    int callbacks = (operation->keys == BY_CALLBACK) + (operation->values == BY_CALLBACK),
        given = (int)operation->others->count;
    operation->other_count = given - callbacks;
    if (given < callbacks) {
        throw_error(&class_ArgumentCountError, "%s() expects at least %d arguments, %d given", current_builtin_name(),
                    callbacks + 1, given + 1);
        return false;
    }
    return read_callback(operation, operation->values, operation->other_count, &operation->value_order) &&
           read_callback(operation, operation->keys, given - 1, &operation->key_order) &&
           require_arrays(operation->others, operation->other_count, 2);
}

static bool values_match(SetOperation *operation, Value left, Value right) {
    if (operation->values == IGNORED) return true;
    if (operation->values == BUILT_IN && both_ints(left, right)) return left.bits == right.bits;
    Order *order = &operation->value_order;
    return order->compare(order, &(SortItem){left.bits, (uint32_t)left.tag, 0},
                          &(SortItem){right.bits, (uint32_t)right.tag, 0}) == 0;
}

static Array *filter_by_keys(SetOperation *operation) {
    Array *array = operation->array;
    Subset kept = subset_of(array);
    ARRAY_EACH(array, position) {
        bool keeps = true;
        for (int64_t index = 0; keeps && index < operation->other_count; index++) {
            Value other = array_get(array_argument(operation->others, index), array_key_at(array, position));
            keeps =
                operation->intersects == (other.tag != TAG_UNDEF &&
                                          values_match(operation, array_value_at(array, position), value_deref(other)));
        }
        if (keeps) subset_add(&kept, position);
    }
    return subset_finish(kept);
}

static bool entries_match(SetOperation *operation, SortedArray *first, SortedArray *other, SortItem *item) {
    return operation->keys == IGNORED || values_match(operation, array_value_at(first->array, first->next->position),
                                                      array_value_at(other->array, item->position));
}

// Advances `other` to the first item that is not below the next of `first`, and gives how they compare.
static int64_t catch_up(Order *order, SortedArray *first, SortedArray *other) {
    int64_t result = 1;
    while (other->next < other->end && (result = order->compare(order, first->next, other->next)) > 0) other->next++;
    return result;
}

// Passes the next item of `first`, and the values equal to it.
static void pass_run(SetOperation *operation, Order *order, SortedArray *first, Array *removing_from) {
    do {
        if (removing_from) array_remove_at(removing_from, first->next->position);
    } while (++first->next < first->end && operation->keys == IGNORED &&
             order->compare(order, first->next - 1, first->next) == 0);
}

static void intersect_sorted(SetOperation *operation, Order *order, SortedArray *first, Array *result) {
    SortedArray *last = first + operation->other_count, *other;
    while (first->next < first->end) {
        for (other = first + 1; other <= last; other++->next++) {
            bool differs = catch_up(order, first, other) != 0;
            if (differs || other->next == other->end || !entries_match(operation, first, other, other->next)) break;
        }
        if (other > last) {
            pass_run(operation, order, first, NULL);
            continue;
        }
        do array_remove_at(result, first->next->position);
        while (++first->next < first->end &&
               (other->next == other->end ||
                (operation->keys == IGNORED && order->compare(order, first->next, other->next) < 0)));
    }
}

static void subtract_sorted(SetOperation *operation, Order *order, SortedArray *first, Array *result) {
    while (first->next < first->end) {
        bool found = false;
        for (SortedArray *other = first + 1; !found && other <= first + operation->other_count; other++) {
            if (operation->keys == IGNORED) {
                found = catch_up(order, first, other) == 0;
                other->next += found;
                continue;
            }
            SortItem *item = other->items;
            while (item < other->end && order->compare(order, first->next, item)) item++;
            found = item < other->end && entries_match(operation, first, other, item);
        }
        pass_run(operation, order, first, found ? result : NULL);
    }
}

static Array *filter_by_sorting(SetOperation *operation) {
    Order *order = operation->keys == IGNORED ? &operation->value_order : &operation->key_order;
    SortedArray *arrays = heap_allocate((size_t)(operation->other_count + 1) * sizeof(SortedArray));
    for (int64_t index = 0; index <= operation->other_count; index++) {
        Array *array = index ? array_argument(operation->others, index - 1) : operation->array;
        SortItem *items = sort_items_of(array, operation->keys != IGNORED);
        arrays[index] = (SortedArray){array, hold_referenced_values(array), items, items, items + array->count};
        sort_items(items, array->count, order);
    }
    Array *result = array_copy(operation->array);
    (operation->intersects ? intersect_sorted : subtract_sorted)(operation, order, arrays, result);
    for (int64_t index = 0; index <= operation->other_count; index++) {
        heap_free(arrays[index].items);
        array_release(arrays[index].held);
    }
    heap_free(arrays);
    return result;
}

static Array *filter(Array *array, Array *others, bool intersects, Matching keys, Matching values) {
    SetOperation operation = {
        .array = array, .others = others, .intersects = intersects, .keys = keys, .values = values};
    if (!read_arguments(&operation)) return NULL;
    return keys == BUILT_IN ? filter_by_keys(&operation) : filter_by_sorting(&operation);
}

static bool holds_only_scalars(Array *array) {
    ARRAY_EACH(array, position) if (array_value_at(array, position).tag > TAG_STRING) return false;
    return true;
}

Array *php_array_intersect(Array *array, Array *others) {
    if (!require_arrays(others, others->count, 2)) return NULL;
    bool scalars = holds_only_scalars(array);
    ARRAY_EACH(others, index) scalars = scalars && holds_only_scalars(array_argument(others, index));
    if (!scalars || others->count == 0) return filter(array, others, true, IGNORED, BUILT_IN);
    // Each text of the first of the others, with the index of the last array in an unbroken series that has it.
    Array *texts = array_new_hash(array_argument(others, 0)->count);
    Subset kept = subset_of(array);
    ARRAY_EACH(others, index) {
        Array *other = array_argument(others, index);
        ARRAY_EACH(other, position) {
            Value *entry = text_entry(texts, array_value_at(other, position), index == 0);
            if (entry && (index == 0 || entry->bits == index - 1)) *entry = int_value(index);
        }
    }
    ARRAY_EACH(array, position) {
        Value *entry = text_entry(texts, array_value_at(array, position), false);
        if (entry && entry->bits == others->count - 1) subset_add(&kept, position);
    }
    array_release(texts);
    Array *result = with_pointer_of(array, subset_finish(kept));
    if (result->kind == ARRAY_HASH || array->kind != ARRAY_HASH) result->next_index = array_next_index(array);
    return result;
}

Array *php_array_diff_key(Array *array, Array *rest) { return filter(array, rest, false, BUILT_IN, IGNORED); }
Array *php_array_diff_assoc(Array *array, Array *rest) { return filter(array, rest, false, BUILT_IN, BUILT_IN); }
Array *php_array_diff_ukey(Array *array, Array *rest) { return filter(array, rest, false, BY_CALLBACK, IGNORED); }
Array *php_array_diff_uassoc(Array *array, Array *rest) { return filter(array, rest, false, BY_CALLBACK, BUILT_IN); }
Array *php_array_udiff(Array *array, Array *rest) { return filter(array, rest, false, IGNORED, BY_CALLBACK); }
Array *php_array_udiff_assoc(Array *array, Array *rest) { return filter(array, rest, false, BUILT_IN, BY_CALLBACK); }
Array *php_array_udiff_uassoc(Array *array, Array *rest) {
    return filter(array, rest, false, BY_CALLBACK, BY_CALLBACK);
}
Array *php_array_intersect_key(Array *array, Array *rest) { return filter(array, rest, true, BUILT_IN, IGNORED); }
Array *php_array_intersect_assoc(Array *array, Array *rest) { return filter(array, rest, true, BUILT_IN, BUILT_IN); }
Array *php_array_intersect_ukey(Array *array, Array *rest) { return filter(array, rest, true, BY_CALLBACK, IGNORED); }
Array *php_array_intersect_uassoc(Array *array, Array *rest) {
    return filter(array, rest, true, BY_CALLBACK, BUILT_IN);
}
Array *php_array_uintersect(Array *array, Array *rest) { return filter(array, rest, true, IGNORED, BY_CALLBACK); }
Array *php_array_uintersect_assoc(Array *array, Array *rest) {
    return filter(array, rest, true, BUILT_IN, BY_CALLBACK);
}
Array *php_array_uintersect_uassoc(Array *array, Array *rest) {
    return filter(array, rest, true, BY_CALLBACK, BY_CALLBACK);
}
