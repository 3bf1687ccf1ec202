// unserialize().
//
// A container is put in its place before it is filled, so that what is inside can refer back to it. Places are
// remembered by container and key, as slots move. Nothing that was read is freed before the end, when __wakeup() and
// __unserialize() are called.
#include "core/descriptions.h"
#include "variables.h"

#include <errno.h>
#include <stdlib.h>

// An element of an array, or a declared property of an object.
typedef struct {
    void *container;
    Property *property;
    Value key;
} Place;

typedef struct {
    Place *places; // of the values so far, if the text can refer to them
    int64_t place_count, place_capacity;
    Array *held;
    Array *pending; // objects, each followed by the array for __unserialize(), or by null for __wakeup()
    Array *allowed; // classes in lower case, or NULL for all
    int64_t depth, depth_limit;
    bool keeps_places;
} Session;

typedef struct {
    Session *session;
    const char *cursor, *end; // after a failure the cursor is at the fault
} Reader;

// While Serializable::unserialize() runs, calls to unserialize() are part of the outer one.
static Session *shared_session;

INLINED bool read_value(Reader *reader, Place place);

static Value *slot_of(Place place) {
    return place.property ? &((Object *)place.container)->slots[place.property->slot]
                          : array_slot(place.container, place.key);
}

static void hold(Session *session, OWNED Value value) {
    if (value.tag >= TAG_STRING) array_push(session->held, value);
}

static bool store_property(Reader *reader, Place place, OWNED Value value) {
    Value old = *slot_of(place);
    Property *property = place.property;
    if (property->type && !(value.tag == TAG_REF ? ref_fits(property, as_ref(value), true)
                                                 : property_coerce_as(property, &value, true))) {
        hold(reader->session, value);
        return false;
    }
    if (property->type && old.tag == TAG_REF) ref_unbind(as_ref(old), property);
    if (property->type && value.tag == TAG_REF) ref_bind(as_ref(value), property);
    *slot_of(place) = value;
    hold(reader->session, old);
    return true;
}

INLINED bool store(Reader *reader, Place place, OWNED Value value) {
    if (place.property) return store_property(reader, place, value);
    Array *array = place.container;
    if (place.key.tag == TAG_INT && place.key.bits == array->used && array->kind != ARRAY_HASH) {
        array_push(array, value);
        return true;
    }
    Value *slot = array_slot(array, place.key);
    hold(reader->session, *slot);
    *slot = value;
    return true;
}

static void remember(Session *session, Place place) {
    if (session->place_count == session->place_capacity) {
        session->place_capacity = session->place_capacity * 2 + 16;
        session->places = heap_reallocate(session->places, (size_t)session->place_capacity * sizeof(Place));
    }
    hold(session, value_retain(place.key));
    session->places[session->place_count++] = place;
}

INLINED bool skip(Reader *reader, char expected) {
    if (reader->cursor >= reader->end || *reader->cursor != expected) return false;
    reader->cursor++;
    return true;
}

// Gives the end of the digits at `text`. Too many of them saturate.
INLINED const char *scan_int(const char *text, int64_t *number) {
    const char *digits = text + (*text == '-' || *text == '+'), *end = digits;
    uint64_t magnitude = 0;
    for (; byte_is(*end, BYTE_DIGIT); end++) magnitude = magnitude * 10 + (uint64_t)(*end - '0');
    *number = (int64_t)(*text == '-' ? -magnitude : magnitude);
    if (likely(end - digits < 19)) return end;
    errno = 0;
    *number = strtoll(text, NULL, 10);
    if (errno) raise_builtin_error(E_WARNING, "Numerical result out of range");
    return end;
}

// Reads "x:12" and then `ending`. Only an int has a sign.
INLINED bool read_head(Reader *reader, const char *ending, int64_t *number) {
    const char *start = reader->cursor + 2;
    if (start[-1] != ':' || (start[-2] != 'i' && !byte_is(*start, BYTE_DIGIT))) return false;
    const char *end = scan_int(start, number);
    if (end == start || !byte_is(end[-1], BYTE_DIGIT) || end[0] != ending[0] || (ending[1] && end[1] != ending[1]))
        return false;
    reader->cursor = end + (ending[1] ? 2 : 1);
    return true;
}

static COLD String *read_escaped(Reader *reader, int64_t length) {
    String *text = string_allocate(length);
    const char *cursor = reader->cursor;
    for (int64_t index = 0; index < length; index++, cursor++) {
        if (cursor >= reader->end || (*cursor == '\\' && !is_hex_pair(cursor + 1))) {
            string_release(text);
            return NULL;
        }
        text->data[index] = *cursor == '\\' ? hex_pair_value((cursor += 2) - 1) : *cursor;
    }
    reader->cursor = cursor;
    return text;
}

