// Builtins that make a new array from the keys and elements of others.
#include "arrays.h"

int64_t copy_elements(Array *target, Array *source, int64_t position, int64_t count, KeptKeys kept) {
    if (count == 0) return position;
    if (count == source->count && kept != KEEP_NO_KEYS && hash_try_start_as(target, source)) return count;
    bool in_bulk = array_is_flat(source) && target->kind == source->kind && target->next_index <= target->used &&
                   (kept != KEEP_ALL_KEYS || position == target->used);
    if (!in_bulk) {
        for (; count > 0; count--, position++)
            copy_element(target, source, position = array_seek(source, position), kept);
        return position;
    }
    vector_reserve(target, target->used + count);
    if (source->kind == ARRAY_VALUES) {
        Value *from = array_values(source) + position, *to = array_values(target) + target->used;
        for (int64_t index = 0; index < count; index++) to[index] = value_retain(value_unshared(from[index]));
    } else {
        memcpy(array_words(target) + target->used, array_words(source) + position, (size_t)count * sizeof(int64_t));
    }
    target->used += (uint32_t)count;
    target->count += (uint32_t)count;
    return position + count;
}

int64_t position_of_ordinal(Array *array, int64_t ordinal) {
    if (ordinal >= array->count) return array->used;
    if (array->count == array->used) return ordinal;
    int64_t position = array_seek(array, 0);
    while (ordinal--) position = array_seek(array, position + 1);
    return position;
}

bool require_arrays(Array *arguments, int64_t count, int64_t first_position) {
    for (int64_t index = 0; index < count; index++) {
        Value argument = array_value_at(arguments, index);
        if (argument.tag == TAG_ARRAY) continue;
        throw_argument_error(&class_TypeError, first_position + index, "must be of type array, %s given",
                             value_given_name(argument));
        return false;
    }
    return true;
}

// For elements of `model` whose int keys are renumbered.
static Array *renumbered_like(Array *model, int64_t capacity) {
    if (model->kind != ARRAY_HASH || (model->count && array_key_at(model, array_seek(model, 0)).tag == TAG_STRING))
        return array_like(model, capacity);
    return array_new(capacity);
}

static bool is_plain_list(Array *array) { return array_is_flat(array) && array->next_index <= array->used; }
static bool is_fresh_list(Array *array) { return is_plain_list(array) && !array->pointer; }

// Merging an array with one empty array gives that same array, internal pointer and all, if no key would change.
static Array *unchanged_by_merge(Array *arrays) {
    if (arrays->count != 2 || (array_argument(arrays, 0)->count && array_argument(arrays, 1)->count)) return NULL;
    Array *array = array_argument(arrays, array_argument(arrays, 0)->count == 0);
    bool has_only_names = array->kind == ARRAY_HASH && array->next_index == NO_NEXT_INDEX;
    return is_plain_list(array) || has_only_names ? array : NULL;
}

// The keys or the values of a hash, as a list of the kind of the first, for as long as the others are of that kind.
INLINED Array *list_of_buckets(Array *hash, bool keys) {
    Bucket *bucket = array_buckets(hash) + array_seek(hash, 0), *end = array_buckets(hash) + hash->used;
    Value first = keys ? bucket_key(bucket) : bucket->value;
    Array *list = array_new_of_kind(vector_kind_for(first), hash->count);
    bool boxed = list->kind == ARRAY_VALUES;
    int64_t count = 0, *words = list->data;
    for (Value *values = list->data; bucket < end; bucket++) {
        if (unlikely(bucket->value.tag == TAG_UNDEF)) continue;
        Value item = keys ? bucket_key(bucket) : value_unshared(bucket->value);
        if (boxed) values[count++] = value_retain(item);
        else if (likely(item.tag == first.tag)) words[count++] = item.bits;
        else break;
    }
    array_set_length(list, count);
    for (; bucket < end; bucket++)
        if (bucket->value.tag != TAG_UNDEF)
            array_push(list, value_retain(keys ? bucket_key(bucket) : value_unshared(bucket->value)));
    return list;
}

