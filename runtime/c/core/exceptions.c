// Creating, throwing, chaining and printing Throwables.
#include "members.h"
#include "process.h"

#include <stdarg.h>

Object *pending_exception;
int64_t deferred_warnings;
bool traces_omit_arguments;

static uint64_t no_ancestors;
static Class signal_class = {.ancestors = &no_ancestors};
Object exit_signal = {.refcount = IMMORTAL_COUNT, .class = &signal_class};
Object close_signal = {.refcount = IMMORTAL_COUNT, .class = &signal_class};

// Only the newest Throwable can be leaving functions that have no Frame.
static Object *newest;

static bool is_signal(Object *exception) { return exception->class == &signal_class; }

static void set_slot(Object *throwable, int64_t index, OWNED Value value) {
    Value *slot = &throwable->slots[index], old = *slot;
    if (unlikely(old.tag == TAG_REF) && value.tag != TAG_UNDEF) return ref_assign(as_ref(old), value);
    *slot = value;
    value_release(old);
}

static BORROWED Value get_slot(Object *throwable, int64_t index) {
    Value value = value_deref(throwable->slots[index]);
    return value.tag == TAG_UNDEF ? NULL_VALUE : value;
}

void throwable_initialize(Object *throwable) {
    Location where = current_location();
    String *path = where.file ? op_file_path(where.file) : LITERAL("[no active file]");
    set_slot(throwable, THROWABLE_FILE, value_retain(string_value(path)));
    set_slot(throwable, THROWABLE_LINE, int_value(where.line));
    Array *record = trace_record(traces_omit_arguments ? TRACE_NO_ARGUMENTS : 0, 0);
    set_slot(throwable, THROWABLE_TRACE, array_value(record));
    newest = throwable;
}

void op_trace_add(Function *callee, const Site *call_site) {
    if (!pending_exception || pending_exception != newest) return;
    Value *record = &newest->slots[THROWABLE_TRACE];
    if (is_trace_record(*record)) trace_record_insert(record, callee, call_site);
}

void throwable_expose(Object *throwable) {
    Value record = throwable->slots[THROWABLE_TRACE];
    if (is_trace_record(record))
        set_slot(throwable, THROWABLE_TRACE, array_value(trace_expand(as_array(record), 0, 0, 0)));
}

// A subclass may give the protected properties hooks.
static void set_protected(Object *throwable, int64_t index, Value value) {
    Function *hook = throwable->class->slot_properties[index]->set;
    if (unlikely(hook)) value_release(hook_call(throwable, hook, &value));
    else set_slot(throwable, index, value_retain(value));
}

void throwable_construct(Object *this, Value message, int64_t code, Value previous) {
    if (message.tag != TAG_UNDEF) set_protected(this, THROWABLE_MESSAGE, message);
    if (code && !pending_exception) set_protected(this, THROWABLE_CODE, int_value(code));
    if (previous.tag == TAG_OBJECT && !pending_exception) set_slot(this, THROWABLE_PREVIOUS, value_retain(previous));
}

String *throwable_message(Object *this) {
    Function *hook = this->class->slot_properties[THROWABLE_MESSAGE]->get;
    if (likely(!hook)) return value_to_string(get_slot(this, THROWABLE_MESSAGE));
    Value message = dereference_owned(hook_call(this, hook, NULL));
    String *text = value_to_string(message);
    value_release(message);
    return text;
}

// The two properties that have no type can come out of unserialize() holding anything.
void throwable_wake(Object *this) {
    uint64_t message = get_slot(this, THROWABLE_MESSAGE).tag, code = get_slot(this, THROWABLE_CODE).tag;
    if (message != TAG_NULL && message != TAG_STRING) set_slot(this, THROWABLE_MESSAGE, UNSET_SLOT);
    if (code != TAG_NULL && code != TAG_INT) set_slot(this, THROWABLE_CODE, UNSET_SLOT);
}

Array *throwable_trace(Object *this) {
    throwable_expose(this);
    return value_to_array(get_slot(this, THROWABLE_TRACE));
}

String *throwable_trace_text(Object *this) {
    Builder text = {0};
    Array *trace = throwable_trace(this);
    trace_format(&text, trace, true);
    array_release(trace);
    return builder_finish(&text);
}

static Object *previous_of(Object *throwable) {
    Value previous = get_slot(throwable, THROWABLE_PREVIOUS);
    return previous.tag == TAG_OBJECT ? as_object(previous) : NULL;
}

static void describe_throwable(Builder *text, Object *throwable) {
    String *message = throwable_message(throwable);
    String *file = value_to_string(get_slot(throwable, THROWABLE_FILE));
    String *trace = throwable_trace_text(throwable);
    builder_add_string(text, throwable->class->name);
    if (message->length) builder_add_c(text, ": ");
    builder_add_string(text, message);
    bool is_type_error = throwable->class == &class_TypeError || throwable->class == &class_ArgumentCountError;
    if (is_type_error && __builtin_strstr(message->data, ", called in ") &&
        !php_str_ends_with(message, LITERAL(" and defined"))) {
        builder_add_c(text, " and defined");
    }
    builder_printf(text, " in %s:%lld\nStack trace:\n", file->data,
                   (long long)value_to_int(get_slot(throwable, THROWABLE_LINE)));
    builder_add_string(text, trace);
    string_release(message);
    string_release(file);
    string_release(trace);
}

