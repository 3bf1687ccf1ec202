// Streams whose operations are methods of the program's own wrapper, and the way in to filters. Both are in PHP.
#include "stream.h"

extern Class class___UserStreams, class___Filters;

static Value ask(Stream *stream, String *method, Value first, Value second) {
    Value args[] = {array_get_string(stream->properties, LITERAL("wrapper_data")), first, second};
    bool was_busy = stream->is_busy;
    stream->is_busy = true;
    Value answer = library_call(&class___UserStreams, method,
                                first.tag == TAG_UNDEF    ? 1
                                : second.tag == TAG_UNDEF ? 2
                                                          : 3,
                                args);
    stream->is_busy = was_busy;
    return answer;
}

static bool has_ended(Stream *stream) {
    return ask(stream, LITERAL("hasEnded"), UNDEF_VALUE, UNDEF_VALUE).tag != TAG_FALSE;
}

static int64_t read_user(Stream *stream, char *into, int64_t size) {
    Value data = ask(stream, LITERAL("read"), int_value(size), UNDEF_VALUE);
    if (data.tag != TAG_STRING) return -1;
    int64_t count = as_string(data)->length;
    memcpy(into, as_string(data)->data, count);
    value_release(data);
    if (has_ended(stream)) stream->is_at_end = true;
    return pending_exception ? -1 : count;
}

static int64_t write_user(Stream *stream, const char *bytes, int64_t length) {
    Value data = string_value(string_new(bytes, length < stream->chunk_size ? length : stream->chunk_size));
    Value count = ask(stream, LITERAL("write"), data, UNDEF_VALUE);
    value_release(data);
    return count.tag == TAG_INT ? count.bits : -1;
}

static int64_t seek_user(Stream *stream, int64_t offset, int whence) {
    Value position = ask(stream, LITERAL("seek"), int_value(offset), int_value(whence));
    if (position.tag == TAG_FALSE) stream->is_seekable = false;
    return position.tag == TAG_INT ? position.bits : -1;
}

static void close_user(Stream *stream) {
    bool is_folder = array_get_string(stream->properties, LITERAL("folder")).tag != TAG_UNDEF;
    ask(stream, LITERAL("close"), bool_value(is_folder), bool_value(stream->was_written));
}

Value php___user_stream(Array *properties) {
    static const StreamKind user_kind = {read_user, write_user, seek_user, close_user, .has_ended = has_ended};
    return stream_new(&user_kind, properties);
}

void php___enable_filters(void) { filters_class = &class___Filters; }
