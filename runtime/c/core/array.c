// Vectors, and the operations that apply to every kind of array.
//
// An empty vector takes the kind of its first element. Int keys that ascend with small gaps stay in a vector, with
// holes; any other key makes it a hash. Only an array with `iterators` can end in a hole.
#include "array_storage.h"

#include <string.h>

Array empty_array = {.refcount = IMMORTAL_COUNT, .flags = ARRAY_EMBEDDED, .next_index = NO_NEXT_INDEX};

enum { FIRST_STORAGE_SIZE = 64 };

void array_check_size(int64_t capacity) {
    if (unlikely((uint64_t)capacity > ARRAY_SIZE_LIMIT))
        raise_fatal("Possible integer overflow in memory allocation (%llu * 32 + 32)", (unsigned long long)capacity);
}

Array *array_new_of_kind(int kind, int64_t capacity) {
    if (kind == ARRAY_HASH) return array_new_hash(capacity);
    array_check_size(capacity);
    return array_allocate(kind, capacity, capacity * vector_element_size(kind));
}

// A small one has room for elements of any kind, so that the first need not move it.
Array *array_new(int64_t capacity) {
    if (capacity == 0) return array_allocate(ARRAY_INTS, FIRST_STORAGE_SIZE / sizeof(int64_t), FIRST_STORAGE_SIZE);
    if ((uint64_t)capacity > EMBEDDED_LIMIT / sizeof(Value)) return array_new_of_kind(ARRAY_INTS, capacity);
    return array_allocate(ARRAY_INTS, capacity, (size_t)capacity * sizeof(Value));
}

size_t array_storage_size(Array *array) {
    size_t distance = array_shift_distance(array);
    if (array->flags & ARRAY_EMBEDDED) return heap_block_size(array) - sizeof(Array) - distance;
    return heap_block_size((char *)array->data - distance) - distance;
}

static inline void free_storage(Array *array) {
    if (!(array->flags & ARRAY_EMBEDDED)) heap_free((char *)array->data - array_shift_distance(array));
}

void array_replace_storage(Array *array, void *data) {
    free_storage(array);
    array->data = data;
    array->flags &= ~(ARRAY_EMBEDDED | ARRAY_SHIFTED);
}

// A long list is often filled with one value, whose count need not go down one step at a time.
OUTLINED bool release_if_uniform(Value *values, uint32_t count) {
    if (memcmp(values, values + 1, (count - 1) * sizeof(Value)) != 0) return false;
    if (values->tag >= TAG_STRING) ((Counted *)values->bits)->refcount -= count - 1;
    value_release(*values);
    return true;
}

// Most of what is freed here is strings.
INLINED void release_element(Value value) {
    if (value.tag < TAG_STRING || --((Counted *)value.bits)->refcount) return;
    if (value.tag == TAG_STRING) heap_free(as_string(value));
    else value_destroy(value);
}

INLINED void release_contents(Array *array) {
    if (array->kind == ARRAY_VALUES && (likely(array->used < 64) || !release_if_uniform(array->data, array->used))) {
        for (Value *value = array->data, *end = value + array->used; value < end; value++) release_element(*value);
    } else if (array->kind == ARRAY_HASH) {
        for (Bucket *bucket = array->data, *end = bucket + array->used; bucket < end; bucket++) {
            if (bucket->hash & STRING_HASH_BIT) string_release((String *)bucket->key);
            release_element(bucket->value);
        }
    }
    free_storage(array);
}

void array_destroy(Array *array) {
    release_contents(array);
    heap_free(array);
}

void array_clear(Array *array) {
    release_contents(array);
    *array = (Array){.refcount = array->refcount,
                     .flags = ARRAY_EMBEDDED,
                     .iterators = array->iterators,
                     .data = array + 1,
                     .next_index = NO_NEXT_INDEX};
}

Array *array_copy(Array *array) {
    Array *copy;
    int64_t used = array->used;
    if (unlikely(array->iterators)) reference_loops_note_copy(array);
    if (used == 0 && array->kind != ARRAY_HASH) {
        copy = array_new(0);
    } else if (array->kind == ARRAY_HASH) {
        copy = hash_copy(array);
    } else {
        int64_t capacity = used + 1 + used / 8; // copies are made to be written to, often to be appended to
        copy = array_allocate(array->kind, capacity, capacity * vector_element_size(array->kind));
        if (array->kind != ARRAY_VALUES) {
            memcpy(copy->data, array->data, (size_t)used * sizeof(int64_t));
        } else {
            Value *source = array->data, *target = copy->data;
            for (int64_t index = 0; index < used; index++) target[index] = value_for_copy(source[index], array);
        }
    }
    copy->count = array->count;
    copy->used = array->used;
    copy->pointer = array->pointer < used ? array->pointer : 0;
    copy->next_index = array->next_index;
    return copy;
}

