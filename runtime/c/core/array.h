// Arrays: flat lists of ints, floats or values, and ordered hashes. A write that does not fit converts the kind.
//
// Functions that write need an array with one owner: see `array_own`. They never move the Array itself.
// A key is a Value: an int, or a string that is not a canonical decimal integer.
#pragma once

enum { ARRAY_INTS, ARRAY_FLOATS, ARRAY_VALUES, ARRAY_HASH };

struct Array {
    uint32_t refcount;
    uint8_t kind;
    uint8_t flags;
    uint16_t iterators; // of `foreach` by reference
    uint32_t count;
    uint32_t used; // positions, holes included
    void *data;
    uint32_t capacity;
    uint32_t pointer; // PHP's internal pointer, as a position
    int64_t next_index;
};

extern Array empty_array;

Array *array_new(int64_t capacity);
Array *array_new_hash(int64_t capacity);
Array *array_copy(Array *array);
Array *array_own(OWNED Array *array); // itself if it has one owner, else a copy
Array *array_retain(Array *array);
void array_release(OWNED Array *array);
bool array_is_list(Array *array);

BORROWED Value string_to_key(String *string);

// The element as it is stored, possibly a reference; UNDEF if absent.
BORROWED Value array_get(Array *array, Value key);
BORROWED Value array_get_int(Array *array, int64_t index);
BORROWED Value array_get_string(Array *array, String *key); // takes the key as it is, even if numeric

// These replace what is stored, without writing through a reference.
void array_set(Array *array, Value key, OWNED Value value);
void array_set_int(Array *array, int64_t index, OWNED Value value);
void array_set_string(Array *array, String *key, OWNED Value value); // takes the key as it is
void array_push(Array *array, OWNED Value value);                    // throws if the next index is taken
void array_remove(Array *array, Value key);
Value *array_slot(Array *array, Value key); // adds null if absent; valid until the next write

int64_t array_seek(Array *array, int64_t position); // the first element at or after it, or -1
BORROWED Value array_key_at(Array *array, int64_t position);
BORROWED Value array_value_at(Array *array, int64_t position); // dereferenced
BORROWED Value array_stored_at(Array *array, int64_t position); // a reference only if another place shares it

#define ARRAY_EACH(array, position)                                                                                    \
    for (int64_t position = array_seek(array, 0); position >= 0; position = array_seek(array, position + 1))

BORROWED Array *op_array_literal(ArrayLiteral *literal); // built once
Array *op_array_from_list(OWNED Value *values, int64_t count);
Array *op_array_from_shape(ArrayLiteral *keys, OWNED Value *values); // `keys` are distinct, and their values null
// These two build a literal. `key` is any value, or UNDEF to append; `value` may be a reference.
void op_array_add(Array *array, Value key, OWNED Value value, const Site *site);
void op_array_spread(Array *array, Value source, const Site *site);
