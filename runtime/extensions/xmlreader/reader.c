// XMLReader, on libxml2's pull parser.
#include "../dom/dom.h"
#include "../libxml/schemas.h"
#include "../streams/stream.h"

#include <libxml/xmlreader.h>

typedef struct {
    xmlTextReader *reader; // NULL until opened
    String *source;        // that it reads from, or NULL
    xmlRelaxNG *grammar;   // or NULL
    bool is_busy;
} Reader;

static Reader *state_of(Object *object) { return NATIVE_STATE(Reader, object); }
static xmlTextReader *reader_of(Object *object) { return state_of(object)->reader; }

static void reader_free(Object *object) {
    Reader old = *state_of(object);
    *state_of(object) = (Reader){0};
    if (old.reader) xmlFreeTextReader(old.reader);
    if (old.grammar) xmlRelaxNGFree(old.grammar);
    if (old.source) string_release(old.source);
}

// Parsing can run an error handler or a stream wrapper, which must not pull the parser away.
static bool is_idle(Object *this) {
    if (state_of(this)->is_busy) throw_error(&class_Error, "Cannot use an XMLReader while it parses");
    return !state_of(this)->is_busy;
}

#define PARSING(failure, call)                                                                                         \
    ({                                                                                                                 \
        __typeof__(call) result = failure;                                                                             \
        if (is_idle(this)) {                                                                                           \
            state_of(this)->is_busy = true;                                                                            \
            result = call;                                                                                             \
            state_of(this)->is_busy = false;                                                                           \
        }                                                                                                              \
        result;                                                                                                        \
    })

Value php_XMLReader_close(Object *this) {
    if (is_idle(this)) reader_free(this);
    return TRUE_VALUE;
}

static bool may_open(Value encoding, int64_t options) {
    xml_start();
    if (encoding.tag == TAG_STRING) {
        if (!xml_check_path(as_string(encoding), 2)) return false;
        xmlCharEncodingHandler *handler = xmlFindCharEncodingHandler(as_string(encoding)->data);
        if (handler) xmlCharEncCloseFunc(handler);
        else throw_argument_error(&class_ValueError, 2, "must be a valid character encoding");
    }
    return !pending_exception && xml_check_options(options, 3);
}

// An older release cannot be told to skip only the external entities.
static int reader_options(int options) {
    int loading = XML_PARSE_NOENT | XML_PARSE_DTDLOAD | XML_PARSE_DTDATTR | XML_PARSE_DTDVALID;
    return LIBXML_VERSION < 21300 && (options & PARSE_NO_EXTERNAL_ENTITIES) ? options & ~loading : options;
}

static bool reader_open(Object *this, xmlTextReader *reader, String *source) {
    if (!reader) return false;
    if (!is_idle(this)) return xmlFreeTextReader(reader), false;
    reader_free(this);
    *state_of(this) = (Reader){reader, source ? string_retain(source) : NULL, NULL, false};
    return true;
}

bool php_XMLReader___openUri(Object *this, String *uri, Value encoding, int64_t options) {
    if (!xml_check_path(uri, 1) || !xml_check_filled(uri, 1) || !may_open(encoding, options)) return false;
    String *path = xml_resolve_path(uri);
    xmlTextReader *reader = xmlReaderForFile(path->data, (char *)xml_nullable(encoding), reader_options(options));
    string_release(path);
    return reader_open(this, reader, NULL);
}

bool php_XMLReader___openText(Object *this, String *source, Value encoding, int64_t options) {
    if (!xml_check_filled(source, 1) || !xml_check_size(source, 1) || !may_open(encoding, options)) return false;
    char *directory = xml_working_directory();
    xmlTextReader *reader = xmlReaderForMemory(source->data, source->length, directory, (char *)xml_nullable(encoding),
                                               reader_options(options));
    xmlFree(directory);
    return reader_open(this, reader, source);
}

bool php_XMLReader___openStream(Object *this, Value stream, Value encoding, int64_t options, Value uri) {
    if (!stream_of(stream, 1) || !may_open(encoding, options)) return false;
    if (uri.tag == TAG_STRING && !xml_check_path(as_string(uri), 4)) return false;
    return reader_open(this,
                       xmlReaderForIO(xml_stream_read, xml_stream_close, as_resource(value_retain(stream)),
                                      (char *)xml_nullable(uri), (char *)xml_nullable(encoding),
                                      reader_options(options)),
                       NULL);
}

static bool is_loaded(Object *this, const char *action) {
    if (!reader_of(this)) throw_error(&class_Error, "Data must be loaded before %s", action);
    return reader_of(this);
}