bool array_is_list(Array *array) {
    if (array_is_flat(array)) return true;
    int64_t expected = 0;
    ARRAY_EACH(array, position) {
        Value key = array_key_at(array, position);
        if (key.tag != TAG_INT || key.bits != expected++) return false;
    }
    return true;
}

int64_t array_next_index(Array *array) {
    if (array->kind == ARRAY_HASH) return array->next_index == NO_NEXT_INDEX ? 0 : array->next_index;
    return array->next_index > array->used ? array->next_index : array->used;
}

void vector_reserve(Array *vector, int64_t capacity) {
    if (capacity <= vector->capacity) return;
    array_check_size(capacity);
    uint64_t element_size = vector_element_size(vector->kind), size = capacity * element_size;
    if (vector->flags & (ARRAY_EMBEDDED | ARRAY_SHIFTED)) {
        if (size > array_storage_size(vector))
            array_replace_storage(vector, memcpy(heap_allocate(size), vector->data, vector->used * element_size));
    } else {
        vector->data = heap_reallocate(vector->data, size);
    }
    vector->capacity = (uint32_t)capacity;
}

static void vector_grow(Array *vector, int64_t needed) {
    int64_t doubled = vector->used < 4 ? 8 : (int64_t)vector->used * 2;
    vector_reserve(vector, needed > doubled || doubled > ARRAY_SIZE_LIMIT ? needed : doubled);
}

void vector_box(Array *vector) {
    if (vector->kind >= ARRAY_VALUES) return;
    uint64_t tag = vector->kind == ARRAY_INTS ? TAG_INT : TAG_FLOAT;
    int64_t *words = vector->data;
    Value *values = vector->data;
    size_t room = array_storage_size(vector) / sizeof(Value);
    if (room > vector->used && (vector->flags & ARRAY_EMBEDDED || room >= vector->capacity))
        vector->capacity = (uint32_t)room;
    else values = heap_allocate((uint64_t)vector->capacity * sizeof(Value));
    for (int64_t index = (int64_t)vector->used - 1; index >= 0; index--) values[index] = (Value){words[index], tag};
    if (values != vector->data) array_replace_storage(vector, values);
    vector->kind = ARRAY_VALUES;
}

void vector_make_fit(Array *vector, Value value) {
    if (vector->kind == ARRAY_VALUES || array_holds_unboxed(vector, value)) return;
    if (vector->used == 0 && value_is_number(value)) vector->kind = (uint8_t)vector_kind_for(value);
    else vector_box(vector);
}

// Adds an element at or after the end. False if that would leave too many holes.
static bool vector_extend(Array *vector, int64_t index, Value value) {
    int64_t used = vector->used;
    if (index < used) return false;
    if (index > vector->count && index >= vector->capacity && index / 3 > (int64_t)vector->count + 1) return false;
    if (index > used) vector_box(vector);
    else vector_make_fit(vector, value);
    if (index >= vector->capacity) vector_grow(vector, index + 1);
    for (; used < index; used++) array_values(vector)[used] = UNDEF_VALUE;
    if (vector->kind == ARRAY_VALUES) array_values(vector)[index] = value;
    else array_words(vector)[index] = value.bits;
    vector->used = (uint32_t)index + 1;
    vector->count++;
    vector->next_index = 0; // as in PHP, even if a removal had left it higher
    return true;
}

Value vector_take_first(Array *flat) {
    Value first = array_raw_at(flat, 0);
    size_t element_size = vector_element_size(flat->kind), distance = array_shift_distance(flat) + element_size;
    flat->data = (char *)flat->data + element_size;
    flat->capacity--;
    array_set_length(flat, flat->used - 1);
    if (flat->used) {
        ((size_t *)flat->data)[-1] = distance;
        flat->flags |= ARRAY_SHIFTED;
    } else {
        flat->data = (char *)flat->data - distance;
        flat->capacity += (uint32_t)(distance / element_size);
        flat->flags &= ~ARRAY_SHIFTED;
    }
    return first;
}

BORROWED Value array_get_numeric(Array *array, String *text) {
    Value key = numeric_string_to_key(text);
    return key.tag == TAG_INT ? array_get_int(array, key.bits) : UNDEF_VALUE;
}

