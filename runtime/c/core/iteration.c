// Loops over generators, iterators and the properties of objects, and loops over arrays by reference.
#include "members.h"
#include "lazy.h"
#include "process.h"
#include "shortcuts.h"

enum { OVER_GENERATOR, OVER_ITERATOR, OVER_PROPERTIES, OVER_REFERENCES };

Iteration *reference_loops;

static void iteration_traverse(Object *object, Visit visit) {
    visit(((Iteration *)object)->subject);
    visit(((Iteration *)object)->element);
}

static void iteration_free(Object *object) {
    Iteration *iteration = (Iteration *)object;
    Value now = value_deref(iteration->subject);
    if (iteration->kind == OVER_PROPERTIES && as_object(now)->dynamic) now = array_value(as_object(now)->dynamic);
    if (now.tag == TAG_ARRAY && as_array(now) == iteration->array && iteration->array->iterators)
        iteration->array->iterators--;
    Iteration **link = &reference_loops;
    while ((iteration->kind == OVER_REFERENCES || iteration->array) && *link != iteration) link = &(*link)->next;
    if (*link == iteration) *link = iteration->next;
    value_release(iteration->element);
    value_release(iteration->subject);
}

static const NativeClass iteration_native = {.free = iteration_free, .traverse = iteration_traverse};
static Class iteration_class = {.flags = CLASS_NEEDS_CLOSING | IS_HIDDEN, .native = &iteration_native};

// In PHP, only a loop over a Traversable takes an object id.
static Value iteration_new(int kind, OWNED Value subject, Class *scope) {
    object_destroy_hook = object_destroy; // one without a handle may be the first object
    Object *object = kind <= OVER_ITERATOR ? object_allocate(&iteration_class, sizeof(Iteration))
                                           : allocate_zeroed(sizeof(Iteration));
    Iteration *iteration = (Iteration *)object;
    *iteration =
        (Iteration){1, iteration->handle_and_flags, &iteration_class, .kind = kind, .subject = subject, .scope = scope};
    return object_value(object);
}

static Value nothing_to_iterate(void) { return array_value(array_retain(&empty_array)); }

static bool generator_may_iterate(Generator *generator, bool is_by_reference) {
    if (generator->status == GENERATOR_FINISHED && generator->is_past_first_yield)
        throw_error(&class_Exception, "Cannot traverse an already closed generator");
    else if (is_by_reference && !(generator->frame.function->flags & IS_BY_REFERENCE))
        throw_error(&class_Exception,
                    "You can only iterate a generator by-reference if it declared that it yields by-reference");
    return !pending_exception;
}

// A builtin iterator can give each loop a generator of its own, unless a subclass has changed how it iterates.
static Function *own_loop(Class *class) {
    for (int index = ITERATOR_REWIND; index <= ITERATOR_NEXT; index++)
        if (!(class->iterator_methods[index]->flags & IS_BUILTIN)) return NULL;
    Function *method = class_method(class, LITERAL("__iterate"));
    return method && (method->flags & IS_HIDDEN) ? method : NULL;
}

static Value traversable_iterate(Object *object, bool is_by_reference) {
    Class *class = object->class;
    if (class == &class_Generator) {
        if (!generator_may_iterate((Generator *)object, is_by_reference)) return nothing_to_iterate();
        return iteration_new(OVER_GENERATOR, object_value(object_retain(object)), NULL);
    }
    if (class_is(class, &class_Iterator)) {
        // A builtin iterator can lend its elements through a hidden method.
        if (is_by_reference && !class_method(class, LITERAL("__currentReference"))) {
            throw_error(&class_Error, "An iterator cannot be used with foreach by reference");
            return nothing_to_iterate();
        }
        String *names[] = {LITERAL("rewind"), LITERAL("valid"), LITERAL("current"), LITERAL("key"), LITERAL("next")};
        for (int index = ITERATOR_REWIND; !class->iterator_methods[ITERATOR_NEXT]; index++)
            class->iterator_methods[index] = class_method(class, names[index]);
        Function *loop = own_loop(class);
        if (!loop) return iteration_new(OVER_ITERATOR, object_value(object_retain(object)), NULL);
        return iteration_new(OVER_GENERATOR, callee_call(callee_of(loop, object), 0, NULL), NULL);
    }
    // A builtin aggregate can spare a loop the InternalIterator around its own iterator.
    Function *method = class_method(class, LITERAL("getIterator"));
    Function *own = (method->flags & IS_BUILTIN) && !is_by_reference ? class_method(class, LITERAL("__iterate")) : NULL;
    Value inner = callee_call(callee_of(own && (own->flags & IS_HIDDEN) ? own : method, object), 0, NULL), subject;
    if (op_instance_of_class(inner, &class_Traversable) && as_object(inner) != object) {
        subject = traversable_iterate(as_object(inner), is_by_reference);
    } else {
        if (!pending_exception)
            throw_error(&class_Exception,
                        "Objects returned by %s::getIterator() must be traversable or implement interface Iterator",
                        class->name->data);
        subject = nothing_to_iterate();
    }
    value_release(inner);
    return subject;
}

