// Building the arrays that the source spells out.
#include "array_storage.h"
#include "leaks.h"

#include <string.h>

static uint64_t unpack_number(const char **cursor) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) return number;
    }
}

static Value unpack_value(const char **cursor) {
    uint64_t tag = unpack_number(cursor), number = tag < TAG_INT ? 0 : unpack_number(cursor);
    if (tag == TAG_INT) return int_value(number >> 1 ^ -(number & 1));
    if (tag == TAG_STRING) {
        String *string = string_new((*cursor += number) - number, number);
        if (number < 2) return string_value(string);
        string->refcount = IMMORTAL_COUNT; // so that caches take it for the literal that it is
        leaks_forget(string);              // an equal literal may take its place as a key
        return string_value(string);
    }
    if (tag != TAG_ARRAY) return (Value){number, tag};
    Array *array = array_new(number / 2);
    for (uint64_t index = 0; index < number / 2; index++) {
        Value key = number & 1 ? unpack_value(cursor) : int_value(index);
        array_set(array, key, unpack_value(cursor));
        value_release(key);
    }
    array->refcount = IMMORTAL_COUNT;
    return array_value(array);
}

// Constant arrays are never freed.
Array *array_literal_build(ArrayLiteral *literal) {
    const char *packed = (const char *)literal->items;
    if (literal->count == PACKED_LITERAL) return literal->built = as_array(unpack_value(&packed));
    bool is_list = literal->count <= 0;
    int64_t count = is_list ? -literal->count : literal->count, stride = is_list ? 1 : 2;
    Array *array = !is_list && literal->items[0].tag == TAG_STRING ? array_new_hash(count) : array_new(count);
    for (Value *item = literal->items; item < literal->items + count * stride; item += stride) {
        Value value = item[stride - 1];
        if (value.tag == TAG_ARRAY_LITERAL) value = array_value(op_array_literal((ArrayLiteral *)value.bits));
        value = value.tag == TAG_THUNK ? initializer_evaluate(value, NULL) : value_retain(value);
        if (is_list) array_push(array, value);
        else array_set(array, item->tag == TAG_STRING ? string_to_key(as_string(*item)) : *item, value);
    }
    array->refcount = IMMORTAL_COUNT;
    return literal->built = array;
}

// Word by word, as they were just written: a wider load would wait for both stores.
INLINED void copy_fresh_value(Value *target, const Value *source) {
    target->bits = ((const volatile Value *)source)->bits;
    target->tag = source->tag;
}

OUTLINED Array *any_list(OWNED Value *values, int64_t count) {
    if (count == 0) return array_new(0);
    int kind = vector_kind_for(values[0]);
    for (int64_t index = 1; index < count && kind != ARRAY_VALUES; index++)
        if (values[index].tag != values[0].tag) kind = ARRAY_VALUES;
    Array *array = array_allocate(kind, count, (size_t)count * vector_element_size(kind));
    array_set_length(array, count);
    for (int64_t index = 0; index < count; index++) {
        if (kind != ARRAY_VALUES) array_words(array)[index] = values[index].bits;
        else copy_fresh_value(&array_values(array)[index], &values[index]);
    }
    return array;
}

// Most lists are short and start with no number. With a free block at hand, those take no call.
Array *op_array_from_list(OWNED Value *values, int64_t count) {
    if ((uint64_t)count - 1 >= EMBEDDED_LIMIT / sizeof(Value) || value_is_number(values[0]) ||
        unlikely(!heap_has_block(sizeof(Array) + count * sizeof(Value))))
        return any_list(values, count);
    Array *list = op_list_new(ARRAY_VALUES, count);
    for (Value *target = list->data, *end = target + count; target < end;) copy_fresh_value(target++, values++);
    return list;
}

OUTLINED Array *from_vector_shape(Array *shape, OWNED Value *values) {
    Array *array = array_copy(shape);
    ARRAY_EACH(array, position) * array_slot_at(array, position) = *values++;
    return array;
}

Array *op_array_from_shape(ArrayLiteral *keys, OWNED Value *values) {
    Array *shape = op_array_literal(keys);
    if (shape->kind != ARRAY_HASH) return from_vector_shape(shape, values);
    int64_t count = shape->count, capacity = shape->capacity;
    size_t heads = capacity > SMALL_HASH_LIMIT ? capacity * 2 * sizeof(uint32_t) : 0;
    if (!heads) capacity = count;
    Array *array = array_allocate(ARRAY_HASH, capacity, capacity * sizeof(Bucket) + heads);
    array_set_length(array, count);
    array->next_index = shape->next_index;
    for (Bucket *source = shape->data, *end = source + count, *target = array->data; source < end; source++, target++) {
        copy_fresh_value(&target->value, values++);
        memcpy(&target->key, &source->key, sizeof(Bucket) - sizeof(Value));
        if (source->hash & STRING_HASH_BIT) string_retain((String *)source->key);
    }
    if (heads) memcpy(array_buckets(array) + capacity, array_buckets(shape) + capacity, heads);
    return array;
}

void op_array_add(Array *array, Value key, OWNED Value value, const Site *site) {
    current_site = site;
    if (unlikely(value.tag == TAG_REF)) ref_watch(as_ref(value));
    if (key.tag == TAG_UNDEF) return array_push(array, value);
    key = value_to_key(key);
    if (key.tag == TAG_UNDEF) value_release(value);
    else array_set(array, key, value);
}

static void add_renumbered(Array *array, Value key, OWNED Value value) {
    if (key.tag == TAG_STRING) array_set(array, key, value);
    else array_push(array, value);
}

static void spread_traversable(Array *array, Value source, const Site *site) {
    Value subject = op_iterate(source, NULL, site);
    for (int64_t position = 0; !pending_exception; position++) {
        position = op_iterator_seek(subject, position, site);
        if (position < 0 || pending_exception) break;
        Value value = op_iterator_value(subject, position, site);
        Value key = pending_exception ? NULL_VALUE : op_iterator_key(subject, position, site);
        if (!pending_exception && key.tag != TAG_INT && key.tag != TAG_STRING)
            throw_error(&class_Error, "Keys must be of type int|string during array unpacking");
        if (pending_exception) value_release(value);
        else add_renumbered(array, key.tag == TAG_STRING ? string_to_key(as_string(key)) : key, value);
        value_release(key);
    }
    value_release(subject);
}

void op_array_spread(Array *array, Value source, const Site *site) {
    current_site = site;
    if (source.tag == TAG_ARRAY) {
        Array *items = as_array(source);
        if (items->count && hash_try_start_as(array, items)) return;
        ARRAY_EACH(items, position) {
            add_renumbered(array, array_key_at(items, position), value_retain(array_stored_at(items, position)));
            if (unlikely(pending_exception)) return;
        }
    } else if (source.tag == TAG_OBJECT && class_is(as_object(source)->class, &class_Traversable)) {
        spread_traversable(array, source, site);
    } else {
        throw_error(source.tag == TAG_OBJECT ? &class_TypeError : &class_Error,
                    "Only arrays and Traversables can be unpacked, %s given", value_given_name(source));
    }
}
