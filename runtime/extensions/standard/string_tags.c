// strip_tags(). Each kind of markup has a function that finds its end, as loosely as PHP does.
#include "text.h"

#include <strings.h>

typedef struct {
    const char *start, *at, *end;
    char quote;
    int64_t depth; // of `<` inside tags
    bool in_xml;
    Builder tag; // the text of an ordinary tag, if some are allowed
    String *allowed;
} Stripper;

typedef enum { IN_TEXT, IN_TAG, IN_CODE, IN_DECLARATION, IN_COMMENT } Place;

static bool follows(Stripper *stripper, const char *text) {
    int64_t length = strlen(text);
    return stripper->at - stripper->start >= length && strncasecmp(stripper->at - length, text, length) == 0;
}

static void toggle_quote(Stripper *stripper) {
    if (!stripper->quote) stripper->quote = *stripper->at;
    else if (stripper->quote == *stripper->at) stripper->quote = 0;
}

// Whether a `>` ends the markup.
static bool closes(Stripper *stripper) {
    if (stripper->depth == 0) return !stripper->quote;
    stripper->depth--;
    return false;
}

static Place read_tag(Stripper *stripper) {
    for (; stripper->at < stripper->end; stripper->at++) {
        char byte = *stripper->at;
        if (byte == 0) continue;
        if (byte == '<' && (stripper->quote || !byte_is(stripper->at[1], BYTE_SPACE))) {
            stripper->depth += !stripper->quote;
            continue;
        }
        if (byte == '>' && (!closes(stripper) || (stripper->in_xml && stripper->at[-1] == '-'))) continue;
        if ((byte == '!' || byte == '?') && stripper->at[-1] == '<') return byte == '!' ? IN_DECLARATION : IN_CODE;
        if (byte == '"' || byte == '\'') toggle_quote(stripper);
        if (stripper->allowed) builder_add_byte(&stripper->tag, byte);
        if (byte != '>') continue;
        stripper->in_xml = false;
        break;
    }
    return IN_TEXT;
}

static Place read_code(Stripper *stripper) {
    char string_quote = 0;
    for (int64_t parentheses = 0; stripper->at < stripper->end; stripper->at++) {
        char byte = *stripper->at;
        if ((byte == '(' || byte == ')') && !string_quote) {
            parentheses += byte == '(' ? 1 : -1;
        } else if (byte == '>') {
            if (closes(stripper) && !parentheses && string_quote != '"' && stripper->at[-1] == '?') break;
        } else if ((byte == '"' || byte == '\'') && stripper->at[-1] != '\\') {
            string_quote = string_quote == byte ? 0 : byte;
            toggle_quote(stripper);
        } else if (byte_lower(byte) == 'l' && stripper->at - stripper->start > 4 && follows(stripper, "<?xm")) {
            stripper->in_xml = true;
            return IN_TAG;
        }
    }
    return IN_TEXT;
}

static Place read_declaration(Stripper *stripper) {
    for (; stripper->at < stripper->end; stripper->at++) {
        char byte = *stripper->at;
        if (byte == '>' && closes(stripper)) break;
        if ((byte == '"' || byte == '\'') && stripper->at[-1] != '\\') toggle_quote(stripper);
        if (byte == '-' && follows(stripper, "!-")) return IN_COMMENT;
        if (byte_lower(byte) == 'e' && follows(stripper, "doctyp")) return IN_TAG;
    }
    return IN_TEXT;
}

static Place read_comment(Stripper *stripper) {
    while (stripper->at < stripper->end && !(*stripper->at == '>' && !stripper->quote && follows(stripper, "--"))) {
        stripper->at++;
    }
    return IN_TEXT;
}

// Looks for "<name>" in the list.
static bool is_allowed(Builder *tag, String *allowed) {
    Builder name = {0};
    for (const char *at = tag->string->data; *at != '>'; at++) {
        if (byte_is(*at, BYTE_SPACE)) {
            if (name.length > 1) break;
        } else if (*at != '/' || (at[-1] != '<' && at[1] != '>')) {
            builder_add_byte(&name, byte_lower(*at));
        }
    }
    builder_add_byte(&name, '>');
    bool found = bytes_find(allowed->data, string_end(allowed), name.string->data, name.length);
    builder_discard(&name);
    return found;
}

// Stops on the closing `>`. Returns whether it was an ordinary tag that is complete.
static bool read_markup(Stripper *stripper) {
    static Place (*const readers[])(Stripper *) = {NULL, read_tag, read_code, read_declaration, read_comment};
    stripper->tag.length = 0;
    if (stripper->allowed) builder_add_byte(&stripper->tag, '<');
    Place last = IN_TAG;
    for (Place place = IN_TAG; place != IN_TEXT; place = readers[last](stripper)) {
        last = place;
        stripper->at++;
    }
    return last == IN_TAG && stripper->at < stripper->end;
}

static String *allowed_list(Value tags) {
    if (tags.tag != TAG_ARRAY) return tags.tag == TAG_STRING ? php_strtolower(as_string(tags)) : NULL;
    Builder list = {0};
    ARRAY_EACH(as_array(tags), position) {
        String *name = string_of_value(array_value_at(as_array(tags), position));
        builder_add_byte(&list, '<');
        for (int64_t index = 0; index < name->length; index++) builder_add_byte(&list, byte_lower(name->data[index]));
        builder_add_byte(&list, '>');
        string_release(name);
    }
    return builder_finish(&list);
}

String *php_strip_tags(String *string, Value allowed_tags) {
    Stripper stripper = {string->data, string->data, string_end(string), .allowed = allowed_list(allowed_tags)};
    String *result = string_allocate(string->length);
    char *out = result->data;
    for (; stripper.at < stripper.end; stripper.at++) {
        char byte = *stripper.at;
        if (byte != '<' || byte_is(stripper.at[1], BYTE_SPACE)) {
            // A comment can end a tag whose `<` are still open.
            if (byte && (byte != '>' || closes(&stripper))) *out++ = byte;
        } else if (read_markup(&stripper) && stripper.allowed && is_allowed(&stripper.tag, stripper.allowed)) {
            out = bytes_copy(out, stripper.tag.string->data, stripper.tag.length);
        }
    }
    builder_discard(&stripper.tag);
    if (stripper.allowed) string_release(stripper.allowed);
    return string_truncate(result, out);
}