Array *php_array_values(Array *array) {
    if (is_plain_list(array)) return array_retain(array);
    if (array->kind == ARRAY_HASH && array->count) return list_of_buckets(array, false);
    Array *values = array_new(array->count);
    ARRAY_EACH(array, position) array_push(values, element_copy(array, position));
    return values;
}

Array *php_array_keys(Array *array, Value wanted, bool strict) {
    if (wanted.tag == TAG_UNDEF && array->kind == ARRAY_HASH && array->count) return list_of_buckets(array, true);
    if (wanted.tag == TAG_UNDEF && array_is_flat(array)) return int_sequence(0, 1, array->count);
    Array *keys = array_new(wanted.tag == TAG_UNDEF ? array->count : 0);
    if (wanted.tag == TAG_UNDEF) {
        ARRAY_EACH(array, position) array_push(keys, value_retain(array_key_at(array, position)));
        return keys;
    }
    for (int64_t position = 0; (position = array_position_of(array, wanted, strict, position)) >= 0; position++)
        array_push(keys, value_retain(array_key_at(array, position)));
    return keys;
}

Array *php_array_slice(Array *array, int64_t offset, Value length, bool preserve_keys) {
    int64_t count = range_clamp(array->count, &offset, length);
    if (count == 0) return array_retain(&empty_array);
    if (count == array->count && is_fresh_list(array)) return array_retain(array);
    Array *slice = preserve_keys ? array_like(array, count) : renumbered_like(array, count);
    copy_elements(slice, array, position_of_ordinal(array, offset), count,
                  preserve_keys ? KEEP_ALL_KEYS : KEEP_STRING_KEYS);
    return slice;
}

Array *php_array_merge(Array *arrays) {
    if (!require_arrays(arrays, arrays->count, 1)) return NULL;
    if (unchanged_by_merge(arrays)) return array_retain(unchanged_by_merge(arrays));
    int64_t total = 0;
    Array *first = &empty_array;
    ARRAY_EACH(arrays, index) {
        if (total == 0) first = array_argument(arrays, index);
        total += array_argument(arrays, index)->count;
    }
    if (total == first->count && is_fresh_list(first)) return array_retain(first);
    Array *merged = renumbered_like(first, total);
    ARRAY_EACH(arrays, index) {
        Array *array = array_argument(arrays, index);
        copy_elements(merged, array, 0, array->count, KEEP_STRING_KEYS);
    }
    return merged;
}

// Runs `combine` on the array that `slot` holds, after taking it out of any reference. Null counts as an element.
static bool combine_nested(Value *slot, Array *source, bool (*combine)(Array *target, Array *source)) {
    Value old = *slot, inner = value_deref(old);
    Array *original = inner.tag == TAG_NULL ? op_array_from_list(&inner, 1) : value_to_array(inner);
    if (original->count && original->flags & ARRAY_VISITING) {
        array_release(original);
        throw_error(&class_Error, "Recursion detected");
        return false;
    }
    op_stack_check();
    value_release(old);
    // Only an array that is shared can be met again further down.
    bool shared = original->refcount > 1;
    *slot = array_value(shared ? array_copy(original) : original);
    if (shared) original->flags |= ARRAY_VISITING;
    bool succeeded = combine(as_array(*slot), source);
    original->flags &= ~ARRAY_VISITING;
    if (shared) array_release(original);
    return succeeded;
}

