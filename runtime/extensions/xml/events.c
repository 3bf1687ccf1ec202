// Turns libxml2's events into calls of the program's handlers. What has no handler goes to the default one, as markup.
#include "parser.h"

#include <libxml/entities.h>

static bool wants(Object *this, Event event) { return parser_of(this)->wanted >> event & 1; }

// In the target encoding, where a character that it lacks is a question mark.
static String *decode(Object *this, const xmlChar *text, int64_t length) {
    char family = as_string(this->slots[TARGET_ENCODING])->data[1]; // of UTF-8, ISO-8859-1 or US-ASCII
    if (family == 'T') return string_new((const char *)text, length);
    int largest = as_string(this->slots[TARGET_ENCODING])->data[0] == 'I' ? 0xff : 0x7f;
    Builder decoded = {0};
    for (int size; length > 0; text += size, length -= size) {
        size = length < 4 ? length : 4;
        int code = xmlGetUTF8Char(text, &size);
        if (code < 0) size = 1;
        builder_add_byte(&decoded, code < 0 || code > largest ? '?' : code);
    }
    return builder_finish(&decoded);
}

static Value text_value(Object *this, const xmlChar *text) {
    return text ? string_value(decode(this, text, strlen((const char *)text))) : FALSE_VALUE;
}

// The first argument is left for the parser. It consumes the others.
static Value notify(Object *this, Event event, int count, Value *args) {
    Callback handler = parser_of(this)->handlers[event];
    Value result = NULL_VALUE;
    if (handler.value.tag > TAG_NULL && !pending_exception) {
        args[0] = object_value(this);
        value_retain(handler.value);
        result = callee_call(handler.callee, count, args);
        value_release(handler.value);
    }
    for (int index = 1; index < count; index++) value_release(args[index]);
    return result;
}

#define NOTIFY(event, ...)                                                                                             \
    notify(this, event, sizeof((Value[]){NULL_VALUE, __VA_ARGS__}) / sizeof(Value), (Value[]){NULL_VALUE, __VA_ARGS__})

static void pass_on(Object *this, OWNED String *markup) {
    value_release(NOTIFY(ON_OTHER, string_value(decode(this, xml_text(markup), markup->length))));
    string_release(markup);
}

static String *name_of(Object *this, const xmlChar *uri, const xmlChar *local) {
    String *joined = uri ? string_printf("%s%.1s%s", uri, parser_of(this)->separator->data, local) : NULL;
    String *name = as_string(text_value(this, joined ? xml_text(joined) : local));
    if (joined) string_release(joined);
    if (this->slots[FOLDS_CASE].tag != TAG_TRUE) return name;
    name = string_resize(name, name->length);
    for (char *byte = name->data; *byte; byte++) *byte -= *byte >= 'a' && *byte <= 'z' ? 'a' - 'A' : 0;
    return name;
}

static String *tag_of(Object *this, const xmlChar *uri, const xmlChar *local) {
    String *name = name_of(this, uri, local);
    int64_t skipped = this->slots[SKIPPED_PREFIX].bits < name->length ? this->slots[SKIPPED_PREFIX].bits : name->length;
    if (!skipped) return name;
    String *tag = string_new(name->data + skipped, name->length - skipped);
    string_release(name);
    return tag;
}

static void attribute_add(Array *attributes, OWNED String *name, OWNED String *value) {
    array_set(attributes, string_to_key(name), string_value(value));
    string_release(name);
}

static void element_start(Object *this, OWNED String *tag, OWNED Array *attributes) {
    value_release(NOTIFY(ON_START, string_value(string_retain(tag)), array_value(array_retain(attributes))));
    if (parser_of(this)->outline) outline_open(this, tag, attributes);
    string_release(tag);
    array_release(attributes);
}

// As it is in the source. The parser stands before its `>` or `/>`.
static void pass_start_tag_on(Object *this) {
    xmlParserInput *input = parser_of(this)->context->input;
    const xmlChar *start = input->cur;
    while (start > input->base && *start != '<') start--;
    pass_on(this, string_printf("%.*s>", (int)(input->cur - start), start));
}

static void on_start(void *this, const xmlChar *name, const xmlChar **pairs) {
    if (wants(this, ON_START)) {
        Array *attributes = array_new(0);
        for (; pairs && *pairs; pairs += 2)
            attribute_add(attributes, name_of(this, NULL, pairs[0]),
                          as_string(text_value(this, pairs[1] ?: (xmlChar *)"")));
        element_start(this, tag_of(this, NULL, name), attributes);
    } else if (wants(this, ON_OTHER)) {
        pass_start_tag_on(this);
    }
}

// How libxml2 lays these out.
typedef struct {
    const xmlChar *prefix, *uri;
} Declaration;

typedef struct {
    const xmlChar *local, *prefix, *uri, *value, *value_end;
} NamespacedAttribute;

