// The table of tokens, and their names.
#include "php.h"

#include "tokens.h"

#define TOKEN_KIND(name, spelling) {#name, spelling, sizeof(spelling) - 1},
const TokenKind token_kinds[] = {TOKENS(TOKEN_KIND)};

String *php_token_name(int64_t id) {
    return string_from_c(id >= FIRST_TOKEN && id < AFTER_LAST_TOKEN ? token_kinds[id - FIRST_TOKEN].name : "UNKNOWN");
}
