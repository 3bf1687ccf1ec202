// Adding, replacing and removing children: the methods of DOMNode, DOMParentNode and DOMChildNode.
#include "dom.h"

#include <strings.h>

bool is_read_only(const xmlNode *node) {
    bool is_declaration = node->type >= XML_DTD_NODE || node->type == XML_NOTATION_NODE;
    return is_declaration || node->type == XML_ENTITY_REF_NODE || !node->doc;
}

bool is_within(const xmlNode *node, const xmlNode *ancestor) {
    while (node && node != ancestor) node = node->parent;
    return node;
}

static bool is_fragment(xmlNode *node) { return node->type == XML_DOCUMENT_FRAG_NODE; }

static bool breaks_hierarchy(xmlNode *parent, xmlNode *child) {
    if (is_document(child) || child->type == XML_NOTATION_NODE || child->type > XML_DTD_NODE) return true;
    if (is_attribute(parent)) return child->type != XML_TEXT_NODE && child->type != XML_ENTITY_REF_NODE;
    if (is_attribute(child)) return !is_element(parent);
    if (child->type == XML_DTD_NODE) return !is_document(parent);
    return child == parent || (child->children && is_within(parent, child));
}

static DomError insertion_error(xmlNode *parent, xmlNode *child) {
    if (is_read_only(parent) || (child->parent && is_read_only(child->parent))) return NO_MODIFICATION_ERROR;
    if (child->doc && child->doc != parent->doc) return WRONG_DOCUMENT_ERROR;
    return breaks_hierarchy(parent, child) ? HIERARCHY_ERROR : DOM_OK;
}

static void place(Document *document, xmlNode *parent, xmlNode *node, Document *source, xmlNode *next) {
    node_move_to(document, node, source);
    if (is_attribute(parent)) attribute_forget_id((xmlAttr *)parent);
    if (is_attribute(node)) {
        xmlNode *namesake = (xmlNode *)xmlHasNsProp(parent, node->name, node->ns ? node->ns->href : NULL);
        if (namesake && namesake == next) next = next->next;
        if (namesake && is_attribute(namesake)) node_discard(document, namesake);
    }
    // libxml2 never ends copying a document that has two types.
    xmlNode *doctype = node->type == XML_DTD_NODE ? (xmlNode *)xmlGetIntSubset(parent->doc) : NULL;
    if (doctype && doctype == next) next = next->next;
    if (doctype) node_discard(document, doctype);
    node_link(document, parent, node, next);
    namespaces_reconcile(document, node);
}

void dom_insert(Object *parent_relative, xmlNode *parent, Object *child, xmlNode *next) {
    Document *document = document_of(parent_relative), *source = document_of(child);
    xmlNode *node = node_of(child);
    if (!is_fragment(node)) return place(document, parent, node, source, next == node ? node->next : next);
    while (node->children) place(document, parent, node->children, source, next);
}

Value php_DOMNode_insertBefore(Object *this, Object *child, Value reference) {
    xmlNode *parent = dom_node(this), *node = dom_node(child);
    xmlNode *next = reference.tag == TAG_OBJECT ? dom_node(as_object(reference)) : NULL;
    if (pending_exception || !can_have_children(parent)) return FALSE_VALUE;
    DomError error = insertion_error(parent, node);
    if (error) return dom_fail(document_of(this), error);
    if (is_fragment(node) && !node->children) {
        raise_builtin_error(E_WARNING, "Document Fragment is empty");
        return FALSE_VALUE;
    }
    if (next && next->parent != parent) return dom_fail(document_of(this), NOT_FOUND_ERROR);
    if (next && is_attribute(next) && !is_attribute(node)) return dom_fail(document_of(this), HIERARCHY_ERROR);
    xmlNode *doctype = node->type == XML_DTD_NODE ? (xmlNode *)xmlGetIntSubset(parent->doc) : NULL;
    if (doctype && doctype != node) return dom_fail(document_of(this), SECOND_DOCTYPE_ERROR);
    xmlNode *first = is_fragment(node) ? node->children : node;
    dom_insert(this, parent, child, next && is_attribute(node) == is_attribute(next) ? next : NULL);
    return dom_wrap_near(this, first);
}