// Reads `x:3:"abc"` and then `ending`.
INLINED String *read_quoted(Reader *reader, char ending) {
    const char *start = reader->cursor;
    int64_t length;
    if (!read_head(reader, ":\"", &length)) return NULL;
    if (length > reader->end - reader->cursor || (length == 0 && (*start | 32) != 's')) {
        reader->cursor = start + 2;
        return NULL;
    }
    String *text = *start == 'S' ? read_escaped(reader, length) : string_new(reader->cursor, length);
    if (*start != 'S') reader->cursor += length;
    if (!text || (skip(reader, '"') && skip(reader, ending))) return text;
    string_release(text);
    return NULL;
}

OUTLINED Value read_float(Reader *reader) {
    const char *start = reader->cursor + 2,
               *end = start[-1] == ':' ? memchr(start, ';', (size_t)(reader->end - start)) : NULL;
    if (!end || byte_is(*start, BYTE_SPACE) || byte_is(end[-1], BYTE_SPACE)) return UNDEF_VALUE;
    bool whole;
    Value number = string_to_number(start, end - start, &whole);
    double real = whole ? number_to_float(number) : 0;
    if (!strncmp(start, "NAN;", 4)) real = __builtin_nan("");
    else if (!strncmp(start + (*start == '-'), "INF;", 4)) real = __builtin_inf();
    else if (!whole) return UNDEF_VALUE;
    reader->cursor = end + 1;
    return float_value(__builtin_copysign(real, *start == '-' ? -1 : 1));
}

// UNDEF if there is none.
INLINED Value read_scalar(Reader *reader) {
    const char *start = reader->cursor;
    int64_t number;
    switch (start < reader->end ? *start : 0) {
    case 'i': return read_head(reader, ";", &number) ? int_value(number) : UNDEF_VALUE;
    case 'd': return read_float(reader);
    case 'b':
        return start[1] && (start[2] | 1) == '1' && start[3] == ';' && read_head(reader, ";", &number)
                   ? bool_value(number)
                   : UNDEF_VALUE;
    case 'N':
        if (start[1] != ';') return UNDEF_VALUE;
        reader->cursor += 2;
        return NULL_VALUE;
    case 's':
    case 'S': {
        String *text = read_quoted(reader, ';');
        if (text && *start == 'S') raise_builtin_error(E_DEPRECATED, "Unserializing the 'S' format is deprecated");
        return text ? string_value(text) : UNDEF_VALUE;
    }
    case '}': raise_builtin_error(E_WARNING, "Unexpected end of serialized data"); return UNDEF_VALUE;
    default: return UNDEF_VALUE;
    }
}

// The property that a key stands for, also if its visibility has changed since it was written.
static Property *declared_property(Class *class, String *key) {
    if (key->data[0] || key->length == 0) return names_find(&class->properties, key);
    for (int64_t slot = 0; slot < class->slot_count; slot++)
        if (string_equals(property_key(class->slot_properties[slot]), key)) return class->slot_properties[slot];
    PropertyName parts = property_name_of(key);
    if (strcmp(parts.owner, "*") && strcasecmp(parts.owner, class->name->data)) return NULL;
    String *name = string_new(parts.bytes, parts.length);
    Property *property = names_find(&class->properties, name);
    string_release(name);
    return property;
}

OUTLINED bool place_property(Object *object, String *key, Place *place) {
    Class *class = object->class;
    if (key->length && !key->data[0] && !property_name_of(key).owner) {
        raise_error(E_NOTICE, key->length < 3 ? "Illegal member variable name" : "Corrupt member variable name");
        return false;
    }
    if (class == &class___PHP_Incomplete_Class) {
        *place = (Place){array_own_slot(&object->slots[INCOMPLETE_MEMBERS]), NULL, string_value(key)};
        return true;
    }
    Property *property = declared_property(class, key);
    if (property && property->flags & MODIFIER_VIRTUAL) {
        raise_builtin_error(E_WARNING, "Cannot unserialize value for virtual property %s::$%s",
                            property->class->name->data, property->name->data);
        return false;
    }
    if (property && property->slot >= 0 && !(property->flags & IS_HIDDEN)) {
        *place = (Place){object, property, NULL_VALUE};
        return true;
    }
    const char *name = property_name_of(key).bytes;
    if (refuses_dynamic_properties(class))
        throw_error(&class_Error, "Cannot create dynamic property %s::$%s", class->name->data, name);
    else if (class != &class_stdClass && !(class->flags & ALLOWS_DYNAMIC_PROPERTIES) &&
             !(object->dynamic && hash_find_string(object->dynamic, key)))
        raise_error(E_DEPRECATED, "Creation of dynamic property %s::$%s is deprecated", class->name->data, name);
    if (!object->dynamic) object->dynamic = array_new_hash(0);
    *place = (Place){object->dynamic, NULL, string_value(key)};
    return !pending_exception;
}