bool php_XMLReader_read(Object *this) {
    return is_loaded(this, "reading") && PARSING(0, xmlTextReaderRead(reader_of(this))) == 1;
}

bool php_XMLReader_next(Object *this, Value name) {
    while (is_loaded(this, "reading") && PARSING(0, xmlTextReaderNext(reader_of(this))) == 1)
        if (name.tag == TAG_NULL || xml_equals(xmlTextReaderConstLocalName(reader_of(this)), xml_nullable(name)))
            return true;
    return false;
}

Value php_XMLReader_expand(Object *this, Value base) {
    Object *relative = base.tag == TAG_OBJECT ? as_object(base) : NULL;
    if ((relative && !dom_node(relative)) || !is_loaded(this, "expanding")) return FALSE_VALUE;
    xmlNode *node = PARSING(NULL, xmlTextReaderExpand(reader_of(this)));
    xmlNode *copy = node ? xmlDocCopyNode(node, relative ? node_of(relative)->doc : NULL, true) : NULL;
    if (!copy) {
        if (node) raise_builtin_error(E_NOTICE, "Cannot expand this node type");
        else if (!pending_exception) raise_builtin_error(E_WARNING, "An Error Occurred while expanding");
        return FALSE_VALUE;
    }
    if (relative) return dom_wrap_near(relative, copy);
    Anchor *holder = document_new(NULL);
    Value object = dom_wrap(holder->document, copy);
    anchor_release(holder);
    return object;
}

#define READS(name, function)                                                                                          \
    String *name(Object *this) {                                                                                       \
        return xml_take_string(reader_of(this) ? PARSING(NULL, function(reader_of(this))) : NULL);                     \
    }
#define TESTS(name, function)                                                                                          \
    bool name(Object *this) { return reader_of(this) && function(reader_of(this)) == 1; }

READS(php_XMLReader_readInnerXml, xmlTextReaderReadInnerXml)
READS(php_XMLReader_readOuterXml, xmlTextReaderReadOuterXml)
READS(php_XMLReader_readString, xmlTextReaderReadString)
TESTS(php_XMLReader_isValid, xmlTextReaderIsValid)
TESTS(php_XMLReader_moveToElement, xmlTextReaderMoveToElement)
TESTS(php_XMLReader_moveToFirstAttribute, xmlTextReaderMoveToFirstAttribute)
TESTS(php_XMLReader_moveToNextAttribute, xmlTextReaderMoveToNextAttribute)

// libxml2 answers for a missing reader as it does for a missing attribute.
Value php_XMLReader_getAttribute(Object *this, String *name) {
    if (!xml_check_filled(name, 1)) return NULL_VALUE;
    return xml_take_or_null(xmlTextReaderGetAttribute(reader_of(this), xml_text(name)));
}

Value php_XMLReader_getAttributeNo(Object *this, int64_t index) {
    return xml_take_or_null(xmlTextReaderGetAttributeNo(reader_of(this), index));
}

Value php_XMLReader_getAttributeNs(Object *this, String *name, String *uri) {
    if (!xml_check_filled(name, 1) || !xml_check_filled(uri, 2)) return NULL_VALUE;
    return xml_take_or_null(xmlTextReaderGetAttributeNs(reader_of(this), xml_text(name), xml_text(uri)));
}

Value php_XMLReader_lookupNamespace(Object *this, String *prefix) {
    if (!xml_check_filled(prefix, 1)) return NULL_VALUE;
    return xml_take_or_null(xmlTextReaderLookupNamespace(reader_of(this), xml_text(prefix)));
}

bool php_XMLReader_moveToAttribute(Object *this, String *name) {
    return xml_check_filled(name, 1) && xmlTextReaderMoveToAttribute(reader_of(this), xml_text(name)) == 1;
}

bool php_XMLReader_moveToAttributeNo(Object *this, int64_t index) {
    return xmlTextReaderMoveToAttributeNo(reader_of(this), index) == 1;
}

bool php_XMLReader_moveToAttributeNs(Object *this, String *name, String *uri) {
    return xml_check_filled(name, 1) && xml_check_filled(uri, 2) &&
           xmlTextReaderMoveToAttributeNs(reader_of(this), xml_text(name), xml_text(uri)) == 1;
}

static bool is_parser_property(int status) {
    if (status == -1) throw_argument_error(&class_ValueError, 1, "must be a valid parser property");
    return status != -1;
}

bool php_XMLReader_getParserProperty(Object *this, int64_t property) {
    if (!reader_of(this))
        return throw_error(&class_Error, "Cannot access parser properties before loading data"), false;
    int value = xmlTextReaderGetParserProp(reader_of(this), property);
    return is_parser_property(value) && value;
}

