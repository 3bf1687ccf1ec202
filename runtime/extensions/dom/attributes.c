// The attributes of elements. Namespace declarations can be reached as attributes too.
#include "dom.h"

#include <libxml/valid.h>

// What a name stands for: at most one of the two. The attribute may be a default from the DTD.
typedef struct {
    xmlNode *attribute;
    xmlNs *declaration;
} Match;

static xmlNode *attribute_find(xmlNode *element, const xmlChar *name, const xmlChar *uri) {
    EACH_SIBLING(attribute, element->properties)
    if (xml_equals(attribute->name, name) && xml_equals(attribute->ns ? attribute->ns->href : NULL, uri))
        return attribute;
    return element->doc && element->doc->intSubset ? (xmlNode *)xmlHasNsProp(element, name, uri) : NULL;
}

static Match match_name(xmlNode *element, String *qualified) {
    const xmlChar *name = xml_text(qualified), *local = NULL;
    int length;
    if (memchr(name, ':', qualified->length)) local = xmlSplitQName3(name, &length);
    if (local ? length == 5 && !memcmp(name, "xmlns", 5) : xml_equals(name, "xmlns"))
        return (Match){.declaration = namespace_declared_on(element, local)};
    xmlNs *ns = NULL;
    if (local) {
        xmlChar *prefix = xmlStrndup(name, length);
        ns = xmlSearchNs(element->doc, element, prefix);
        xmlFree(prefix);
    }
    return (Match){.attribute = ns ? attribute_find(element, local, ns->href) : attribute_find(element, name, NULL)};
}

static Match match_in_namespace(xmlNode *element, Value uri, String *local) {
    xmlNode *attribute = attribute_find(element, xml_text(local), xml_nullable(uri));
    bool is_declaration = !attribute && xml_equals(xml_nullable(uri), XMLNS_NAMESPACE);
    return (Match){attribute, is_declaration ? namespace_declared_on(element, xml_filled_text(local)) : NULL};
}

static bool is_found(Match match) { return match.attribute || match.declaration; }
static bool is_stored(xmlNode *attribute) { return attribute && is_attribute(attribute); }

static String *match_value(Match match) {
    if (is_stored(match.attribute)) return node_list_text(match.attribute->doc, match.attribute->children);
    if (match.attribute) return xml_string(((xmlAttribute *)match.attribute)->defaultValue);
    return xml_string(match.declaration ? match.declaration->href : NULL);
}

static Value match_node(Object *this, Match match) {
    if (match.declaration) return dom_namespace_node(object_value(object_retain(this)), match.declaration);
    return dom_wrap_near(this, match.attribute);
}

static bool match_remove(Object *this, Match match) {
    xmlNode *element = is_found(match) ? node_of(this) : NULL;
    if (match.declaration) {
        // One that is in use comes back.
        namespace_undeclare(document_of(this), element, match.declaration);
        if (element->doc) xmlReconciliateNs(element->doc, element);
    }
    if (is_stored(match.attribute)) node_discard(document_of(this), match.attribute);
    return is_found(match);
}

static Match named(Object *this, String *name) { return dom_node(this) ? match_name(node_of(this), name) : (Match){0}; }

static Match namespaced(Object *this, Value uri, String *local) {
    return dom_node(this) ? match_in_namespace(node_of(this), uri, local) : (Match){0};
}

String *attribute_get(xmlNode *element, String *name) { return match_value(match_name(element, name)); }
String *php_DOMElement_getAttribute(Object *this, String *name) { return match_value(named(this, name)); }
bool php_DOMElement_hasAttribute(Object *this, String *name) { return is_found(named(this, name)); }
bool php_DOMElement_removeAttribute(Object *this, String *name) { return match_remove(this, named(this, name)); }

Value php_DOMElement_getAttributeNode(Object *this, String *name) {
    Match match = named(this, name);
    return is_found(match) ? match_node(this, match) : FALSE_VALUE;
}

String *php_DOMElement_getAttributeNS(Object *this, Value uri, String *local) {
    return match_value(namespaced(this, uri, local));
}

bool php_DOMElement_hasAttributeNS(Object *this, Value uri, String *local) {
    return is_found(namespaced(this, uri, local));
}

Value php_DOMElement_getAttributeNodeNS(Object *this, Value uri, String *local) {
    Match match = namespaced(this, uri, local);
    return is_found(match) ? match_node(this, match) : NULL_VALUE;
}

static void namespace_leave(xmlNode *root, xmlNs *ns) {
    EACH_IN_TREE(node, root) {
        if (!is_element(node)) continue;
        if (node->ns == ns) node->ns = NULL;
        EACH_SIBLING(attribute, node->properties) if (attribute->ns == ns) attribute->ns = NULL;
    }
}

