// What SQLite3 needs beyond the C that it shares with PDO, and blobs.
#include "../pdo/sqlite.h"

#define BLOB(handle) ((sqlite3_blob *)as_resource(handle)->pointer)

static void close_blob(Resource *resource) { sqlite3_blob_close(resource->pointer); }

Value php___sqlite_blob_open(Value connection, Array *names, int64_t row, bool is_writable) {
    const char *name[3];
    for (int index = 0; index < 3; index++) name[index] = as_string(array_get_int(names, index))->data;
    sqlite3_blob *blob;
    int status = sqlite3_blob_open(CONNECTION(connection), name[0], name[1], name[2], row, is_writable, &blob);
    return status == SQLITE_OK ? handle_of(blob, close_blob) : NULL_VALUE;
}

int64_t php___sqlite_blob_size(Value blob) { return sqlite3_blob_bytes(BLOB(blob)); }

Value php___sqlite_blob_read(Value blob, int64_t offset, int64_t length) {
    if (!length) return string_value(string_from_c(""));
    String *data = string_allocate(length);
    if (sqlite3_blob_read(BLOB(blob), data->data, length, offset) == SQLITE_OK) return string_value(data);
    string_release(data);
    return FALSE_VALUE;
}

bool php___sqlite_blob_write(Value blob, int64_t offset, String *data) {
    output_flush();
    return sqlite3_blob_write(BLOB(blob), data->data, data->length, offset) == SQLITE_OK;
}

void php___sqlite_defend(Value connection) {
    sqlite3_db_config(CONNECTION(connection), SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
}

int64_t php___sqlite_version_number(void) { return sqlite3_libversion_number(); }
int64_t php___sqlite_parameter_count(Value statement) { return sqlite3_bind_parameter_count(STATEMENT(statement)); }
void php___sqlite_unbind(Value statement) { sqlite3_clear_bindings(STATEMENT(statement)); }
void php___sqlite_finalize(Value statement) { resource_close(as_resource(statement)); }

String *php___sqlite_text(Value statement, bool expands) {
    char *expanded = expands ? sqlite3_expanded_sql(STATEMENT(statement)) : NULL;
    String *text = string_from_c(expanded ? expanded : sqlite3_sql(STATEMENT(statement)));
    sqlite3_free(expanded);
    return text;
}

static void end_cursor(Resource *resource) {
    Value statement = resource_value(resource->pointer);
    sqlite3_reset(STATEMENT(statement));
    value_release(statement);
}

Value php___sqlite_cursor(Value statement) { return handle_of(as_resource(value_retain(statement)), end_cursor); }

int64_t php___sqlite_backup(Value source, String *source_name, Value target, String *target_name) {
    sqlite3_backup *backup =
        sqlite3_backup_init(CONNECTION(target), target_name->data, CONNECTION(source), source_name->data);
    if (!backup) return sqlite3_errcode(CONNECTION(target));
    output_flush();
    sqlite3_backup_step(backup, -1);
    return sqlite3_backup_finish(backup);
}
