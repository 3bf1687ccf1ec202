// Connections and statements.
#include "sqlite.h"
#include "core/memory.h"

int64_t sqlite_callback_depth;
static Array *statements; // the resource of each open statement, by its address

static void close_statement(Resource *resource) {
    array_remove(statements, int_value((int64_t)resource->pointer));
    sqlite3_finalize(resource->pointer);
}

static void close_connection(Resource *resource) {
    output_flush();
    sqlite3_close_v2(resource->pointer);
    scarce_return(SCARCE_DESCRIPTOR);
}

void sqlite_see_embedded_files(void);

// There is a connection even after a failure, to ask for the reason.
Value php___sqlite_open(String *path, int64_t flags) {
    sqlite3 *connection;
    sqlite_see_embedded_files();
    output_flush();
    scarce_take(SCARCE_DESCRIPTOR);
    sqlite3_open_v2(path->data, &connection, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    return handle_of(connection, close_connection);
}

int64_t php___sqlite_error_code(Value connection, bool is_extended) {
    return (is_extended ? sqlite3_extended_errcode : sqlite3_errcode)(CONNECTION(connection));
}

String *php___sqlite_error_message(Value connection) { return string_from_c(sqlite3_errmsg(CONNECTION(connection))); }
String *php___sqlite_version(void) { return string_from_c(sqlite3_libversion()); }
int64_t php___sqlite_changes(Value connection) { return sqlite3_changes(CONNECTION(connection)); }
int64_t php___sqlite_last_id(Value connection) { return sqlite3_last_insert_rowid(CONNECTION(connection)); }
bool php___sqlite_in_transaction(Value connection) { return !sqlite3_get_autocommit(CONNECTION(connection)); }
void php___sqlite_set_timeout(Value connection, int64_t milliseconds) {
    sqlite3_busy_timeout(CONNECTION(connection), milliseconds);
}
bool php___sqlite_execute(Value connection, String *sql) {
    output_flush();
    return sqlite3_exec(CONNECTION(connection), sql->data, NULL, NULL, NULL) == SQLITE_OK;
}

Value php___sqlite_prepare(Value connection, String *sql) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(CONNECTION(connection), sql->data, sql->length, &statement, NULL) != SQLITE_OK)
        return NULL_VALUE;
    if (!statement) return FALSE_VALUE;
    Value handle = handle_of(statement, close_statement);
    if (!statements) statements = array_new_hash(0);
    array_set_int(statements, (int64_t)statement, int_value(handle.bits));
    return handle;
}

// Whether one of its statements may be waiting for the callback that is running.
bool php___sqlite_is_calling_back(Value connection) {
    for (sqlite3_stmt *statement = NULL;
         sqlite_callback_depth && (statement = sqlite3_next_stmt(CONNECTION(connection), statement));) {
        if (sqlite3_stmt_busy(statement)) return true;
    }
    return false;
}

// Ends the connection's statements as well, so that it lets go of its file at once.
void php___sqlite_close(Value connection) {
    sqlite3_stmt *statement = statements ? sqlite3_next_stmt(CONNECTION(connection), NULL) : NULL;
    while (statement) {
        Value own = array_get_int(statements, (int64_t)statement); // extensions such as FTS have statements too
        if (own.tag == TAG_INT) resource_close((Resource *)own.bits);
        statement = sqlite3_next_stmt(CONNECTION(connection), own.tag == TAG_INT ? NULL : statement);
    }
    resource_close(as_resource(connection));
}

bool php___sqlite_is_open(Value handle) { return handle.tag == TAG_RESOURCE && as_resource(handle)->pointer; }

int64_t php___sqlite_parameter_index(Value statement, String *name) {
    return sqlite3_bind_parameter_index(STATEMENT(statement), name->data);
}

// `place` counts from 1, or is a name. The value is a scalar.
bool php___sqlite_bind(Value handle, Value place, Value value, bool is_blob) {
    sqlite3_stmt *statement = STATEMENT(handle);
    int index = place.tag == TAG_INT ? place.bits : sqlite3_bind_parameter_index(statement, as_string(place)->data);
    if (value.tag == TAG_INT) return sqlite3_bind_int64(statement, index, value.bits) == SQLITE_OK;
    if (value.tag == TAG_FLOAT) return sqlite3_bind_double(statement, index, as_float(value)) == SQLITE_OK;
    if (value.tag != TAG_STRING) return sqlite3_bind_null(statement, index) == SQLITE_OK;
    String *text = as_string(value);
    if (is_blob) return sqlite3_bind_blob64(statement, index, text->data, text->length, SQLITE_TRANSIENT) == SQLITE_OK;
    return sqlite3_bind_text64(statement, index, text->data, text->length, SQLITE_TRANSIENT, SQLITE_UTF8) == SQLITE_OK;
}

