// The stack of calls, read from `current_site` with its inlined parents and from the Frames.
//
// A trace is first a record: a flat list that holds a mark, the site, and for each Frame its function, call site,
// owner, argument count and arguments; for a variadic function, the last is the array of extra named ones. It becomes
// PHP's array only if someone asks. The library's own calls are left out.
#include "array_storage.h"
#include "members.h"
#include "process.h"

#include <stdio.h>

const Site *current_site;
Frame *current_frame;

extern Class class_SensitiveParameterValue;

enum { RECORD_MARK, RECORD_SITE, RECORD_HEADER };
enum { CALL_FUNCTION, CALL_SITE, CALL_OWNER, CALL_COUNT, CALL_HEADER };
enum { OWNER_IS_INSTANCE = 1 }; // the low bit of a Class pointer
#define MARK ((int64_t)0x7472616365000000 ^ (int64_t)&current_frame)

typedef struct {
    const Site *site;
    const Frame *frame;
} Cursor;

// Steps outwards. A call that was inlined has no context or arguments.
static bool next_call(Cursor *cursor, Frame *call) {
    const Site *site = cursor->site;
    if (site && site->function) {
        *call = (Frame){.function = site->function, .call_site = site->parent};
    } else if (cursor->frame) {
        *call = *cursor->frame;
        cursor->frame = call->caller;
    } else {
        return false;
    }
    cursor->site = call->call_site;
    return true;
}

static Location locate(Cursor cursor) {
    for (Frame call;;) {
        if (cursor.site && cursor.site->file) return (Location){cursor.site->file, cursor.site->line & SITE_LINE};
        if (!next_call(&cursor, &call)) return (Location){0};
        if (call.function->file) return (Location){call.function->file, call.function->line};
    }
}

Location current_location(void) { return locate((Cursor){current_site, current_frame}); }

static bool is_library(const Function *function) { return function->flags & (IS_BUILTIN | IS_HIDDEN); }

static bool is_expression(const Function *function) {
    return string_equals(function->name, LITERAL("[constant expression]"));
}

static bool is_hidden(const Function *function) {
    if (function->flags & IS_HIDDEN) return true;
    if (!(function->flags & IS_BUILTIN)) return false;
    return (function->flags & IS_CLOSURE) || (function->class && (function->class->flags & IS_HIDDEN));
}

static bool takes_callback(const Function *function) {
    for (int64_t index = 0; index < function->parameter_count; index++) {
        Type *type = function->parameters[index].type;
        if (type && (type->mask & TYPE_CALLABLE) && !(type->mask & TYPE_MIXED)) return true;
    }
    return false;
}

// The builtin that made the call which `cursor` has just left, or NULL if user code did.
static Function *calling_builtin(Cursor cursor) {
    for (Frame call; next_call(&cursor, &call) && is_library(call.function);) {
        if (!is_hidden(call.function)) return call.function;
    }
    return NULL;
}

static bool is_shown(const Frame *call, Cursor outside) {
    if (is_hidden(call->function) || ((call->function->flags & IS_FILE) && call->function->file)) return false;
    if (!is_library(call->function)) return true;
    Function *caller = calling_builtin(outside);
    return !caller || (call->args && takes_callback(caller));
}

Function *current_builtin(void) {
    Cursor cursor = {current_site, current_frame};
    for (Frame call; next_call(&cursor, &call) && is_library(call.function);) {
        if (is_shown(&call, cursor)) return call.function;
    }
    return NULL;
}

const char *current_builtin_name(void) {
    static char name[160];
    Function *builtin = current_builtin();
    if (!builtin) return current_location().file ? "main" : "Unknown";
    if (!builtin->class) return builtin->name->data;
    snprintf(name, sizeof name, "%s::%s", builtin->class->declaration->name->data, builtin->name->data);
    return name;
}

static Value owner_of(const Frame *frame, int64_t options) {
    Function *function = frame->function;
    Class *class = function->class;
    Object *this = class && !(function->flags & MODIFIER_STATIC) ? frame->context : NULL;
    if (!frame->context || (function->flags & IS_FILE)) return int_value(0);
    if (function->flags & IS_CLOSURE) {
        class = ((Closure *)frame->context)->scope;
        this = ((Closure *)frame->context)->this;
    }
    // A closure has both its object and its scope.
    if (this && (options & TRACE_OBJECTS)) return value_retain(object_value(frame->context));
    return int_value((int64_t) class | (this ? OWNER_IS_INSTANCE : 0));
}

// The frame after the last that a trace of so many calls can need: one more tells who made the last of them.
static Frame *frame_beyond(int64_t limit) {
    Frame *frame = limit > 0 ? current_frame : NULL;
    for (int64_t seen = 0; frame && seen <= limit; frame = frame->caller)
        seen += !is_library(frame->function) && !(frame->function->flags & IS_FILE) && !is_expression(frame->function);
    return frame;
}