// A prefix and its URI stand for that declaration.
void php_DOMElement_removeAttributeNS(Object *this, Value uri, String *local) {
    xmlNode *element = dom_node(this);
    if (!element) return;
    Match stored = {.attribute = attribute_find(element, xml_text(local), xml_nullable(uri))};
    xmlNs *declaration = namespace_declared_on(element, xml_filled_text(local));
    if (declaration && !xml_equals(declaration->href, xml_nullable(uri))) return;
    if (declaration) {
        namespace_undeclare(document_of(this), element, declaration);
        namespace_leave(element, declaration);
    }
    match_remove(this, stored);
}

Array *php_DOMElement_getAttributeNames(Object *this) {
    Array *names = array_new(0);
    xmlNode *element = dom_node(this);
    if (!element) return names;
    for (xmlNs *ns = element->nsDef; ns; ns = ns->next) array_push(names, string_value(declaration_name(ns->prefix)));
    EACH_SIBLING(attribute, element->properties) array_push(names, string_value(qualified_name(attribute)));
    return names;
}

// libxml2 frees the old value when it sets a new one.
static void prepare_to_set(Document *document, xmlNode *attribute) {
    if (is_stored(attribute)) node_discard_children(document, attribute);
    document_changed(document);
}

xmlAttr *attribute_set(Document *document, xmlNode *element, String *name, String *value) {
    prepare_to_set(document, match_name(element, name).attribute);
    return xmlSetProp(element, xml_text(name), xml_text(value));
}

static bool is_valid_name(String *name) {
    if (!xmlValidateName(xml_text(name), 0)) return true;
    dom_throw(INVALID_CHARACTER_ERROR);
    return false;
}

Value php_DOMElement_setAttribute(Object *this, String *name, String *value) {
    if (!xml_check_filled(name, 1) || !is_valid_name(name) || !dom_node(this)) return FALSE_VALUE;
    xmlNode *element = node_of(this);
    if (name->data[0] == 'x' && match_name(element, name).declaration) return FALSE_VALUE;
    if (xml_equals(xml_text(name), "xmlns")) return bool_value(xmlNewNs(element, xml_text(value), NULL));
    return dom_wrap_near(this, attribute_set(document_of(this), element, name, value));
}

static bool toggle(Object *this, String *name, Value force) {
    xmlNode *element = node_of(this);
    Match match = match_name(element, name);
    if (is_found(match)) return force.tag == TAG_TRUE || !match_remove(this, match);
    if (force.tag == TAG_FALSE) return false;
    if (!strncmp(name->data, "xmlns", 5) && (name->length == 5 || name->data[5] == ':'))
        xmlNewNs(element, (xmlChar *)"", name->length == 5 ? NULL : xml_text(name) + 6);
    else attribute_set(document_of(this), element, name, (String *)&empty_string);
    return true;
}

bool php_DOMElement_toggleAttribute(Object *this, String *name, Value force) {
    xmlNode *element = dom_node(this);
    if (!element || !is_valid_name(name)) return false;
    bool is_html = element->doc && element->doc->type == XML_HTML_DOCUMENT_NODE && !element->ns;
    name = is_html ? string_lower(name) : string_retain(name);
    bool is_present = toggle(this, name, force);
    string_release(name);
    return is_present;
}

static void declaration_set(xmlNode *element, const xmlChar *prefix, const xmlChar *uri) {
    xmlNs *ns = namespace_declared_on(element, prefix);
    if (ns) {
        xmlFree((xmlChar *)ns->href);
        ns->href = xmlStrdup(uri);
    } else {
        xmlNewNs(element, uri, prefix);
        if (element->doc) xmlReconciliateNs(element->doc, element);
    }
}

// A declaration with a prefix is preferred, since the default namespace does not apply to attributes.
static xmlNs *prefixed_namespace(xmlNode *element, const xmlChar *uri, const xmlChar *prefix) {
    xmlNs *ns = xmlSearchNsByHref(element->doc, element, uri);
    while (ns && !(ns->prefix && xml_equals(ns->href, uri))) ns = ns->next;
    if (ns) return ns;
    ns = namespace_declare(element, uri, prefix);
    if (element->doc) xmlReconciliateNs(element->doc, element);
    return ns;
}

