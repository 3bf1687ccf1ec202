// SQLite, for PDO. A connection and a statement are resources that only the library's PHP sees.
#include "php.h"

#include <sqlite3.h>

#define CONNECTION(handle) ((sqlite3 *)as_resource(handle)->pointer)
#define STATEMENT(handle) ((sqlite3_stmt *)as_resource(handle)->pointer)

static void close_connection(Resource *resource) { sqlite3_close_v2(resource->pointer); }
static void close_statement(Resource *resource) { sqlite3_finalize(resource->pointer); }

static Value handle_of(void *pointer, void (*close)(Resource *resource)) {
    Resource *resource = resource_new("sqlite", pointer, close);
    last_resource_id--; // the program's own resources keep PHP's numbers
    return resource_value(resource);
}

void sqlite_see_embedded_files(void);

// There is a connection even after a failure, to ask for the reason.
Value php___sqlite_open(String *path, int64_t flags) {
    sqlite3 *connection;
    sqlite_see_embedded_files();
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
    return sqlite3_exec(CONNECTION(connection), sql->data, NULL, NULL, NULL) == SQLITE_OK;
}

Value php___sqlite_prepare(Value connection, String *sql) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(CONNECTION(connection), sql->data, sql->length, &statement, NULL) != SQLITE_OK)
        return NULL_VALUE;
    return handle_of(statement, close_statement);
}

// `place` counts from 1, or is a name. The value is a scalar.
bool php___sqlite_bind(Value handle, Value place, Value value, bool is_blob) {
    sqlite3_stmt *statement = STATEMENT(handle);
    int index = place.tag == TAG_INT ? place.bits : sqlite3_bind_parameter_index(statement, as_string(place)->data);
    if (value.tag == TAG_INT) return sqlite3_bind_int64(statement, index, value.bits) == SQLITE_OK;
    if (value.tag != TAG_STRING) return sqlite3_bind_null(statement, index) == SQLITE_OK;
    String *text = as_string(value);
    if (is_blob) return sqlite3_bind_blob64(statement, index, text->data, text->length, SQLITE_TRANSIENT) == SQLITE_OK;
    return sqlite3_bind_text64(statement, index, text->data, text->length, SQLITE_TRANSIENT, SQLITE_UTF8) == SQLITE_OK;
}

void php___sqlite_reset(Value statement) { sqlite3_reset(STATEMENT(statement)); }
bool php___sqlite_is_read_only(Value statement) { return sqlite3_stmt_readonly(STATEMENT(statement)); }

static Value from_sqlite(sqlite3_value *value) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL: return NULL_VALUE;
    case SQLITE_INTEGER: return int_value(sqlite3_value_int64(value));
    case SQLITE_FLOAT: return float_value(sqlite3_value_double(value));
    }
    const char *bytes = sqlite3_value_blob(value);
    return string_value(string_new(bytes ? bytes : "", sqlite3_value_bytes(value)));
}

// The next row, null after the last, or false on failure.
Value php___sqlite_step(Value handle) {
    sqlite3_stmt *statement = STATEMENT(handle);
    int outcome = statement ? sqlite3_step(statement) : SQLITE_DONE;
    if (outcome != SQLITE_ROW) {
        sqlite3_reset(statement);
        return outcome == SQLITE_DONE ? NULL_VALUE : FALSE_VALUE;
    }
    int count = sqlite3_column_count(statement);
    Array *row = array_new(count);
    for (int index = 0; index < count; index++) array_push(row, from_sqlite(sqlite3_column_value(statement, index)));
    return array_value(row);
}

// The names of the columns, or their declared types.
Array *php___sqlite_columns(Value handle, bool as_types) {
    Array *columns = array_new(0);
    for (int index = 0; index < sqlite3_column_count(STATEMENT(handle)); index++) {
        const char *text = (as_types ? sqlite3_column_decltype : sqlite3_column_name)(STATEMENT(handle), index);
        array_push(columns, text ? string_value(string_from_c(text)) : NULL_VALUE);
    }
    return columns;
}

