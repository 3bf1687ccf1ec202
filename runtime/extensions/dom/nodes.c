// The methods of DOMNode that look at a tree, copy it or tidy it.
#include "dom.h"

enum { DISCONNECTED = 1, PRECEDING = 2, FOLLOWING = 4, CONTAINS = 8, CONTAINED_BY = 16, IMPLEMENTATION_SPECIFIC = 32 };

xmlNode *root_of(xmlNode *node) {
    while (node->parent) node = node->parent;
    return node;
}

Object *php_DOMNode_getRootNode(Object *this, Value options) {
    (void)options;
    return dom_node(this) ? as_object(dom_wrap_near(this, root_of(node_of(this)))) : NULL;
}

Value php_DOMNode_cloneNode(Object *this, bool is_deep) {
    Anchor *copy = dom_node(this) ? dom_copy(*anchor_slot(this), is_deep) : NULL;
    if (!copy) return FALSE_VALUE;
    Value object = dom_wrap(copy->document, copy->node);
    anchor_release(copy);
    return object;
}

int64_t php_DOMNode_getLineNo(Object *this) { return dom_node(this) ? xmlGetLineNo(node_of(this)) : 0; }

Value php_DOMNode_getNodePath(Object *this) {
    return dom_node(this) ? xml_take_or_null(xmlGetNodePath(node_of(this))) : NULL_VALUE;
}

bool php_DOMNode_hasAttributes(Object *this) {
    return dom_node(this) && is_element(node_of(this)) && node_of(this)->properties;
}

bool php_DOMNode_hasChildNodes(Object *this) { return dom_node(this) && first_child(node_of(this)); }

bool php_DOMNode_isSameNode(Object *this, Object *other) {
    return dom_node(this) && dom_node(other) && node_of(this) == node_of(other);
}

static void merge_text_children(Document *document, xmlNode *parent) {
    for (xmlNode *node = parent->children, *next; node; node = next) {
        while (node->type == XML_TEXT_NODE && node->next && node->next->type == XML_TEXT_NODE) {
            xmlNodeAddContent(node, node->next->content);
            node_discard(document, node->next);
        }
        next = node->next;
        if (node->type == XML_TEXT_NODE && (!node->content || !*node->content)) node_discard(document, node);
    }
}

void dom_normalize(Object *this) {
    xmlNode *root = dom_node(this);
    if (!root || root->type == XML_ENTITY_REF_NODE || !can_have_children(root)) return;
    merge_text_children(document_of(this), root);
    EACH_IN_TREE(node, root) {
        if (node == root || !is_element(node)) continue;
        merge_text_children(document_of(this), node);
        EACH_SIBLING(attribute, node->properties) merge_text_children(document_of(this), attribute);
    }
}

static bool same_namespace(xmlNode *left, xmlNode *right, bool with_prefix) {
    xmlNs none = {0}, *first = left->ns ?: &none, *second = right->ns ?: &none;
    return xml_equals(first->href, second->href) && (!with_prefix || xml_equals(first->prefix, second->prefix));
}

static bool same_content(xmlNode *left, xmlNode *right) {
    String *first = node_text_content(left), *second = node_text_content(right);
    bool is_same = string_equals(first, second);
    string_release(first);
    string_release(second);
    return is_same;
}

static bool are_alike(xmlNode *left, xmlNode *right);

static bool attributes_included(xmlNode *left, xmlNode *right) {
    EACH_SIBLING(attribute, left->properties) {
        xmlNode *match = (xmlNode *)right->properties;
        while (match && !are_alike(attribute, match)) match = match->next;
        if (!match) return false;
    }
    for (xmlNs *ns = left->nsDef; ns; ns = ns->next) {
        xmlNs *match = namespace_declared_on(right, ns->prefix);
        if (!match || !xml_equals(match->href, ns->href)) return false;
    }
    return true;
}

// Equal but for their children.
static bool are_alike(xmlNode *left, xmlNode *right) {
    if (left->type != right->type) return false;
    if (is_document(left) || left->type == XML_DOCUMENT_FRAG_NODE) return true;
    if (!xml_equals(left->name, right->name)) return false;
    switch (left->type) {
    case XML_ELEMENT_NODE:
        return same_namespace(left, right, true) && attributes_included(left, right) &&
               attributes_included(right, left);
    case XML_ATTRIBUTE_NODE: return same_namespace(left, right, false) && same_content(left, right);
    case XML_DTD_NODE:
        return xml_equals(((xmlDtd *)left)->ExternalID, ((xmlDtd *)right)->ExternalID) &&
               xml_equals(((xmlDtd *)left)->SystemID, ((xmlDtd *)right)->SystemID);
    case XML_ENTITY_DECL:
    case XML_NOTATION_NODE: {
        xmlEntity *first = (xmlEntity *)left, *second = (xmlEntity *)right;
        return first->etype == second->etype && xml_equals(first->ExternalID, second->ExternalID) &&
               xml_equals(first->SystemID, second->SystemID) && same_content(left, right);
    }
    case XML_ENTITY_REF_NODE: return true;
    default: return same_content(left, right);
    }
}

static bool are_equal(xmlNode *left, xmlNode *right) {
    op_stack_check();
    if (!are_alike(left, right)) return false;
    if (!is_element(left) && !is_document(left) && left->type != XML_DOCUMENT_FRAG_NODE) return true;
    for (left = left->children, right = right->children; left && right; left = left->next, right = right->next)
        if (!are_equal(left, right)) return false;
    return !left && !right;
}

bool php_DOMNode_isEqualNode(Object *this, Value other) {
    return other.tag == TAG_OBJECT && dom_node(as_object(other)) && dom_node(this) &&
           are_equal(node_of(this), node_of(as_object(other)));
}

static int64_t depth_of(xmlNode *node) {
    int64_t depth = 0;
    while ((node = node->parent)) depth++;
    return depth;
}

// Of two nodes with one parent. Attributes come before children.
static bool comes_first(xmlNode *node, xmlNode *other) {
    if (is_attribute(node) != is_attribute(other)) return is_attribute(node);
    while (node && node != other) node = node->next;
    return node;
}

int64_t php_DOMNode_compareDocumentPosition(Object *this, Object *other_object) {
    xmlNode *node = dom_node(this), *other = dom_node(other_object);
    if (pending_exception || node == other) return 0;
    if (root_of(node) != root_of(other))
        return DISCONNECTED | IMPLEMENTATION_SPECIFIC | (root_of(other) < root_of(node) ? PRECEDING : FOLLOWING);
    if (is_within(node, other)) return CONTAINS | PRECEDING;
    if (is_within(other, node)) return CONTAINED_BY | FOLLOWING;
    int64_t extra =
        is_attribute(node) && is_attribute(other) && node->parent == other->parent ? IMPLEMENTATION_SPECIFIC : 0;
    int64_t difference = depth_of(node) - depth_of(other);
    for (; difference > 0; difference--) node = node->parent;
    for (; difference < 0; difference++) other = other->parent;
    while (node->parent != other->parent) node = node->parent, other = other->parent;
    return extra | (comes_first(other, node) ? PRECEDING : FOLLOWING);
}
