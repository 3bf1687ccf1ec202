// php_strip_whitespace(): comments go, and each run of white space becomes one space.
#include "php.h"

#include "tokens.h"

String *php___without_blanks(String *code, Array *scanned) {
    Builder stripped = {0};
    const char *text = code->data;
    bool has_space = false, follows_heredoc = false;
    for (const int64_t *token = scanned->data, *end = token + scanned->count; token < end; token += TOKEN_WORDS) {
        int id = token[0];
        if (follows_heredoc) {
            if (id != T_WHITESPACE) builder_add(&stripped, text, token[1]);
            builder_add_byte(&stripped, '\n');
            has_space = true;
        } else if (id == T_WHITESPACE) {
            if (!has_space) builder_add_byte(&stripped, ' ');
            has_space = true;
        } else if (id != T_COMMENT && id != T_DOC_COMMENT) {
            builder_add(&stripped, text, token[1]);
            has_space = false;
        }
        follows_heredoc = id == T_END_HEREDOC;
        text += token[1];
    }
    return builder_finish(&stripped);
}
