// Adding, changing and reading the entries of an archive.
#include "archive.h"
#include "../streams/carried.h"

#include <stdio.h>

enum { OPEN_FILE_NOW = 1 << 30 };

static bool note_added(Object *this, zip_t *zip, int64_t index) {
    op_slot_assign(&this->slots[LAST_ID_SLOT], int_value(index), NULL, current_site);
    if (index >= 0) zip_error_clear(zip);
    return index >= 0;
}

// `place` is the name of a new entry, or the index of one to replace.
static bool put(Object *this, zip_t *zip, zip_source_t *source, Value place, int64_t flags) {
    if (!source) return false;
    if (place.tag == TAG_INT ? zip_file_replace(zip, place.bits, source, flags) == 0 && (zip_error_clear(zip), true)
                             : note_added(this, zip, zip_file_add(zip, as_string(place)->data, source, flags)))
        return true;
    zip_source_free(source);
    return false;
}

bool php_ZipArchive_addFromString(Object *this, String *name, String *content, int64_t flags) {
    USE_ARCHIVE(false);
    archive_keep(this, string_value(content));
    return put(this, zip, zip_source_buffer(zip, content->data, content->length, 0), string_value(name), flags);
}

bool php_ZipArchive___putFile(Object *this, String *path, Value place, int64_t start, int64_t length, int64_t flags) {
    USE_ARCHIVE(false);
    String *copy = carried_copy(path);
    const char *name = (copy ?: path)->data;
    struct stat status;
    bool exists = succeeded(stat(name, &status));
    FILE *file = exists && flags & OPEN_FILE_NOW ? fopen(name, "rbe") : NULL;
    zip_source_t *source = !exists ? NULL
                           : file  ? zip_source_filep(zip, file, start, length)
                                   : zip_source_file(zip, name, start, length);
    if (copy) string_release(copy);
    if (file && !source) fclose(file);
    if (!exists) raise_builtin_error(E_WARNING, "No such file or directory");
    return put(this, zip, source, place, flags & ~OPEN_FILE_NOW);
}

bool php_ZipArchive_addEmptyDir(Object *this, String *name, int64_t flags) {
    USE_ARCHIVE(false);
    return name->length && note_added(this, zip, zip_dir_add(zip, name->data, flags));
}

Value php_ZipArchive___locate(Object *this, String *name, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    return int_or_false(name->length ? zip_name_locate(zip, name->data, flags) : -1);
}

Value php_ZipArchive_getNameIndex(Object *this, int64_t index, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    const char *name = zip_get_name(zip, index, flags);
    return name ? string_value(string_from_c(name)) : FALSE_VALUE;
}

Value php_ZipArchive_statIndex(Object *this, int64_t index, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    zip_stat_t entry;
    if (zip_stat_index(zip, index, flags, &entry)) return FALSE_VALUE;
    Array *fields = array_new_hash(8);
    array_set_string(fields, LITERAL("name"), string_value(string_from_c(entry.name)));
#define FIELD(name) array_set_string(fields, LITERAL(#name), int_value(entry.name))
    FIELD(index);
    FIELD(crc);
    FIELD(size);
    FIELD(mtime);
    FIELD(comp_size);
    FIELD(comp_method);
    FIELD(encryption_method);
    return array_value(fields);
}

bool php_ZipArchive_deleteIndex(Object *this, int64_t index) {
    USE_ARCHIVE(false);
    return index >= 0 && zip_delete(zip, index) == 0;
}

bool php_ZipArchive_unchangeIndex(Object *this, int64_t index) {
    USE_ARCHIVE(false);
    return index >= 0 && zip_unchange(zip, index) == 0;
}

bool php_ZipArchive_renameIndex(Object *this, int64_t index, String *name) {
    USE_ARCHIVE(false);
    if (!name->length) return REJECT_ARGUMENT(2, "must not be empty");
    return index >= 0 && zip_file_rename(zip, index, name->data, 0) == 0;
}