static bool read_entry(Reader *reader, Value container) {
    Value key = read_scalar(reader);
    bool succeeded = key.tag == TAG_INT || key.tag == TAG_STRING;
    Place place = {as_array(container), NULL, key};
    if (succeeded && container.tag == TAG_OBJECT) {
        if (key.tag == TAG_INT) key = string_value(string_from_int(key.bits));
        succeeded = place_property(as_object(container), as_string(key), &place);
    } else if (key.tag == TAG_STRING) {
        place.key = string_to_key(as_string(key));
    }
    succeeded = succeeded && read_value(reader, place);
    value_release(key);
    return succeeded;
}

static bool read_entries(Reader *reader, Value container, int64_t count) {
    Session *session = reader->session;
    if (count && session->depth_limit && session->depth >= session->depth_limit) {
        raise_builtin_error(E_WARNING,
                            "Maximum depth of %lld exceeded. The depth limit can be changed using the max_depth "
                            "unserialize() option or the unserialize_max_depth ini setting",
                            (long long)session->depth_limit);
        return false;
    }
    op_stack_check();
    session->depth++;
    while (count && read_entry(reader, container)) count--;
    session->depth--;
    return count == 0;
}

static bool is_plausible_count(Reader *reader, int64_t count) {
    return count >= 0 && count <= (reader->end - reader->cursor) / 2;
}

static bool read_array(Reader *reader, Place place) {
    int64_t count;
    if (!read_head(reader, ":{", &count) || !is_plausible_count(reader, count)) return false;
    if (count == 0) return store(reader, place, array_value(array_retain(&empty_array))) && skip(reader, '}');
    Value array = array_value(*reader->cursor == 'i' ? array_new(count) : array_new_hash(count));
    if (reader->session->keeps_places) hold(reader->session, value_retain(array)); // PHP code may run and replace it
    return store(reader, place, array) && read_entries(reader, array, count) && skip(reader, '}');
}

OUTLINED bool read_repetition(Reader *reader, Place place, bool is_reference) {
    Session *session = reader->session;
    int64_t number;
    if (!read_head(reader, ";", &number) || number < 1 || number > session->place_count) return false;
    Place earlier = session->places[number - 1];
    if (!earlier.container) return false;
    if (earlier.container == place.container && earlier.property == place.property &&
        value_identical(earlier.key, place.key))
        return false;
    Value *slot = slot_of(earlier);
    if (!is_reference)
        return value_deref(*slot).tag == TAG_OBJECT && store(reader, place, value_retain(value_deref(*slot)));
    if (slot->tag == TAG_UNDEF) return false;
    bool binds = slot->tag != TAG_REF && earlier.property && earlier.property->type;
    Ref *reference = op_slot_reference(slot);
    if (binds) ref_bind(reference, earlier.property);
    ref_watch(reference);
    return store(reader, place, ref_value(reference));
}

bool is_class_name(String *name) {
    for (int64_t index = 0; index < name->length; index++) {
        char byte = name->data[index];
        if (!byte_is(byte, BYTE_ALNUM) && byte != '_' && (byte != '\\' || index == 0) && (uint8_t)byte < 0x80)
            return false;
    }
    return true;
}

static Class *load_through_setting(String *name) {
    String *loader = ini_override("unserialize_callback_func");
    if (!loader || loader->length == 0) return NULL;
    Callee callee;
    String *why_not = NULL;
    if (callable_resolve(string_value(loader), &callee, &why_not))
        value_release(callee_call(callee, 1, (Value[]){string_value(name)}));
    else if (why_not) throw_error(&class_Error, "Invalid callback %s, %s", loader->data, why_not->data);
    if (why_not) string_release(why_not);
    Class *class = pending_exception ? NULL : class_find(name, true);
    if (!class && !pending_exception)
        raise_builtin_error(E_WARNING, "Function %s() hasn't defined the class it was called for", loader->data);
    return class;
}

static bool is_allowed(Session *session, String *name) {
    if (!session->allowed) return true;
    String *lower = string_lower(name);
    bool is_listed = array_get_string(session->allowed, lower).tag != TAG_UNDEF;
    string_release(lower);
    return is_listed;
}

