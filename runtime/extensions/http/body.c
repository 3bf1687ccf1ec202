// The body of a response, as a layer that reports how much of it has come.
#include "../streams/layer.h"

extern Class class___Http;

typedef struct {
    Layer layer;
    int64_t received, expected;
} Progress;

static int64_t read_body(Stream *stream, char *into, int64_t size) {
    Progress *progress = (Progress *)stream->kind;
    bool was_at_end = stream->is_at_end, was_busy = stream->is_busy;
    stream->kind = progress->layer.below;
    int64_t count = stream->kind->read(stream, into, size);
    stream->kind = &progress->layer.kind;
    if (count <= 0 && was_at_end == stream->is_at_end) return count;
    if (count > 0) progress->received += count;
    Value args[] = {array_get_string(stream->properties, LITERAL("context")), bool_value(count <= 0),
                    int_value(progress->received), int_value(progress->expected)};
    stream->is_busy = true;
    value_release(library_call(&class___Http, LITERAL("progress"), 4, args));
    stream->is_busy = was_busy;
    return pending_exception ? -1 : count;
}

static void close_body(Stream *stream) {
    Progress *progress = (Progress *)stream->kind;
    stream->kind = progress->layer.below;
    heap_free(progress);
    stream->kind->close(stream);
}

// What is buffered has been received. A negative `expected` asks for no reports.
void php___begin_body(Value handle, int64_t expected) {
    Stream *stream = stream_of(handle, 1);
    if (!stream) return;
    stream->position = 0;
    if (expected < 0) return;
    Progress *progress = heap_allocate(sizeof *progress);
    *progress =
        (Progress){{{.read = read_body, .close = close_body}, stream->kind}, stream->end - stream->start, expected};
    stream->kind = &progress->layer.kind;
}
