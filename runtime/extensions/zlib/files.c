// A gzip file as a stream over another stream. One that is not compressed is read as it is.
#include "../standard/text.h"
#include "../streams/stream.h"

#include <stdio.h>
#include <zlib.h>

enum { GZIP_WINDOW = 31, BUFFER_SIZE = 32768, LARGEST_STEP = 1 << 30 };

typedef enum { AT_FILE_START, IN_PLAIN_TEXT, IN_MEMBER, AFTER_MEMBER, FINISHED, DAMAGED, WRITING } Phase;

typedef struct {
    z_stream zlib;
    Value file;
    Phase phase;
    int64_t position, origin; // `origin` is where the file stood when it was opened
    Bytef buffer[BUFFER_SIZE];
} Gzip;

// NULL if it was closed first, as it may be at the end of the program.
static Stream *file_of(Gzip *gzip) { return as_resource(gzip->file)->pointer; }

static bool has_input(Gzip *gzip, uInt wanted) {
    z_stream *zlib = &gzip->zlib;
    while (zlib->avail_in < wanted && file_of(gzip)) {
        if (zlib->avail_in) memmove(gzip->buffer, zlib->next_in, zlib->avail_in);
        zlib->next_in = gzip->buffer;
        int64_t count = stream_read(file_of(gzip), (char *)gzip->buffer + zlib->avail_in, BUFFER_SIZE - zlib->avail_in);
        if (count <= 0) break;
        zlib->avail_in += count;
    }
    return zlib->avail_in >= wanted;
}

// A file may hold several members, one after another. Anything else after the first is ignored.
static void find_member(Gzip *gzip) {
    bool is_member = has_input(gzip, 2) && gzip->zlib.next_in[0] == 0x1f && gzip->zlib.next_in[1] == 0x8b;
    if (is_member) inflateReset(&gzip->zlib);
    gzip->phase = is_member ? IN_MEMBER : gzip->phase == AT_FILE_START ? IN_PLAIN_TEXT : FINISHED;
}

static int64_t read_gzip(Stream *stream, char *into, int64_t size) {
    Gzip *gzip = stream->state;
    z_stream *zlib = &gzip->zlib;
    if (gzip->phase == WRITING) return -1;
    zlib->next_out = (Bytef *)into;
    zlib->avail_out = size = smaller(size, LARGEST_STEP);
    while (zlib->avail_out && gzip->phase < FINISHED) {
        if (gzip->phase == AT_FILE_START || gzip->phase == AFTER_MEMBER) {
            find_member(gzip);
        } else if (gzip->phase == IN_MEMBER) {
            has_input(gzip, 1);
            int status = inflate(zlib, Z_NO_FLUSH);
            if (status == Z_STREAM_END) gzip->phase = AFTER_MEMBER;
            else if (status != Z_OK) gzip->phase = status == Z_BUF_ERROR ? FINISHED : DAMAGED;
        } else if (has_input(gzip, 1)) {
            uInt count = smaller(zlib->avail_in, zlib->avail_out);
            memcpy(zlib->next_out, zlib->next_in, count);
            zlib->next_in += count, zlib->avail_in -= count;
            zlib->next_out += count, zlib->avail_out -= count;
        } else {
            gzip->phase = FINISHED;
        }
    }
    if (gzip->phase == DAMAGED && zlib->avail_out == size) return -1;
    stream->is_at_end = zlib->avail_out > 0;
    gzip->position += size - zlib->avail_out;
    return size - zlib->avail_out;
}

// Output gathers in the buffer until that is full, or until a flush.
static bool compress_input(Gzip *gzip, int flush) {
    z_stream *zlib = &gzip->zlib;
    for (bool is_full = true; is_full;) {
        deflate(zlib, flush);
        is_full = zlib->avail_out == 0;
        if (!is_full && flush == Z_NO_FLUSH) break;
        int64_t length = BUFFER_SIZE - zlib->avail_out;
        zlib->next_out = gzip->buffer;
        zlib->avail_out = BUFFER_SIZE;
        if (!file_of(gzip) || stream_write(file_of(gzip), (char *)gzip->buffer, length) != length) return false;
    }
    return true;
}

static int64_t write_gzip(Stream *stream, const char *bytes, int64_t length) {
    Gzip *gzip = stream->state;
    if (gzip->phase != WRITING) return 0;
    gzip->zlib.next_in = (Bytef *)bytes;
    gzip->zlib.avail_in = length = smaller(length, LARGEST_STEP);
    bool is_written = compress_input(gzip, Z_NO_FLUSH);
    gzip->zlib.avail_in = 0;
    gzip->position += length;
    return is_written ? length : -1;
}

static void flush_gzip(Stream *stream) {
    Gzip *gzip = stream->state;
    if (gzip->phase == WRITING) compress_input(gzip, Z_SYNC_FLUSH);
}

// Moving back starts again from the top. Moving on reads, or writes zeros.
static int64_t seek_gzip(Stream *stream, int64_t offset, int whence) {
    Gzip *gzip = stream->state;
    if (whence == SEEK_END) return raise_builtin_error(E_WARNING, "SEEK_END is not supported"), -1;
    if (offset < gzip->position) {
        if (offset < 0 || gzip->phase == WRITING || !file_of(gzip)) return -1;
        if (stream_seek(file_of(gzip), gzip->origin, SEEK_SET) < 0) return -1;
        gzip->phase = AT_FILE_START;
        gzip->position = gzip->zlib.avail_in = 0;
    }
    char gap[4096] = {0};
    for (int64_t count = 1; count > 0 && gzip->position < offset;) {
        int64_t size = smaller(offset - gzip->position, sizeof gap);
        count = gzip->phase == WRITING ? write_gzip(stream, gap, size) : read_gzip(stream, gap, size);
    }
    return gzip->position = offset;
}

static void close_gzip(Stream *stream) {
    Gzip *gzip = stream->state;
    if (stream->was_written) flush_gzip(stream);
    if (gzip->phase == WRITING) compress_input(gzip, Z_FINISH);
    (gzip->phase == WRITING ? deflateEnd : inflateEnd)(&gzip->zlib);
    value_release(gzip->file);
    heap_free(gzip);
}

Value php___gzip_stream(Value file, bool writes, int64_t level, int64_t strategy, Array *properties) {
    static const StreamKind gzip_kind = {read_gzip,  write_gzip,          seek_gzip,
                                         close_gzip, .reads_fully = true, .flush = flush_gzip};
    Gzip *gzip = memset(heap_allocate(sizeof *gzip), 0, offsetof(Gzip, buffer));
    gzip->file = value_retain(file);
    gzip->origin = file_of(gzip)->position;
    gzip->phase = writes ? WRITING : AT_FILE_START;
    if (writes) deflateInit2(&gzip->zlib, level, Z_DEFLATED, GZIP_WINDOW, 8, strategy);
    else inflateInit2(&gzip->zlib, GZIP_WINDOW);
    gzip->zlib.next_out = gzip->buffer;
    gzip->zlib.avail_out = BUFFER_SIZE;
    Value handle = stream_new(&gzip_kind, properties);
    stream_of(handle, 1)->state = gzip;
    return handle;
}
