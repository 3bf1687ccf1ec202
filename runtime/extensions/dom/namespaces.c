// Qualified names, and keeping namespace declarations in step with the nodes that use them.
#include "dom.h"

#include <stdio.h>

DomError qualified_name_parse(QualifiedName *name, String *text, const xmlChar *uri) {
    int length;
    const xmlChar *local = xmlSplitQName3(xml_text(text), &length);
    *name = (QualifiedName){local ? xmlStrndup(xml_text(text), length) : NULL, local ?: xml_text(text)};
    if (uri) return xmlValidateQName(xml_text(text), 0) ? NAMESPACE_ERROR : DOM_OK;
    if (local || !text->length) return NAMESPACE_ERROR;
    return xmlValidateName(xml_text(text), 0) ? INVALID_CHARACTER_ERROR : DOM_OK;
}

void qualified_name_free(QualifiedName *name) {
    if (name->prefix) xmlFree(name->prefix);
}

DomError namespace_check(const xmlChar *uri, const xmlChar *prefix) {
    if (!prefix) return DOM_OK;
    bool misuses_xml = xml_equals(prefix, "xml") && !xml_equals(uri, XML_XML_NAMESPACE);
    return misuses_xml || xml_equals(prefix, "xmlns") != xml_equals(uri, XMLNS_NAMESPACE) ? NAMESPACE_ERROR : DOM_OK;
}

xmlNs *namespace_declare(xmlNode *element, const xmlChar *uri, const xmlChar *prefix) {
    xmlNs *ns = xmlNewNs(element, uri, prefix);
    char substitute[32] = "default";
    for (int count = 1; !ns; snprintf(substitute, sizeof substitute, "default%d", count++))
        if (!xmlSearchNs(element->doc, element, (xmlChar *)substitute))
            ns = xmlNewNs(element, uri, (xmlChar *)substitute);
    return ns;
}

xmlNs *namespace_declared_on(xmlNode *element, const xmlChar *prefix) {
    xmlNs *ns = element->nsDef;
    while (ns && !xml_equals(ns->prefix, prefix)) ns = ns->next;
    return ns;
}

void namespace_undeclare(Document *document, xmlNode *element, xmlNs *declaration) {
    xmlNs **link = &element->nsDef;
    while (*link != declaration) link = &(*link)->next;
    *link = declaration->next;
    namespace_retire(document, declaration);
    document_changed(document);
}

static void drop_inherited_declarations(Document *document, xmlNode *element) {
    for (xmlNs **link = &element->nsDef; *link;) {
        xmlNs *own = *link, *inherited = own->href ? xmlSearchNsByHref(element->doc, element->parent, own->href) : NULL;
        if (inherited && (!own->prefix || xml_equals(inherited->prefix, own->prefix))) {
            *link = own->next;
            namespace_retire(document, own);
        } else {
            link = &own->next;
        }
    }
}

void namespaces_reconcile(Document *document, xmlNode *node) {
    if (is_element(node) && node->doc) {
        drop_inherited_declarations(document, node);
        xmlReconciliateNs(node->doc, node);
    } else if (is_attribute(node) && node->ns) {
        xmlNs *in_scope = xmlSearchNs(node->doc, node->parent, node->ns->prefix);
        if (in_scope && xml_equals(in_scope->href, node->ns->href)) node->ns = in_scope;
        else if (node->ns->prefix && node->doc) xmlReconciliateNs(node->doc, node->parent);
    }
}

// The node at which a lookup starts, or NULL.
static xmlNode *lookup_start(Object *this) {
    xmlNode *node = dom_node(this);
    if (!node || is_element(node)) return node;
    if (is_document(node)) return xmlDocGetRootElement(node->doc);
    return node->type == XML_DTD_NODE || node->type == XML_ENTITY_DECL ? NULL : node->parent;
}

static const xmlChar *uri_in_scope(Object *this, const xmlChar *prefix) {
    xmlNode *node = lookup_start(this);
    xmlNs *ns = node ? xmlSearchNs(node->doc, node, prefix) : NULL;
    return ns ? ns->href : NULL;
}

Value php_DOMNode_lookupNamespaceURI(Object *this, Value prefix) {
    return xml_string_or_null(uri_in_scope(this, xml_nullable(prefix)));
}

bool php_DOMNode_isDefaultNamespace(Object *this, String *uri) {
    return xml_equals(uri_in_scope(this, NULL), uri->data) && uri->length;
}

Value php_DOMNode_lookupPrefix(Object *this, String *uri) {
    xmlNode *node = lookup_start(this);
    xmlNs *ns = node && uri->length ? xmlSearchNsByHref(node->doc, node, xml_text(uri)) : NULL;
    return xml_string_or_null(ns ? ns->prefix : NULL);
}