// The first cause is printed first. A chain can be made to loop, by calling a constructor again.
String *throwable_to_string(Object *this) {
    Array *chain = array_new(0), *seen = array_new_hash(0);
    for (Object *link = this; link && array_get_int(seen, link->handle).tag == TAG_UNDEF; link = previous_of(link)) {
        array_set_int(seen, link->handle, TRUE_VALUE);
        array_push(chain, object_value(object_retain(link)));
    }
    Builder text = {0};
    for (int64_t index = (int64_t)chain->count - 1; index >= 0; index--) {
        describe_throwable(&text, as_object(array_get_int(chain, index)));
        if (index) builder_add_c(&text, "\n\nNext ");
    }
    array_release(seen);
    array_release(chain);
    String *result = builder_finish(&text);
    set_slot(this, THROWABLE_STRING, string_value(string_retain(result)));
    return result;
}

void report_uncaught(Object *exception) {
    static SourceFile origin; // the `file` property can hold any text
    int64_t level = E_ERROR;
    String *message;
    if (string_equals(exception->class->name, LITERAL("ParseError"))) level = E_PARSE;
    if (string_equals(exception->class->name, LITERAL("CompileError"))) level = E_COMPILE_ERROR;
    if (level == E_ERROR) {
        String *text = object_to_string(exception);
        if (pending_exception) return;
        message = string_printf("Uncaught %s\n  thrown", text->data);
        string_release(text);
    } else {
        message = value_to_string(get_slot(exception, THROWABLE_MESSAGE));
    }
    origin.path = value_to_string(get_slot(exception, THROWABLE_FILE));
    int64_t line = value_to_int(get_slot(exception, THROWABLE_LINE));
    error_report(level, message, (Location){origin.path->length ? &origin : NULL, line});
    string_release(message);
    object_release(exception);
}

// Puts `earlier` at the end of the chain of `exception`, unless that would make a loop.
static void chain_to(Object *exception, OWNED Object *earlier) {
    if (is_signal(exception) || is_signal(earlier)) return object_release(earlier);
    for (Object *link = exception; link != earlier; link = previous_of(link)) {
        for (Object *ancestor = previous_of(earlier); ancestor; ancestor = previous_of(ancestor)) {
            if (ancestor == link) return object_release(earlier);
        }
        if (!previous_of(link)) return set_slot(link, THROWABLE_PREVIOUS, object_value(earlier));
    }
    object_release(earlier);
}

void throw_object(Object *exception) {
    Object *earlier = pending_exception;
    if (unlikely(earlier == &exit_signal)) return object_release(exception);
    pending_exception = exception;
    deferred_warnings = 0;
    if (unlikely(earlier)) chain_to(exception, earlier);
}

void op_rethrow(Object *exception) { throw_object(exception); }

void op_exception_chain(Value earlier) {
    if (earlier.tag != TAG_OBJECT) return;
    if (pending_exception) chain_to(pending_exception, as_object(earlier));
    else value_release(earlier);
}

void op_throw(Value exception, const Site *site) {
    current_site = site;
    if (likely(exception.tag == TAG_OBJECT && (as_object(exception)->class->flags & CLASS_IS_THROWABLE))) {
        return throw_object(as_object(exception));
    }
    if (exception.tag == TAG_OBJECT) throw_error(&class_Error, "Cannot throw objects that do not implement Throwable");
    else throw_error(&class_Error, "Can only throw objects");
    value_release(exception);
}

static COLD void throw_message(Class *class, OWNED String *message) {
    Object *earlier = op_exception_take();
    Object *exception = object_new(class_ready(class));
    if (earlier) throw_object(earlier);
    if (!exception) return string_release(message);
    set_slot(exception, THROWABLE_MESSAGE, string_value(message));
    throw_object(exception);
}

void op_throw_error(Class *class, String *message, const Site *site) {
    current_site = site;
    throw_message(class, string_retain(message));
}

void throw_error(Class *class, const char *format, ...) {
    va_list values;
    va_start(values, format);
    throw_message(class, string_vprintf_list(format, values));
    va_end(values);
}

COLD String *argument_message(int64_t position, String *problem) {
    Builder text = {0};
    Function *builtin = current_builtin();
    builder_printf(&text, "%s(): Argument #%lld ", current_builtin_name(), (long long)position);
    if (builtin && position <= builtin->parameter_count && !(builtin->parameters[position - 1].flags & IS_VARIADIC)) {
        builder_printf(&text, "($%s) ", builtin->parameters[position - 1].name->data);
    }
    builder_add_string(&text, problem);
    return builder_finish(&text);
}

void throw_argument_error(Class *class, int64_t position, const char *format, ...) {
    if (pending_exception) return;
    va_list values;
    va_start(values, format);
    String *problem = string_vprintf_list(format, values);
    va_end(values);
    throw_message(class, argument_message(position, problem));
    string_release(problem);
}

void op_unhandled_match(Value subject, const Site *site) {
    current_site = site;
    Builder text = {0};
    builder_add_c(&text, "Unhandled match case ");
    bool is_enum = subject.tag == TAG_OBJECT && (as_object(subject)->class->flags & IS_ENUM);
    bool is_hidden = traces_omit_arguments || (subject.tag == TAG_STRING && !trace_string_limit);
    if (!is_hidden && (subject.tag <= TAG_STRING || is_enum)) describe_value(&text, subject);
    else builder_printf(&text, "of type %s", value_type_name(subject));
    throw_message(&class_UnhandledMatchError, builder_finish(&text));
}