static bool merge_recursively(Array *target, Array *source) {
    ARRAY_EACH(source, position) {
        Value key = array_key_at(source, position), value = array_value_at(source, position);
        if (key.tag == TAG_INT || array_find(target, key) < 0) {
            copy_element(target, source, position, KEEP_STRING_KEYS);
        } else {
            value_retain(value);
            Array *addition = value.tag == TAG_ARRAY || value.tag == TAG_OBJECT ? value_to_array(value) : NULL;
            if (addition) value_release(value);
            else addition = op_array_from_list(&value, 1);
            combine_nested(array_slot(target, key), addition, merge_recursively);
            array_release(addition);
        }
        if (pending_exception) return false;
    }
    return true;
}

Array *php_array_merge_recursive(Array *arrays) {
    if (!require_arrays(arrays, arrays->count, 1)) return NULL;
    if (unchanged_by_merge(arrays)) return array_retain(unchanged_by_merge(arrays));
    Array *merged = array_new(0);
    ARRAY_EACH(arrays, index) if (!merge_recursively(merged, array_argument(arrays, index))) break;
    return merged;
}

Array *php_array_replace(Array *array, Array *replacements) {
    if (!require_arrays(replacements, replacements->count, 2)) return NULL;
    Array *result = array_copy(array);
    ARRAY_EACH(replacements, index) {
        Array *replacement = array_argument(replacements, index);
        ARRAY_EACH(replacement, position) copy_element(result, replacement, position, KEEP_ALL_KEYS);
    }
    return result;
}

static bool replace_recursively(Array *target, Array *source);

static bool replace_nested(Value *slot, Array *source) {
    if (source->flags & ARRAY_COMPARING) {
        throw_error(&class_Error, "Recursion detected");
        return false;
    }
    source->flags |= ARRAY_COMPARING;
    bool succeeded = combine_nested(slot, source, replace_recursively);
    source->flags &= ~ARRAY_COMPARING;
    return succeeded;
}

static bool replace_recursively(Array *target, Array *source) {
    ARRAY_EACH(source, position) {
        Value key = array_key_at(source, position), value = array_value_at(source, position);
        if (value.tag != TAG_ARRAY || value_deref(array_get(target, key)).tag != TAG_ARRAY)
            copy_element(target, source, position, KEEP_ALL_KEYS);
        else if (!replace_nested(array_slot(target, key), as_array(value))) return false;
    }
    return true;
}

Array *php_array_replace_recursive(Array *array, Array *replacements) {
    if (!require_arrays(replacements, replacements->count, 2)) return NULL;
    Array *result = array_copy(array);
    ARRAY_EACH(replacements, index) if (!replace_recursively(result, array_argument(replacements, index))) break;
    return result;
}

Array *php_array_reverse(Array *array, bool preserve_keys) {
    if (!preserve_keys && array_is_flat(array)) {
        int64_t count = array->count;
        Array *reversed = array_like(array, count);
        if (array->kind == ARRAY_VALUES) {
            for (Value *first = array->data, *source = first + count, *target = reversed->data; source > first;)
                *target++ = value_retain(value_unshared(*--source));
        } else {
            for (int64_t *first = array->data, *source = first + count, *target = reversed->data; source > first;)
                *target++ = *--source;
        }
        array_set_length(reversed, count);
        return reversed;
    }
    Array *reversed = preserve_keys ? array_new_hash(array->count) : renumbered_like(array, array->count);
    for (int64_t position = (int64_t)array->used - 1; position >= 0; position--)
        if (array_raw_at(array, position).tag != TAG_UNDEF)
            copy_element(reversed, array, position, preserve_keys ? KEEP_ALL_KEYS : KEEP_STRING_KEYS);
    return reversed;
}

Array *php_array_pad(Array *array, int64_t length, Value value) {
    if (length > ARRAY_SIZE_LIMIT || length < -ARRAY_SIZE_LIMIT)
        return REJECT_ARGUMENT(2, "must not exceed the maximum allowed array size");
    int64_t missing = (length < 0 ? -length : length) - array->count;
    if (missing <= 0) return array_retain(array);
    Array *padded = renumbered_like(array, array->count + missing);
    if (length > 0) copy_elements(padded, array, 0, array->count, KEEP_STRING_KEYS);
    while (missing--) array_push(padded, value_retain(value));
    if (length < 0) copy_elements(padded, array, 0, array->count, KEEP_STRING_KEYS);
    return padded;
}

