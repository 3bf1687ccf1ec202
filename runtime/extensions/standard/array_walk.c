// array_walk(), and the builtins that move values between an array and the table of variables.
#include "core/members.h"
#include "core/lazy.h"
#include "arrays.h"

typedef struct Walk {
    struct Walk *outer;
    Ref *subject;
} Walk;

// References to all properties, whatever their visibility, by their mangled names.
static Array *property_references(Object *object) {
    if (!(object = initialized(object))) return array_new(0);
    Array *references = object_to_array(object);
    if (object->class->magic[MAGIC_PROPERTIES]) return references;
    references = array_own(references);
    for (int64_t slot = 0; slot < object->class->slot_count && !pending_exception; slot++) {
        Property *property = object->class->slot_properties[slot];
        if (object->slots[slot].tag == TAG_UNDEF || property->flags & IS_HIDDEN) continue;
        if (property->flags & MODIFIER_READONLY) {
            throw_error(&class_Error, "Cannot acquire reference to readonly property %s::$%s",
                        property->class->name->data, property->name->data);
            break;
        }
        Ref *reference = op_slot_reference(typed_slot_prepare(property, &object->slots[slot], FETCH_REFERENCE));
        array_set_string(references, property_key(property), ref_value(reference));
    }
    if (!object->dynamic) return references;
    Array *dynamic = object->dynamic = array_own(object->dynamic);
    ARRAY_EACH(dynamic, position) {
        Value key = array_key_at(dynamic, position),
              reference = ref_value(op_slot_reference(array_slot_at(dynamic, position)));
        array_set(references, key.tag == TAG_STRING ? string_to_key(as_string(key)) : key, reference);
    }
    return references;
}

static bool is_being_walked(Walk *walk, Ref *subject) {
    if (subject->refcount <= 2) return false; // only its slot and this step hold it
    while (walk && walk->subject != subject) walk = walk->outer;
    return walk;
}

static void walk(Walk *current, Callee callback, Value extra, bool recursive) {
    const Site *site = current_site;
    Value subject = current->subject->value;
    Ref *entries = subject.tag == TAG_OBJECT ? ref_new(array_value(property_references(as_object(subject))))
                                             : as_ref(value_retain(ref_value(current->subject)));
    Value loop = op_iterate_by_reference(entries, NULL, site);
    op_stack_check();
    for (int64_t position = 0; !pending_exception && (position = op_iterator_seek(loop, position, site)) >= 0;
         position++) {
        Ref *element = op_iterator_reference(loop, position, site);
        Value key = op_iterator_key(loop, position, site);
        if (!recursive || element->value.tag != TAG_ARRAY)
            value_release(
                callee_call(callback, extra.tag == TAG_UNDEF ? 2 : 3, (Value[]){ref_value(element), key, extra}));
        else if (is_being_walked(current, element)) throw_error(&class_Error, "Recursion detected");
        else walk(&(Walk){current, element}, callback, extra, true);
        value_release(key);
        value_release(ref_value(element));
        if (!pending_exception && entries->value.tag != TAG_ARRAY && entries->value.tag != TAG_OBJECT)
            throw_error(&class_TypeError, "Iterated value is no longer an array or object");
    }
    value_release(loop);
    value_release(ref_value(entries));
}

static Value start_walk(Ref *subject, Value callable, Value extra, bool recursive) {
    Callee callback;
    if (callable_resolve(callable, &callback, NULL)) walk(&(Walk){NULL, subject}, callback, extra, recursive);
    return TRUE_VALUE;
}

Value php_array_walk(Ref *subject, Value callback, Value extra) { return start_walk(subject, callback, extra, false); }
Value php_array_walk_recursive(Ref *subject, Value callback, Value extra) {
    return start_walk(subject, callback, extra, true);
}

static void compact_name(Array *result, Array *variables, Value name, int64_t argument) {
    if (name.tag == TAG_STRING) {
        Value value = value_deref(array_get_text(variables, as_string(name)));
        bool is_this = string_equals(as_string(name), LITERAL("this"));
        if (is_this && calling_code().this) value = object_value(calling_code().this);
        if (value.tag != TAG_UNDEF) array_set(result, string_to_key(as_string(name)), value_retain(value));
        else if (!is_this) raise_error(E_WARNING, "compact(): Undefined variable $%s", as_string(name)->data);
    } else if (name.tag != TAG_ARRAY) {
        raise_error(E_WARNING, "compact(): Argument #%d must be string or array of strings, %s given", (int)argument,
                    value_given_name(name));
    } else if (as_array(name)->flags & ARRAY_VISITING) {
        throw_error(&class_Error, "Recursion detected");
    } else {
        Array *names = array_retain(as_array(name));
        names->flags |= ARRAY_VISITING;
        ARRAY_EACH(names, position) compact_name(result, variables, array_value_at(names, position), argument);
        names->flags &= ~ARRAY_VISITING;
        array_release(names);
    }
}

