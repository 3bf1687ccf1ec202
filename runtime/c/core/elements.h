// Reading and writing `$container[$key]` on any value, and writing to slots.
//
// A write such as `$a[1]->b[2] = 3` is a chain: each step turns a slot into the next, and the last acts on it. Slots
// may hold references. A step that throws, or has nothing to unset, returns `&failed_slot`, on which later steps do
// nothing. A step that gets a temporary (from ArrayAccess, __get or a hook) puts it in `*scratch`, releasing what was
// there. `result`, unless NULL, always receives the owned value of the expression. An UNDEF key stands for `[]`.
#pragma once

enum {
    FETCH_READ,
    FETCH_QUIET, // for `??` and the inner steps of `isset`
    FETCH_LIST,  // for destructuring
    FETCH_WRITE,
    FETCH_UPDATE, // an inner step of a compound assignment
    FETCH_UNSET,
    FETCH_REFERENCE,
    FETCH_KIND = 7,
    FETCH_RAW = 8,         // flag: `$this->name` inside a hook of that property
    FETCH_FOR_OBJECT = 16, // flag: the next step is a property, not an element
};

extern Value failed_slot;

// Any value as a key, with the warnings of `$array[$value]`; UNDEF if it throws.
BORROWED Value value_to_key(Value value);

Value op_element(Value container, Value key, int64_t fetch, const Site *site);
BORROWED Value op_element_peek(Value container, Value key, int64_t fetch, const Site *site); // never an ArrayAccess
bool op_element_isset(Value container, Value key, const Site *site);
bool op_element_empty(Value container, Value key, const Site *site);

Value *op_element_slot(Value *container, Value key, int64_t fetch, Value *scratch, const Site *site);
void op_element_assign(Value *container, Value key, OWNED Value value, Value *result, const Site *site);
void op_element_update(Value *container, Value key, int64_t update, Value operand, Value *result, const Site *site);
void op_element_unset(Value *container, Value key, const Site *site);
void op_element_bind(Value *container, Value key, OWNED Ref *ref, const Site *site);

// The same, for an array that has one owner which no PHP code can reach meanwhile.
Value *op_array_slot(Array *array, Value key, int64_t fetch, const Site *site);
void op_array_assign(Array *array, Value key, OWNED Value value, const Site *site);
void op_array_update(Array *array, Value key, int64_t update, Value operand, Value *result, const Site *site);
void op_array_unset(Array *array, Value key, const Site *site);

// These write through a reference, with the types of the properties bound to it.
void op_slot_assign(Value *slot, OWNED Value value, Value *result, const Site *site);
void op_slot_update(Value *slot, int64_t update, Value operand, Value *result, const Site *site);
void ref_assign(Ref *ref, OWNED Value value);

Ref *op_slot_reference(Value *slot); // makes the slot a reference; a fresh one for `failed_slot`
void op_slot_bind(Value *slot, OWNED Ref *ref);

// A table of variables is a Ref to an array, keyed by name. Reading gives the stored value, or UNDEF.
extern Ref global_variables;
Ref *op_variables_new(void);
BORROWED Value op_variable_get(Ref *variables, String *name);                           // dereferenced
Value *op_variable_slot(Ref *variables, String *name, int64_t fetch, const Site *site); // FETCH_UPDATE warns if absent
void op_variable_unset(Ref *variables, String *name);
void op_undefined_variable(String *name, const Site *site); // warns

// A key or the value of a write that is an undefined variable is passed as null, and warned about where PHP reads it.
extern int64_t deferred_warnings; // throwing drops them
void op_undefined_defer(String *name, int64_t is_key, const Site *site);
void op_undefined_settle(void);        // after the write
bool undefined_warn_next(bool is_key); // false if none is waiting

static inline void warn_if_undefined_key(Value key) {
    if (unlikely(key.tag == TAG_NULL && deferred_warnings)) undefined_warn_next(true);
}

static inline void warn_if_undefined_value(Value value) {
    if (unlikely(value.tag == TAG_NULL && deferred_warnings)) undefined_warn_next(false);
}