// NULL if it throws.
static Object *instantiate(Session *session, String *name) {
    Class *class = NULL;
    if (is_allowed(session, name) && !(class = class_find(name, true)) && !pending_exception)
        class = load_through_setting(name);
    if (class && forbids_serializing(class))
        throw_error(&class_Exception, "Unserialization of '%s' is not allowed", class->name->data);
    if (pending_exception) return NULL;
    Object *object = op_new(class ? class : class_ready(&class___PHP_Incomplete_Class), current_site);
    if (object && !class) object->slots[INCOMPLETE_NAME] = string_value(string_retain(name));
    if (object && object->class->flags & CLASS_IS_THROWABLE) throwable_expose(object);
    return object;
}

static bool read_custom_data(Reader *reader, Object *object, int64_t length) {
    int64_t present = reader->end - reader->cursor;
    if (length < 0 || length >= present) {
        raise_error(E_WARNING, "Insufficient data for unserializing - %lld required, %lld present", (long long)length,
                    (long long)present);
        return false;
    }
    const char *start = reader->cursor;
    if (start[length] != '}') {
        reader->cursor += length;
        return false;
    }
    Function *own = class_method(object->class, LITERAL("unserialize")); // a builtin class may hide one
    if (class_is(object->class, &class_Serializable) || (own && own->flags & IS_HIDDEN)) {
        Value data = string_value(string_new(start, length));
        shared_session = reader->session;
        value_release(method_call(object, LITERAL("unserialize"), 1, &data));
        shared_session = NULL;
        value_release(data);
    } else {
        raise_error(E_WARNING, "Class %s has no unserializer", object->class->name->data);
    }
    reader->cursor += length + 1;
    return !pending_exception;
}

static bool read_members(Reader *reader, Object *object, int64_t count) {
    Class *class = object->class;
    Value data = class_method(class, LITERAL("__unserialize")) ? array_value(array_new(count)) : NULL_VALUE;
    if (data.tag == TAG_NULL && class_is(class, &class_Serializable)) {
        raise_error(E_WARNING, "Erroneous data format for unserializing '%s'", class->name->data);
        return false;
    }
    bool wakes = data.tag == TAG_ARRAY || class_method(class, LITERAL("__wakeup"));
    if (!read_entries(reader, data.tag == TAG_ARRAY ? data : object_value(object), count)) {
        if (wakes) op_construction_failed(object);
        hold(reader->session, data);
        return false;
    }
    if (wakes) { // even if the brace is missing
        array_push(reader->session->pending, object_value(object_retain(object)));
        array_push(reader->session->pending, data);
    }
    return skip(reader, '}');
}

OUTLINED bool read_object(Reader *reader, Place place) {
    const char *start = reader->cursor;
    String *name = read_quoted(reader, ':');
    if (!name) return false;
    Object *object = is_class_name(name) ? instantiate(reader->session, name) : NULL;
    string_release(name);
    if (!object) {
        reader->cursor = start;
        return false;
    }
    if (reader->session->keeps_places) hold(reader->session, object_value(object_retain(object)));
    if (!store(reader, place, object_value(object))) return false;
    int64_t count;
    reader->cursor = scan_int(reader->cursor, &count);
    if (*start == 'O' && !is_plausible_count(reader, count)) return false;
    if (!skip(reader, ':') || !skip(reader, '{')) return false;
    return *start == 'C' ? read_custom_data(reader, object, count) : read_members(reader, object, count);
}

static Class *enum_named(const char *bytes, int64_t length) {
    String *name = string_new(bytes, length);
    bool is_valid = is_class_name(name);
    Class *class = is_valid ? class_find(name, true) : NULL;
    if (is_valid && !class && !pending_exception) raise_builtin_error(E_WARNING, "Class '%s' not found", name->data);
    if (class && !(class->flags & IS_ENUM)) raise_builtin_error(E_WARNING, "Class '%s' is not an enum", name->data);
    string_release(name);
    return class && class->flags & IS_ENUM ? class : NULL;
}

