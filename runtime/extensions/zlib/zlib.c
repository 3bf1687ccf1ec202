// A zlib stream as the state of an object.
#include "../standard/text.h"

#include <stddef.h>
#include <stdlib.h>
#include <zlib.h>

enum { LARGEST_STEP = 1 << 30 }; // zlib counts in 32 bits

typedef struct {
    z_stream stream;
    bool inflates;
    int status;
} Zlib;

static Zlib *state_of(Object *object) { return NATIVE_STATE(Zlib, object); }

// A stream takes up to five large blocks. Given back to the system, their pages would cost the next stream more than
// compressing a short text does, so one stream's worth is kept.
enum { MOST_SPARES = 5 };

typedef struct {
    size_t size;
    max_align_t bytes[];
} Block;

static Block *spares[MOST_SPARES];

static void *block_take(void *unused, uInt count, uInt item_size) {
    (void)unused;
    size_t size = (size_t)count * item_size;
    for (int index = 0; index < MOST_SPARES; index++) {
        Block *spare = spares[index];
        if (spare && spare->size == size) return spares[index] = NULL, spare->bytes;
    }
    Block *block = malloc(sizeof *block + size);
    return block ? block->size = size, block->bytes : NULL;
}

static void block_return(void *unused, void *bytes) {
    (void)unused;
    static int next;
    free(spares[next]);
    spares[next] = (Block *)((char *)bytes - offsetof(Block, bytes));
    next = (next + 1) % MOST_SPARES;
}

static z_stream *new_stream(Object *object) {
    z_stream *stream = &state_of(object)->stream;
    stream->zalloc = block_take;
    stream->zfree = block_return;
    return stream;
}

static void zlib_free(Object *object) {
    Zlib *zlib = state_of(object);
    (zlib->inflates ? inflateEnd : deflateEnd)(&zlib->stream);
}

const NativeClass deflate_native = {.size = sizeof(Zlib),
                                    .free = zlib_free,
                                    .refusal = "Cannot directly construct DeflateContext, use deflate_init() instead"};
const NativeClass inflate_native = {.size = sizeof(Zlib),
                                    .free = zlib_free,
                                    .refusal = "Cannot directly construct InflateContext, use inflate_init() instead"};

bool zlib_start_deflating(Object *object, int64_t level, int64_t window, int64_t memory, int64_t strategy,
                          String *dictionary) {
    z_stream *stream = new_stream(object);
    if (deflateInit2(stream, level, Z_DEFLATED, window, memory, strategy) != Z_OK) return false;
    if (dictionary->length) deflateSetDictionary(stream, (Bytef *)dictionary->data, dictionary->length);
    return true;
}

bool zlib_start_inflating(Object *object, int64_t window, String *dictionary) {
    Zlib *zlib = state_of(object);
    zlib->inflates = true;
    if (inflateInit2(new_stream(object), window) != Z_OK) return false;
    if (dictionary->length && window < 0)
        inflateSetDictionary(&zlib->stream, (Bytef *)dictionary->data, dictionary->length);
    return true;
}

// Consumes the input, unless the stream ends or fails first, or the output exceeds `limit` (if that is not zero).
String *zlib_process(Object *object, String *input, int64_t flush, int64_t limit, String *dictionary) {
    Zlib *zlib = state_of(object);
    z_stream *stream = &zlib->stream;
    if (zlib->status == Z_STREAM_END) zlib->status = (zlib->inflates ? inflateReset : deflateReset)(stream);
    if (zlib->inflates && !input->length && flush != Z_FINISH) return string_retain(input);
    const Bytef *end = (Bytef *)string_end(input);
    stream->next_in = (Bytef *)input->data;
    Builder output = {0};
    do {
        int64_t room = smaller(larger(output.length, input->length) + 1024, LARGEST_STEP), left = end - stream->next_in;
        stream->avail_in = smaller(left, LARGEST_STEP);
        stream->next_out = (Bytef *)builder_reserve(&output, room);
        stream->avail_out = room;
        zlib->status = (zlib->inflates ? inflate : deflate)(stream, left > LARGEST_STEP ? Z_NO_FLUSH : flush);
        output.length += room - stream->avail_out;
        if (zlib->status == Z_NEED_DICT && dictionary->length) {
            zlib->status = inflateSetDictionary(stream, (Bytef *)dictionary->data, dictionary->length);
        }
        if (limit && output.length > limit) zlib->status = Z_MEM_ERROR;
    } while ((zlib->status == Z_OK && stream->next_in < end) ||
             ((zlib->status == Z_OK || zlib->status == Z_BUF_ERROR) && stream->avail_out == 0));
    return builder_finish(&output);
}

int64_t zlib_status(Object *object) { return state_of(object)->status; }
int64_t zlib_consumed(Object *object) { return state_of(object)->stream.total_in; }
String *zlib_error_text(int64_t status) { return string_from_c(zError(status)); }
String *zlib_version_text(void) { return string_from_c(zlibVersion()); }
int64_t zlib_version_number(void) { return ZLIB_VERNUM; }
