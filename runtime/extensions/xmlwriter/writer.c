// XMLWriter. Its methods and the xmlwriter_ functions are the same C functions, and differ in how errors count.
#include "../libxml/libxml.h"
#include "../streams/stream.h"

#include <libxml/xmlwriter.h>

typedef struct {
    xmlTextWriter *writer; // NULL until opened
    Builder memory;
    bool is_in_memory, is_busy;
} Writer;

static Writer *state_of(Object *object) { return NATIVE_STATE(Writer, object); }

static void writer_free(Object *object) {
    Writer *state = state_of(object);
    xmlTextWriter *writer = state->writer;
    state->writer = NULL;
    if (writer) xmlFreeTextWriter(writer);
    builder_discard(&state->memory);
}

// Closing writes what is buffered to a stream, which may run PHP code.
static bool has_stream(Object *object) { return state_of(object)->writer && !state_of(object)->is_in_memory; }

static void writer_close(Object *object) {
    if (has_stream(object)) xmlTextWriterFlush(state_of(object)->writer);
}

const NativeClass xmlwriter_native = {
    .size = sizeof(Writer), .free = writer_free, .close = writer_close, .must_close = has_stream};

static bool is_idle(Object *this) {
    if (state_of(this)->is_busy) throw_error(&class_Error, "Cannot use an XMLWriter while it writes to its stream");
    return !state_of(this)->is_busy;
}

static bool writer_open(Object *this, xmlOutputBuffer *output, bool is_in_memory) {
    if (!output) return false;
    if (!is_idle(this)) return xmlOutputBufferClose(output), false;
    writer_free(this);
    state_of(this)->writer = xmlNewTextWriter(output);
    state_of(this)->is_in_memory = is_in_memory;
    return true;
}

bool php_XMLWriter_openMemory(Object *this) {
    xml_start();
    return writer_open(this, xml_output_to(&state_of(this)->memory, NULL), true);
}

bool php_XMLWriter___openPath(Object *this, String *path) {
    xml_start();
    return writer_open(this, xmlOutputBufferCreateFilename(path->data, NULL, 0), false);
}

void php_XMLWriter___openStream(Object *this, Value stream) {
    if (!stream_of(stream, 1)) return;
    xml_start();
    Resource *resource = as_resource(value_retain(stream));
    writer_open(this, xmlOutputBufferCreateIO(xml_stream_write, xml_stream_close, resource, NULL), false);
}

// NULL if it throws. Otherwise `finish` must follow.
static xmlTextWriter *start(Object *this) {
    Writer *state = state_of(this);
    if (unlikely(!state->writer)) throw_error(&class_Error, "Invalid or uninitialized XMLWriter object");
    if (unlikely(!state->writer || !is_idle(this))) return NULL;
    state->is_busy = true;
    return state->writer;
}

static bool finish(Object *this, int status) {
    state_of(this)->is_busy = false;
    return status != -1;
}

// `position` is that in the function. PHP gives the same number for the method.
static bool is_valid(Object *this, String *name, int64_t position, const char *subject) {
    if (!state_of(this)->writer || likely(!xmlValidateName(xml_text(name), 0))) return true;
    throw_argument_error(&class_ValueError, position, "must be a valid %s, \"%s\" given", subject, name->data);
    return false;
}

#define WRITE(call)                                                                                                    \
    ({                                                                                                                 \
        xmlTextWriter *writer = start(this);                                                                           \
        writer &&finish(this, call);                                                                                   \
    })

#define PLAIN(name, function)                                                                                          \
    bool name(Object *this) { return WRITE(function(writer)); }
#define WITH_TEXT(name, function)                                                                                      \
    bool name(Object *this, String *text) { return WRITE(function(writer, xml_text(text))); }
#define WITH_NAME(name, function, subject)                                                                             \
    bool name(Object *this, String *text) {                                                                            \
        return is_valid(this, text, 2, subject) && WRITE(function(writer, xml_text(text)));                            \
    }
#define WITH_NAME_AND_TEXT(name, function, subject)                                                                    \
    bool name(Object *this, String *key, String *text) {                                                               \
        return is_valid(this, key, 2, subject) && WRITE(function(writer, xml_text(key), xml_text(text)));              \
    }
#define WITH_NAMESPACE(name, function, subject)                                                                        \
    bool name(Object *this, Value prefix, String *local, Value uri) {                                                  \
        return is_valid(this, local, 3, subject) &&                                                                    \
               WRITE(function(writer, xml_nullable(prefix), xml_text(local), xml_nullable(uri)));                      \
    }

