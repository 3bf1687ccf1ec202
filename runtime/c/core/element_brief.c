// The usual reads of an element, for code that does not inline them. They call nothing that returns, and so save no
// registers.
#include "../php.h"

// UNDEF for anything that takes a search.
INLINED BORROWED Value element_at_hand(Value container, Value key) {
    Array *array = as_array(container);
    if (unlikely(container.tag != TAG_ARRAY)) return UNDEF_VALUE;
    if (key.tag == TAG_INT) return array->kind == ARRAY_HASH ? UNDEF_VALUE : array_get_int(array, key.bits);
    Bucket *bucket = key.tag == TAG_STRING ? hash_guess_field(array, as_string(key)) : NULL;
    return bucket ? bucket->value : UNDEF_VALUE;
}

OUTLINED Value search_and_peek(Value container, Value key, int64_t fetch, const Site *site) {
    return op_element_peek(container, key, fetch, site);
}

OUTLINED Value search_and_read(Value container, Value key, int64_t fetch, const Site *site) {
    return op_element(container, key, fetch, site);
}

OUTLINED bool search_and_test(Value container, Value key, const Site *site) {
    return op_element_isset(container, key, site);
}

BORROWED Value op_element_peek_briefly(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_at_hand(container, key);
    return value_is_plain(element) ? element : search_and_peek(container, key, fetch, site);
}

Value op_element_briefly(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_at_hand(container, key);
    return value_is_plain(element) ? value_retain(element) : search_and_read(container, key, fetch, site);
}

bool op_element_isset_briefly(Value container, Value key, const Site *site) {
    Value element = element_at_hand(container, key);
    return value_is_plain(element) ? element.tag != TAG_NULL : search_and_test(container, key, site);
}
