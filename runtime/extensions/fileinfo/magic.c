// libmagic, with the build machine's database, which src/toolchain/magic-data.ts compresses into a header.
#include "php.h"

#include <magic-data.h>
#include <magic.h>
#include <stdlib.h>
#include <zlib.h>

static magic_t carried_database(void) {
    static magic_t magic;
    static void *database;
    if (magic) return magic;
    uLongf length = MAGIC_DATABASE_SIZE;
    size_t size = length;
    if (!(database = malloc(size))) raise_fatal("Out of memory for the magic database");
    uncompress(database, &length, (const Bytef *)magic_pack, sizeof magic_pack - 1);
    magic = magic_open(MAGIC_NONE);
    if (magic_load_buffers(magic, &database, &size, 1))
        raise_fatal("The magic database that this program was built with is for another version of libmagic");
    return magic;
}

static void close_database(Resource *resource) { magic_close(resource->pointer); }

Value php___magic_load(String *path) {
    magic_t magic = magic_open(MAGIC_NONE);
    if (magic_load(magic, path->data)) return magic_close(magic), NULL_VALUE;
    Resource *resource = resource_new("magic", magic, close_database);
    last_resource_id--; // the program's own resources keep PHP's numbers
    return resource_value(resource);
}

Value php___magic_describe(Value database, String *bytes, int64_t flags) {
    magic_t magic = database.tag == TAG_RESOURCE ? as_resource(database)->pointer : carried_database();
    // Looking inside compressed data would start other programs.
    magic_setflags(magic, flags & ~(MAGIC_COMPRESS | MAGIC_DEBUG));
    const char *description = magic_buffer(magic, bytes->data, bytes->length);
    if (description) return string_value(string_from_c(description));
    raise_builtin_error(E_WARNING, "Failed identify data %d:%s", magic_errno(magic), magic_error(magic));
    return FALSE_VALUE;
}
