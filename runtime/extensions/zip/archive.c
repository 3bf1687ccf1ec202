// Opening and closing an archive, and what concerns all of it.
#include "archive.h"
#include "../streams/carried.h"

static void set_slot(Object *object, int slot, OWNED Value value) {
    op_slot_assign(&object->slots[slot], value, NULL, current_site);
}

static void show_error(Object *object, int status, int system_status) {
    set_slot(object, STATUS_SLOT, int_value(status));
    set_slot(object, SYSTEM_STATUS_SLOT, int_value(system_status));
}

static void show_comment(Object *object) {
    zip_t *zip = archive_of(object)->zip;
    int length = 0;
    const char *comment = zip ? zip_get_archive_comment(zip, &length, 0) : NULL;
    set_slot(object, COMMENT_SLOT, string_value(string_new(comment ? comment : "", length)));
}

void archive_show(Object *const *object) {
    zip_t *zip = archive_of(*object)->zip;
    set_slot(*object, COUNT_SLOT, int_value(zip ? zip_get_num_entries(zip, 0) : 0));
    if (zip) show_error(*object, zip_error_code_zip(zip_get_error(zip)), zip_error_code_system(zip_get_error(zip)));
}

zip_t *archive_require(Object *object) {
    if (!archive_of(object)->zip) throw_error(&class_ValueError, "Invalid or uninitialized Zip object");
    return archive_of(object)->zip;
}

void archive_keep(Object *object, Value value) {
    Archive *archive = archive_of(object);
    if (!archive->kept) archive->kept = array_new(0);
    array_push(archive->kept, value_retain(value));
}

static void initialize(Object *object) {
    object->slots[LAST_ID_SLOT] = int_value(-1);
    object->slots[STATUS_SLOT] = object->slots[SYSTEM_STATUS_SLOT] = object->slots[COUNT_SLOT] = int_value(0);
    object->slots[FILENAME_SLOT] = string_value(string_from_c(""));
    object->slots[COMMENT_SLOT] = string_value(string_from_c(""));
}

static void forget(Object *object) {
    Archive archive = *archive_of(object);
    *archive_of(object) = (Archive){0};
    if (archive.zip) zip_discard(archive.zip);
    if (archive.kept) array_release(archive.kept);
}

// Writes the changes. Gives NULL, or why that failed.
static String *finish(Object *object) {
    zip_t *zip = archive_of(object)->zip;
    archive_of(object)->zip = NULL; // a callback finds it closed
    String *problem = NULL;
    show_error(object, 0, 0);
    if (!changed(zip_close(zip))) {
        problem = string_from_c(zip_strerror(archive_of(object)->zip = zip));
        archive_show(&object);
    }
    forget(object);
    set_slot(object, FILENAME_SLOT, string_value(string_from_c("")));
    show_comment(object);
    archive_show(&object);
    return problem;
}

static void close_at_end(Object *object) {
    String *problem = archive_of(object)->zip ? finish(object) : NULL;
    if (!problem) return;
    raise_error(E_WARNING, "Cannot destroy the zip context: %s", problem->data);
    string_release(problem);
}

static bool is_open(Object *object) { return archive_of(object)->zip; }

static void traverse(Object *object, Visit visit) {
    if (archive_of(object)->kept) visit(array_value(archive_of(object)->kept));
}

const NativeClass zip_archive_native = {.size = sizeof(Archive),
                                        .initialize = initialize,
                                        .free = forget,
                                        .traverse = traverse,
                                        .close = close_at_end,
                                        .must_close = is_open};

bool php_ZipArchive_close(Object *this) {
    String *problem = archive_require(this) ? finish(this) : NULL;
    if (!problem) return true;
    raise_builtin_error(E_WARNING, "%s", problem->data);
    string_release(problem);
    return false;
}

Value php_ZipArchive___open(Object *this, String *path, int64_t flags) {
    if (is_open(this) && !php_ZipArchive_close(this)) return FALSE_VALUE;
    String *copy = carried_copy(path); // of an embedded file, which cannot be changed
    int error = 0;
    output_flush();
    zip_t *zip = archive_of(this)->zip = zip_open((copy ?: path)->data, flags | (copy ? ZIP_RDONLY : 0), &error);
    if (copy) string_release(copy);
    if (!zip) return int_value(error);
    set_slot(this, FILENAME_SLOT, string_value(string_retain(path)));
    show_comment(this);
    archive_show(&this);
    return TRUE_VALUE;
}