typedef struct {
    Value *items;
    int64_t count;
} Record;

// The items are the caller's to release, and their memory lasts until the next call.
static Record record_calls(int64_t options, int64_t limit) {
    static Value *items;
    static int64_t capacity;
    int64_t count = RECORD_HEADER;
    if (unlikely(!items)) items = heap_allocate((capacity = 64) * sizeof *items);
    items[RECORD_MARK] = int_value(MARK);
    items[RECORD_SITE] = int_value((int64_t)current_site);
    for (Frame *frame = current_frame, *end = frame_beyond(limit); frame != end; frame = frame->caller) {
        int64_t kept = frame->args && !(options & TRACE_NO_ARGUMENTS) ? frame->count : -1;
        bool has_rest = kept >= 0 && (frame->function->flags & IS_VARIADIC);
        if (unlikely(count + CALL_HEADER + kept + 1 >= capacity)) {
            int64_t grown = 2 * (count + CALL_HEADER + kept);
            items = heap_reallocate(items, grown * sizeof *items); // if this fails, the error takes a trace too
            capacity = grown;
        }
        Value *call = items + count;
        call[CALL_FUNCTION] = int_value((int64_t)frame->function);
        call[CALL_SITE] = int_value((int64_t)frame->call_site);
        call[CALL_OWNER] = owner_of(frame, options);
        call[CALL_COUNT] = int_value(kept + has_rest);
        count += CALL_HEADER;
        for (int64_t index = 0; index < kept; index++) {
            Value argument = value_deref(frame->args[index]);
            items[count++] = argument.tag == TAG_UNDEF || argument.tag > TAG_REF ? NULL_VALUE : value_retain(argument);
        }
        if (unlikely(has_rest))
            items[count++] = array_value(array_retain(named_extras_of(frame->args) ?: &empty_array));
    }
    return (Record){items, count};
}

Array *trace_record(int64_t options, int64_t limit) {
    Record record = record_calls(options, limit);
    return op_array_from_list(record.items, record.count);
}

bool is_trace_record(Value value) {
    if (value.tag != TAG_ARRAY) return false;
    Value mark = array_get_int(as_array(value), RECORD_MARK);
    return mark.tag == TAG_INT && mark.bits == MARK;
}

static int64_t call_after(Array *record, int64_t position) {
    int64_t argument_count = array_get_int(record, position + CALL_COUNT).bits;
    return position + CALL_HEADER + (argument_count > 0 ? argument_count : 0);
}

// Where the calls that are still running start in a record.
static int64_t running_calls_in(Array *record) {
    int64_t ended = 0, position = RECORD_HEADER;
    for (int64_t call = position; call < record->count; call = call_after(record, call)) ended++;
    for (Frame *frame = current_frame; frame; frame = frame->caller) ended--;
    while (ended-- > 0) position = call_after(record, position);
    return position;
}

COLD void trace_record_insert(Value *record, Function *callee, const Site *call_site) {
    Array *old = as_array(*record), *grown = array_new(old->count + CALL_HEADER);
    int64_t place = running_calls_in(old);
    for (int64_t position = 0; position <= old->count; position++) {
        if (position == place) {
            const int64_t call[CALL_HEADER] = {(int64_t)callee, (int64_t)call_site, 0, -1};
            for (int field = 0; field < CALL_HEADER; field++) array_push(grown, int_value(call[field]));
        }
        if (position < old->count) array_push(grown, value_retain(array_get_int(old, position)));
    }
    *record = array_value(grown);
    array_release(old);
}

static void put(Array *entry, String *key, Value value) { hash_add(entry, string_value(key), value_retain(value)); }

static Value shown_argument(Function *function, int64_t index, Value argument) {
    if (index >= function->parameter_count && (function->flags & IS_VARIADIC)) index = function->parameter_count - 1;
    if (index >= function->parameter_count || !(function->parameters[index].flags & IS_SENSITIVE))
        return value_retain(argument);
    Object *wrapper = object_new(class_ready(&class_SensitiveParameterValue));
    wrapper->slots[0] = value_retain(argument);
    return object_value(wrapper);
}

static Array *arguments_of(const Frame *call) {
    bool has_rest = call->args && (call->function->flags & IS_VARIADIC);
    Array *list = array_new(call->count), *named = has_rest ? as_array(call->args[call->count - 1]) : &empty_array;
    for (int64_t index = 0; index < call->count - has_rest; index++) {
        array_push(list, shown_argument(call->function, index, call->args[index]));
    }
    ARRAY_EACH(named, position) {
        array_set(list, array_key_at(named, position),
                  shown_argument(call->function, INT64_MAX, array_value_at(named, position)));
    }
    return list;
}