static Value start(Value iterable, Class *scope, bool is_by_reference) {
    if (iterable.tag != TAG_OBJECT) {
        raise_error(E_WARNING, "foreach() argument must be of type array|object, %s given", value_given_name(iterable));
        return nothing_to_iterate();
    }
    Object *object = as_object(iterable);
    if (class_is(object->class, &class_Traversable)) return traversable_iterate(object, is_by_reference);
    if (object->class->flags & CLASS_IS_THROWABLE) throwable_expose(object);
    if (!(object = initialized(object))) return nothing_to_iterate();
    return iteration_new(OVER_PROPERTIES, object_value(object_retain(object)), scope);
}

Value iteration_start(Value iterable, Class *scope, const Site *site) {
    current_site = site;
    return start(iterable, scope, false);
}

Value op_iterate_by_reference(Ref *iterable, Class *scope, const Site *site) {
    current_site = site;
    if (iterable->value.tag != TAG_ARRAY) return start(iterable->value, scope, true);
    Value subject = iteration_new(OVER_REFERENCES, value_retain(ref_value(iterable)), scope);
    ((Iteration *)subject.bits)->next = reference_loops;
    reference_loops = (Iteration *)subject.bits;
    return subject;
}

INLINED Value iterator_shortcut(Iteration *iteration, IteratorMethod which) {
    Object *iterator = as_object(iteration->subject);
    Shortcuts shortcuts = class_shortcuts(iterator->class);
    return shortcuts.iterate && likely(!pending_exception) ? shortcuts.iterate(iterator, which) : UNDEF_VALUE;
}

INLINED Value iterator_method_call(Iteration *iteration, IteratorMethod which) {
    if (unlikely(pending_exception)) return NULL_VALUE;
    Object *iterator = as_object(iteration->subject);
    const Site *site = current_site;
    Value no_arguments[1];
    Value result = op_call(callee_of(iterator->class->iterator_methods[which], iterator), no_arguments, 0, site);
    current_site = site;
    return dereference_owned(result);
}

// For the current value or key.
INLINED Value iterator_call(Iteration *iteration, IteratorMethod which) {
    Value result = iterator_shortcut(iteration, which);
    return result.tag != TAG_UNDEF ? result : iterator_method_call(iteration, which);
}

static bool iterator_step(Iteration *iteration, bool is_first) {
    IteratorMethod step = is_first ? ITERATOR_REWIND : ITERATOR_NEXT;
    Value answer = iterator_shortcut(iteration, step);
    if (answer.tag == TAG_UNDEF) {
        value_release(iterator_method_call(iteration, step));
        answer = iterator_method_call(iteration, ITERATOR_VALID);
    }
    if (likely(answer.tag == TAG_TRUE)) return true;
    bool is_valid = value_to_bool(answer);
    value_release(answer);
    return is_valid;
}

// Keeps the positions in an array from changing as it grows.
static void array_follow(Iteration *iteration, Array *array) {
    if (array != iteration->array || !array->iterators) array->iterators++;
    iteration->array = array;
}

// Positions are those of the listed properties, then those of the dynamic ones. `position` is one past the current.
static bool properties_step(Iteration *iteration) {
    Object *object = as_object(iteration->subject);
    int64_t listed = listed_property_count(object->class);
    while (iteration->position < listed)
        if (listed_property(object, iteration->position++, iteration->scope)) return true;
    if (object->dynamic && !iteration->array) {
        iteration->next = reference_loops;
        reference_loops = iteration;
    }
    if (object->dynamic) array_follow(iteration, object->dynamic = array_own(object->dynamic));
    int64_t position = object->dynamic ? array_seek(object->dynamic, iteration->position - listed) : -1;
    while (position >= 0 && dynamic_is_shadowed(object, position, iteration->scope))
        position = array_seek(object->dynamic, position + 1);
    iteration->position = listed + position + 1;
    return position >= 0;
}