Array *compact_variables(Array *variables, Array *names) {
    Array *result = array_new_hash(names->count);
    ARRAY_EACH(names, position) compact_name(result, variables, array_value_at(names, position), position + 1);
    return result;
}

enum {
    EXTR_OVERWRITE,
    EXTR_SKIP,
    EXTR_PREFIX_SAME,
    EXTR_PREFIX_ALL,
    EXTR_PREFIX_INVALID,
    EXTR_PREFIX_IF_EXISTS,
    EXTR_IF_EXISTS,
    EXTR_REFS = 256
};

static bool is_identifier(String *name) {
    for (int64_t index = 0; index < name->length; index++) {
        char byte = name->data[index];
        if (byte != '_' && (uint8_t)byte < 0x80 && !byte_is(byte, index ? BYTE_ALNUM : BYTE_ALPHA)) return false;
    }
    return name->length > 0;
}

// The name of the variable for a key, which may yet be invalid; or NULL to skip it.
static String *extracted_name(Ref *variables, Value key, int64_t mode, Value prefix) {
    String *name = key.tag == TAG_STRING ? as_string(key) : NULL;
    bool exists = name && op_variable_get(variables, name).tag != TAG_UNDEF,
         is_this = name && string_equals(name, LITERAL("this"));
    bool prefixes = mode == EXTR_PREFIX_ALL || (mode == EXTR_PREFIX_SAME && (exists || is_this)) ||
                    mode == EXTR_PREFIX_IF_EXISTS ||
                    (mode == EXTR_PREFIX_INVALID && (!name || is_this || !is_identifier(name)));
    if (mode == EXTR_SKIP ? exists || is_this : mode >= EXTR_PREFIX_IF_EXISTS && !exists) return NULL;
    if (name && mode == EXTR_PREFIX_ALL && name->length == 0) return NULL;
    if (prefixes) return op_concat((Value[]){prefix, string_value(string_of_byte('_')), key}, 3);
    return name && !(exists && string_equals(name, LITERAL("GLOBALS"))) ? string_retain(name) : NULL;
}

static int64_t refuse_extract(const char *problem) {
    throw_error(&class_ValueError, "extract(): Argument %s", problem);
    return 0;
}

int64_t extract_variables(Ref *variables, Ref *source, int64_t flags, Value prefix) {
    int64_t mode = flags & ~EXTR_REFS, count = 0;
    if (mode < EXTR_OVERWRITE || mode > EXTR_IF_EXISTS)
        return refuse_extract("#2 ($flags) must be a valid extract type");
    if (mode > EXTR_SKIP && mode <= EXTR_PREFIX_IF_EXISTS && prefix.tag != TAG_STRING)
        return refuse_extract("#3 ($prefix) is required when using this extract type");
    if (prefix.tag == TAG_STRING && as_string(prefix)->length && !is_identifier(as_string(prefix)))
        return refuse_extract("#3 ($prefix) must be a valid identifier");
    Array *array = array_retain(flags & EXTR_REFS ? array_own_slot(&source->value) : as_array(source->value));
    for (int64_t position = 0; !pending_exception && (position = array_seek(array, position)) >= 0; position++) {
        String *name = extracted_name(variables, array_key_at(array, position), mode, prefix);
        if (!name) continue;
        if (string_equals(name, LITERAL("this"))) {
            throw_error(&class_Error, "Cannot re-assign $this");
        } else if (is_identifier(name)) {
            Value *slot = op_variable_slot(variables, name, FETCH_WRITE, current_site);
            if (flags & EXTR_REFS) op_slot_bind(slot, op_slot_reference(array_slot_at(array, position)));
            else op_slot_assign(slot, value_copy_at(array, position), NULL, current_site);
            count++;
        }
        string_release(name);
    }
    array_release(array);
    return count;
}
