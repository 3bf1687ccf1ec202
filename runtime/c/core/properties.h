// `$object->name` on any value. Writes follow the chain rules of elements.h, and caches those of classes.h.
// In a write, `object` is a dereferenced value, which is TAG_FAILED after a failed step.
#pragma once

Value op_property(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
// For a property that has no hook and no __get.
BORROWED Value op_property_peek(Value object, String *name, Cache *cache, Class *scope, int64_t fetch,
                                const Site *site);
bool op_property_isset(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
bool op_property_empty(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);

// With FETCH_REFERENCE the slot is made a reference, bound to the property's type.
Value *op_property_slot(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, Value *scratch,
                        const Site *site);
void op_property_assign(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, OWNED Value value,
                        Value *result, const Site *site);
void op_property_update(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, int64_t update,
                        Value operand, Value *result, const Site *site);
void op_property_unset(Value object, String *name, Class *scope, const Site *site);
void op_property_bind(Value object, String *name, Class *scope, OWNED Ref *ref, const Site *site);

// What the rest of the runtime asks of objects.
Array *object_to_array(Object *object);                // as `(array)`: names that are not public are mangled
Array *object_variables(Object *object, Class *scope); // as get_object_vars()
Array *object_debug_info(Object *object);              // for var_dump(): mangled, after __debugInfo()
String *object_to_string(Object *object);              // NULL if it throws
int64_t object_compare(Object *left, Object *right);   // 1 if they cannot be ordered

// From C. `scope` decides what is visible, and magic methods and hooks run.
Value property_read(Object *object, String *name, Class *scope);
void property_write(Object *object, String *name, Class *scope, OWNED Value value);
BORROWED String *property_key(Property *property); // the name, mangled if it is not public
