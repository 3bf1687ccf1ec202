// libmagic, with the build machine's database, which src/toolchain/magic-data.ts compresses into a header.
#include "../pcre/pattern.h"

#include <magic-data.h>
#include <magic.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// These stand in for the C library's, which only libmagic calls. PHP too runs its patterns on PCRE2, which is many
// times as fast. One that does not compile matches nothing.

static pcre2_code *code_in(const regex_t *regex) {
    pcre2_code *code;
    memcpy(&code, regex, sizeof code);
    return code;
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
    uint32_t options = (flags & REG_NEWLINE ? PCRE2_MULTILINE : 0) | (flags & REG_ICASE ? PCRE2_CASELESS : 0);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &(int){0}, &(size_t){0}, NULL);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    memcpy(regex, &code, sizeof code);
    return 0;
}

// libmagic asks for no more than the whole match.
int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t matches[count], int flags) {
    static pcre2_match_data *found;
    (void)flags;
    if (!found) found = pcre2_match_data_create(1, NULL);
    if (pcre2_match(code_in(regex), (PCRE2_SPTR)text, strlen(text), 0, 0, found, NULL) < 0) return REG_NOMATCH;
    size_t *ends = pcre2_get_ovector_pointer(found);
    if (count) matches[0] = (regmatch_t){ends[0], ends[1]};
    return 0;
}

void regfree(regex_t *regex) { pcre2_code_free(code_in(regex)); }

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
    output_flush();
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
