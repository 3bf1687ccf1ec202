// The stack of output buffers. What leaves one, after its handler, is written to the one beneath.
#include "callback.h"

enum { PHASE_WRITE = 0, PHASE_START = 1, PHASE_CLEAN = 2, PHASE_FLUSH = 4, PHASE_FINAL = 8 };
enum { USER_HANDLER = 1, CLEANABLE = 16, FLUSHABLE = 32, REMOVABLE = 64 };
enum { STARTED = 4096, DISABLED = 8192, PROCESSED = 16384 };

typedef struct OutputBuffer {
    Builder text;
    Callback handler;
    String *name;
    int64_t chunk_size, flags, level;
    struct OutputBuffer *beneath;
} OutputBuffer;

static OutputBuffer *top, *running;

static void write_to(OutputBuffer *buffer, const char *bytes, int64_t length);
static void write_to_top(const char *bytes, int64_t length) { write_to(top, bytes, length); }

static String *contents(OutputBuffer *buffer) {
    return string_new(buffer->text.length ? buffer->text.string->data : "", buffer->text.length);
}

static String *take(OutputBuffer *buffer) {
    String *text = builder_finish(&buffer->text);
    buffer->text = (Builder){0};
    return text;
}

static void refuse_inside_handler(void) {
    if (!running) return;
    top = running = NULL;
    output_hook = NULL;
    raise_fatal("%s(): Cannot use output buffering in output buffering display handlers", current_builtin_name());
}

static String *call_handler(OutputBuffer *buffer, int64_t phase) {
    String *text = contents(buffer);
    running = buffer;
    Value result = callee_call(buffer->handler.callee, 2, (Value[]){string_value(text), int_value(phase)});
    bool has_failed = pending_exception || result.tag == TAG_FALSE;
    if (buffer->text.length > text->length && !pending_exception) {
        output_hook = NULL; // past every buffer, or it would be lost with the handler's output
        raise_builtin_error(E_DEPRECATED, "Producing output from user output handler %s is deprecated",
                            buffer->name->data);
        output_hook = write_to_top;
    }
    running = NULL;
    string_release(text);
    text = take(buffer);
    buffer->flags |= has_failed ? DISABLED : PROCESSED;
    if (has_failed) return text;
    string_release(text);
    text = result.tag == TAG_TRUE ? string_from_c("") : value_to_string(result);
    value_release(result);
    return text;
}

// Empties the buffer through its handler.
static String *drain(OutputBuffer *buffer, int64_t phase) {
    if (!(buffer->flags & STARTED)) phase |= PHASE_START;
    bool has_handler = buffer->handler.value.tag != TAG_NULL;
    String *text = has_handler && !(buffer->flags & DISABLED) ? call_handler(buffer, phase) : take(buffer);
    buffer->flags |= STARTED | (has_handler ? 0 : PROCESSED);
    return text;
}

static void pass_down(OutputBuffer *buffer, OWNED String *text) {
    write_to(buffer->beneath, text->data, text->length);
    string_release(text);
}

static void write_to(OutputBuffer *buffer, const char *bytes, int64_t length) {
    while (buffer && (buffer->flags & DISABLED)) buffer = buffer->beneath;
    if (!buffer) return output_write_direct(bytes, length);
    builder_add(&(running ? running : buffer)->text, bytes, length);
    if (buffer->chunk_size && buffer->text.length >= buffer->chunk_size && !running) {
        pass_down(buffer, drain(buffer, PHASE_WRITE));
    }
}

static void pop(bool discards) {
    refuse_inside_handler();
    OutputBuffer *buffer = top;
    String *text = drain(buffer, PHASE_FINAL | (discards ? PHASE_CLEAN : 0));
    top = buffer->beneath;
    if (!top) output_hook = NULL;
    if (discards) string_release(text);
    else pass_down(buffer, text);
    value_release(buffer->handler.value);
    string_release(buffer->name);
    heap_free(buffer);
}

static void end_all(void) {
    running = NULL;
    while (top) pop(false);
}

