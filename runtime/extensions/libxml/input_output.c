// Every file and URL that libxml2 opens is a PHP stream. Its own file and network code is never reached.
#include "libxml.h"

#include "../streams/stream.h"

#include <libxml/uri.h>

extern Class class___Libxml;

static xmlExternalEntityLoader default_loader;
static bool has_entity_resolver;

static Stream *open_stream(void *context) {
    Resource *resource = context;
    return resource->type_name == stream_type_name && !pending_exception ? resource->pointer : NULL;
}

int xml_stream_read(void *context, char *into, int size) {
    Stream *stream = open_stream(context);
    return stream ? stream_read(stream, into, size) : -1;
}

int xml_stream_write(void *context, const char *bytes, int length) {
    Stream *stream = open_stream(context);
    return !stream ? -1 : length ? stream_write(stream, bytes, length) : 0;
}

int xml_stream_close(void *context) {
    value_release(resource_value(context));
    return 0;
}

int xml_builder_write(void *builder, const char *bytes, int length) {
    builder_add(builder, bytes, length);
    return length;
}

xmlOutputBuffer *xml_output_to(Builder *builder, xmlCharEncodingHandler *encoder) {
    return xmlOutputBufferCreateIO(xml_builder_write, NULL, builder, encoder);
}

static Resource *open_uri(String *method, const char *uri) {
    if (!uri || pending_exception) return NULL;
    Value argument = string_value(string_from_c(uri)), stream = library_call(&class___Libxml, method, 1, &argument);
    value_release(argument);
    return stream.tag == TAG_RESOURCE ? as_resource(stream) : NULL;
}

static xmlParserInputBuffer *input_from(OWNED Resource *stream, xmlCharEncoding encoding) {
    return stream ? xmlParserInputBufferCreateIO(xml_stream_read, xml_stream_close, stream, encoding) : NULL;
}

static xmlParserInputBuffer *open_input(const char *uri, xmlCharEncoding encoding) {
    return input_from(open_uri(LITERAL("openInput"), uri), encoding);
}

static xmlOutputBuffer *open_output(const char *uri, xmlCharEncodingHandler *encoder, int compression) {
    (void)compression;
    Resource *stream = open_uri(LITERAL("openOutput"), uri);
    if (stream) return xmlOutputBufferCreateIO(xml_stream_write, xml_stream_close, stream, encoder);
    // From this release on the encoder is ours, whatever happens.
    if (LIBXML_VERSION >= 21404 && encoder) xmlCharEncCloseFunc(encoder);
    return NULL;
}

static Value ask_resolver(const char *url, const char *id, xmlParserCtxt *parser) {
    Value args[] = {xml_string_or_null((xmlChar *)id),
                    xml_string_or_null((xmlChar *)url),
                    xml_string_or_null((xmlChar *)parser->directory),
                    xml_string_or_null(parser->intSubName),
                    xml_string_or_null(parser->extSubURI),
                    xml_string_or_null(parser->extSubSystem)};
    Value answer = library_call(&class___Libxml, LITERAL("resolveEntity"), 6, args);
    for (int index = 0; index < 6; index++) value_release(args[index]);
    return answer;
}

static xmlParserInput *load_entity(const char *url, const char *id, xmlParserCtxt *parser) {
    if (LIBXML_VERSION < 21300 && parser && (parser->options & PARSE_NO_EXTERNAL_ENTITIES)) return NULL;
    if (!has_entity_resolver || !parser) return default_loader(url, id, parser);
    Value answer = pending_exception ? NULL_VALUE : ask_resolver(url, id, parser);
    xmlParserInput *input = NULL;
    if (answer.tag == TAG_STRING) {
        input = xmlNewInputFromFile(parser, as_string(answer)->data);
    } else if (answer.tag == TAG_RESOURCE) {
        xmlParserInputBuffer *buffer = input_from(as_resource(value_retain(answer)), XML_CHAR_ENCODING_NONE);
        input = xmlNewIOInputStream(parser, buffer, XML_CHAR_ENCODING_NONE);
    } else if (id) {
        xml_report_parser_error(parser, "Failed to load external entity \"%s\"\n", id);
    } else {
        xml_report_parser_error(parser, "Failed to load external entity because the resolver function returned null\n");
    }
    value_release(answer);
    return input;
}

void php___libxml_use_resolver(bool is_used) { has_entity_resolver = is_used; }

void xml_use_streams(void) {
    xmlParserInputBufferCreateFilenameDefault(open_input);
    xmlOutputBufferCreateFilenameDefault(open_output);
    default_loader = xmlGetExternalEntityLoader();
    xmlSetExternalEntityLoader(load_entity);
}

String *xml_resolve_path(String *path) {
    Value resolved = library_call(&class___Libxml, LITERAL("resolvePath"), 1, (Value[]){string_value(path)});
    return resolved.tag == TAG_STRING ? as_string(resolved) : string_retain(path);
}

char *xml_working_directory(void) {
    String *path = path_absolute(LITERAL("."));
    xmlChar *folder = xmlStrcat(xmlStrdup(xml_text(path)), (xmlChar *)(path->length > 1 ? "/" : ""));
    string_release(path);
    xmlChar *directory = xmlCanonicPath(folder);
    xmlFree(folder);
    return (char *)directory;
}

xmlDoc *xml_parse_document(xmlParserCtxt *parser, int options) {
    if (!parser) return NULL;
    xmlCtxtUseOptions(parser, options);
    parser->options |= options & PARSE_NO_EXTERNAL_ENTITIES;
    xmlParseDocument(parser);
    xmlDoc *doc = parser->myDoc;
    bool is_usable = parser->wellFormed || (options & XML_PARSE_RECOVER);
    parser->myDoc = NULL;
    if (doc && is_usable && !doc->URL && parser->directory) doc->URL = xmlStrdup((xmlChar *)parser->directory);
    xmlFreeParserCtxt(parser);
    if (doc && !is_usable) xmlFreeDoc(doc);
    return is_usable ? doc : NULL;
}
