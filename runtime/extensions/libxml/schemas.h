// Compiled XML Schemas and RELAX NG grammars. Each is NULL, after libxml2's own messages, if it is invalid.
#pragma once

#include "libxml.h"

#include <libxml/relaxng.h>
#include <libxml/xmlschemas.h>

static inline xmlSchema *xml_schema_compile(SourceKind kind, String *source) {
    String *text = kind == SOURCE_FILE ? xml_resolve_path(source) : string_retain(source);
    xmlSchemaParserCtxt *parser =
        kind == SOURCE_FILE ? xmlSchemaNewParserCtxt(text->data) : xmlSchemaNewMemParserCtxt(text->data, text->length);
    xmlSchemaSetParserErrors(parser, xml_report, xml_report, NULL);
    xmlSchema *schema = xmlSchemaParse(parser);
    xmlSchemaFreeParserCtxt(parser);
    string_release(text);
    return schema;
}

static inline xmlRelaxNG *xml_grammar_compile(SourceKind kind, String *source) {
    String *text = kind == SOURCE_FILE ? xml_resolve_path(source) : string_retain(source);
    xmlRelaxNGParserCtxt *parser = kind == SOURCE_FILE ? xmlRelaxNGNewParserCtxt(text->data)
                                                       : xmlRelaxNGNewMemParserCtxt(text->data, text->length);
    xmlRelaxNGSetParserErrors(parser, xml_report, xml_report, NULL);
    xmlRelaxNG *grammar = xmlRelaxNGParse(parser);
    xmlRelaxNGFreeParserCtxt(parser);
    string_release(text);
    return grammar;
}
