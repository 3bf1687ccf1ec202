// Writing documents and nodes as XML, as HTML and in canonical form.
#include "dom.h"

#include <libxml/HTMLtree.h>
#include <libxml/c14n.h>
#include <libxml/globals.h>
#include <libxml/xmlsave.h>
#include <libxml/xpathInternals.h>

static bool formats(Object *this) { return document_of(this)->settings & FORMATS_OUTPUT; }
static Value size_or_false(int size) { return size < 0 ? FALSE_VALUE : int_value(size); }

static bool may_save_to(Object *this, String *path) {
    return xml_check_path(path, 1) && xml_check_filled(path, 1) && dom_node(this);
}

// False after an error.
static bool may_save(Object *this, Value part) {
    if (!dom_node(this) || part.tag != TAG_OBJECT) return !pending_exception;
    if (!dom_node(as_object(part))) return false;
    if (node_of(as_object(part))->doc == node_of(this)->doc) return true;
    dom_fail(document_of(this), WRONG_DOCUMENT_ERROR);
    return false;
}

static Value finish(Builder *text, bool has_succeeded) {
    if (has_succeeded) return string_value(builder_finish(text));
    builder_discard(text);
    raise_builtin_error(E_WARNING, "Could not save document");
    return FALSE_VALUE;
}

Value php_DOMDocument_saveXML(Object *this, Value part, int64_t options) {
    if (!may_save(this, part)) return FALSE_VALUE;
    xmlDoc *doc = node_of(this)->doc;
    Builder text = {0};
    bool has_succeeded;
    xml_begin();
    if (part.tag == TAG_OBJECT) {
        xmlOutputBuffer *output = xml_output_to(&text, NULL);
        xmlSaveNoEmptyTags = (options & XML_SAVE_NO_EMPTY) != 0;
        xmlNodeDumpOutput(output, doc, node_of(as_object(part)), 0, formats(this), (char *)doc->encoding);
        xmlSaveNoEmptyTags = false;
        has_succeeded = xmlOutputBufferClose(output) >= 0;
    } else {
        int flags = XML_SAVE_AS_XML | (options & (XML_SAVE_NO_EMPTY | XML_SAVE_NO_DECL)) | formats(this);
        xmlSaveCtxt *saver = xmlSaveToIO(xml_builder_write, NULL, &text, (char *)doc->encoding, flags);
        has_succeeded = saver && xmlSaveDoc(saver, doc) >= 0;
        if (saver) xmlSaveClose(saver);
    }
    xml_end();
    return finish(&text, has_succeeded);
}

Value php_DOMDocument_save(Object *this, String *path, int64_t options) {
    if (!may_save_to(this, path)) return FALSE_VALUE;
    xml_begin();
    xmlSaveNoEmptyTags = (options & XML_SAVE_NO_EMPTY) != 0;
    int size = xmlSaveFormatFileEnc(path->data, node_of(this)->doc, NULL, formats(this));
    xmlSaveNoEmptyTags = false;
    xml_end();
    return size_or_false(size);
}

static Value html_of_node(Object *this, xmlNode *node) {
    Builder text = {0};
    xmlOutputBuffer *output = xml_output_to(&text, NULL);
    if (node->type != XML_DOCUMENT_FRAG_NODE) htmlNodeDumpFormatOutput(output, node->doc, node, NULL, formats(this));
    else EACH_SIBLING(child, node->children) htmlNodeDumpFormatOutput(output, node->doc, child, NULL, formats(this));
    return finish(&text, xmlOutputBufferClose(output) >= 0);
}

static Value html_of_document(Object *this) {
    xmlChar *bytes = NULL;
    int size = 0;
    htmlDocDumpMemoryFormat(node_of(this)->doc, &bytes, &size, formats(this));
    Value text = bytes && size ? string_value(string_new((char *)bytes, size)) : FALSE_VALUE;
    if (bytes) xmlFree(bytes);
    return text;
}

Value php_DOMDocument_saveHTML(Object *this, Value part) {
    if (!may_save(this, part)) return FALSE_VALUE;
    xml_begin();
    Value text = part.tag == TAG_OBJECT ? html_of_node(this, node_of(as_object(part))) : html_of_document(this);
    xml_end();
    return text;
}

// Older releases rewrite the <meta> element that names the encoding, and so get a copy.
Value php_DOMDocument_saveHTMLFile(Object *this, String *path) {
    if (!may_save_to(this, path)) return FALSE_VALUE;
    xml_begin();
    xmlDoc *copy = xmlCopyDoc(node_of(this)->doc, true);
    int size = htmlSaveFileFormat(path->data, copy, (char *)htmlGetMetaEncoding(node_of(this)->doc), formats(this));
    xmlFreeDoc(copy);
    xml_end();
    return size_or_false(size);
}

static xmlXPathObject *select_nodes(xmlNode *node, String *query, Array *namespaces) {
    xmlXPathContext *context = xmlXPathNewContext(node->doc);
    context->node = node;
    ARRAY_EACH(namespaces, position) {
        const xmlChar *prefix = xml_nullable(array_key_at(namespaces, position));
        const xmlChar *uri = xml_nullable(array_value_at(namespaces, position));
        if (prefix && uri) xmlXPathRegisterNs(context, prefix, uri);
    }
    xmlXPathObject *result = xmlXPathEval(xml_text(query), context);
    xmlXPathFreeContext(context);
    if (result && result->type == XPATH_NODESET) return result;
    xmlXPathFreeObject(result);
    throw_error(&class_Error, "XPath query did not return a nodeset");
    return NULL;
}

static int is_in_subtree(void *root, xmlNode *node, xmlNode *parent) {
    return is_within(node->type == XML_NAMESPACE_DECL ? parent : node, root);
}

static xmlChar **prefix_list(Array *prefixes) {
    xmlChar **list = heap_allocate((prefixes->count + 1) * sizeof *list), **end = list;
    ARRAY_EACH(prefixes, position)
    if ((*end = (xmlChar *)xml_nullable(array_value_at(prefixes, position)))) end++;
    *end = NULL;
    return list;
}

// The text, or with a path the number of bytes written; false if it fails.
Value php_DOMNode___canonicalize(Object *this, Value path, bool is_exclusive, bool with_comments, Value query,
                                 Array *namespaces, Array *prefixes) {
    xmlNode *node = dom_node(this);
    if (node && !node->doc) throw_error(&class_Error, "Node must be associated with a document");
    if (pending_exception) return FALSE_VALUE;
    xml_begin();
    xmlXPathObject *selected = query.tag == TAG_STRING ? select_nodes(node, as_string(query), namespaces) : NULL;
    Builder text = {0};
    xmlOutputBuffer *output = pending_exception        ? NULL
                              : path.tag == TAG_STRING ? xmlOutputBufferCreateFilename(as_string(path)->data, NULL, 0)
                                                       : xml_output_to(&text, NULL);
    int status = -1, size = 0;
    if (output) {
        xmlChar **list = is_exclusive ? prefix_list(prefixes) : NULL;
        status = selected ? xmlC14NDocSaveTo(node->doc, selected->nodesetval, is_exclusive, list, with_comments, output)
                          : xmlC14NExecute(node->doc, is_document(node) ? NULL : is_in_subtree, node, is_exclusive,
                                           list, with_comments, output);
        size = xmlOutputBufferClose(output);
        heap_free(list);
    }
    xmlXPathFreeObject(selected);
    xml_end();
    if (status >= 0 && path.tag != TAG_STRING) return string_value(builder_finish(&text));
    builder_discard(&text);
    return size_or_false(status < 0 ? status : size);
}
