// Parsing XML and HTML into a DOMDocument, and XInclude.
#include "dom.h"

#include <libxml/HTMLparser.h>
#include <libxml/xinclude.h>

static void report_with_position(xmlParserCtxt *parser) {
    parser->vctxt.error = parser->sax->error = xml_report_parser_error;
    parser->vctxt.warning = parser->sax->warning = xml_report_parser_warning;
}

// Nodes of the old document stay with that.
static bool document_replace(Object *this, xmlDoc *doc) {
    if (!doc) return false;
    Anchor *anchor = document_new(doc);
    if (*anchor_slot(this)) document_copy_settings(anchor->document, document_of(this));
    dom_attach(this, anchor);
    return true;
}

static int options_of(Object *this) {
    int settings = settings_of(this);
    return (settings & VALIDATES_ON_PARSE ? XML_PARSE_DTDVALID : 0) |
           (settings & RESOLVES_EXTERNALS ? XML_PARSE_DTDATTR : 0) |
           (settings & SUBSTITUTES_ENTITIES ? XML_PARSE_NOENT : 0) |
           (settings & DROPS_WHITE_SPACE ? XML_PARSE_NOBLANKS : 0) | (settings & RECOVERS ? XML_PARSE_RECOVER : 0);
}

static bool may_load(String *source, int64_t options) {
    return xml_check_filled(source, 1) && xml_check_size(source, 1) && xml_check_options(options, 2);
}

static bool load_xml(Object *this, SourceKind kind, String *source, int64_t options) {
    if (!may_load(source, options) || (kind == SOURCE_FILE && !xml_check_path(source, 1))) return false;
    xml_begin();
    xmlParserCtxt *parser;
    if (kind == SOURCE_FILE) {
        String *path = xml_resolve_path(source);
        parser = xmlCreateFileParserCtxt(path->data);
        string_release(path);
    } else {
        parser = xmlCreateMemoryParserCtxt(source->data, source->length);
    }
    if (parser && !parser->directory) parser->directory = xml_working_directory();
    if (parser) report_with_position(parser);
    xmlDoc *doc = xml_parse_document(parser, options | options_of(this));
    xml_end();
    return document_replace(this, doc);
}

bool php_DOMDocument_load(Object *this, String *path, int64_t options) {
    return load_xml(this, SOURCE_FILE, path, options);
}

bool php_DOMDocument_loadXML(Object *this, String *source, int64_t options) {
    return load_xml(this, SOURCE_TEXT, source, options);
}

static bool load_html(Object *this, SourceKind kind, String *source, int64_t options) {
    if (!may_load(source, options)) return false;
    if (kind == SOURCE_FILE && memchr(source->data, 0, source->length)) {
        raise_builtin_error(E_WARNING, "Invalid file source");
        return false;
    }
    xml_begin();
    htmlParserCtxt *parser = kind == SOURCE_FILE ? htmlCreateFileParserCtxt(source->data, NULL)
                                                 : htmlCreateMemoryParserCtxt(source->data, source->length);
    xmlDoc *doc = NULL;
    if (parser) {
        report_with_position(parser);
        if (options) htmlCtxtUseOptions(parser, options);
        htmlParseDocument(parser);
        doc = parser->myDoc;
        htmlFreeParserCtxt(parser);
    }
    xml_end();
    return document_replace(this, doc);
}

bool php_DOMDocument_loadHTMLFile(Object *this, String *path, int64_t options) {
    return load_html(this, SOURCE_FILE, path, options);
}

bool php_DOMDocument_loadHTML(Object *this, String *source, int64_t options) {
    return load_html(this, SOURCE_TEXT, source, options);
}

static bool is_inclusion(xmlNode *node) {
    return is_element(node) && node->ns && xml_equals(node->name, XINCLUDE_NODE) &&
           (xml_equals(node->ns->href, XINCLUDE_NS) || xml_equals(node->ns->href, XINCLUDE_OLD_NS));
}

// libxml2 frees an inclusion, to which the program may still refer, and so gets a copy.
static void inclusion_prepare(Document *document, xmlNode *inclusion) {
    xmlNode *copy = xmlDocCopyNode(inclusion, inclusion->doc, 1);
    node_link(document, inclusion->parent, copy, inclusion);
    node_discard(document, inclusion);
}

Value php_DOMDocument_xinclude(Object *this, int64_t options) {
    xmlNode *root = dom_node(this);
    if (!root || !xml_check_options(options, 1)) return FALSE_VALUE;
    Document *document = document_of(this);
    for (xmlNode *node = root, *next; node; node = next) {
        next = is_inclusion(node) ? node_after(node, root) : node_following(node, root);
        if (is_inclusion(node)) inclusion_prepare(document, node);
    }
    xml_begin();
    int count = xmlXIncludeProcessFlags(root->doc, options | XML_PARSE_NOXINCNODE);
    document_changed(document);
    xml_end();
    return count ? int_value(count) : FALSE_VALUE;
}
