// The flags and errors that the encoder and the decoder share.
#pragma once

#include "../standard/blocks.h"
#include "../standard/utf8.h"

enum {
    JSON_INVALID_UTF8_IGNORE = 1 << 20,
    JSON_INVALID_UTF8_SUBSTITUTE = 1 << 21,
    JSON_THROW_ON_ERROR = 1 << 22,
};

typedef enum {
    JSON_ERROR_NONE,
    JSON_ERROR_DEPTH,
    JSON_ERROR_STATE_MISMATCH,
    JSON_ERROR_CTRL_CHAR,
    JSON_ERROR_SYNTAX,
    JSON_ERROR_UTF8,
    JSON_ERROR_RECURSION,
    JSON_ERROR_INF_OR_NAN,
    JSON_ERROR_UNSUPPORTED_TYPE,
    JSON_ERROR_INVALID_PROPERTY_NAME,
    JSON_ERROR_UTF16,
    JSON_ERROR_NON_BACKED_ENUM,
} JsonError;

// Ends a call: records how it went, or under JSON_THROW_ON_ERROR throws if it failed.
void json_report(JsonError error, int64_t flags);