int64_t php_ZipArchive_count(Object *this) {
    USE_ARCHIVE(0);
    return zip_get_num_entries(zip, 0);
}

String *php_ZipArchive_getStatusString(Object *this) {
    if (is_open(this)) return string_from_c(zip_strerror(archive_of(this)->zip));
    zip_error_t error;
    zip_error_init(&error);
    zip_error_set(&error, value_deref(this->slots[STATUS_SLOT]).bits,
                  value_deref(this->slots[SYSTEM_STATUS_SLOT]).bits);
    String *text = string_from_c(zip_error_strerror(&error));
    zip_error_fini(&error);
    return text;
}

void php_ZipArchive_clearError(Object *this) {
    if (is_open(this)) zip_error_clear(archive_of(this)->zip);
    show_error(this, 0, 0);
}

bool php_ZipArchive_setPassword(Object *this, String *password) {
    USE_ARCHIVE(false);
    return password->length && zip_set_default_password(zip, password->data) == 0;
}

bool php_ZipArchive_setArchiveComment(Object *this, String *comment) {
    USE_ARCHIVE(false);
    if (comment->length > UINT16_MAX) return REJECT_ARGUMENT(1, "must be less than %d bytes", UINT16_MAX);
    bool is_set = zip_set_archive_comment(zip, comment->data, comment->length) == 0;
    show_comment(this);
    return is_set;
}

Value php_ZipArchive_getArchiveComment(Object *this, int64_t flags) {
    USE_ARCHIVE(NULL_VALUE);
    int length = 0;
    const char *comment = zip_get_archive_comment(zip, &length, flags);
    return comment ? string_value(string_new(comment, length)) : FALSE_VALUE;
}

bool php_ZipArchive_setArchiveFlag(Object *this, int64_t flag, int64_t value) {
    USE_ARCHIVE(false);
    return zip_set_archive_flag(zip, flag, value) == 0;
}

int64_t php_ZipArchive_getArchiveFlag(Object *this, int64_t flag, int64_t flags) {
    USE_ARCHIVE(0);
    return zip_get_archive_flag(zip, flag, flags);
}

static bool undo(Object *this, int (*unchange)(zip_t *)) {
    USE_ARCHIVE(false);
    bool is_undone = unchange(zip) == 0;
    show_comment(this);
    return is_undone;
}

bool php_ZipArchive_unchangeArchive(Object *this) { return undo(this, zip_unchange_archive); }
bool php_ZipArchive_unchangeAll(Object *this) { return undo(this, zip_unchange_all); }

static Value call(void *closure, int count, const Value *args) {
    if (pending_exception) return NULL_VALUE;
    return callee_call(op_callable(object_value(closure), NULL, NULL, current_site), count, args);
}

static void report_progress(zip_t *zip, double share, void *closure) {
    (void)zip;
    value_release(call(closure, 1, (Value[]){float_value(share)}));
}

static int asks_to_cancel(zip_t *zip, void *closure) {
    (void)zip;
    Value answer = call(closure, 0, NULL); // an int, unless it throws
    return answer.tag != TAG_INT || answer.bits;
}

// Without a rate, it is the callback that may cancel.
bool php_ZipArchive___watch(Object *this, Object *closure, Value rate) {
    USE_ARCHIVE(false);
    archive_keep(this, object_value(closure));
    if (rate.tag == TAG_NULL) return zip_register_cancel_callback_with_state(zip, asks_to_cancel, NULL, closure) == 0;
    return zip_register_progress_callback_with_state(zip, as_float(rate), report_progress, NULL, closure) == 0;
}

bool php_ZipArchive_isCompressionMethodSupported(Class *called, int64_t method, bool compresses) {
    (void)called;
    return zip_compression_method_supported(method, compresses);
}

bool php_ZipArchive_isEncryptionMethodSupported(Class *called, int64_t method, bool encrypts) {
    (void)called;
    return zip_encryption_method_supported(method, encrypts);
}

String *php___libzip_version(void) { return string_from_c(zip_libzip_version()); }
