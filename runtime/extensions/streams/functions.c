// The builtins that work on an open stream, and resources whose state is a PHP value.
#include "stream.h"

#include <stdio.h>

#define STREAM(handle, failure)                                                                                        \
    ({                                                                                                                 \
        Stream *found = stream_of(handle, 1);                                                                          \
        if (!found) return failure;                                                                                    \
        found;                                                                                                         \
    })

static Value refuse_length(void) {
    throw_argument_error(&class_ValueError, 2, "must be greater than 0");
    return NULL_VALUE;
}

Value php_fgets(Value handle, Value length) {
    Stream *stream = STREAM(handle, NULL_VALUE);
    if (length.tag == TAG_INT && length.bits <= 0) return refuse_length();
    return string_or_false(stream_read_line(stream, length.tag == TAG_INT ? length.bits - 1 : -1));
}

Value php_fgetc(Value handle) {
    char byte;
    return stream_read(STREAM(handle, NULL_VALUE), &byte, 1) == 1 ? string_value(string_new(&byte, 1)) : FALSE_VALUE;
}

Value php_fread(Value handle, int64_t length) {
    enum { LARGEST_GUESS = 1 << 20 };
    Stream *stream = STREAM(handle, NULL_VALUE);
    if (length <= 0) return refuse_length();
    if (length > LARGEST_GUESS && (stream->is_regular || stream->memory))
        return string_value(stream_read_all(stream, length));
    if (length > LARGEST_GUESS) length = LARGEST_GUESS;
    String *bytes = string_allocate(length);
    int64_t count = stream_read(stream, bytes->data, length);
    if (count >= 0) return string_value(string_resize(bytes, count));
    string_release(bytes);
    return FALSE_VALUE;
}

Value php_fwrite(Value handle, String *data, Value length) {
    int64_t count = length.tag != TAG_INT || length.bits > data->length ? data->length
                    : length.bits < 0                                   ? 0
                                                                        : length.bits;
    return int_or_false(stream_write(STREAM(handle, NULL_VALUE), data->data, count));
}

bool php_feof(Value handle) {
    Stream *stream = STREAM(handle, false);
    if (stream->start != stream->end) return false;
    if (!stream->is_at_end && stream->kind->has_ended) stream->is_at_end = stream->kind->has_ended(stream);
    return stream->is_at_end;
}

Value php_ftell(Value handle) { return int_or_false(STREAM(handle, NULL_VALUE)->position); }
int64_t php_fseek(Value handle, int64_t offset, int64_t whence) {
    return stream_seek(STREAM(handle, 0), offset, whence);
}
bool php_rewind(Value handle) { return !stream_seek(STREAM(handle, false), 0, SEEK_SET); }
String *php___read_all(Value handle, int64_t limit) { return stream_read_all(STREAM(handle, NULL), limit); }

Array *php___read_lines(Value handle, bool drops_endings, bool skips_empty) {
    String *text = stream_read_all(STREAM(handle, NULL), -1);
    Array *lines = array_new(0);
    for (const char *line = text->data, *end = line + text->length, *next; line < end; line = next) {
        const char *newline = memchr(line, '\n', end - line), *stop = next = newline ? newline + 1 : end;
        if (newline && drops_endings) stop = newline - (newline > line && newline[-1] == '\r');
        if (stop > line || !skips_empty) array_push(lines, string_value(string_new(line, stop - line)));
    }
    string_release(text);
    return lines;
}

bool php___close_stream(Value handle) {
    if (STREAM(handle, false)->is_busy) return false;
    resource_close(as_resource(handle));
    return true;
}

void php___flush_stream(Value handle) {
    Stream *stream = STREAM(handle, );
    stream_flush_filters(stream, FLUSH_INCREMENTAL);
    if (stream->kind->flush) stream->kind->flush(stream);
    stream->was_written = false;
    if (stream->descriptor >= 0) output_flush();
}

Value php___stream_get(Value handle, String *name, int64_t position) {
    Stream *stream = stream_of(handle, position);
    Value value = stream ? array_get_string(stream->properties, name) : UNDEF_VALUE;
    return value.tag == TAG_UNDEF ? NULL_VALUE : value_retain(value);
}

void php___stream_set(Value handle, String *name, Value value) {
    Stream *stream = STREAM(handle, );
    array_set_string(stream->properties = array_own(stream->properties), name, value_retain(value));
}

int64_t php___descriptor(Value handle) { return STREAM(handle, -1)->descriptor; }

Array *php___stream_state(Value handle) {
    Stream *stream = STREAM(handle, NULL);
    Array *state = array_new_hash(5);
    array_set_string(state, LITERAL("timed_out"), bool_value(stream->has_timed_out));
    array_set_string(state, LITERAL("blocked"), bool_value(stream->is_blocking));
    array_set_string(state, LITERAL("unread_bytes"), int_value(stream->end - stream->start));
    array_set_string(state, LITERAL("seekable"), bool_value(stream->is_seekable));
    return state;
}

int64_t php___set_chunk_size(Value handle, int64_t size) {
    Stream *stream = STREAM(handle, 0);
    int64_t previous = stream->chunk_size;
    stream->chunk_size = size;
    return previous;
}

bool php___set_timeout(Value handle, int64_t milliseconds) {
    Stream *stream = STREAM(handle, false);
    if (!stream->is_socket) return false;
    stream->timeout = milliseconds < 0 || milliseconds > INT32_MAX ? INT32_MAX : milliseconds;
    return true;
}

static void release_state(Resource *resource) { value_release(ref_value(resource->pointer)); }

// `type` is a literal of the library, and so lasts.
Value php___resource_new(String *type, Value state) {
    return resource_value(resource_new(string_retain(type)->data, ref_new(value_retain(state)), release_state));
}

bool php___is_resource_of(Value handle, String *type) {
    return handle.tag == TAG_RESOURCE && !strcmp(as_resource(handle)->type_name, type->data);
}

Value php___resource_state(Value handle, String *type, int64_t position) {
    if (php___is_resource_of(handle, type)) return value_retain(((Ref *)as_resource(handle)->pointer)->value);
    if (handle.tag != TAG_RESOURCE) stream_refuse(handle, position);
    else
        throw_error(&class_TypeError, "%s(): supplied resource is not a valid %s resource", current_builtin_name(),
                    type->data);
    return NULL_VALUE;
}

void php___resource_update(Value handle, Value state) { ref_assign(as_resource(handle)->pointer, value_retain(state)); }
void php___resource_close(Value handle) { resource_close(as_resource(handle)); }

String *php_get_resource_type(Value handle) {
    if (handle.tag == TAG_RESOURCE) return string_from_c(as_resource(handle)->type_name);
    stream_refuse(handle, 1);
    return NULL;
}

int64_t php_get_resource_id(Value handle) {
    if (handle.tag == TAG_RESOURCE) return as_resource(handle)->id;
    stream_refuse(handle, 1);
    return 0;
}