void php_DOMElement_setAttributeNS(Object *this, Value namespace, String *qualified, String *value) {
    if (!xml_check_filled(qualified, 2) || !dom_node(this)) return;
    xmlNode *element = node_of(this);
    const xmlChar *uri = xml_filled(namespace);
    QualifiedName name;
    DomError error = qualified_name_parse(&name, qualified, uri);
    if (!error && uri && !xmlSearchNsByHref(element->doc, element, uri)) error = namespace_check(uri, name.prefix);
    if (error) {
        dom_fail(document_of(this), error);
    } else if (xml_equals(name.prefix ?: name.local, "xmlns") && xml_equals(uri, XMLNS_NAMESPACE)) {
        declaration_set(element, name.prefix ? name.local : NULL, xml_text(value));
        document_changed(document_of(this));
    } else {
        prepare_to_set(document_of(this), attribute_find(element, name.local, uri));
        xmlSetNsProp(element, uri ? prefixed_namespace(element, uri, name.prefix) : NULL, name.local, xml_text(value));
    }
    qualified_name_free(&name);
}

static Value attribute_node_set(Object *this, Object *attribute, bool heeds_namespace) {
    xmlNode *element = dom_node(this), *node = dom_node(attribute);
    if (pending_exception) return FALSE_VALUE;
    if (node->doc && node->doc != element->doc) return dom_fail(document_of(this), WRONG_DOCUMENT_ERROR);
    xmlNode *old = heeds_namespace && node->ns ? attribute_find(element, node->name, node->ns->href)
                                               : (xmlNode *)xmlHasProp(element, node->name);
    if (old == node) return NULL_VALUE;
    Value replaced = dom_wrap_near(this, is_stored(old) ? old : NULL);
    if (replaced.tag == TAG_OBJECT) node_unlink(document_of(this), old);
    dom_insert(this, element, attribute, NULL);
    return replaced;
}

Value php_DOMElement_setAttributeNode(Object *this, Object *node) { return attribute_node_set(this, node, false); }
Value php_DOMElement_setAttributeNodeNS(Object *this, Object *node) { return attribute_node_set(this, node, true); }

// The attribute, or NULL after an error.
static xmlNode *own_attribute(Object *this, xmlNode *attribute) {
    if (pending_exception) return NULL;
    if (is_stored(attribute) && attribute->parent == node_of(this)) return attribute;
    dom_fail(document_of(this), NOT_FOUND_ERROR);
    return NULL;
}

Value php_DOMElement_removeAttributeNode(Object *this, Object *attribute) {
    if (!dom_node(this) || !own_attribute(this, dom_node(attribute))) return FALSE_VALUE;
    node_unlink(document_of(this), node_of(attribute));
    return object_value(object_retain(attribute));
}

static void id_set(Object *this, xmlNode *candidate, bool is_id) {
    xmlAttr *attribute = (xmlAttr *)own_attribute(this, candidate);
    if (!attribute || is_id == (attribute->atype == XML_ATTRIBUTE_ID)) return;
    if (is_id) {
        String *value = node_text_content(candidate);
        if (attribute->doc && value->length) xmlAddID(NULL, attribute->doc, xml_text(value), attribute);
        string_release(value);
    } else {
        attribute_forget_id(attribute);
    }
    attribute->atype = is_id ? XML_ATTRIBUTE_ID : 0;
}

void php_DOMElement_setIdAttribute(Object *this, String *name, bool is_id) {
    if (dom_node(this)) id_set(this, attribute_find(node_of(this), xml_text(name), NULL), is_id);
}

void php_DOMElement_setIdAttributeNS(Object *this, String *uri, String *name, bool is_id) {
    if (dom_node(this)) id_set(this, attribute_find(node_of(this), xml_text(name), xml_filled_text(uri)), is_id);
}

void php_DOMElement_setIdAttributeNode(Object *this, Object *attribute, bool is_id) {
    if (dom_node(this)) id_set(this, dom_node(attribute), is_id);
}

bool php_DOMAttr_isId(Object *this) { return dom_node(this) && ((xmlAttr *)node_of(this))->atype == XML_ATTRIBUTE_ID; }

static bool has_id(xmlNode *element, String *id) {
    bool matches = false;
    EACH_SIBLING(attribute, element->properties) {
        if (matches || ((xmlAttr *)attribute)->atype != XML_ATTRIBUTE_ID) continue;
        String *value = node_text_content(attribute);
        matches = string_equals(value, id);
        string_release(value);
    }
    return matches;
}

// libxml2's table has one attribute for each ID, and misses those that were changed or duplicated.
Value php_DOMDocument_getElementById(Object *this, String *id) {
    xmlNode *root = dom_node(this);
    if (!root) return NULL_VALUE;
    xmlNode *listed = (xmlNode *)xmlGetID(root->doc, xml_text(id));
    if (is_stored(listed) && root_of(listed) == root) return dom_wrap_near(this, listed->parent);
    if (!root->doc->ids) return NULL_VALUE;
    EACH_IN_TREE(node, root) if (is_element(node) && has_id(node, id)) return dom_wrap_near(this, node);
    return NULL_VALUE;
}
