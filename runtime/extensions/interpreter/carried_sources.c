// The files of packages that the executable carries as compressed source.
#include "core/loaded.h"

#include <zlib.h>

String *carried_source_unpack(const LoadedFile *file) {
    String *source = string_allocate(file->size);
    uLongf size = file->size;
    if (uncompress((Bytef *)source->data, &size, (const Bytef *)file->content->data, file->content->length) != Z_OK)
        raise_fatal("Cannot unpack %s", file->file.key->data);
    return source;
}
