// The properties of a DatePeriod, which have no slots: each read asks the class for a new copy.
#include "core/members.h"
#include "core/overloads.h"

static bool is_computed(Object *object, Value key) {
    Property *declared = names_find(&object->class->properties, as_string(key));
    return declared && (declared->root->flags & IS_BUILTIN) && !(declared->flags & IS_HIDDEN);
}

static void refuse_change(Value key) {
    throw_error(&class_Error, "Cannot modify readonly property DatePeriod::$%s", as_string(key)->data);
}

static Value read_property(Object *object, Value key, int64_t fetch) {
    if (fetch >= FETCH_WRITE) return refuse_change(key), NULL_VALUE;
    return method_call(object, LITERAL("__property"), 1, &key);
}

static void write_property(Object *object, Value key, Value value) {
    (void)object, (void)value;
    refuse_change(key);
}

static bool test_property(Object *object, Value key, bool must_be_true) {
    Value answer = method_call(object, must_be_true ? LITERAL("__property") : LITERAL("__has_property"), 1, &key);
    bool passes = value_to_bool(answer);
    value_release(answer);
    return passes;
}

static void unset_property(Object *object, Value key) {
    throw_error(&class_Error, "Cannot unset %s::$%s", object->class->name->data, as_string(key)->data);
}

// As in PHP, even get_object_vars() gets the private properties of a subclass.
static Array *all_properties(Object *object, int purpose) {
    Array *view = object_own_properties(object, purpose != PURPOSE_DEBUG);
    Value state = method_call(object, LITERAL("__state"), 0, NULL);
    if (state.tag != TAG_ARRAY) return view;
    Array *computed = as_array(state);
    ARRAY_EACH(computed, position) {
        array_set(view, array_key_at(computed, position), value_retain(array_value_at(computed, position)));
    }
    array_release(computed);
    return view;
}

static const Accessors accessors = {is_computed, read_property, write_property, test_property, unset_property};
static const Overloads overloads = {.properties = &accessors};

const NativeClass date_period_native = {.properties = all_properties, .overloads = &overloads};
