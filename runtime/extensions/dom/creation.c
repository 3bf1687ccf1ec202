// New nodes: constructors, a document's factory methods, importing, and DOMImplementation.
#include "dom.h"

#include <libxml/uri.h>

static DomError name_error(String *name) {
    return xmlValidateName(xml_text(name), 0) ? INVALID_CHARACTER_ERROR : DOM_OK;
}

static bool may_construct(String *name) {
    xml_start();
    if (name_error(name)) dom_throw(INVALID_CHARACTER_ERROR);
    return !pending_exception;
}

// NULL after an error.
static xmlDoc *doc_for_name(Object *this, String *name) {
    if (!dom_node(this)) return NULL;
    if (!name_error(name)) return node_of(this)->doc;
    dom_fail(document_of(this), INVALID_CHARACTER_ERROR);
    return NULL;
}

static DomError element_new(xmlDoc *doc, const xmlChar *uri, String *qualified, const xmlChar *value,
                            xmlNode **element) {
    QualifiedName name;
    DomError error = qualified_name_parse(&name, qualified, uri && *uri ? uri : NULL);
    bool is_xml = xml_equals(uri, XML_XML_NAMESPACE);
    if (!error && !is_xml) error = namespace_check(uri, name.prefix);
    if (!error) {
        xmlNode *node = *element = xmlNewDocNode(doc, NULL, name.local, value);
        if (uri) node->ns = is_xml ? xmlSearchNsByHref(doc, node, uri) : xmlNewNs(node, uri, name.prefix);
    }
    qualified_name_free(&name);
    return error;
}

void php_DOMElement___construct(Object *this, String *name, Value value, String *uri) {
    if (!may_construct(name)) return;
    xmlNode *element;
    DomError error = element_new(NULL, xml_filled_text(uri), name, xml_filled(value), &element);
    if (error) dom_throw(error);
    else dom_construct(this, element);
}

void php_DOMAttr___construct(Object *this, String *name, String *value) {
    if (may_construct(name)) dom_construct(this, xmlNewProp(NULL, xml_text(name), xml_filled_text(value)));
}

void php_DOMProcessingInstruction___construct(Object *this, String *name, String *value) {
    if (may_construct(name)) dom_construct(this, xmlNewPI(xml_text(name), xml_filled_text(value)));
}

void php_DOMEntityReference___construct(Object *this, String *name) {
    if (may_construct(name)) dom_construct(this, xmlNewReference(NULL, xml_text(name)));
}

void php_DOMText___construct(Object *this, String *data) { dom_construct(this, xmlNewText(xml_text(data))); }
void php_DOMComment___construct(Object *this, String *data) { dom_construct(this, xmlNewComment(xml_text(data))); }
void php_DOMDocumentFragment___construct(Object *this) { dom_construct(this, xmlNewDocFragment(NULL)); }

void php_DOMCdataSection___construct(Object *this, String *data) {
    if (xml_check_size(data, 1)) dom_construct(this, xmlNewCDataBlock(NULL, xml_text(data), data->length));
}

void php_DOMDocument___construct(Object *this, String *version, String *encoding) {
    xmlDoc *doc = xmlNewDoc(xml_text(version));
    doc->encoding = xmlStrdup(xml_filled_text(encoding));
    dom_attach(this, document_new(doc));
}

Value php_DOMDocument_createElement(Object *this, String *name, String *value) {
    xmlDoc *doc = doc_for_name(this, name);
    return doc ? dom_wrap_near(this, xmlNewDocNode(doc, NULL, xml_text(name), xml_filled_text(value))) : FALSE_VALUE;
}

Value php_DOMDocument_createElementNS(Object *this, Value uri, String *name, String *value) {
    if (!dom_node(this)) return FALSE_VALUE;
    xmlNode *element;
    DomError error = element_new(node_of(this)->doc, xml_nullable(uri), name, xml_filled_text(value), &element);
    return error ? dom_fail(document_of(this), error) : dom_wrap_near(this, element);
}

Value php_DOMDocument_createAttribute(Object *this, String *name) {
    xmlDoc *doc = xml_check_path(name, 1) ? doc_for_name(this, name) : NULL;
    return doc ? dom_wrap_near(this, xmlNewDocProp(doc, xml_text(name), NULL)) : FALSE_VALUE;
}