static void on_namespaced_start(void *this, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri,
                                int declaration_count, const xmlChar **declaration_words, int attribute_count,
                                int defaulted_count, const xmlChar **attribute_words) {
    (void)prefix, (void)defaulted_count;
    const Declaration *declarations = (const Declaration *)declaration_words;
    const NamespacedAttribute *given = (const NamespacedAttribute *)attribute_words;
    for (int index = 0; index < declaration_count; index++)
        value_release(NOTIFY(ON_NAMESPACE_START, text_value(this, declarations[index].prefix),
                             text_value(this, declarations[index].uri)));
    if (wants(this, ON_START)) {
        Array *attributes = array_new(0);
        for (; attribute_count--; given++)
            attribute_add(attributes, name_of(this, given->prefix ? given->uri : NULL, given->local),
                          decode(this, given->value, given->value_end - given->value));
        element_start(this, tag_of(this, uri, local), attributes);
    } else if (wants(this, ON_OTHER)) {
        pass_start_tag_on(this);
    }
}

static void on_namespaced_end(void *this, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri) {
    if (wants(this, ON_END)) {
        String *tag = tag_of(this, uri, local);
        value_release(NOTIFY(ON_END, string_value(string_retain(tag))));
        if (parser_of(this)->outline) outline_close(this, tag);
        string_release(tag);
    } else if (wants(this, ON_OTHER)) {
        pass_on(this, string_printf("</%s%s%s>", prefix ? (char *)prefix : "", prefix ? ":" : "", local));
    }
}

static void on_end(void *this, const xmlChar *name) { on_namespaced_end(this, name, NULL, NULL); }

static void on_text(void *this, const xmlChar *bytes, int length) {
    if (!wants(this, ON_TEXT) && !wants(this, ON_OTHER)) return;
    String *text = decode(this, bytes, length);
    value_release(NOTIFY(wants(this, ON_TEXT) ? ON_TEXT : ON_OTHER, string_value(string_retain(text))));
    if (parser_of(this)->outline) outline_add_text(this, text);
    string_release(text);
}

static void on_instruction(void *this, const xmlChar *target, const xmlChar *data) {
    if (wants(this, ON_INSTRUCTION))
        value_release(NOTIFY(ON_INSTRUCTION, text_value(this, target), text_value(this, data)));
    else if (wants(this, ON_OTHER)) pass_on(this, string_printf("<?%s %s?>", target, data ? (char *)data : ""));
}

static void on_comment(void *this, const xmlChar *text) {
    if (wants(this, ON_OTHER)) pass_on(this, string_printf("<!--%s-->", text));
}

static void on_notation(void *this, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id) {
    value_release(NOTIFY(ON_NOTATION, text_value(this, name), FALSE_VALUE, text_value(this, system_id),
                         text_value(this, public_id)));
}

static void on_unparsed_entity(void *this, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id,
                               const xmlChar *notation) {
    value_release(NOTIFY(ON_UNPARSED_ENTITY, text_value(this, name), FALSE_VALUE, text_value(this, system_id),
                         text_value(this, public_id), text_value(this, notation)));
}

// The entity is never loaded: that is up to the handler.
static void on_external_entity(Object *this, xmlEntity *entity) {
    if (!wants(this, ON_EXTERNAL_ENTITY)) return;
    Value answer = NOTIFY(ON_EXTERNAL_ENTITY, text_value(this, entity->name), xml_string_value(NULL),
                          text_value(this, entity->SystemID), text_value(this, entity->ExternalID));
    if (!value_to_int(answer)) {
        xmlStopParser(parser_of(this)->context);
        parser_of(this)->context->errNo = ERROR_EXTERNAL_ENTITY_HANDLING;
    }
    value_release(answer);
}

static xmlEntity *on_reference(void *this, const xmlChar *name) {
    xmlParserCtxt *context = parser_of(this)->context;
    if (context->inSubset) return NULL;
    xmlEntity *entity = xmlGetPredefinedEntity(name) ?: xmlGetDocEntity(context->myDoc, name);
    if (entity && context->instate != XML_PARSER_CONTENT) return entity;
    if (entity && entity->etype == XML_EXTERNAL_GENERAL_PARSED_ENTITY) on_external_entity(this, entity);
    else if (entity && entity->etype == XML_EXTERNAL_GENERAL_UNPARSED_ENTITY) return entity;
    else if (wants(this, ON_OTHER) &&
             !(entity && entity->etype == XML_INTERNAL_PREDEFINED_ENTITY && wants(this, ON_TEXT)))
        pass_on(this, string_printf("&%s;", name));
    else if (entity && wants(this, ON_TEXT)) on_text(this, entity->content, xmlStrlen(entity->content));
    return entity;
}

const xmlSAXHandler parser_events = {
    .getEntity = on_reference,
    .notationDecl = on_notation,
    .unparsedEntityDecl = on_unparsed_entity,
    .startElement = on_start,
    .endElement = on_end,
    .characters = on_text,
    .ignorableWhitespace = on_text,
    .processingInstruction = on_instruction,
    .comment = on_comment,
    .cdataBlock = on_text,
    .initialized = 1,
    .startElementNs = on_namespaced_start,
    .endElementNs = on_namespaced_end,
};