OUTLINED bool read_enum_case(Reader *reader, Place place) {
    const char *start = reader->cursor;
    String *text = read_quoted(reader, ';');
    if (!text) return false;
    hold(reader->session, string_value(text));
    const char *colon = memchr(text->data, ':', (size_t)text->length);
    if (!colon) raise_builtin_error(E_WARNING, "Invalid enum name '%s' (missing colon)", text->data);
    Class *class = colon ? enum_named(text->data, colon - text->data) : NULL;
    if (!class) {
        reader->cursor = start;
        return false;
    }
    String *name = string_new(colon + 1, string_end(text) - colon - 1);
    Value found = enum_case_find(class, name);
    if (found.tag != TAG_OBJECT && !pending_exception)
        raise_builtin_error(
            E_WARNING, names_find(&class->constants, name) ? "%s::%s is not an enum case" : "Undefined constant %s::%s",
            class->name->data, name->data);
    string_release(name);
    return found.tag == TAG_OBJECT && store(reader, place, value_retain(found));
}

INLINED bool read_value(Reader *reader, Place place) {
    char type = *reader->cursor;
    if (reader->session->keeps_places && type != 'R') remember(reader->session, place);
    switch (type) {
    case 'a': return read_array(reader, place);
    case 'O':
    case 'C': return read_object(reader, place);
    case 'E': return read_enum_case(reader, place);
    case 'R':
    case 'r': return read_repetition(reader, place, type == 'R');
    }
    Value value = read_scalar(reader);
    return value.tag != TAG_UNDEF && store(reader, place, value);
}

// An object that is not woken is not destructed either.
static void finish(Session *session) {
    for (int64_t position = 0; position < session->pending->count; position += 2) {
        Object *object = as_object(array_value_at(session->pending, position));
        Value data = array_value_at(session->pending, position + 1);
        bool has_data = data.tag == TAG_ARRAY;
        if (!pending_exception)
            value_release(
                method_call(object, has_data ? LITERAL("__unserialize") : LITERAL("__wakeup"), has_data, &data));
        if (pending_exception) op_construction_failed(object);
    }
    heap_free(session->places);
    array_release(session->pending);
    array_release(session->held);
}

// Whether "R:", "r:" or "C:" occurs, judged sixteen positions at a time.
static bool may_refer_back(String *text) {
    typedef char Bytes __attribute__((vector_size(16), aligned(1)));
    const char *cursor = text->data;
    Bytes found = {0};
    for (; string_end(text) - cursor >= 16; cursor += 16) {
        Bytes types = *(Bytes *)cursor;
        found |= (Bytes)((((types | 32) == 'r') | (types == 'C')) & (*(Bytes *)(cursor + 1) == ':'));
    }
    for (; cursor < string_end(text); cursor++)
        found[0] |= cursor[1] == ':' && ((*cursor | 32) == 'r' || *cursor == 'C');
    return bytes_load_word((char *)&found) || bytes_load_word((char *)&found + 8);
}

static Session session_new(String *text) {
    return (Session){.held = array_new(0),
                     .pending = array_new(0),
                     .depth_limit = ini_integer("unserialize_max_depth", 4096),
                     .keeps_places = may_refer_back(text)};
}

void php___unserialize_parts(Object *object, String *text) {
    if (text->length == 0) return;
    Session own = session_new(text), *outer = shared_session;
    shared_session = outer ? outer : &own;
    value_release(method_call(object, LITERAL("__readParts"), 1, (Value[]){string_value(text)}));
    shared_session = NULL;
    finish(&own);
    shared_session = outer;
}

// `allowed` and `depth_limit` are null unless the options give them.
Value unserialize_text(String *text, Value allowed, Value depth_limit) {
    if (text->length == 0) return FALSE_VALUE;
    Session own = session_new(text), *outer = shared_session, *session = outer ? outer : &own;
    Session before = *session;
    if (allowed.tag == TAG_ARRAY) session->allowed = as_array(allowed);
    if (depth_limit.tag == TAG_INT) session->depth = 0, session->depth_limit = depth_limit.bits;
    shared_session = NULL;
    Array *root = array_new(1);
    hold(session, array_value(root));
    Reader reader = {session, text->data, string_end(text)};
    bool succeeded = read_value(&reader, (Place){root, NULL, int_value(0)});
    long long offset = reader.cursor - text->data, length = text->length;
    if (!succeeded && !pending_exception)
        raise_builtin_error(E_WARNING, "Error at offset %lld of %lld bytes", offset, length);
    if (succeeded && offset < length)
        raise_builtin_error(E_WARNING, "Extra data starting at offset %lld of %lld bytes", offset, length);
    for (int64_t index = before.place_count; !succeeded && index < session->place_count; index++)
        session->places[index].container = NULL;
    Value result = succeeded ? value_retain(array_raw_at(root, 0)) : FALSE_VALUE;
    session->allowed = before.allowed;
    session->depth = before.depth;
    session->depth_limit = before.depth_limit;
    finish(&own);
    shared_session = outer;
    return dereference_owned(result);
}
