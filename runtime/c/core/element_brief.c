// The usual reads of an element, for code that does not inline them. They call next to nothing that returns, and so
// save few registers.
#include "hash_search.h"

// As `element_probe`, but UNDEF also for a key that has to be hashed or may be a number.
INLINED BORROWED Value element_at_hand(Value container, Value key, int64_t fetch) {
    Array *array = as_array(container);
    if (unlikely(container.tag != TAG_ARRAY)) return element_probe(container, key, fetch);
    Bucket *bucket = NULL;
    if (key.tag == TAG_INT && array->kind != ARRAY_HASH) {
        Value element = array_get_int(array, key.bits);
        if (element.tag != TAG_UNDEF) return element;
    } else if (key.tag == TAG_INT) {
        bucket = find_int(array, key.bits);
    } else if (unlikely(key.tag != TAG_STRING)) {
        return UNDEF_VALUE;
    } else {
        String *name = as_string(key);
        if (array->kind == ARRAY_HASH) {
            if (unlikely(!name->hash)) return UNDEF_VALUE;
            bucket = find_by_hash(array, name);
            if (bucket && bucket->key != key.bits) return UNDEF_VALUE;
        }
        if (!bucket && unlikely(string_may_be_index(name))) return UNDEF_VALUE;
    }
    if (bucket) return bucket->value;
    return (fetch & FETCH_KIND) == FETCH_QUIET ? NULL_VALUE : UNDEF_VALUE;
}

// The rest of `element_probe`, in the order that suits a computed name.
INLINED BORROWED Value element_by_text(Value container, Value key, int64_t fetch) {
    if (container.tag != TAG_ARRAY || !is_name_in_hash(as_array(container), key))
        return element_probe(container, key, fetch);
    string_hash(as_string(key));
    Bucket *bucket = find_string(as_array(container), as_string(key));
    return bucket ? bucket->value : (fetch & FETCH_KIND) == FETCH_QUIET ? NULL_VALUE : UNDEF_VALUE;
}

OUTLINED Value search_and_peek(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_by_text(container, key, fetch);
    return likely(value_is_plain(element)) ? element : element_peek_slow(container, key, fetch, site);
}

OUTLINED Value search_and_read(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_by_text(container, key, fetch);
    return likely(value_is_plain(element)) ? value_retain(element) : element_slow(container, key, fetch, site);
}

OUTLINED bool search_and_test(Value container, Value key, const Site *site) {
    Value element = element_by_text(container, key, FETCH_QUIET);
    return likely(value_is_plain(element)) ? element.tag != TAG_NULL : element_isset_slow(container, key, site);
}

BORROWED Value op_element_peek_briefly(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_at_hand(container, key, fetch);
    return value_is_plain(element) ? element : search_and_peek(container, key, fetch, site);
}

Value op_element_briefly(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_at_hand(container, key, fetch);
    return value_is_plain(element) ? value_retain(element) : search_and_read(container, key, fetch, site);
}

bool op_element_isset_briefly(Value container, Value key, const Site *site) {
    Value element = element_at_hand(container, key, FETCH_QUIET);
    return value_is_plain(element) ? element.tag != TAG_NULL : search_and_test(container, key, site);
}