bool php_XMLReader_setParserProperty(Object *this, int64_t property, bool value) {
    if (!reader_of(this))
        return throw_error(&class_Error, "Cannot access parser properties before loading data"), false;
    return is_parser_property(xmlTextReaderSetParserProp(reader_of(this), property, value));
}

static bool schema_is_accepted(int status) {
    if (status && !pending_exception) raise_builtin_error(E_WARNING, "Schema contains errors");
    return !status;
}

static bool may_set_schema(Object *this, Value source) {
    String *text = source.tag == TAG_STRING ? as_string(source) : NULL;
    if (text && !(xml_check_path(text, 1) && xml_check_filled(text, 1) && xml_check_size(text, 1))) return false;
    return reader_of(this) || (throw_error(&class_Error, "Schema must be set prior to reading"), false);
}

bool php_XMLReader_setSchema(Object *this, Value path) {
    if (!may_set_schema(this, path)) return false;
    return schema_is_accepted(PARSING(-1, xmlTextReaderSchemaValidate(reader_of(this), (char *)xml_nullable(path))));
}

static bool grammar_set(Object *this, SourceKind kind, Value source) {
    if (!may_set_schema(this, source)) return false;
    Reader *state = state_of(this);
    bool has_source = source.tag == TAG_STRING;
    xmlRelaxNG *grammar = has_source ? PARSING(NULL, xml_grammar_compile(kind, as_string(source))) : NULL;
    int status =
        (has_source && !grammar) || !is_idle(this) ? -1 : xmlTextReaderRelaxNGSetSchema(state->reader, grammar);
    xmlRelaxNGFree(status ? grammar : state->grammar);
    if (!status) state->grammar = grammar;
    return schema_is_accepted(status);
}

bool php_XMLReader_setRelaxNGSchema(Object *this, Value path) { return grammar_set(this, SOURCE_FILE, path); }
bool php_XMLReader_setRelaxNGSchemaSource(Object *this, Value source) { return grammar_set(this, SOURCE_TEXT, source); }

static int number_of(Object *this, int (*get)(xmlTextReader *reader)) {
    int number = reader_of(this) ? get(reader_of(this)) : 0;
    if (unlikely(number == -1))
        throw_error(&class_Error, "Failed to read property because no XML data has been read yet");
    return number;
}

#define NUMBER(name, function)                                                                                         \
    static Value name(Object *this) { return int_value(number_of(this, function)); }
#define FLAG(name, function)                                                                                           \
    static Value name(Object *this) { return bool_value(number_of(this, function)); }
#define TEXT(name, function)                                                                                           \
    static Value name(Object *this) { return xml_string_value(function(reader_of(this))); }

NUMBER(attribute_count, xmlTextReaderAttributeCount)
NUMBER(depth, xmlTextReaderDepth)
NUMBER(node_type, xmlTextReaderNodeType)
FLAG(has_attributes, xmlTextReaderHasAttributes)
FLAG(has_value, xmlTextReaderHasValue)
FLAG(is_default, xmlTextReaderIsDefault)
FLAG(is_empty_element, xmlTextReaderIsEmptyElement)
TEXT(base_uri, xmlTextReaderConstBaseUri)
TEXT(local_name, xmlTextReaderConstLocalName)
TEXT(full_name, xmlTextReaderConstName)
TEXT(namespace_uri, xmlTextReaderConstNamespaceUri)
TEXT(prefix, xmlTextReaderConstPrefix)
TEXT(value, xmlTextReaderConstValue)
TEXT(language, xmlTextReaderConstXmlLang)

static const VirtualProperty properties[] = {
    {"attributeCount", .get = attribute_count},
    {"baseURI", .get = base_uri},
    {"depth", .get = depth},
    {"hasAttributes", .get = has_attributes},
    {"hasValue", .get = has_value},
    {"isDefault", .get = is_default},
    {"isEmptyElement", .get = is_empty_element},
    {"localName", .get = local_name},
    {"name", .get = full_name},
    {"namespaceURI", .get = namespace_uri},
    {"nodeType", .get = node_type},
    {"prefix", .get = prefix},
    {"value", .get = value},
    {"xmlLang", .get = language},
    {0},
};

static const PropertyTable table = {VIRTUAL_ACCESSORS, properties, NULL};
static const Overloads overloads = {.properties = &table.accessors};

const NativeClass xmlreader_native = {
    .size = sizeof(Reader), .free = reader_free, .properties = virtual_view, .overloads = &overloads};
