// A keyword may be the name of a member, an argument or a namespace, and PHP's parser then reports it as T_STRING.
// In valid code, the tokens on either side tell.
#include "php.h"

#include "tokens.h"

static bool is_ignorable(int id) { return id == T_WHITESPACE || id == T_COMMENT || id == T_DOC_COMMENT; }
static bool is_modifier(int id) { return id >= T_STATIC && id <= T_READONLY; }

static bool is_keyword(int id) {
    return id >= T_INCLUDE && id <= T_NS_C && id != T_HALT_COMPILER && token_kinds[id - FIRST_TOKEN].length;
}

static bool is_name(int earlier, int previous, int id, int next) {
    if (previous == T_DOUBLE_COLON || previous == T_NAMESPACE || next == '=') return true;
    if (next == '(') {
        return previous == T_FUNCTION ||
               (previous == T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG && earlier == T_FUNCTION);
    }
    if (next == ':') return previous == '(' || previous == ',';
    if (next == T_AS) return previous == '{' || previous == ';';
    if (next != ';') return false;
    return previous == T_CASE || (previous == T_AS ? !is_modifier(id) : earlier == T_AS && is_modifier(previous));
}

Array *php___with_identifiers(Array *scanned) {
    Array *tokens = array_copy(scanned);
    int earlier = 0, previous = 0;
    for (int64_t *token = tokens->data, *end = token + tokens->count; token < end; token += TOKEN_WORDS) {
        if (is_ignorable(*token)) continue;
        if (is_keyword(*token)) {
            const int64_t *next = token + TOKEN_WORDS;
            while (next < end && is_ignorable(*next)) next += TOKEN_WORDS;
            if (is_name(earlier, previous, *token, next < end ? *next : 0)) *token = T_STRING;
        }
        earlier = previous;
        previous = *token;
    }
    return tokens;
}