// Where objects may be asked for, a method is inlined only into another of the same object.
static Value inlined_owner(const Function *function, const Frame *host) {
    bool is_method = function->class && !(function->flags & (MODIFIER_STATIC | IS_BUILTIN | IS_CLOSURE));
    Value owner = is_method && host ? *(Value *)host->context : int_value(0);
    return owner.tag == TAG_OBJECT ? owner : int_value(0);
}

// Here a Frame's `context` points to the recorded owner.
static Array *describe_call(const Frame *call, Cursor outside, int64_t options, bool is_first) {
    Array *entry = array_new_hash(8);
    Function *function = call->function;
    Location where = calling_builtin(outside) ? (Location){0} : locate(outside);
    if (where.file) {
        put(entry, LITERAL("file"), string_value(op_file_path(where.file)));
        put(entry, LITERAL("line"), int_value(where.line));
    }
    bool is_include = function->flags & IS_FILE;
    if (is_include && !is_first && call->args)
        array_set_string(entry, LITERAL("args"), array_value(arguments_of(call)));
    put(entry, LITERAL("function"), string_value(function->name));
    if (is_include) return entry;

    Value owner = call->context ? *(Value *)call->context : inlined_owner(function, outside.frame);
    Class *class = function->class;
    bool has_this = !(function->flags & MODIFIER_STATIC);
    if (owner.tag == TAG_OBJECT) {
        Closure *closure = call->context && (function->flags & IS_CLOSURE) ? (Closure *)as_object(owner) : NULL;
        if (closure) class = closure->scope, owner = object_value(closure->this);
        if (!class) class = as_object(owner)->class;
    } else if (owner.bits) {
        class = (Class *)(owner.bits & ~(int64_t)OWNER_IS_INSTANCE);
        has_this = owner.bits & OWNER_IS_INSTANCE;
    }
    if (class) {
        put(entry, LITERAL("class"), string_value(class->name ? class->name : class->declaration->name));
        if (owner.tag == TAG_OBJECT) put(entry, LITERAL("object"), owner);
        put(entry, LITERAL("type"), string_value(has_this ? LITERAL("->") : LITERAL("::")));
    }
    if (!(options & TRACE_NO_ARGUMENTS)) array_set_string(entry, LITERAL("args"), array_value(arguments_of(call)));
    return entry;
}

static Array *describe_calls(Value *items, int64_t size, int64_t options, int64_t skipped, int64_t limit) {
    int64_t frame_count = 0;
    Frame *frames = heap_allocate((size / CALL_HEADER + 1) * sizeof *frames);
    for (Value *call = items + RECORD_HEADER; call < items + size; frame_count++) {
        int64_t count = call[CALL_COUNT].bits;
        frames[frame_count] = (Frame){.call_site = (const Site *)call[CALL_SITE].bits,
                                      .function = (Function *)call[CALL_FUNCTION].bits,
                                      .context = &call[CALL_OWNER],
                                      .args = count < 0 ? NULL : call + CALL_HEADER,
                                      .count = count < 0 ? 0 : count};
        if (frame_count) frames[frame_count - 1].caller = &frames[frame_count];
        call += CALL_HEADER + frames[frame_count].count;
    }
    if (traces_omit_arguments && !skipped) options |= TRACE_NO_ARGUMENTS;
    Array *trace = array_new(0);
    Cursor cursor = {(const Site *)items[RECORD_SITE].bits, frame_count ? frames : NULL};
    for (Frame call; (limit <= 0 || trace->count < limit) && next_call(&cursor, &call);) {
        if (!is_shown(&call, cursor)) continue;
        // Only the expression that is itself at fault has a frame.
        if (trace->count && is_expression(call.function)) continue;
        if (skipped > 0 && is_library(call.function)) skipped = 0;
        else array_push(trace, array_value(describe_call(&call, cursor, options, !trace->count)));
    }
    heap_free(frames);
    return trace;
}

Array *trace_expand(Array *record, int64_t options, int64_t skipped, int64_t limit) {
    Value *items = heap_allocate(record->count * sizeof *items);
    for (int64_t index = 0; index < record->count; index++) items[index] = array_get_int(record, index);
    Array *trace = describe_calls(items, record->count, options, skipped, limit);
    heap_free(items);
    return trace;
}

// The low bits of `options` are DEBUG_BACKTRACE_PROVIDE_OBJECT and DEBUG_BACKTRACE_IGNORE_ARGS.
Array *php_debug_backtrace(int64_t options, int64_t limit) {
    Record record = record_calls(options, limit);
    Array *trace = describe_calls(record.items, record.count, options, 1, limit);
    for (int64_t index = 0; index < record.count; index++)
        value_release(record.items[index]); // the frames hold them too
    return trace;
}

static COLD Array *trace_now(void) {
    return trace_expand(trace_record(traces_omit_arguments ? TRACE_NO_ARGUMENTS : 0, 0), 0, 0, 0);
}

const Tracer fatal_tracer = {trace_now, trace_format};