// The program's callbacks are closures. An aggregate has a second, which finishes it.
typedef struct {
    Value call, finish;
} Callbacks;

typedef struct {
    Value state;
    int64_t rows;
} Aggregate;

static Callbacks *keep(Value call, Value finish) {
    Callbacks *callbacks = heap_allocate(sizeof *callbacks);
    *callbacks = (Callbacks){value_retain(call), value_retain(finish)};
    return callbacks;
}

static void drop(void *data) {
    Callbacks callbacks = *(Callbacks *)data;
    heap_free(data);
    value_release(callbacks.call);
    value_release(callbacks.finish);
}

static Value call(Value closure, int count, OWNED Value *args) {
    Value result =
        pending_exception ? NULL_VALUE : callee_call(op_callable(closure, NULL, NULL, current_site), count, args);
    while (count) value_release(args[--count]);
    return result;
}

static void give_result(sqlite3_context *context, OWNED Value result) {
    if (result.tag == TAG_INT) sqlite3_result_int64(context, result.bits);
    else if (result.tag == TAG_FLOAT) sqlite3_result_double(context, as_float(result));
    else if (result.tag != TAG_NULL) {
        String *text = value_to_string(result);
        sqlite3_result_text64(context, text->data, text->length, SQLITE_TRANSIENT, SQLITE_UTF8);
        string_release(text);
    }
    value_release(result);
    if (pending_exception) sqlite3_result_error(context, "failed to invoke callback", -1);
}

static void run_function(sqlite3_context *context, int count, sqlite3_value **values) {
    Value args[count + 1];
    for (int index = 0; index < count; index++) args[index] = from_sqlite(values[index]);
    give_result(context, call(((Callbacks *)sqlite3_user_data(context))->call, count, args));
}

static void run_step(sqlite3_context *context, int count, sqlite3_value **values) {
    Aggregate *aggregate = sqlite3_aggregate_context(context, sizeof *aggregate);
    Value args[count + 2];
    args[0] = aggregate->rows ? aggregate->state : NULL_VALUE;
    args[1] = int_value(++aggregate->rows);
    for (int index = 0; index < count; index++) args[index + 2] = from_sqlite(values[index]);
    aggregate->state = call(((Callbacks *)sqlite3_user_data(context))->call, count + 2, args);
}

static void run_finish(sqlite3_context *context) {
    Aggregate *aggregate = sqlite3_aggregate_context(context, sizeof *aggregate);
    Value args[] = {aggregate->rows ? aggregate->state : NULL_VALUE, int_value(aggregate->rows + 1)};
    give_result(context, call(((Callbacks *)sqlite3_user_data(context))->finish, 2, args));
}

static int run_collation(void *data, int left_length, const void *left, int right_length, const void *right) {
    Value args[] = {string_value(string_new(left, left_length)), string_value(string_new(right, right_length))};
    Value order = call(((Callbacks *)data)->call, 2, args);
    value_release(order);
    return order.tag == TAG_INT ? (order.bits > 0) - (order.bits < 0) : 0;
}

bool php___sqlite_define(Value connection, String *name, int64_t count, int64_t flags, Object *function, Value finish) {
    bool is_aggregate = finish.tag == TAG_OBJECT;
    return sqlite3_create_function_v2(CONNECTION(connection), name->data, count, flags | SQLITE_UTF8,
                                      keep(object_value(function), finish), is_aggregate ? NULL : run_function,
                                      is_aggregate ? run_step : NULL, is_aggregate ? run_finish : NULL,
                                      drop) == SQLITE_OK;
}

bool php___sqlite_define_collation(Value connection, String *name, Object *compare) {
    return sqlite3_create_collation_v2(CONNECTION(connection), name->data, SQLITE_UTF8,
                                       keep(object_value(compare), NULL_VALUE), run_collation, drop) == SQLITE_OK;
}
