// What the array builtins share.
#pragma once

#include "core/array_storage.h"
#include "text.h"

// What a new array gets of an element: see `array_stored_at`.
static inline Value element_copy(Array *array, int64_t position) {
    return value_retain(array_stored_at(array, position));
}

static inline Value value_copy_at(Array *array, int64_t position) {
    return value_retain(array_value_at(array, position));
}

// An empty array for `capacity` elements with the keys of `model`.
static inline Array *array_like(Array *model, int64_t capacity) {
    return model->kind == ARRAY_HASH ? array_new_hash(capacity) : array_new_of_kind(model->kind, capacity);
}

static inline Array *int_sequence(int64_t start, int64_t step, int64_t count) {
    Array *list = array_new_of_kind(ARRAY_INTS, count);
    array_set_length(list, count);
    for (int64_t *word = list->data, *end = word + count; word < end; start += step) *word++ = start;
    return list;
}

typedef enum { KEEP_NO_KEYS, KEEP_STRING_KEYS, KEEP_ALL_KEYS } KeptKeys;

static inline void copy_element(Array *target, Array *source, int64_t position, KeptKeys kept) {
    Value key = array_key_at(source, position), value = element_copy(source, position);
    if (kept == KEEP_ALL_KEYS || (kept == KEEP_STRING_KEYS && key.tag == TAG_STRING)) array_set(target, key, value);
    else array_push(target, value);
}

// Copies `count` elements from `position` on, and gives the position after them.
int64_t copy_elements(Array *target, Array *source, int64_t position, int64_t count, KeptKeys kept);
int64_t position_of_ordinal(Array *array, int64_t ordinal); // `used` if there are no more elements than that
bool require_arrays(Array *arguments, int64_t count, int64_t first_position); // of the first `count`; false if it threw

static inline Array *array_argument(Array *arguments, int64_t index) {
    return as_array(array_value_at(arguments, index));
}

// Gives the variable another array, in a way that a `foreach` by reference follows.
void array_take_over(Ref *variable, OWNED Array *replacement);

enum {
    SORT_REGULAR,
    SORT_NUMERIC,
    SORT_STRING,
    SORT_DESC,
    SORT_ASC,
    SORT_LOCALE_STRING,
    SORT_NATURAL,
    SORT_FLAG_CASE = 8
};

// A borrowed value or key, and where it came from.
typedef struct {
    int64_t bits;
    uint32_t tag, position;
} SortItem;

static inline Value item_value(const SortItem *item) { return (Value){item->bits, item->tag}; }

typedef struct Order Order;
struct Order {
    int64_t (*compare)(Order *order, const SortItem *left, const SortItem *right);
    int64_t flags;
    bool descending;
    bool stable; // ties go by position
    bool warned;
    Callee callback;
    const Site *site;
    void *context;
};

Order order_by_flags(int64_t flags, bool descending);
Order order_by_callback(Callee callback);
SortItem *sort_items_of(Array *array, bool keys); // for the caller to free
Array *hold_referenced_values(Array *array);
void sort_items(SortItem *items, int64_t count, Order *order);
Array *array_in_order(Array *array, const SortItem *items, KeptKeys kept);
