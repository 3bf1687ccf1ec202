// The life of an XMLParser, and feeding it.
#include "parser.h"

static void parser_traverse(Object *object, Visit visit) {
    for (int event = 0; event < EVENT_COUNT; event++) visit(parser_of(object)->handlers[event].value);
}

static void parser_free(Object *object) {
    Parser *parser = parser_of(object);
    for (int event = 0; event < EVENT_COUNT; event++) value_release(parser->handlers[event].value);
    if (parser->separator) string_release(parser->separator);
    if (!parser->context) return;
    xmlFreeDoc(parser->context->myDoc);
    xmlFreeParserCtxt(parser->context);
}

const NativeClass xml_parser_native = {
    .size = sizeof(Parser),
    .free = parser_free,
    .traverse = parser_traverse,
    .refusal = "Cannot directly construct XMLParser, use xml_parser_create() or xml_parser_create_ns() instead"};

void php___xml_parser_start(Object *this, Value separator) {
    Parser *parser = parser_of(this);
    xml_start();
    xmlSAXHandler events = parser_events;
    if (separator.tag == TAG_STRING) {
        parser->separator = string_retain(as_string(separator));
        events.initialized = XML_SAX2_MAGIC;
    } else {
        events.startElementNs = NULL;
        events.endElementNs = NULL;
    }
    parser->context = xmlCreatePushParserCtxt(&events, this, NULL, 0, NULL);
    xmlCtxtUseOptions(parser->context, XML_PARSE_OLDSAX | XML_PARSE_NOENT);
    // libxml2 then looks a reference up, which reports it, but neither expands nor loads the entity.
    parser->context->wellFormed = false;
}

void php___xml_parser_listen(Object *this, int64_t event, Value handler) {
    Parser *parser = parser_of(this);
    Value old = parser->handlers[event].value;
    parser->handlers[event] = callback_keep(handler);
    parser->wanted |= 1 << event;
    value_release(old);
}

Value php___xml_method(Object *object, String *name) {
    Function *method = class_method(object->class, name);
    if (!method) return NULL_VALUE;
    return object_value(
        op_closure_from(callee_of(method, method->flags & MODIFIER_STATIC ? (void *)object->class : object)));
}

bool php___xml_parser_is_parsing(Object *this) { return parser_of(this)->is_parsing; }

static bool is_idle(Object *this) {
    if (parser_of(this)->is_parsing) throw_error(&class_Error, "Parser must not be called recursively");
    return !parser_of(this)->is_parsing;
}

int64_t php_xml_parse(Object *this, String *data, bool is_final) {
    if (!is_idle(this) || !xml_check_size(data, 2)) return 0;
    xmlParserCtxt *context = parser_of(this)->context;
    bool is_huge = this->slots[PARSES_HUGE].tag == TAG_TRUE;
    context->options = is_huge ? context->options | XML_PARSE_HUGE : context->options & ~XML_PARSE_HUGE;
    xmlDictSetLimit(context->dict, is_huge ? 0 : XML_MAX_DICTIONARY_LIMIT);
    parser_of(this)->is_parsing = true;
    int status = xmlParseChunk(context, data->data, data->length, is_final);
    parser_of(this)->is_parsing = false;
    const xmlError *error = xmlCtxtGetLastError(context);
    if (context->errNo == ERROR_EXTERNAL_ENTITY_HANDLING) return false;
    return !status || (error && error->level <= XML_ERR_WARNING);
}

Value php_xml_parse_into_struct(Object *this, String *data, Ref *entries, Ref *index) {
    Parser *parser = parser_of(this);
    if (parser->is_parsing) {
        raise_builtin_error(E_WARNING, "Parser must not be called recursively");
        return FALSE_VALUE;
    }
    Outline outline = {array_new(0), array_new(0), array_new(0), false};
    parser->wanted |= 1 << ON_START | 1 << ON_END | 1 << ON_TEXT;
    parser->outline = &outline;
    int64_t status = php_xml_parse(this, data, true);
    parser->outline = NULL;
    array_release(outline.open_tags);
    if (index) ref_assign(index, array_value(outline.index));
    else array_release(outline.index);
    ref_assign(entries, array_value(outline.entries));
    return int_value(status);
}

int64_t php_xml_get_error_code(Object *this) { return parser_of(this)->context->errNo; }
int64_t php_xml_get_current_line_number(Object *this) { return parser_of(this)->context->input->line; }
int64_t php_xml_get_current_column_number(Object *this) { return parser_of(this)->context->input->col; }

int64_t php_xml_get_current_byte_index(Object *this) {
    xmlParserInput *input = parser_of(this)->context->input;
    return input->consumed + (input->cur - input->base);
}