int64_t array_find(Array *array, Value key) {
    if (array->kind != ARRAY_HASH)
        return key.tag == TAG_INT && array_get_int(array, key.bits).tag != TAG_UNDEF ? key.bits : -1;
    Bucket *bucket = key.tag == TAG_INT ? hash_find_int(array, key.bits) : hash_find_string(array, as_string(key));
    return bucket ? bucket - array_buckets(array) : -1;
}

static inline Value *boxed_at(Array *array, int64_t position) {
    return array->kind == ARRAY_HASH ? &array_buckets(array)[position].value : &array_values(array)[position];
}

Value *array_slot_at(Array *array, int64_t position) {
    vector_box(array);
    return boxed_at(array, position);
}

Value *vector_slot(Array *vector, Value key) {
    if (key.tag == TAG_INT && (array_find(vector, key) >= 0 || vector_extend(vector, key.bits, NULL_VALUE)))
        return array_slot_at(vector, key.bits);
    array_make_hash(vector);
    return hash_slot(vector, key);
}

void vector_set(Array *vector, Value key, OWNED Value value) {
    if (key.tag == TAG_INT && (array_try_assign(vector, key, value) || vector_extend(vector, key.bits, value))) return;
    slot_replace(vector_slot(vector, key), value);
}

void array_set_int(Array *array, int64_t index, OWNED Value value) { array_set(array, int_value(index), value); }
void array_set_string(Array *array, String *key, OWNED Value value) { array_set(array, string_value(key), value); }

OUTLINED void push_anywhere(Array *array, OWNED Value value) {
    int64_t index = array_next_index(array);
    if (array->kind != ARRAY_HASH) {
        if (vector_extend(array, index, value)) return;
        array_make_hash(array);
    }
    if (likely(index != INT64_MAX || !hash_find_int(array, index))) return hash_add(array, int_value(index), value);
    throw_error(&class_Error, "Cannot add element to the array as the next element is already occupied");
    value_release(value);
}

void array_push_slow(Array *array, OWNED Value value) {
    bool is_new =
        array->used == 0 && array->flags == ARRAY_EMBEDDED && array->kind == ARRAY_INTS && array->next_index <= 0;
    size_t room = is_new ? (heap_block_size(array) - sizeof(Array)) / vector_element_size(vector_kind_for(value)) : 0;
    if (room == 0) return push_anywhere(array, value);
    array->kind = (uint8_t)vector_kind_for(value);
    array->capacity = (uint32_t)room;
    array_try_push(array, value);
}

void array_trim_holes(Array *array) {
    array->used = (uint32_t)(array_seek_back(array, (int64_t)array->used - 1) + 1);
    if (array->pointer > array->used) array->pointer = array->used;
}

void array_remove_at(Array *array, int64_t position) {
    Value old = array_raw_at(array, position);
    bool is_last = position == array->used - 1;
    if (array->kind == ARRAY_HASH) hash_unlink(array, &array_buckets(array)[position]);
    else array->next_index = array_next_index(array);
    if (is_last && !array->iterators) array->used--;
    else *array_slot_at(array, position) = UNDEF_VALUE;
    array->count--;
    if (array->pointer == position) {
        int64_t next = array_seek(array, position);
        array->pointer = next < 0 ? array->used : (uint32_t)next;
    }
    if (is_last && !array->iterators) array_trim_holes(array);
    value_release(old);
}

void array_remove(Array *array, Value key) {
    int64_t position = array_find(array, key);
    if (position >= 0) array_remove_at(array, position);
}

// The first hole remembers how far the search went, so emptying an array from the front takes linear time.
int64_t array_skip_holes(Array *array, int64_t position) {
    Value *first = boxed_at(array, position);
    if (first->tag != TAG_UNDEF) return position;
    for (int64_t next = position + 1 + first->bits; next < array->used; next += 1 + boxed_at(array, next)->bits) {
        if (boxed_at(array, next)->tag == TAG_UNDEF) continue;
        first->bits = next - position - 1;
        return next;
    }
    return -1;
}

int64_t array_seek_back(Array *array, int64_t position) {
    if (position >= array->used) position = (int64_t)array->used - 1;
    while (position >= 0 && array_raw_at(array, position).tag == TAG_UNDEF) position--;
    return position;
}

void array_union(Array *array, Array *other) {
    if (array->kind == ARRAY_HASH && other->kind == ARRAY_HASH) return hash_union(array, other);
    ARRAY_EACH(other, position) {
        Value key = array_key_at(other, position);
        if (array_find(array, key) < 0) array_set(array, key, value_retain(array_stored_at(other, position)));
    }
}
