// Text, comments and CDATA sections. Offsets count characters of UTF-8.
#include "properties.h"

static const char *content_of(xmlNode *node) { return node->content ? (char *)node->content : ""; }

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// The position after that many characters. `*count` is left with those that are missing.
static const char *skip_characters(const char *text, int64_t *count) {
    for (; *text && *count > 0; --*count)
        while (continues_character(*++text)) continue;
    return text;
}

GETTER(length) {
    int64_t length = 0;
    for (const char *byte = content_of(node_of(this)); *byte; byte++) length += !continues_character(*byte);
    return int_value(length);
}

GETTER(whole_text) {
    xmlNode *node = node_of(this);
    while (node->prev && is_text(node->prev)) node = node->prev;
    Builder text = {0};
    for (; node && is_text(node); node = node->next) builder_add_c(&text, content_of(node));
    return string_value(builder_finish(&text));
}

typedef struct {
    const char *start, *end;
} Span;

// False after an error.
static bool span_find(Object *this, int64_t offset, int64_t count, Span *span) {
    if (!dom_node(this)) return false;
    bool is_valid = offset >= 0 && count >= 0 && count <= INT_MAX;
    span->start = skip_characters(content_of(node_of(this)), &offset);
    span->end = skip_characters(span->start, &count);
    if (is_valid && offset == 0) return true;
    dom_fail(document_of(this), INDEX_SIZE_ERROR);
    return false;
}

static void span_replace(xmlNode *node, Span span, String *replacement) {
    Builder text = {0};
    builder_add(&text, content_of(node), span.start - content_of(node));
    builder_add_c(&text, replacement->data);
    builder_add_c(&text, span.end);
    String *content = builder_finish(&text);
    xmlNodeSetContent(node, xml_text(content));
    string_release(content);
}

Value php_DOMCharacterData_substringData(Object *this, int64_t offset, int64_t count) {
    Span span;
    if (!span_find(this, offset, count, &span)) return FALSE_VALUE;
    return string_value(string_new(span.start, span.end - span.start));
}

bool php_DOMCharacterData_replaceData(Object *this, int64_t offset, int64_t count, String *data) {
    Span span;
    if (!span_find(this, offset, count, &span)) return false;
    span_replace(node_of(this), span, data);
    return true;
}

bool php_DOMCharacterData_insertData(Object *this, int64_t offset, String *data) {
    return php_DOMCharacterData_replaceData(this, offset, 0, data);
}

bool php_DOMCharacterData_deleteData(Object *this, int64_t offset, int64_t count) {
    return php_DOMCharacterData_replaceData(this, offset, count, (String *)&empty_string);
}

Value php_DOMCharacterData_appendData(Object *this, String *data) {
    if (dom_node(this)) xmlNodeAddContent(node_of(this), xml_text(data));
    return TRUE_VALUE;
}

bool dom_is_white_space(Object *this) { return dom_node(this) && xmlIsBlankNode(node_of(this)); }

Value php_DOMText_splitText(Object *this, int64_t offset) {
    xmlNode *node = dom_node(this);
    if (offset < 0) throw_argument_error(&class_ValueError, 1, "must be greater than or equal to 0");
    if (pending_exception) return FALSE_VALUE;
    const char *rest = skip_characters(content_of(node), &offset);
    if (offset) return FALSE_VALUE;
    xmlNode *tail = xmlNewDocText(node->doc, (xmlChar *)rest);
    span_replace(node, (Span){rest, rest + strlen(rest)}, (String *)&empty_string);
    if (node->parent) node_link(document_of(this), node->parent, tail, node->next);
    return dom_wrap_near(this, tail);
}