void php___output_start(Value callback, String *name, int64_t chunk_size, int64_t flags) {
    refuse_inside_handler();
    OutputBuffer *buffer = heap_allocate(sizeof *buffer);
    *buffer = (OutputBuffer){.handler = callback_keep(callback),
                             .name = string_retain(name),
                             .chunk_size = chunk_size > 0 ? chunk_size : 0,
                             .flags = (flags & 0xff0) | (callback.tag == TAG_NULL ? 0 : USER_HANDLER),
                             .level = top ? top->level + 1 : 0,
                             .beneath = top};
    top = buffer;
    output_hook = write_to_top;
    finish_output_hook = end_all;
}

static bool may(int64_t ability, const char *verb, const char *if_none) {
    if (!top) raise_builtin_error(E_NOTICE, "%s", if_none);
    else if (top->flags & ability) return true;
    else raise_builtin_error(E_NOTICE, "Failed to %s buffer of %s (%d)", verb, top->name->data, (int)top->level);
    return false;
}

static const char nothing_to_delete[] = "Failed to delete buffer. No buffer to delete";
static const char nothing_to_send[] = "Failed to delete and flush buffer. No buffer to delete or flush";

bool php_ob_flush(void) {
    if (!may(FLUSHABLE, "flush", "Failed to flush buffer. No buffer to flush")) return false;
    refuse_inside_handler();
    pass_down(top, drain(top, PHASE_FLUSH));
    return true;
}

bool php_ob_clean(void) {
    if (!may(CLEANABLE, "delete", nothing_to_delete)) return false;
    refuse_inside_handler();
    string_release(drain(top, PHASE_CLEAN));
    return true;
}

bool php_ob_end_flush(void) { return may(REMOVABLE, "send", nothing_to_send) && (pop(false), true); }
bool php_ob_end_clean(void) { return may(REMOVABLE, "discard", nothing_to_delete) && (pop(true), true); }
Value php_ob_get_contents(void) { return top ? string_value(contents(top)) : FALSE_VALUE; }
Value php_ob_get_length(void) { return top ? int_value(top->text.length) : FALSE_VALUE; }
int64_t php_ob_get_level(void) { return top ? top->level + 1 : 0; }

Value php_ob_get_flush(void) {
    Value text = php_ob_get_contents();
    if (!php_ob_end_flush() && top) may(REMOVABLE, "delete", "");
    return text;
}

Value php_ob_get_clean(void) {
    Value text = php_ob_get_contents();
    if (top && !php_ob_end_clean()) may(REMOVABLE, "delete", nothing_to_delete);
    return text;
}

// The innermost first.
Array *php___output_statuses(void) {
    enum { PAGE = 4096, DEFAULT_SIZE = 16384 };
    Array *statuses = array_new(0);
    for (OutputBuffer *buffer = top; buffer; buffer = buffer->beneath) {
        int64_t step = buffer->chunk_size > 1 ? (buffer->chunk_size + PAGE - 1) / PAGE * PAGE : DEFAULT_SIZE;
        Array *status = array_new_hash(7);
        array_set_string(status, LITERAL("name"), string_value(string_retain(buffer->name)));
        array_set_string(status, LITERAL("type"), int_value(buffer->flags & USER_HANDLER));
        array_set_string(status, LITERAL("flags"), int_value(buffer->flags));
        array_set_string(status, LITERAL("level"), int_value(buffer->level));
        array_set_string(status, LITERAL("chunk_size"), int_value(buffer->chunk_size));
        array_set_string(status, LITERAL("buffer_size"), int_value((buffer->text.length / step + 1) * step));
        array_set_string(status, LITERAL("buffer_used"), int_value(buffer->text.length));
        array_push(statuses, array_value(status));
    }
    return statuses;
}

// Null if it is callable.
Value php___why_not_callable(Value callback) {
    Callee callee;
    String *why_not = NULL;
    return callable_resolve(callback, &callee, &why_not) || !why_not ? NULL_VALUE : string_value(why_not);
}
