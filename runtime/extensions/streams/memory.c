// Streams that need no descriptor: a string in memory, the program's output, and a folder's listing.
#define _GNU_SOURCE
#include "stream.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t read_memory(Stream *stream, char *into, int64_t size) {
    int64_t left = stream->memory_length - stream->memory_position, count = left < 0 ? 0 : left < size ? left : size;
    if (count) memcpy(into, stream->memory->data + stream->memory_position, count);
    stream->memory_position += count;
    stream->is_at_end = stream->ends_early ? count < size : !count;
    return count;
}

static void resize_memory(Stream *stream, int64_t length) {
    if (length > stream->memory->length || stream->memory->refcount > 1) {
        int64_t capacity = length + (length < (1LL << 32) ? length / 2 : 0);
        stream->memory = string_resize(stream->memory, capacity);
    }
    if (length > stream->memory_length)
        memset(stream->memory->data + stream->memory_length, 0, length - stream->memory_length);
    stream->memory_length = length;
}

// Makes php://temp a stream over a file that has no name.
static bool spill(Stream *stream) {
    String *folder = as_string(array_get_string(stream->properties, LITERAL("spill_folder")));
    String *path = string_printf("%s/phpXXXXXX", folder->data);
    int descriptor;
    if (succeeded(descriptor = mkostemp(path->data, O_CLOEXEC))) unlink(path->data);
    string_release(path);
    if (descriptor < 0 ||
        write_fully(descriptor, stream->memory->data, stream->memory_length) < stream->memory_length) {
        if (descriptor >= 0) close(descriptor);
        raise_builtin_error(E_WARNING,
                            "Unable to create temporary file, Check permissions in temporary files directory.");
        return false;
    }
    lseek(descriptor, stream->memory_position, SEEK_SET);
    string_release(stream->memory);
    stream->memory = NULL;
    stream->spill_size = 0;
    stream_attach_descriptor(stream, descriptor);
    return true;
}

void php___spill(Value handle) {
    Stream *stream = stream_of(handle, 1);
    if (stream && stream->spill_size) spill(stream);
}

static int64_t write_memory(Stream *stream, const char *bytes, int64_t length) {
    if (stream->spill_size && stream->memory_position >= stream->spill_size - length)
        return spill(stream) ? stream->kind->write(stream, bytes, length) : 0;
    if (stream->appends) stream->memory_position = stream->memory_length;
    int64_t end = stream->memory_position + length;
    if (end < 0) return -1;
    resize_memory(stream, end > stream->memory_length ? end : stream->memory_length);
    memcpy(stream->memory->data + stream->memory_position, bytes, length);
    stream->memory_position = end;
    return length;
}

static int64_t refuse_write(Stream *stream, const char *bytes, int64_t length) {
    (void)stream, (void)bytes, (void)length;
    return -1;
}

static int64_t seek_memory(Stream *stream, int64_t offset, int whence) {
    int64_t position = whence == SEEK_END ? stream->memory_length + offset : whence == SEEK_SET ? offset : -1;
    return position < 0 ? -1 : (stream->memory_position = position);
}

static void close_memory(Stream *stream) { string_release(stream->memory); }

enum { MEMORY_WRITABLE = 1, MEMORY_APPENDS = 2, MEMORY_ENDS_EARLY = 4, MEMORY_COMPLAINS = 8 };

static const StreamKind writable_kind = {read_memory, write_memory, seek_memory, close_memory, .reads_fully = true};
static const StreamKind readable_kind = {read_memory, refuse_write, seek_memory, close_memory, .reads_fully = true};
static const StreamKind complaining_kind = {read_memory, NULL, seek_memory, close_memory, .reads_fully = true};

Value php___stream_from_string(String *content, int64_t flags, Array *properties) {
    const StreamKind *kind = flags & MEMORY_WRITABLE    ? &writable_kind
                             : flags & MEMORY_COMPLAINS ? &complaining_kind
                                                        : &readable_kind;
    Value handle = stream_new(kind, properties);
    Stream *stream = as_resource(handle)->pointer;
    stream->memory = string_retain(content);
    stream->memory_length = content->length;
    stream->appends = flags & MEMORY_APPENDS;
    stream->ends_early = flags & MEMORY_ENDS_EARLY;
    Value spill_size = array_get_string(properties, LITERAL("spill_size"));
    if (spill_size.tag == TAG_INT && kind == &writable_kind) stream->spill_size = spill_size.bits ?: 1;
    return handle;
}

// Null if the stream cannot be truncated at all.
Value php___truncate(Value handle, int64_t size) {
    Stream *stream = stream_of(handle, 1);
    if (!stream || (!stream->memory && stream->descriptor < 0)) return NULL_VALUE;
    if (!stream->memory) return bool_value(changed(ftruncate(stream->descriptor, size)));
    if (stream->kind == &writable_kind) resize_memory(stream, size);
    return bool_value(stream->kind == &writable_kind);
}

Value php___stream_status(Value handle) {
    Stream *stream = stream_of(handle, 1);
    struct stat status;
    if (!stream) return FALSE_VALUE;
    output_flush_file(stream->inode);
    if (!stream->memory) return fstat(stream->descriptor, &status) ? FALSE_VALUE : status_to_array(&status);
    status = (struct stat){.st_dev = 12,
                           .st_mode = S_IFREG | (stream->kind == &writable_kind ? 0666 : 0444),
                           .st_nlink = 1,
                           .st_rdev = -1,
                           .st_size = stream->memory_length,
                           .st_blksize = -1,
                           .st_blocks = -1};
    return status_to_array(&status);
}

static int64_t read_nothing(Stream *stream, char *into, int64_t size) {
    (void)into, (void)size;
    stream->is_at_end = true;
    return -1;
}

static int64_t write_output(Stream *stream, const char *bytes, int64_t length) {
    (void)stream;
    output_write(bytes, length);
    return length;
}

Value php___output_stream(Array *properties) {
    static const StreamKind output_kind = {.read = read_nothing, .write = write_output};
    return stream_new(&output_kind, properties);
}

static int64_t rewind_listing(Stream *stream, int64_t offset, int whence) {
    (void)offset, (void)whence;
    return stream->memory_position = 0;
}

Value php___listing_stream(Array *properties) {
    static const StreamKind listing_kind = {.read = read_nothing, .seek = rewind_listing};
    return stream_new(&listing_kind, properties);
}

Value php___next_entry(Value handle) {
    Stream *stream = stream_of(handle, 1);
    if (!stream) return FALSE_VALUE;
    Value entry =
        array_get_int(as_array(array_get_string(stream->properties, LITERAL("entries"))), stream->memory_position++);
    return entry.tag == TAG_UNDEF ? FALSE_VALUE : value_retain(entry);
}