// The namespace of an attribute that has no element yet is declared on the root.
static xmlNs *root_namespace(Document *document, const xmlChar *uri, const xmlChar *prefix) {
    xmlNode *root = xmlDocGetRootElement(document_doc(document));
    xmlNs *ns = root ? xmlSearchNsByHref(root->doc, root, uri) : NULL;
    if (ns && ns->prefix) return ns;
    if (root && (prefix || !xml_equals(uri, XMLNS_NAMESPACE)))
        return namespace_declare(root, uri, prefix ?: (xmlChar *)"default");
    return namespace_undeclared(document, uri, prefix);
}

Value php_DOMDocument_createAttributeNS(Object *this, Value namespace, String *qualified) {
    if (!dom_node(this)) return FALSE_VALUE;
    xmlDoc *doc = node_of(this)->doc;
    if (!xmlDocGetRootElement(doc)) {
        raise_builtin_error(E_WARNING, "Document Missing Root Element");
        return FALSE_VALUE;
    }
    const xmlChar *uri = xml_filled(namespace);
    QualifiedName name;
    DomError error = qualified_name_parse(&name, qualified, uri) ?: namespace_check(uri, name.prefix);
    if (error || (!name.prefix && xml_equals(name.local, "xmlns") != xml_equals(uri, XMLNS_NAMESPACE)))
        error = NAMESPACE_ERROR;
    xmlAttr *attribute = error ? NULL : xmlNewDocProp(doc, name.local, NULL);
    if (attribute && uri) attribute->ns = root_namespace(document_of(this), uri, name.prefix);
    qualified_name_free(&name);
    return error ? dom_fail(document_of(this), error) : dom_wrap_near(this, attribute);
}

Value php_DOMDocument_createEntityReference(Object *this, String *name) {
    xmlDoc *doc = doc_for_name(this, name);
    return doc ? dom_wrap_near(this, xmlNewReference(doc, xml_text(name))) : FALSE_VALUE;
}

Value php_DOMDocument_createProcessingInstruction(Object *this, String *target, String *data) {
    xmlDoc *doc = doc_for_name(this, target);
    return doc ? dom_wrap_near(this, xmlNewDocPI(doc, xml_text(target), xml_filled_text(data))) : FALSE_VALUE;
}

Value php_DOMDocument_createCDATASection(Object *this, String *data) {
    if (!dom_node(this) || !xml_check_size(data, 1)) return FALSE_VALUE;
    return dom_wrap_near(this, xmlNewCDataBlock(node_of(this)->doc, xml_text(data), data->length));
}

Object *php_DOMDocument_createTextNode(Object *this, String *data) {
    return dom_node(this) ? as_object(dom_wrap_near(this, xmlNewDocText(node_of(this)->doc, xml_text(data)))) : NULL;
}

Object *php_DOMDocument_createComment(Object *this, String *data) {
    return dom_node(this) ? as_object(dom_wrap_near(this, xmlNewDocComment(node_of(this)->doc, xml_text(data)))) : NULL;
}

Object *php_DOMDocument_createDocumentFragment(Object *this) {
    return dom_node(this) ? as_object(dom_wrap_near(this, xmlNewDocFragment(node_of(this)->doc))) : NULL;
}

Value php_DOMDocument_importNode(Object *this, Object *source, bool is_deep) {
    xmlNode *root = dom_node(this), *node = dom_node(source);
    if (pending_exception) return FALSE_VALUE;
    if (is_document(node)) {
        raise_builtin_error(E_WARNING, "Cannot import: Node Type Not Supported");
        return FALSE_VALUE;
    }
    if (node->doc == root->doc) return object_value(object_retain(source));
    xmlNode *copy = node->type == XML_DTD_NODE ? (xmlNode *)xmlCopyDtd((xmlDtd *)node)
                                               : xmlDocCopyNode(node, root->doc, is_deep ? 1 : 2);
    if (!copy) return FALSE_VALUE;
    if (node->type == XML_DTD_NODE) xmlSetTreeDoc(copy, root->doc);
    if (is_attribute(copy) && node->ns) copy->ns = root_namespace(document_of(this), node->ns->href, node->ns->prefix);
    return dom_wrap_near(this, copy);
}

Value php_DOMDocument_adoptNode(Object *this, Object *source) {
    xmlNode *node = dom_node(this) ? dom_node(source) : NULL;
    if (!node) return FALSE_VALUE;
    if (node->type > XML_DTD_NODE || (node->type == XML_DOCUMENT_FRAG_NODE && node->doc != node_of(this)->doc))
        return FALSE_VALUE;
    if (is_document(node) || node->type >= XML_NOTATION_NODE) return dom_fail(document_of(this), NOT_SUPPORTED_ERROR);
    if (node->parent && node->doc && is_read_only(node->parent))
        return dom_fail(document_of(this), NO_MODIFICATION_ERROR);
    node_move_to(document_of(this), node, document_of(source));
    return object_value(object_retain(source));
}

