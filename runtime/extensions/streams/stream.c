// Buffered reading, writing and seeking, the same for every kind of stream.
#include "stream.h"

#include <stdio.h>

enum { DEFAULT_CHUNK = 8192, LARGE_CHUNK = 65536 };

const char stream_type_name[] = "stream";
int last_errno;
int64_t file_changes;
Class *filters_class;
static Stream *newest_stream;

Value library_call(Class *class, String *method, int64_t count, const Value *args) {
    Function *function = class_method(class_ready(class), method);
    return callee_call((Callee){(int64_t)function, (uint64_t) class}, count, args);
}

static void close_stream(Resource *resource) {
    Stream *stream = resource->pointer;
    Object *thrown = op_exception_take();
    stream->is_busy = true;
    stream_flush_filters(stream, FLUSH_CLOSE);
    if (stream->kind->close) stream->kind->close(stream);
    if (stream->filtered)
        value_release(library_call(filters_class, LITERAL("close"), 1, (Value[]){resource_value(resource)}));
    if (stream->older) stream->older->newer = stream->newer;
    *(stream->newer ? &stream->newer->older : &newest_stream) = stream->older;
    resource_close(resource);
    array_release(stream->properties);
    if (stream->buffer) heap_free(stream->buffer);
    heap_free(stream);
    Object *later = op_exception_take();
    if (thrown) throw_object(thrown);
    if (later) throw_object(later);
}

// The system closes the rest, but these have PHP code to run or a child to wait for.
static void close_open_streams(void) {
    for (Stream *stream = newest_stream; stream;) {
        bool has_child = array_get_string(stream->properties, LITERAL("child")).tag != TAG_UNDEF;
        if (stream->is_busy || (!stream->filtered && stream->descriptor >= 0 && !has_child)) {
            stream = stream->older;
        } else {
            Value handle = value_retain(resource_value(stream->resource));
            resource_close(stream->resource);
            value_release(handle);
            stream = newest_stream;
        }
    }
}

Value stream_new(const StreamKind *kind, Array *properties) {
    Stream *stream = heap_allocate(sizeof *stream);
    *stream = (Stream){.kind = kind,
                       .descriptor = -1,
                       .chunk_size = DEFAULT_CHUNK,
                       .is_seekable = kind->seek,
                       .is_blocking = true,
                       .properties = array_retain(properties),
                       .older = newest_stream};
    if (newest_stream) newest_stream->newer = stream;
    newest_stream = stream;
    close_streams_hook = close_open_streams;
    return resource_value(stream->resource = resource_new(stream_type_name, stream, close_stream));
}

Array *php___open_streams(void) {
    Array *streams = array_new(0);
    for (Stream *stream = newest_stream; stream; stream = stream->older) {
        array_set_int(streams, stream->resource->id, value_retain(resource_value(stream->resource)));
    }
    return streams;
}

Stream *stream_refuse(Value handle, int64_t position) {
    if (handle.tag == TAG_RESOURCE) throw_argument_error(&class_TypeError, position, "must be an open stream resource");
    else
        throw_argument_error(&class_TypeError, position, "must be of type resource, %s given",
                             value_given_name(handle));
    return NULL;
}

static char *make_room(Stream *stream, int64_t size) {
    if (stream->start && stream->capacity - stream->end < size) {
        memmove(stream->buffer, stream->buffer + stream->start, stream->end -= stream->start);
        stream->start = 0;
    }
    if (stream->capacity - stream->end < size || !stream->buffer) {
        stream->capacity = stream->end * 2 + size + 1;
        stream->buffer =
            stream->buffer ? heap_reallocate(stream->buffer, stream->capacity) : heap_allocate(stream->capacity);
    }
    return stream->buffer + stream->end;
}

static void add_to_buffer(Stream *stream, String *bytes) {
    memcpy(make_room(stream, bytes->length), bytes->data, bytes->length);
    stream->end += bytes->length;
}

// A string, or false if a filter failed.
static Value filter(Stream *stream, String *method, const char *bytes, int64_t length, int64_t flush) {
    Value args[] = {resource_value(stream->resource), string_value(string_new(bytes, length)), int_value(flush)};
    bool was_busy = stream->is_busy;
    stream->is_busy = true;
    Value result = library_call(filters_class, method, 3, args);
    stream->is_busy = was_busy;
    value_release(args[1]);
    return result;
}