static bool holds_element(Array *array, int64_t position, Value element) {
    Value stored = array_raw_at(array, position);
    return stored.tag == TAG_REF && stored.bits == element.bits;
}

enum { ELSEWHERE = -1 }; // the loop has no place in this array

// The body may have copied the array, or replaced it. A copy still has the reference to the last element.
static int64_t position_recover(Iteration *iteration, Array *array) {
    int64_t last = iteration->position - 1;
    if (last < 0 || (array == iteration->array && array->iterators)) return last + 1;
    if (!iteration->was_copied) return ELSEWHERE;
    bool is_copy = last < array->used &&
                   (holds_element(array, last, iteration->element) || array_raw_at(array, last).tag == TAG_UNDEF);
    if (is_copy) return last + 1;
    ARRAY_EACH(array, position) if (holds_element(array, position, iteration->element)) return position + 1;
    return ELSEWHERE;
}

void reference_loops_note_copy(Array *original) {
    for (Iteration *loop = reference_loops; loop; loop = loop->next) loop->was_copied |= loop->array == original;
}

bool reference_loops_can_move(Array *array) {
    int64_t followers = 0;
    for (Iteration *loop = reference_loops; loop; loop = loop->next) {
        bool is_over_properties = loop->kind == OVER_PROPERTIES;
        Value now = is_over_properties ? array_value(as_object(loop->subject)->dynamic) : as_ref(loop->subject)->value;
        bool is_over_it = now.tag == TAG_ARRAY && as_array(now) == array;
        if (is_over_it != (loop->array == array)) return false; // it has yet to find its place in a copy
        followers += is_over_it;
    }
    return followers > 0;
}

bool reference_loops_move(Array *array, int64_t from, int64_t to) {
    bool is_current = false;
    for (Iteration *loop = reference_loops; loop; loop = loop->next) {
        int64_t listed = loop->kind == OVER_PROPERTIES ? listed_property_count(as_object(loop->subject)->class) : 0;
        if (loop->array != array || loop->position != listed + from + 1) continue;
        loop->position = listed + to + 1;
        is_current = true;
    }
    return is_current;
}

void reference_loops_adjust(Ref *variable, int64_t offset, int64_t removed, int64_t inserted) {
    Array *array = as_array(variable->value);
    for (Iteration *loop = reference_loops; loop; loop = loop->next) {
        int64_t next = as_ref(loop->subject) == variable ? position_recover(loop, array) : ELSEWHERE;
        if (next == ELSEWHERE) continue;
        int64_t passed = array_is_flat(array) ? next : 0;
        if (!array_is_flat(array)) ARRAY_EACH(array, position) passed += position < next;
        if (passed >= offset) passed = (passed < offset + removed ? offset : passed - removed) + inserted;
        loop->position = passed;
        array_follow(loop, array);
    }
}

void reference_loops_clamp(Ref *variable, int64_t end) {
    Array *array = as_array(variable->value);
    for (Iteration *loop = reference_loops; loop; loop = loop->next) {
        int64_t next = as_ref(loop->subject) == variable ? position_recover(loop, array) : ELSEWHERE;
        if (next == ELSEWHERE) continue;
        loop->position = next < end ? next : end;
        array_follow(loop, array);
    }
}

static bool references_step(Iteration *iteration) {
    Value *variable = &as_ref(iteration->subject)->value;
    if (variable->tag != TAG_ARRAY) {
        if (variable->tag != TAG_OBJECT) value_release(start(*variable, NULL, true));
        return false;
    }
    int64_t next = position_recover(iteration, as_array(*variable));
    int64_t position = array_seek(as_array(*variable), next == ELSEWHERE ? as_array(*variable)->pointer : next);
    if (position < 0) return false;
    Array *array = array_own_slot(variable);
    array_follow(iteration, array);
    iteration->was_copied = false;

    iteration->position = position + 1;
    Value previous = iteration->element;
    iteration->element = ref_value(op_slot_reference(array_slot_at(array, position)));
    value_release(previous);
    return true;
}

int64_t iteration_settle(Iteration *iteration, int64_t position) {
    Generator *generator = (Generator *)iteration->subject.bits;
    iteration->yielder = generator->is_special ? NULL : generator;
    return !pending_exception && generator_current(generator) ? position : -1;
}

