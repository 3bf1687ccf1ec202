// What Reflection does to a running program, past visibility. Integers are the handles that records.c gives out.
#include "core/descriptions.h"
#include "core/lazy.h"

Value reflect_evaluate(int64_t initializer, int64_t scope) {
    Value value = *(Value *)initializer;
    return value.tag == TAG_UNDEF ? NULL_VALUE : initializer_evaluate(value, (Class *)scope);
}

Value reflect_constant_value(int64_t constant) { return value_retain(class_constant_value((ClassConstant *)constant)); }
void reflect_evaluate_class(int64_t class) { class_evaluate((Class *)class); }
bool reflect_is_subclass(int64_t class, int64_t ancestor) { return class_is((Class *)class, (Class *)ancestor); }

static Callee bind(int64_t function, Value object, int64_t called) {
    if (object.tag != TAG_OBJECT) return callee_of((Function *)function, (void *)called);
    Object *target = as_object(object);
    bool is_closure_itself = target->class == &class_Closure && ((Closure *)target)->function == (Function *)function;
    return is_closure_itself ? object_invocation(target) : callee_of((Function *)function, target);
}

// The function of a generator can outlive its closure.
static bool has_context(int64_t function, Value object) {
    if (object.tag == TAG_OBJECT || !(((Function *)function)->flags & IS_CLOSURE)) return true;
    throw_error(&class_Error, "The closure no longer exists");
    return false;
}

Value reflect_call(int64_t function, Value object, int64_t called, Array *arguments) {
    return has_context(function, object) ? callee_call_array(bind(function, object, called), arguments) : NULL_VALUE;
}

Object *reflect_make_closure(int64_t function, Value object, int64_t called) {
    return has_context(function, object) ? op_closure_from(bind(function, object, called)) : NULL;
}

Object *reflect_allocate(int64_t address) {
    Class *class = (Class *)address;
    if (!class->native || !class->native->refusal) return object_new(class);
    throw_error(&class_Error, "%s", class->native->refusal);
    return NULL;
}

void reflect_abandon(Object *object) { op_construction_failed(object); }

// The constructor is called from where the attribute is written, with that file's strictness.
void reflect_construct_attribute(Object *object, Array *arguments, int64_t source, int64_t line) {
    static Array *sites; // traces refer to them, so each is made once and kept
    if (!sites) sites = array_new_hash(0);
    Site place = {.file = (SourceFile *)source, .line = line};
    String *key = string_new((char *)&place, sizeof place);
    if (array_get_string(sites, key).tag == TAG_UNDEF) array_set_string(sites, key, string_value(string_retain(key)));
    const Site *caller = current_site, *site = source ? (Site *)as_string(array_get_string(sites, key))->data : caller;
    string_release(key);
    Callee constructor = op_constructor(object, NULL, site);
    if (!pending_exception) value_release(op_call_array(constructor, array_copy(arguments), site));
    if (pending_exception) op_construction_failed(object);
    current_site = caller;
}

Value reflect_read(Object *object, String *name, int64_t scope, bool is_raw) {
    if (!is_raw) return property_read(object, name, (Class *)scope);
    return op_property(object_value(object), name, NULL, (Class *)scope, FETCH_READ | FETCH_RAW, current_site);
}

void reflect_write(Object *object, String *name, int64_t scope, bool is_raw, Value value) {
    if (!is_raw) return property_write(object, name, (Class *)scope, value_retain(value));
    op_property_assign(object_value(object), name, NULL, (Class *)scope, FETCH_WRITE | FETCH_RAW, value_retain(value),
                       NULL, current_site);
}

static Value *static_slot(Property *property) { return class_evaluate(property->class) ? &property->value : NULL; }

Value reflect_read_static(int64_t address) {
    Property *property = (Property *)address;
    Value *slot = static_slot(property);
    if (slot && slot->tag != TAG_UNDEF) return value_retain(value_deref(*slot));
    if (slot)
        return op_static_property(property->class, property->name, NULL, property->class, FETCH_READ, current_site);
    return NULL_VALUE;
}

void reflect_write_static(int64_t address, Value value) {
    Value *slot = static_slot((Property *)address);
    if (slot) typed_slot_assign((Property *)address, slot, value_retain(value), NULL);
}

bool reflect_is_initialized(int64_t address, Value object) {
    Property *property = (Property *)address;
    if (object.tag == TAG_OBJECT) {
        if (property->slot < 0) return true;
        Object *holder = receiver_of(as_object(object), property->name, property->class, FETCH_RAW, MAGIC_ISSET);
        return holder && holder->slots[property->slot].tag != TAG_UNDEF;
    }
    return static_slot(property) && property->value.tag != TAG_UNDEF;
}

Array *reflect_dynamic_properties(Object *object) {
    object = behind_proxies(object);
    return array_retain(object->dynamic ? object->dynamic : &empty_array);
}

bool reflect_is_lazy(Object *object) { return is_lazy(object); }
Object *reflect_initialize(Object *object) { return (object = initialized(object)) ? object_retain(object) : NULL; }

// The captured variables of a closure, and with `with_statics` the static variables of any function.
Array *reflect_variables(int64_t address, Value closure, bool with_statics) {
    Function *function = (Function *)address;
    Value *values = closure.tag == TAG_OBJECT && function->flags & IS_CLOSURE ? ((Closure *)closure.bits)->variables
                                                                              : function->statics;
    return function_variables(function, values, with_statics);
}

// Zero unless the element is a reference that another place shares, or that holds the array itself.
int64_t reflect_reference(Array *array, Value key) {
    Value element = array_get(array, key.tag == TAG_STRING ? string_to_key(as_string(key)) : key);
    if (element.tag != TAG_REF) return 0;
    Ref *ref = as_ref(element);
    return ref->refcount > 1 || (ref->value.tag == TAG_ARRAY && as_array(ref->value) == array) ? element.bits : 0;
}
