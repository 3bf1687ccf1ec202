// A stream: a read buffer and a position over a few operations of its kind.
//
// Bytes move in C. What a stream says about itself is in `properties`, which the PHP half of the library reads and
// writes; that half also has the filters and the program's own wrappers.
#pragma once

#include "core/process.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Stream Stream;

typedef struct {
    int64_t (*read)(Stream *stream, char *into, int64_t size);           // -1 on failure; sets `is_at_end` itself
    int64_t (*write)(Stream *stream, const char *bytes, int64_t length); // NULL if it is not writable
    int64_t (*seek)(Stream *stream, int64_t offset, int whence);         // the new position, or -1
    void (*close)(Stream *stream);
    bool (*has_ended)(Stream *stream); // asked by feof() when nothing is buffered
    bool reads_fully;                  // a read goes on until it has all that was asked for, and skips the buffer
    void (*flush)(Stream *stream);     // or NULL
} StreamKind;

enum { FILTER_READ = 1, FILTER_WRITE = 2 };
enum { FLUSH_NONE, FLUSH_INCREMENTAL, FLUSH_CLOSE };

struct Stream {
    char *buffer;
    int64_t start, end, capacity; // the unread part of the buffer
    int64_t position, chunk_size;
    const StreamKind *kind;
    int descriptor; // or -1
    int filtered;   // FILTER_ bits
    bool is_at_end, is_seekable, is_regular, is_socket, is_blocking, has_timed_out, was_written, is_busy;
    int64_t timeout; // of a socket, in milliseconds
    String *memory;  // the content of a stream in memory
    int64_t memory_length, memory_position;
    bool appends, ends_early;
    uint64_t inode;     // of a regular file
    int64_t spill_size; // at which a stream in memory moves to a file, or zero
    void *state;        // for a kind that is defined elsewhere
    Array *properties;
    Resource *resource;
    Stream *older, *newer;
};

extern int last_errno;
extern int64_t file_changes; // counts what may have changed a file, and so makes the stat cache stale
extern Class *filters_class; // set once a filter has been attached

Value stream_new(const StreamKind *kind, Array *properties);
Value stream_from_descriptor(int descriptor, Array *properties);
void stream_attach_descriptor(Stream *stream, int descriptor); // whatever kind of stream it was
COLD Stream *stream_refuse(Value handle, int64_t position);
extern const char stream_type_name[];

// NULL if it throws.
static inline Stream *stream_of(Value handle, int64_t position) {
    if (likely(handle.tag == TAG_RESOURCE && as_resource(handle)->type_name == stream_type_name)) {
        return as_resource(handle)->pointer;
    }
    return stream_refuse(handle, position);
}

int64_t stream_fill(Stream *stream); // how many bytes it added to the buffer, or -1
int64_t stream_read(Stream *stream, char *into, int64_t size);
String *stream_read_line(Stream *stream, int64_t limit); // NULL at the end; a negative limit is none
String *stream_read_all(Stream *stream, int64_t limit);
int64_t stream_write(Stream *stream, const char *bytes, int64_t length);
int64_t stream_seek(Stream *stream, int64_t offset, int whence); // 0 or -1
void stream_flush_filters(Stream *stream, int64_t flush);
Value library_call(Class *class, String *method, int64_t count, const Value *args); // a static method
Value status_to_array(const struct stat *status);

static inline bool note_outcome(int64_t result) {
    if (result < 0) last_errno = errno;
    return result >= 0;
}

// These go around a system call, and hand over pending output before it is made. `changed` is for one that may change
// a file.
#define succeeded(call) (output_flush(), note_outcome(call))
#define changed(call) (file_changes++, succeeded(call))

static inline Value int_or_false(int64_t result) { return result < 0 ? FALSE_VALUE : int_value(result); }
static inline Value string_or_false(OWNED String *string) { return string ? string_value(string) : FALSE_VALUE; }