bool php___sqlite_reset(Value statement) { return sqlite3_reset(STATEMENT(statement)) == SQLITE_OK; }
bool php___sqlite_is_busy(Value statement) { return sqlite3_stmt_busy(STATEMENT(statement)); }
bool php___sqlite_is_read_only(Value statement) { return sqlite3_stmt_readonly(STATEMENT(statement)); }

Value from_sqlite(sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    switch (type) {
    case SQLITE_NULL: return NULL_VALUE;
    case SQLITE_INTEGER: return int_value(sqlite3_value_int64(value));
    case SQLITE_FLOAT: return float_value(sqlite3_value_double(value));
    }
    // As a blob, the text of a UTF-16 database would not be converted.
    const void *bytes = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    return string_value(string_new(bytes ? bytes : "", sqlite3_value_bytes(value)));
}

static int step(sqlite3_stmt *statement) {
    bool is_next_row = sqlite3_stmt_busy(statement) && sqlite3_stmt_readonly(statement);
    if (!is_next_row) output_flush();
    int outcome = sqlite3_step(statement);
    if (outcome != SQLITE_ROW) sqlite3_reset(statement);
    return outcome;
}

// The next row, null after the last, or false on failure.
Value php___sqlite_step(Value handle) {
    sqlite3_stmt *statement = STATEMENT(handle);
    int outcome = step(statement);
    if (outcome != SQLITE_ROW) return outcome == SQLITE_DONE ? NULL_VALUE : FALSE_VALUE;
    int count = sqlite3_column_count(statement);
    Value row[count + 1];
    for (int index = 0; index < count; index++) row[index] = from_sqlite(sqlite3_column_value(statement, index));
    return array_value(op_array_from_list(row, count));
}

Array *php___sqlite_named_rows(Value handle, Array *first, Array *columns, Ref *has_failed) {
    sqlite3_stmt *statement = STATEMENT(handle);
    Array *rows = array_new(0);
    array_push(rows, array_value(array_retain(first)));
    int outcome;
    while ((outcome = step(statement)) == SQLITE_ROW) {
        Array *row = array_new_hash(columns->count);
        ARRAY_EACH(columns, position) {
            Value key = array_key_at(columns, position);
            Value value = from_sqlite(sqlite3_column_value(statement, array_value_at(columns, position).bits));
            if (key.tag == TAG_STRING) array_set_string(row, as_string(key), value);
            else array_set_int(row, key.bits, value);
        }
        array_push(rows, array_value(row));
    }
    ref_assign(has_failed, bool_value(outcome != SQLITE_DONE));
    return rows;
}

int64_t php___sqlite_column_count(Value handle) { return sqlite3_column_count(STATEMENT(handle)); }
Value php___sqlite_column_name(Value handle, int64_t index) {
    return text_or_null(index == (int)index ? sqlite3_column_name(STATEMENT(handle), index) : NULL);
}

// Zero unless the statement stands on a row.
int64_t php___sqlite_column_type(Value handle, int64_t index) {
    return sqlite3_data_count(STATEMENT(handle)) ? sqlite3_column_type(STATEMENT(handle), index) : 0;
}

Array *php___sqlite_column_origin(Value handle, int64_t index) {
    Value parts[] = {text_or_null(sqlite3_column_decltype(STATEMENT(handle), index)),
                     text_or_null(sqlite3_column_table_name(STATEMENT(handle), index))};
    return op_array_from_list(parts, 2);
}

Array *php___sqlite_columns(Value handle) {
    int count = sqlite3_column_count(STATEMENT(handle));
    Array *names = array_new(count);
    for (int index = 0; index < count; index++) array_push(names, php___sqlite_column_name(handle, index));
    return names;
}

// Sets the mode, unless that is negative, and gives the one in force.
int64_t php___sqlite_explain(Value handle, int64_t mode) {
#if SQLITE_VERSION_NUMBER >= 3043000
    if (mode >= 0) sqlite3_stmt_explain(STATEMENT(handle), mode);
#else
    if (mode >= 0) throw_error(&class_Error, "%s(): Explaining a statement needs SQLite 3.43", current_builtin_name());
#endif
    return sqlite3_stmt_isexplain(STATEMENT(handle));
}
