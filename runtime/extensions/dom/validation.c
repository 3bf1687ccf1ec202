// Validation against a DTD, an XML Schema or a RELAX NG grammar.
#include "dom.h"

#include "../libxml/schemas.h"

#include <libxml/valid.h>

bool php_DOMDocument_validate(Object *this) {
    if (!dom_node(this)) return false;
    xml_begin();
    xmlValidCtxt *validator = xmlNewValidCtxt();
    validator->error = validator->warning = xml_report;
    bool is_valid = xmlValidateDocument(validator, node_of(this)->doc);
    xmlFreeValidCtxt(validator);
    xml_end();
    return is_valid;
}

static bool may_validate(Object *this, SourceKind kind, String *source) {
    return xml_check_filled(source, 1) && xml_check_size(source, 1) &&
           (kind == SOURCE_TEXT || xml_check_path(source, 1)) && dom_node(this);
}

static bool matches_schema(Object *this, SourceKind kind, String *source, int64_t flags) {
    if (!may_validate(this, kind, source)) return false;
    xml_begin();
    xmlSchema *schema = xml_schema_compile(kind, source);
    bool is_valid = false;
    if (schema) {
        xmlSchemaValidCtxt *validator = xmlSchemaNewValidCtxt(schema);
        xmlSchemaSetValidOptions(validator, flags & XML_SCHEMA_VAL_VC_I_CREATE);
        xmlSchemaSetValidErrors(validator, xml_report, xml_report, NULL);
        is_valid = !xmlSchemaValidateDoc(validator, node_of(this)->doc);
        document_changed(document_of(this));
        xmlSchemaFreeValidCtxt(validator);
        xmlSchemaFree(schema);
    } else if (!pending_exception) {
        raise_builtin_error(E_WARNING, "Invalid Schema");
    }
    xml_end();
    return is_valid;
}

bool php_DOMDocument_schemaValidate(Object *this, String *path, int64_t flags) {
    return matches_schema(this, SOURCE_FILE, path, flags);
}

bool php_DOMDocument_schemaValidateSource(Object *this, String *source, int64_t flags) {
    return matches_schema(this, SOURCE_TEXT, source, flags);
}

static bool matches_grammar(Object *this, SourceKind kind, String *source) {
    if (!may_validate(this, kind, source)) return false;
    xml_begin();
    xmlRelaxNG *grammar = xml_grammar_compile(kind, source);
    bool is_valid = false;
    if (grammar) {
        xmlRelaxNGValidCtxt *validator = xmlRelaxNGNewValidCtxt(grammar);
        xmlRelaxNGSetValidErrors(validator, xml_report, xml_report, NULL);
        is_valid = !xmlRelaxNGValidateDoc(validator, node_of(this)->doc);
        xmlRelaxNGFreeValidCtxt(validator);
        xmlRelaxNGFree(grammar);
    } else if (!pending_exception) {
        raise_builtin_error(E_WARNING, "Invalid RelaxNG");
    }
    xml_end();
    return is_valid;
}

bool php_DOMDocument_relaxNGValidate(Object *this, String *path) { return matches_grammar(this, SOURCE_FILE, path); }

bool php_DOMDocument_relaxNGValidateSource(Object *this, String *source) {
    return matches_grammar(this, SOURCE_TEXT, source);
}