PLAIN(php_xmlwriter_start_comment, xmlTextWriterStartComment)
PLAIN(php_xmlwriter_end_comment, xmlTextWriterEndComment)
PLAIN(php_xmlwriter_end_attribute, xmlTextWriterEndAttribute)
PLAIN(php_xmlwriter_end_element, xmlTextWriterEndElement)
PLAIN(php_xmlwriter_full_end_element, xmlTextWriterFullEndElement)
PLAIN(php_xmlwriter_end_pi, xmlTextWriterEndPI)
PLAIN(php_xmlwriter_start_cdata, xmlTextWriterStartCDATA)
PLAIN(php_xmlwriter_end_cdata, xmlTextWriterEndCDATA)
PLAIN(php_xmlwriter_end_document, xmlTextWriterEndDocument)
PLAIN(php_xmlwriter_end_dtd, xmlTextWriterEndDTD)
PLAIN(php_xmlwriter_end_dtd_element, xmlTextWriterEndDTDElement)
PLAIN(php_xmlwriter_end_dtd_attlist, xmlTextWriterEndDTDAttlist)
PLAIN(php_xmlwriter_end_dtd_entity, xmlTextWriterEndDTDEntity)
WITH_TEXT(php_xmlwriter_set_indent_string, xmlTextWriterSetIndentString)
WITH_TEXT(php_xmlwriter_write_cdata, xmlTextWriterWriteCDATA)
WITH_TEXT(php_xmlwriter_text, xmlTextWriterWriteString)
WITH_TEXT(php_xmlwriter_write_raw, xmlTextWriterWriteRaw)
WITH_TEXT(php_xmlwriter_write_comment, xmlTextWriterWriteComment)
WITH_NAME(php_xmlwriter_start_attribute, xmlTextWriterStartAttribute, "attribute name")
WITH_NAME(php_xmlwriter_start_element, xmlTextWriterStartElement, "element name")
WITH_NAME(php_xmlwriter_start_pi, xmlTextWriterStartPI, "PI target")
WITH_NAME(php_xmlwriter_start_dtd_element, xmlTextWriterStartDTDElement, "element name")
WITH_NAME(php_xmlwriter_start_dtd_attlist, xmlTextWriterStartDTDAttlist, "element name")
WITH_NAME_AND_TEXT(php_xmlwriter_write_attribute, xmlTextWriterWriteAttribute, "attribute name")
WITH_NAME_AND_TEXT(php_xmlwriter_write_pi, xmlTextWriterWritePI, "PI target")
WITH_NAME_AND_TEXT(php_xmlwriter_write_dtd_element, xmlTextWriterWriteDTDElement, "element name")
WITH_NAME_AND_TEXT(php_xmlwriter_write_dtd_attlist, xmlTextWriterWriteDTDAttlist, "element name")
WITH_NAMESPACE(php_xmlwriter_start_attribute_ns, xmlTextWriterStartAttributeNS, "attribute name")
WITH_NAMESPACE(php_xmlwriter_start_element_ns, xmlTextWriterStartElementNS, "element name")

bool php_xmlwriter_set_indent(Object *this, bool indents) { return WRITE(xmlTextWriterSetIndent(writer, indents)); }

bool php_xmlwriter_write_attribute_ns(Object *this, Value prefix, String *local, Value uri, String *value) {
    return is_valid(this, local, 3, "attribute name") &&
           WRITE(xmlTextWriterWriteAttributeNS(writer, xml_nullable(prefix), xml_text(local), xml_nullable(uri),
                                               xml_text(value)));
}

bool php_xmlwriter_write_element(Object *this, String *name, Value content) {
    if (content.tag == TAG_NULL) return php_xmlwriter_start_element(this, name) && php_xmlwriter_end_element(this);
    return is_valid(this, name, 2, "element name") &&
           WRITE(xmlTextWriterWriteElement(writer, xml_text(name), xml_nullable(content)));
}

bool php_xmlwriter_write_element_ns(Object *this, Value prefix, String *local, Value uri, Value content) {
    if (content.tag == TAG_NULL)
        return php_xmlwriter_start_element_ns(this, prefix, local, uri) && php_xmlwriter_end_element(this);
    return is_valid(this, local, 3, "element name") &&
           WRITE(xmlTextWriterWriteElementNS(writer, xml_nullable(prefix), xml_text(local), xml_nullable(uri),
                                             xml_nullable(content)));
}

bool php_xmlwriter_start_document(Object *this, Value version, Value encoding, Value standalone) {
    bool is_method = strchr(current_builtin_name(), ':');
    if (encoding.tag == TAG_STRING && !xml_check_path(as_string(encoding), is_method ? 2 : 3)) return false;
    return WRITE(xmlTextWriterStartDocument(writer, (char *)xml_nullable(version), (char *)xml_nullable(encoding),
                                            (char *)xml_nullable(standalone)));
}

bool php_xmlwriter_start_dtd(Object *this, String *name, Value public_id, Value system_id) {
    return WRITE(xmlTextWriterStartDTD(writer, xml_text(name), xml_nullable(public_id), xml_nullable(system_id)));
}

bool php_xmlwriter_write_dtd(Object *this, String *name, Value public_id, Value system_id, Value content) {
    return WRITE(xmlTextWriterWriteDTD(writer, xml_text(name), xml_nullable(public_id), xml_nullable(system_id),
                                       xml_nullable(content)));
}

bool php_xmlwriter_start_dtd_entity(Object *this, String *name, bool is_parameter) {
    return is_valid(this, name, 2, "attribute name") &&
           WRITE(xmlTextWriterStartDTDEntity(writer, is_parameter, xml_text(name)));
}

bool php_xmlwriter_write_dtd_entity(Object *this, String *name, String *content, bool is_parameter, Value public_id,
                                    Value system_id, Value notation) {
    return is_valid(this, name, 2, "element name") &&
           WRITE(xmlTextWriterWriteDTDEntity(writer, is_parameter, xml_text(name), xml_nullable(public_id),
                                             xml_nullable(system_id), xml_nullable(notation), xml_text(content)));
}

Value php_xmlwriter_flush(Object *this, bool empties) {
    Writer *state = state_of(this);
    int size = 0;
    (void)WRITE(size = xmlTextWriterFlush(writer));
    if (!state->is_in_memory) return int_value(size);
    Builder *memory = &state->memory;
    return string_value(empties || !memory->length ? builder_finish(memory)
                                                   : string_new(memory->string->data, memory->length));
}

String *php_xmlwriter_output_memory(Object *this, bool empties) {
    Value output = has_stream(this) ? NULL_VALUE : php_xmlwriter_flush(this, empties);
    return output.tag == TAG_STRING ? as_string(output) : xml_string(NULL);
}