Value php_DOMNode_appendChild(Object *this, Object *child) { return php_DOMNode_insertBefore(this, child, NULL_VALUE); }

Value php_DOMNode_replaceChild(Object *this, Object *child, Object *replaced) {
    xmlNode *parent = dom_node(this), *node = dom_node(child), *old = dom_node(replaced);
    if (pending_exception || !can_have_children(parent) || !parent->children) return FALSE_VALUE;
    DomError error = insertion_error(parent, node);
    if (!error && is_attribute(node) != is_attribute(old)) error = HIERARCHY_ERROR;
    if (!error && old->parent != parent) error = NOT_FOUND_ERROR;
    if (error) return dom_fail(document_of(this), error);
    if (node != old) {
        xmlNode *next = old->next;
        node_unlink(document_of(this), old);
        dom_insert(this, parent, child, next);
    }
    return object_value(object_retain(replaced));
}

static DomError removal_error(xmlNode *parent, xmlNode *node) {
    if (is_read_only(parent) || (node->parent && is_read_only(node->parent))) return NO_MODIFICATION_ERROR;
    return node->parent == parent && parent->children ? DOM_OK : NOT_FOUND_ERROR;
}

Value php_DOMNode_removeChild(Object *this, Object *child) {
    xmlNode *parent = dom_node(this), *node = dom_node(child);
    if (pending_exception) return FALSE_VALUE;
    DomError error = node->parent == parent ? removal_error(parent, node) : NOT_FOUND_ERROR;
    if (error) return dom_fail(document_of(this), error);
    node_unlink(document_of(this), node);
    return object_value(object_retain(child));
}

void dom_remove(Object *this) {
    xmlNode *node = dom_node(this);
    if (!node) return;
    DomError error = node->parent         ? removal_error(node->parent, node)
                     : is_read_only(node) ? NO_MODIFICATION_ERROR
                                          : NOT_FOUND_ERROR;
    if (error) dom_fail(document_of(this), error);
    else node_unlink(document_of(this), node);
}

// The methods that follow take nodes and strings.
static bool items_have_types(Object *this, Array *items) {
    int64_t position = 0;
    ARRAY_EACH(items, index) {
        Value item = array_value_at(items, index);
        position++;
        if (op_instance_of_class(item, &class_DOMNode) ? dom_node(as_object(item)) != NULL : item.tag == TAG_STRING)
            continue;
        if (!pending_exception)
            throw_error(&class_TypeError, "%s(): Argument #%d must be of type DOMNode|string, %s given",
                        current_builtin_name(), (int)position, value_type_name(item));
        return false;
    }
    return dom_node(this);
}

static bool items_fit(Object *this, xmlNode *parent, Array *items) {
    DomError error = DOM_OK;
    ARRAY_EACH(items, index) {
        Value item = array_value_at(items, index);
        if (error || item.tag != TAG_OBJECT) continue;
        xmlNode *node = node_of(as_object(item));
        if (node->doc != parent->doc) error = WRONG_DOCUMENT_ERROR;
        else if (is_attribute(node) || breaks_hierarchy(parent, node)) error = HIERARCHY_ERROR;
        else if (node->parent && node->doc && is_read_only(node->parent)) error = NO_MODIFICATION_ERROR;
    }
    if (error) dom_fail(document_of(this), error);
    return !error;
}

// The first of these siblings that is not about to be moved.
static xmlNode *first_staying(xmlNode *node, Array *items) {
    for (; node; node = node->next) {
        Object *wrapper = node->_private ? ((Anchor *)node->_private)->wrapper : NULL;
        bool is_moved = false;
        ARRAY_EACH(items, index) is_moved |= wrapper && array_value_at(items, index).bits == (int64_t)wrapper;
        if (!is_moved) break;
    }
    return node;
}

static void items_insert(Object *this, xmlNode *parent, Array *items, xmlNode *next) {
    next = first_staying(next, items);
    ARRAY_EACH(items, index) {
        Value item = array_value_at(items, index);
        if (item.tag == TAG_OBJECT) dom_insert(this, parent, as_object(item), next);
        else node_link(document_of(this), parent, xmlNewDocText(parent->doc, xml_nullable(item)), next);
    }
}