Array *php_array_chunk(Array *array, int64_t length, bool preserve_keys) {
    if (length < 1) return REJECT_ARGUMENT(2, "must be greater than 0");
    Array *chunks = array_new(array->count / length + 1);
    for (int64_t left = array->count, position = 0; left > 0; left -= length) {
        int64_t count = smaller(left, length);
        Array *chunk = preserve_keys               ? array_new_hash(count)
                       : array->kind == ARRAY_HASH ? array_new(count)
                                                   : array_like(array, count);
        position = copy_elements(chunk, array, position, count, preserve_keys ? KEEP_ALL_KEYS : KEEP_NO_KEYS);
        array_push(chunks, array_value(chunk));
    }
    return chunks;
}

Array *php_array_fill(int64_t start, int64_t count, Value value) {
    if (count < 0) return REJECT_ARGUMENT(2, "must be greater than or equal to 0");
    if (count > ARRAY_SIZE_LIMIT) return REJECT_ARGUMENT(2, "is too large");
    if (count == 0) return array_retain(&empty_array);
    if (start != 0) {
        Array *array =
            start > 0 && start < count ? array_new_of_kind(ARRAY_VALUES, start + count) : array_new_hash(count);
        array_set_int(array, start, value_retain(value));
        while (--count && !pending_exception) array_push(array, value_retain(value));
        return array;
    }
    Array *list = array_new_of_kind(vector_kind_for(value), count);
    array_set_length(list, count);
    if (value.tag >= TAG_STRING) ((Counted *)value.bits)->refcount += (uint32_t)count;
    if (list->kind == ARRAY_VALUES) {
        for (Value *element = list->data, *end = element + count; element < end; element++) *element = value;
    } else if (value.bits == 0 || value.bits == -1) {
        memset(list->data, (int)value.bits, (size_t)count * sizeof(int64_t));
    } else {
        for (int64_t *word = list->data, *end = word + count; word < end; word++) *word = value.bits;
    }
    return list;
}

// An empty array whose first key will be the first value of `keys`.
static Array *keyed_by(Array *keys) {
    Value first = keys->count ? array_value_at(keys, array_seek(keys, 0)) : NULL_VALUE;
    return first.tag == TAG_INT && first.bits == 0 ? array_new(keys->count) : array_new_hash(keys->count);
}

// Unlike an offset, a key that is no int is taken as a string.
INLINED void set_by_text(Array *array, Value key, OWNED Value value) {
    if (key.tag == TAG_STRING) key = string_to_key(as_string(key));
    if (likely(key.tag == TAG_INT || key.tag == TAG_STRING)) return array_set(array, key, value);
    String *text = value_to_string(key);
    array_set(array, string_to_key(text), value);
    string_release(text);
}

Array *php_array_fill_keys(Array *keys, Value value) {
    Array *array = keyed_by(keys);
    ARRAY_EACH(keys, position) set_by_text(array, array_value_at(keys, position), value_retain(value));
    return array;
}

Array *php_array_combine(Array *keys, Array *values) {
    if (keys->count != values->count)
        return REJECT_ARGUMENT(1, "and argument #2 ($values) must have the same number of elements");
    Array *array = keyed_by(keys);
    int64_t value_position = -1;
    ARRAY_EACH(keys, position) {
        value_position = array_seek(values, value_position + 1);
        set_by_text(array, array_value_at(keys, position), element_copy(values, value_position));
    }
    return array;
}

Array *php_array_flip(Array *array) {
    Array *flipped = keyed_by(array);
    ARRAY_EACH(array, position) {
        Value value = array_value_at(array, position);
        if (value.tag == TAG_INT || value.tag == TAG_STRING)
            set_by_text(flipped, value, value_retain(array_key_at(array, position)));
        else raise_builtin_error(E_WARNING, "Can only flip string and integer values, entry skipped");
    }
    return flipped;
}

