// Functions, aggregates, collations and authorizers that the program gives to SQLite.
#include "sqlite.h"

// The program's callbacks are closures. An aggregate has a second, which finishes it, given its state and rows.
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
    sqlite_callback_depth++;
    Value result =
        pending_exception ? NULL_VALUE : callee_call(op_callable(closure, NULL, NULL, current_site), count, args);
    sqlite_callback_depth--;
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
    Value args[] = {aggregate->rows ? aggregate->state : NULL_VALUE, int_value(aggregate->rows)};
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

static int run_authorizer(void *closure, int action, const char *first, const char *second, const char *database,
                          const char *trigger) {
    Value args[] = {int_value(action), text_or_null(first), text_or_null(second), text_or_null(database),
                    text_or_null(trigger)};
    Value verdict = call(object_value(closure), 5, args); // an int, unless it throws
    return verdict.tag == TAG_INT ? verdict.bits : SQLITE_DENY;
}

typedef struct {
    Value connection, closure;
} Authorizer;

static void drop_authorizer(Resource *resource) {
    Authorizer authorizer = *(Authorizer *)resource->pointer;
    heap_free(resource->pointer);
    if (CONNECTION(authorizer.connection)) sqlite3_set_authorizer(CONNECTION(authorizer.connection), NULL, NULL);
    value_release(authorizer.closure);
    value_release(authorizer.connection);
}

Value php___sqlite_authorize(Value connection, Object *closure) {
    Authorizer *authorizer = heap_allocate(sizeof *authorizer);
    *authorizer = (Authorizer){value_retain(connection), value_retain(object_value(closure))};
    sqlite3_set_authorizer(CONNECTION(connection), run_authorizer, closure);
    return handle_of(authorizer, drop_authorizer);
}