static int64_t fill_through_filters(Stream *stream) {
    int64_t added = 0;
    char chunk[DEFAULT_CHUNK];
    for (int64_t count = 1; count > 0 && !added && !stream->is_at_end;) {
        count =
            stream->kind->read(stream, chunk, stream->chunk_size < DEFAULT_CHUNK ? stream->chunk_size : DEFAULT_CHUNK);
        if (count < 0) return -1;
        Value output = filter(stream, LITERAL("read"), chunk, count,
                              stream->is_at_end ? FLUSH_CLOSE
                              : count           ? FLUSH_NONE
                                                : FLUSH_INCREMENTAL);
        if (output.tag != TAG_STRING) {
            stream->is_at_end = true;
            return -1;
        }
        add_to_buffer(stream, as_string(output));
        added = as_string(output)->length;
        value_release(output);
    }
    return added;
}

int64_t stream_fill(Stream *stream) {
    if (stream->start == stream->end) stream->start = stream->end = 0;
    if (stream->filtered & FILTER_READ) return fill_through_filters(stream);
    int64_t size =
        stream->is_regular && stream->position >= LARGE_CHUNK && stream->capacity ? LARGE_CHUNK : stream->chunk_size;
    int64_t count = stream->kind->read(stream, make_room(stream, size), size);
    if (count > 0) stream->end += count;
    return count;
}

static BORROWED const char *consume(Stream *stream, int64_t length) {
    stream->start += length;
    stream->position += length;
    return stream->buffer + stream->start - length;
}

static int64_t read_direct(Stream *stream, char *into, int64_t size) {
    int64_t count = stream->kind->read(stream, into, size);
    if (count > 0) stream->position += count;
    return count;
}

int64_t stream_read(Stream *stream, char *into, int64_t size) {
    int64_t done = 0;
    for (bool may_fetch = true; done < size;) {
        int64_t count = stream->end - stream->start;
        if (count) {
            if (count > size - done) count = size - done;
            memcpy(into + done, consume(stream, count), count);
            done += count;
            may_fetch &= stream->descriptor < 0 || stream->is_regular; // it could wait, with bytes to give
            continue;
        }
        if (!may_fetch) break;
        bool is_direct =
            stream->kind->reads_fully || stream->chunk_size == 1 || (stream->is_regular && size - done > DEFAULT_CHUNK);
        if (is_direct && !(stream->filtered & FILTER_READ)) {
            count = read_direct(stream, into + done, size - done);
            if (count > 0) done += count;
        } else {
            count = stream_fill(stream);
        }
        if (count <= 0) return done ? done : count;
        may_fetch = stream->kind->reads_fully || stream->is_regular;
    }
    return done;
}

String *stream_read_line(Stream *stream, int64_t limit) {
    int64_t length = 0;
    for (;;) {
        int64_t available = stream->end - stream->start;
        if (limit >= 0 && available > limit) available = limit;
        const char *line = stream->buffer + stream->start;
        const char *newline = available > length ? memchr(line + length, '\n', available - length) : NULL;
        length = newline ? newline + 1 - line : available;
        if (newline || length == limit || (stream->is_at_end && !stream->is_regular) || stream_fill(stream) <= 0) break;
    }
    return length ? string_new(consume(stream, length), length) : NULL;
}

String *stream_read_all(Stream *stream, int64_t limit) {
    struct stat status;
    int64_t step = DEFAULT_CHUNK;
    if (stream->is_regular && !fstat(stream->descriptor, &status) && status.st_size > stream->position) {
        step += status.st_size - stream->position;
    }
    if (stream->memory && stream->memory_length > stream->position) step += stream->memory_length - stream->position;
    Builder text = {0};
    while (text.length != limit) {
        if (step < DEFAULT_CHUNK) step = text.length / 2 + DEFAULT_CHUNK;
        if (limit >= 0 && step > limit - text.length) step = limit - text.length;
        // Without a limit no byte is left over, so a pipe or a socket need not go through the buffer in small chunks.
        bool is_direct = limit < 0 && stream->descriptor >= 0 && stream->start == stream->end && !stream->filtered;
        int64_t count = (is_direct ? read_direct : stream_read)(stream, builder_reserve(&text, step), step);
        step -= count;
        if (count <= 0) break;
        text.length += count;
        if (stream->is_at_end && stream->start == stream->end && (limit >= 0 || stream->is_regular)) break;
    }
    return builder_finish(&text);
}

