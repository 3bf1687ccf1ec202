// The members of an object whose class is missing, which can be shown and compared but not accessed.
#include "core/members.h"
#include "variables.h"

static Array *incomplete_properties(Object *object, int purpose) {
    Array *shown = array_new_hash(0), *members = as_array(object->slots[INCOMPLETE_MEMBERS]);
    if (object->slots[INCOMPLETE_NAME].tag != TAG_STRING) return shown;
    array_set_string(shown, LITERAL("__PHP_Incomplete_Class_Name"), value_retain(object->slots[INCOMPLETE_NAME]));
    ARRAY_EACH(members, position) {
        Value key = array_key_at(members, position);
        // Names are strings even if numeric, which only a dump can show.
        if (key.tag == TAG_STRING && purpose != PURPOSE_DEBUG) key = string_to_key(as_string(key));
        array_set(shown, key, value_retain(array_stored_at(members, position)));
    }
    return shown;
}

static int64_t incomplete_compare(Object *left, Object *right) {
    return value_compare(left->slots[INCOMPLETE_NAME], right->slots[INCOMPLETE_NAME])
               ?: value_compare(left->slots[INCOMPLETE_MEMBERS], right->slots[INCOMPLETE_MEMBERS]);
}

const NativeClass incomplete_native = {.properties = incomplete_properties, .compare = incomplete_compare};
