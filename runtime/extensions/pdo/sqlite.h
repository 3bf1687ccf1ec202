// SQLite, for PDO and SQLite3. Connections, statements and blobs are resources that only the library's PHP sees.
#pragma once

#include "php.h"

#include <sqlite3.h>

#define CONNECTION(handle) ((sqlite3 *)as_resource(handle)->pointer)
#define STATEMENT(handle) ((sqlite3_stmt *)as_resource(handle)->pointer)

static inline Value handle_of(void *pointer, void (*close)(Resource *resource)) {
    Resource *resource = resource_new("sqlite", pointer, close);
    last_resource_id--; // the program's own resources keep PHP's numbers
    return resource_value(resource);
}

static inline Value text_or_null(const char *text) { return text ? string_value(string_from_c(text)) : NULL_VALUE; }

extern int64_t sqlite_callback_depth;

Value from_sqlite(sqlite3_value *value);