Value php_DOMDocument_registerNodeClass(Object *this, String *base_name, Value extended_name) {
    Class *base = class_find(base_name, true);
    Class *extended = extended_name.tag == TAG_STRING ? class_find(as_string(extended_name), true) : NULL;
    if (!base || !class_is(base, &class_DOMNode))
        throw_argument_error(&class_TypeError, 1, "must be a class name derived from DOMNode, %s given",
                             base_name->data);
    else if (extended_name.tag == TAG_STRING && !extended)
        throw_argument_error(&class_TypeError, 2, "must be a valid class name or null, %s given",
                             as_string(extended_name)->data);
    else if (base->flags & MODIFIER_ABSTRACT)
        throw_argument_error(&class_ValueError, 1, "must not be an abstract class");
    else if (extended && !class_is(extended, base))
        throw_argument_error(&class_Error, 2, "must be a class name derived from %s or null, %s given",
                             base->name->data, extended->name->data);
    else if (extended && (extended->flags & MODIFIER_ABSTRACT))
        throw_argument_error(&class_ValueError, 2, "must not be an abstract class");
    if (pending_exception || !dom_node(this)) return TRUE_VALUE;
    Document *document = document_of(this);
    document->node_classes = document->node_classes ? array_own(document->node_classes) : array_new_hash(0);
    array_set_int(document->node_classes, (int64_t)base, extended ? int_value((int64_t)extended) : NULL_VALUE);
    return TRUE_VALUE;
}

Value php_DOMImplementation_createDocumentType(Object *this, String *name, String *public_id, String *system_id) {
    (void)this;
    if (!xml_check_filled(name, 1)) return FALSE_VALUE;
    if (strstr(name->data, "%00")) {
        raise_builtin_error(E_WARNING, "URI must not contain percent-encoded NUL bytes");
        return FALSE_VALUE;
    }
    // As in PHP, the name is read as a URI, which leaves out a prefix.
    xmlURI *uri = xmlParseURI(name->data);
    const xmlChar *local = uri && uri->opaque ? (xmlChar *)uri->opaque : xml_text(name);
    xmlDtd *doctype = local != xml_text(name) && xmlStrchr(local, ':')
                          ? NULL
                          : xmlCreateIntSubset(NULL, local, xml_filled_text(public_id), xml_filled_text(system_id));
    xmlFreeURI(uri);
    if (!doctype) return dom_throw(NAMESPACE_ERROR);
    Object *object = object_new(&class_DOMDocumentType);
    dom_construct(object, doctype);
    return object_value(object);
}

Object *php_DOMImplementation_createDocument(Object *this, Value uri, String *name, Value doctype) {
    (void)this;
    if (doctype.tag == TAG_OBJECT && !dom_node(as_object(doctype))) return NULL;
    if (doctype.tag == TAG_OBJECT && node_of(as_object(doctype))->doc) return dom_throw(WRONG_DOCUMENT_ERROR), NULL;
    if (name->length && xmlValidateQName(xml_text(name), 0)) return dom_throw(NAMESPACE_ERROR), NULL;
    Object *object = object_new(&class_DOMDocument);
    xmlDoc *doc = xmlNewDoc(NULL);
    dom_attach(object, document_new(doc));
    if (doctype.tag == TAG_OBJECT) dom_insert(object, (xmlNode *)doc, as_object(doctype), NULL);
    if (!name->length) return object;
    QualifiedName parts;
    qualified_name_parse(&parts, name, xml_filled(uri));
    bool is_xml = xml_equals(parts.prefix, "xml") && !xml_equals(xml_filled(uri), XML_XML_NAMESPACE);
    xmlNode *root = xmlNewDocNode(doc, NULL, is_xml ? xml_text(name) : parts.local, NULL);
    node_link(document_of(object), (xmlNode *)doc, root, NULL);
    if (xml_filled(uri) && !is_xml)
        root->ns = xmlNewNs(root, xml_filled(uri), parts.prefix) ?: xmlSearchNs(doc, root, parts.prefix);
    qualified_name_free(&parts);
    return object;
}
