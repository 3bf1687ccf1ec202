// The flat list of elements and text that xml_parse_into_struct() gives.
#include "parser.h"

enum { DEEPEST_LEVEL = 255 };

static Value literal(String *text) { return string_value(string_retain(text)); }

static Array *entry_add(Outline *outline, String *tag) {
    Value *positions = array_slot(outline->index, string_value(tag));
    if (positions->tag != TAG_ARRAY) *positions = array_value(array_new(0));
    array_push(as_array(*positions), int_value(outline->entries->count));
    Array *entry = array_new_hash(4);
    array_set_string(entry, LITERAL("tag"), literal(tag));
    array_push(outline->entries, array_value(entry));
    return entry;
}

static void entry_classify(Outline *outline, Array *entry, String *type) {
    array_set_string(entry, LITERAL("type"), literal(type));
    array_set_string(entry, LITERAL("level"), int_value(outline->open_tags->count));
}

static Array *last_entry(Outline *outline) {
    return as_array(array_get_int(outline->entries, outline->entries->count - 1));
}

static bool is_too_deep(Outline *outline, bool warns) {
    if (warns && outline->open_tags->count == DEEPEST_LEVEL + 1)
        raise_builtin_error(E_WARNING, "Maximum depth exceeded - Results truncated");
    return outline->open_tags->count > DEEPEST_LEVEL;
}

void outline_open(Object *parser, String *tag, Array *attributes) {
    Outline *outline = parser_of(parser)->outline;
    array_set_int(outline->open_tags, outline->open_tags->count, literal(tag));
    if (is_too_deep(outline, true)) return;
    Array *entry = entry_add(outline, tag);
    entry_classify(outline, entry, LITERAL("open"));
    if (attributes->count) array_set_string(entry, LITERAL("attributes"), array_value(array_retain(attributes)));
    outline->is_just_opened = true;
}

void outline_close(Object *parser, String *tag) {
    Outline *outline = parser_of(parser)->outline;
    if (outline->is_just_opened) array_set_string(last_entry(outline), LITERAL("type"), literal(LITERAL("complete")));
    else entry_classify(outline, entry_add(outline, tag), LITERAL("close"));
    outline->is_just_opened = false;
    array_remove(outline->open_tags, int_value(outline->open_tags->count - 1));
}

void outline_add_text(Object *parser, String *text) {
    Outline *outline = parser_of(parser)->outline;
    if (!outline->open_tags->count) return;
    bool counts =
        parser->slots[SKIPS_WHITE_SPACE].tag != TAG_TRUE || (int64_t)strspn(text->data, " \t\n") < text->length;
    Array *last = last_entry(outline);
    bool continues =
        outline->is_just_opened || string_equals(as_string(array_get_string(last, LITERAL("type"))), LITERAL("cdata"));
    if (continues && array_get_string(last, LITERAL("value")).tag == TAG_STRING) {
        Value *value = array_slot(last, string_value(LITERAL("value")));
        *value = string_value(op_append(as_string(*value), string_value(text)));
    } else if (continues) {
        if (counts) array_set_string(last, LITERAL("value"), literal(text));
    } else if (!is_too_deep(outline, true) && counts) {
        Array *entry = entry_add(outline, as_string(array_get_int(outline->open_tags, outline->open_tags->count - 1)));
        array_set_string(entry, LITERAL("value"), literal(text));
        entry_classify(outline, entry, LITERAL("cdata"));
    }
}