Array *php_array_count_values(Array *array) {
    Array *counts = array_new_hash(SMALL_HASH_LIMIT);
    ARRAY_EACH(array, position) {
        Value value = array_value_at(array, position);
        if (value.tag != TAG_INT && value.tag != TAG_STRING) {
            raise_builtin_error(E_WARNING, "Can only count string and integer values, entry skipped");
            continue;
        }
        Value *count = hash_slot(counts, value.tag == TAG_INT ? value : string_to_key(as_string(value)));
        *count = int_value(count->tag == TAG_INT ? count->bits + 1 : 1);
    }
    return counts;
}

Array *php_array_change_key_case(Array *array, int64_t to_upper) {
    Array *changed = array_like(array, array->count);
    ARRAY_EACH(array, position) {
        Value key = array_key_at(array, position);
        if (key.tag == TAG_STRING) key = string_value((to_upper ? php_strtoupper : php_strtolower)(as_string(key)));
        array_set(changed, key, element_copy(array, position));
        value_release(key);
    }
    return changed;
}

// These two give UNDEF if the row has no such column.
static Value property_column(Value row, Value name) {
    String *property = string_of_value(name);
    Class *scope = calling_scope();
    Value column = UNDEF_VALUE;
    if (op_property_isset(row, property, NULL, scope, FETCH_QUIET, current_site)) {
        column = property_read(as_object(row), property, scope);
    } else if (!pending_exception) {
        Array *visible = object_variables(as_object(row), scope);
        if (array_get_text(visible, property).tag != TAG_UNDEF) column = NULL_VALUE;
        array_release(visible);
    }
    string_release(property);
    return column;
}

INLINED Value column_of(Value row, Value name) {
    if (row.tag != TAG_ARRAY) return row.tag == TAG_OBJECT ? property_column(row, name) : UNDEF_VALUE;
    Array *array = as_array(row);
    return value_retain(
        value_deref(name.tag == TAG_INT ? array_get_int(array, name.bits) : array_get_text(array, as_string(name))));
}

Array *php_array_column(Array *rows, Value column_key, Value index_key) {
    Array *columns = array_new(rows->count);
    ARRAY_EACH(rows, position) {
        Value row = array_value_at(rows, position);
        Value column = column_key.tag == TAG_NULL ? value_retain(row) : column_of(row, column_key);
        if (column.tag == TAG_UNDEF) continue;
        if (index_key.tag == TAG_NULL) {
            array_push(columns, column);
        } else {
            Value key = column_of(row, index_key);
            op_array_add(columns, key, column, current_site);
            value_release(key);
        }
        if (pending_exception) break;
    }
    return columns;
}

bool holds_references(Array *array) {
    if (array->kind < ARRAY_VALUES) return false;
    ARRAY_EACH(array, position) if (array_stored_at(array, position).tag == TAG_REF) return true;
    return false;
}

Array *stored_element(Array *array, Value key) {
    return op_array_from_list((Value[]){element_copy(array, array_find(array, key))}, 1);
}

// A list of the first elements of the arrays, then one of the second, and so on. Those that run out give null.
Array *zip_arrays(Array *arrays) {
    Array *rows = array_new(0);
    ARRAY_EACH(arrays, index) {
        while (rows->count < array_argument(arrays, index)->count)
            array_push(rows, array_value(array_new(arrays->count)));
    }
    ARRAY_EACH(arrays, index) {
        Array *array = array_argument(arrays, index);
        for (int64_t row = 0, position = -1; row < rows->count; row++) {
            if (row < array->count) position = array_seek(array, position + 1);
            array_push(array_argument(rows, row), row < array->count ? element_copy(array, position) : NULL_VALUE);
        }
    }
    return rows;
}
