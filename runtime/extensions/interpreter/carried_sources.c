// The files that the executable carries in compressed form.
#include "load.h"

#include <zlib.h>

String *content_unpack(String *content, int64_t unpacked_size) {
    String *text = string_allocate(unpacked_size);
    uLongf size = unpacked_size;
    if (uncompress((Bytef *)text->data, &size, (const Bytef *)content->data, content->length) != Z_OK)
        raise_fatal("A file in the executable is damaged");
    return text;
}