bool php_ZipArchive_setCommentIndex(Object *this, int64_t index, String *comment) {
    USE_ARCHIVE(false);
    if (comment->length > UINT16_MAX) return REJECT_ARGUMENT(2, "must be less than %d bytes", UINT16_MAX);
    return zip_file_set_comment(zip, index, comment->data, comment->length, 0) == 0;
}

Value php_ZipArchive_getCommentIndex(Object *this, int64_t index, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    zip_uint32_t length = 0;
    const char *comment = zip_file_get_comment(zip, index, &length, flags);
    return comment ? string_value(string_new(comment, length)) : FALSE_VALUE;
}

bool php_ZipArchive_setMtimeIndex(Object *this, int64_t index, int64_t time, int64_t flags) {
    USE_ARCHIVE(false);
    return zip_file_set_mtime(zip, index, time, flags) == 0;
}

bool php_ZipArchive_setExternalAttributesIndex(Object *this, int64_t index, int64_t system, int64_t attributes,
                                               int64_t flags) {
    USE_ARCHIVE(false);
    return zip_file_set_external_attributes(zip, index, flags, system, attributes) == 0;
}

Value php_ZipArchive___attributes(Object *this, int64_t index, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    zip_uint8_t system;
    zip_uint32_t attributes;
    if (zip_file_get_external_attributes(zip, index, flags, &system, &attributes)) return NULL_VALUE;
    return array_value(op_array_from_list((Value[]){int_value(system), int_value(attributes)}, 2));
}

bool php_ZipArchive_setCompressionIndex(Object *this, int64_t index, int64_t method, int64_t level) {
    USE_ARCHIVE(false);
    return zip_set_file_compression(zip, index, method, level) == 0;
}

bool php_ZipArchive_setEncryptionIndex(Object *this, int64_t index, int64_t method, Value password) {
    USE_ARCHIVE(false);
    const char *text = password.tag == TAG_STRING ? as_string(password)->data : NULL;
    return zip_file_set_encryption(zip, index, method, text) == 0;
}

// The text grows as it is read, so a size that the archive only claims takes no memory.
Value php_ZipArchive_getFromIndex(Object *this, int64_t index, int64_t length, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    zip_stat_t entry;
    if (zip_stat_index(zip, index, flags, &entry)) return FALSE_VALUE;
    if (!entry.size) return string_value(string_from_c(""));
    zip_file_t *file = zip_fopen_index(zip, index, flags);
    if (!file) return FALSE_VALUE;
    int64_t wanted = length > 0 ? length : (int64_t)entry.size, count = 1;
    Builder text = {0};
    while (text.length < wanted && count > 0) {
        int64_t step = smaller(wanted - text.length, larger(text.length, 1 << 20));
        count = zip_fread(file, builder_reserve(&text, step), step);
        text.length = count < 0 ? 0 : text.length + count;
    }
    zip_fclose(file);
    return string_value(builder_finish(&text));
}

typedef struct {
    Object *archive;
    zip_file_t *file;
} Reader;

static int64_t read_entry(Stream *stream, char *into, int64_t size) {
    zip_file_t *file = ((Reader *)stream->state)->file;
    int64_t count = zip_fread(file, into, size);
    stream->is_at_end = count < size;
    if (count < 0) raise_builtin_error(E_WARNING, "Zip stream error: %s", zip_file_strerror(file));
    return count;
}

static void close_entry(Stream *stream) {
    Reader reader = *(Reader *)stream->state;
    heap_free(stream->state);
    zip_fclose(reader.file);
    object_release(reader.archive);
}

Value php_ZipArchive___stream(Object *this, int64_t index, int64_t flags, Array *properties) {
    static const StreamKind entry_kind = {.read = read_entry, .close = close_entry};
    USE_ARCHIVE(NULL_VALUE);
    zip_file_t *file = zip_fopen_index(zip, index, flags);
    if (!file) return FALSE_VALUE;
    Value handle = stream_new(&entry_kind, properties);
    Reader *reader = stream_of(handle, 1)->state = heap_allocate(sizeof *reader);
    *reader = (Reader){object_retain(this), file};
    return handle;
}