int64_t iteration_seek(Iteration *iteration, int64_t position, const Site *site) {
    current_site = site;
    bool has_element;
    if (iteration->kind == OVER_GENERATOR) {
        if (position) generator_resume((Generator *)iteration->subject.bits);
        else generator_rewind((Generator *)iteration->subject.bits);
        return iteration_settle(iteration, position);
    }
    if (iteration->kind == OVER_ITERATOR) has_element = iterator_step(iteration, position == 0);
    else has_element = iteration->kind == OVER_PROPERTIES ? properties_step(iteration) : references_step(iteration);
    return has_element && !pending_exception ? position : -1;
}

static String *current_property_name(Iteration *iteration) {
    Object *object = as_object(iteration->subject);
    int64_t position = iteration->position - 1, listed = listed_property_count(object->class);
    if (position < listed) return string_retain(listed_declaration(object->class, position)->name);
    bool exists = array_seek(object->dynamic, position - listed) == position - listed;
    return value_to_string(exists ? array_key_at(object->dynamic, position - listed) : NULL_VALUE);
}

Value iteration_value(Iteration *iteration, const Site *site) {
    current_site = site;
    Object *object = as_object(iteration->subject);
    if (iteration->kind == OVER_GENERATOR) return php_Generator_current(object);
    if (iteration->kind == OVER_ITERATOR) return iterator_call(iteration, ITERATOR_CURRENT);
    if (iteration->kind == OVER_REFERENCES) return value_retain(value_deref(iteration->element));
    int64_t dynamic_position = iteration->position - 1 - listed_property_count(object->class);
    if (dynamic_position >= 0) return value_retain(array_value_at(object->dynamic, dynamic_position));
    return property_read(object, listed_declaration(object->class, iteration->position - 1)->name, iteration->scope);
}

// An array cast to an object can give it a property named "\0Class\0name".
static String *without_mangling(OWNED String *name) {
    const char *end = name->length && !name->data[0] ? __builtin_memchr(name->data + 1, 0, name->length - 1) : NULL;
    if (!end) return name;
    String *plain = string_new(end + 1, name->data + name->length - end - 1);
    string_release(name);
    return plain;
}

Value iteration_key(Iteration *iteration, const Site *site) {
    current_site = site;
    if (iteration->kind == OVER_GENERATOR) return php_Generator_key(as_object(iteration->subject));
    if (iteration->kind == OVER_ITERATOR) return iterator_call(iteration, ITERATOR_KEY);
    if (iteration->kind == OVER_PROPERTIES) return string_value(without_mangling(current_property_name(iteration)));
    Value now = as_ref(iteration->subject)->value;
    int64_t position = iteration->position - 1;
    bool exists = now.tag == TAG_ARRAY && array_seek(as_array(now), position) == position;
    return exists ? value_retain(array_key_at(as_array(now), position)) : NULL_VALUE;
}

static Ref *property_reference(Iteration *iteration, const Site *site) {
    Object *object = as_object(iteration->subject);
    bool is_listed = iteration->position <= listed_property_count(object->class);
    Property *property = is_listed ? listed_declaration(object->class, iteration->position - 1) : NULL;
    Value scratch = NULL_VALUE, *slot = &failed_slot;
    String *name = current_property_name(iteration);
    if (property && (property->flags & MODIFIER_READONLY))
        throw_error(&class_Error, "Cannot acquire reference to readonly property %s::$%s", property->class->name->data,
                    name->data);
    else if (property && (property->get ? !(property->get->flags & IS_BY_REFERENCE) : property->set != NULL))
        throw_error(&class_Error, "Cannot create reference to property %s::$%s", object->class->name->data, name->data);
    else slot = property_slot(iteration->subject, name, NULL, iteration->scope, FETCH_REFERENCE, &scratch, site);
    Ref *ref = op_slot_reference(slot);
    value_release(scratch);
    string_release(name);
    return ref;
}

Ref *op_iterator_reference(Value subject, int64_t position, const Site *site) {
    (void)position;
    current_site = site;
    Iteration *iteration = (Iteration *)subject.bits;
    Object *object = as_object(iteration->subject);
    if (iteration->kind == OVER_REFERENCES) return as_ref(value_retain(iteration->element));
    if (iteration->kind == OVER_PROPERTIES) return property_reference(iteration, site);
    if (iteration->kind == OVER_GENERATOR) {
        iteration->yielder = NULL;
        return op_slot_reference(&generator_current((Generator *)object)->value);
    }
    Value element =
        callee_enter(callee_of(class_method(object->class, LITERAL("__currentReference")), object), 0, NULL);
    return element.tag == TAG_REF ? as_ref(element) : ref_new(element);
}