static xmlNode *as_parent(Object *this, Array *items) {
    return items_have_types(this, items) && items_fit(this, node_of(this), items) ? node_of(this) : NULL;
}

static xmlNode *as_sibling(Object *this, Array *items) {
    return items_have_types(this, items) && node_of(this)->parent && items_fit(this, node_of(this)->parent, items)
               ? node_of(this)
               : NULL;
}

void dom_append(Object *this, Array *items) {
    xmlNode *parent = as_parent(this, items);
    if (parent) items_insert(this, parent, items, NULL);
}

void dom_prepend(Object *this, Array *items) {
    xmlNode *parent = as_parent(this, items);
    if (parent) items_insert(this, parent, items, parent->children);
}

void dom_replace_children(Object *this, Array *items) {
    xmlNode *parent = as_parent(this, items);
    if (!parent) return;
    node_discard_children(document_of(this), parent);
    items_insert(this, parent, items, NULL);
}

void dom_before(Object *this, Array *items) {
    xmlNode *node = as_sibling(this, items);
    if (node) items_insert(this, node->parent, items, node);
}

void dom_after(Object *this, Array *items) {
    xmlNode *node = as_sibling(this, items);
    if (node) items_insert(this, node->parent, items, node->next);
}

void dom_replace_with(Object *this, Array *items) {
    xmlNode *node = as_sibling(this, items);
    if (!node) return;
    xmlNode *parent = node->parent, *next = node->next;
    if (is_read_only(parent)) return (void)dom_fail(document_of(this), NO_MODIFICATION_ERROR);
    node_unlink(document_of(this), node);
    items_insert(this, parent, items, next);
}

// False if there is no such place, which may have thrown.
static bool adjacent_place(Object *this, String *where, xmlNode **parent, xmlNode **next) {
    xmlNode *node = dom_node(this);
    if (!node) return false;
    *parent = node;
    if (!strcasecmp(where->data, "beforebegin")) *parent = node->parent, *next = node;
    else if (!strcasecmp(where->data, "afterend")) *parent = node->parent, *next = node->next;
    else if (!strcasecmp(where->data, "afterbegin")) *next = node->children;
    else if (!strcasecmp(where->data, "beforeend")) *next = NULL;
    else return dom_fail(document_of(this), SYNTAX_ERROR), false;
    return *parent;
}

Value php_DOMElement_insertAdjacentElement(Object *this, String *where, Object *element) {
    xmlNode *parent, *next;
    if (!dom_node(element) || !adjacent_place(this, where, &parent, &next)) return NULL_VALUE;
    DomError error = breaks_hierarchy(parent, node_of(element)) ? HIERARCHY_ERROR
                     : node_of(element)->doc && !parent->doc    ? NO_MODIFICATION_ERROR
                                                                : DOM_OK;
    if (error) return dom_fail(document_of(this), error), NULL_VALUE;
    dom_insert(this, parent, element, next);
    return object_value(object_retain(element));
}

void php_DOMElement_insertAdjacentText(Object *this, String *where, String *data) {
    xmlNode *parent, *next;
    if (adjacent_place(this, where, &parent, &next))
        node_link(document_of(this), parent, xmlNewDocText(parent->doc, xml_text(data)), next);
}

bool php_DOMDocumentFragment_appendXML(Object *this, String *data) {
    xmlNode *fragment = dom_node(this), *parsed = NULL;
    if (!fragment) return false;
    if (is_read_only(fragment)) return dom_fail(document_of(this), NO_MODIFICATION_ERROR), false;
    xml_begin();
    Document *document = document_of(this);
    bool is_well_formed = !xmlParseBalancedChunkMemory(fragment->doc, NULL, NULL, 0, xml_text(data), &parsed);
    for (xmlNode *next; is_well_formed && parsed; parsed = next) {
        next = parsed->next;
        node_link(document, fragment, parsed, NULL);
    }
    xml_end();
    return is_well_formed;
}