static int64_t write_unfiltered(Stream *stream, const char *bytes, int64_t length) {
    if (stream->start != stream->end && stream->is_seekable) {
        stream->start = stream->end = 0;
        stream->kind->seek(stream, stream->position, SEEK_SET);
    }
    int64_t done = 0;
    while (done < length) {
        int64_t count = stream->kind->write(stream, bytes + done, length - done);
        if (count <= 0) return done ? done : count;
        done += count;
        stream->position += count;
        stream->was_written = true;
    }
    return done;
}

// How many bytes the first filter took, or -1.
static int64_t write_filtered(Stream *stream, const char *bytes, int64_t length, int64_t flush) {
    Value result = filter(stream, LITERAL("write"), bytes, length, flush);
    if (result.tag != TAG_ARRAY) return -1;
    String *output = as_string(array_get_int(as_array(result), 0));
    int64_t consumed = array_get_int(as_array(result), 1).bits;
    if (write_unfiltered(stream, output->data, output->length) < 0) consumed = -1;
    value_release(result);
    return consumed;
}

int64_t stream_write(Stream *stream, const char *bytes, int64_t length) {
    if (!length) return 0;
    if (unlikely(!stream->kind->write)) {
        raise_builtin_error(E_NOTICE, "Stream is not writable");
        return -1;
    }
    if (unlikely(stream->filtered & FILTER_WRITE)) return write_filtered(stream, bytes, length, FLUSH_NONE);
    return write_unfiltered(stream, bytes, length);
}

void stream_flush_filters(Stream *stream, int64_t flush) {
    if ((stream->filtered & FILTER_WRITE) && stream->kind->write) write_filtered(stream, "", 0, flush);
}

// Takes what filters have let go of outside a read or a write, and notes the directions that are still filtered.
void php___stream_filtered(Value handle, int64_t directions, String *read, String *written) {
    Stream *stream = stream_of(handle, 1);
    if (!stream) return;
    stream->filtered = directions;
    add_to_buffer(stream, read);
    if (stream->kind->write) write_unfiltered(stream, written->data, written->length);
}

String *php___stream_take_buffer(Value handle) {
    Stream *stream = stream_of(handle, 1);
    if (!stream) return NULL;
    String *unread = string_new(stream->buffer ? stream->buffer + stream->start : "", stream->end - stream->start);
    stream->start = stream->end = 0;
    return unread;
}

static int64_t skip_forwards(Stream *stream, int64_t distance) {
    char skipped[1024];
    for (int64_t count; distance > 0; distance -= count) {
        if ((count = stream_read(stream, skipped, distance < 1024 ? distance : 1024)) <= 0) return -1;
    }
    stream->is_at_end = false;
    return 0;
}

int64_t stream_seek(Stream *stream, int64_t offset, int whence) {
    int64_t distance = whence == SEEK_CUR ? offset : whence == SEEK_SET ? offset - stream->position : 0;
    if (distance > 0 && distance <= stream->end - stream->start) return skip_forwards(stream, distance);
    if (!stream->is_seekable) {
        if (whence == SEEK_CUR && offset > 0) return skip_forwards(stream, offset);
        raise_builtin_error(E_WARNING, "Stream does not support seeking");
        return -1;
    }
    stream_flush_filters(stream, FLUSH_INCREMENTAL);
    if (whence == SEEK_CUR && __builtin_add_overflow(stream->position, offset, &offset)) offset = INT64_MAX;
    int64_t position = stream->kind->seek(stream, offset, whence == SEEK_CUR ? SEEK_SET : whence);
    if (position < 0) return -1;
    stream->position = position;
    stream->start = stream->end = 0;
    stream->is_at_end = false;
    return 0;
}

Value php_stream_get_line(Value handle, int64_t limit, String *ending) {
    Stream *stream = stream_of(handle, 1);
    if (stream && limit < 0) throw_argument_error(&class_ValueError, 2, "must be greater than or equal to 0");
    if (pending_exception) return NULL_VALUE;
    if (!limit) limit = DEFAULT_CHUNK;
    int64_t searched = 0, available;
    do {
        available = stream->end - stream->start < limit ? stream->end - stream->start : limit;
        for (; ending->length && searched + ending->length <= available; searched++) {
            const char *candidate = stream->buffer + stream->start + searched;
            if (*candidate != ending->data[0] || memcmp(candidate, ending->data, ending->length)) continue;
            return string_value(string_new(consume(stream, searched + ending->length), searched));
        }
    } while (available < limit && !(stream->is_at_end && stream->descriptor < 0) && stream_fill(stream) > 0);
    if (!available || (available < limit && !stream->is_at_end)) return FALSE_VALUE;
    return string_value(string_new(consume(stream, available), available));
}
