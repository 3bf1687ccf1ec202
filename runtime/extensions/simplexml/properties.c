// The properties that var_dump(), `(array)` and json_encode() see. A view that has none is false.
#include "simplexml.h"

// Without an object it only notes that there is a property.
typedef struct {
    View *view;
    Object *object;
    Array *properties;
    bool has_any;
} Listing;

static bool is_done(Listing *listing) { return listing->has_any && !listing->object; }

static void list_attributes(Listing *listing) {
    View *view = listing->view;
    xmlNode *element = view->kind == VIEW_NAMED ? view_first(view) : view_base(view);
    if (!element || !is_element(element)) return;
    String *name = view->kind == VIEW_ATTRIBUTES ? view->name : NULL;
    xmlNode *attribute = sibling_find((xmlNode *)element->properties, view->filter, name);
    listing->has_any = attribute;
    if (!attribute || !listing->object) return;
    Array *values = array_new_hash(0);
    for (; attribute; attribute = sibling_find(attribute->next, view->filter, name)) {
        String *key = xml_string(attribute->name);
        array_set_string(values, key, string_value(node_list_text(attribute->doc, attribute->children)));
        string_release(key);
    }
    array_set_string(listing->properties, LITERAL("@attributes"), array_value(values));
}

static void list_text(Listing *listing, xmlNode *first) {
    listing->has_any = true;
    if (listing->object)
        array_push(listing->properties, string_value(node_list_text(first ? first->doc : NULL, first)));
}

// Nodes that share a name become a list.
static void list_node(Listing *listing, xmlNode *node, bool is_keyed) {
    listing->has_any = true;
    if (!listing->object) return;
    xmlNode *first = node->children;
    bool is_plain = first && first->type == XML_TEXT_NODE && !xmlIsBlankNode(first);
    Value value = is_plain ? string_value(node_list_text(node->doc, first)) : view_of_node(listing->object, node);
    if (!is_keyed) return array_push(listing->properties, value);
    String *key = xml_string(node->name);
    Value *slot = array_slot(listing->properties, string_value(key));
    if (slot->tag == TAG_NULL) *slot = value;
    else if (slot->tag == TAG_ARRAY) array_push(as_array(*slot), value);
    else *slot = array_value(op_array_from_list((Value[]){*slot, value}, 2));
    string_release(key);
}

static void list_siblings(Listing *listing, xmlNode *node) {
    for (; node && !is_done(listing); node = node->type == XML_ENTITY_DECL ? NULL : node->next) {
        if (node->type == XML_TEXT_NODE) {
            if (!node->prev && !node->next && !xmlIsBlankNode(node)) list_text(listing, node);
        } else if (node->name && (!is_element(node) || filter_passes(listing->view->filter, node))) {
            list_node(listing, node, true);
        }
    }
}

// Elements of one name show as a list of themselves if the first holds just one leaf and has a next sibling,
// and otherwise as that first.
static bool shows_as_list(xmlNode *first) {
    xmlNode *child = first->children;
    return child && !child->next && !child->children && first->next;
}

static void list_all(Listing *listing, bool is_complete) {
    View *view = listing->view;
    if (is_complete || view->kind != VIEW_CHILDREN) list_attributes(listing);
    xmlNode *node = view->kind == VIEW_ATTRIBUTES || is_done(listing) ? NULL : view_node(view);
    if (!node) return;
    if (is_attribute(node)) list_text(listing, node->children);
    else if (view->kind == VIEW_CHILDREN) list_siblings(listing, node);
    else if (view->kind == VIEW_NODE || !shows_as_list(node)) list_siblings(listing, node->children);
    else
        for (; node; node = view_next(view, node)) list_node(listing, node, false);
}

Array *view_properties(Object *object, int purpose) {
    Listing listing = {view_of(object), object, array_new_hash(0), false};
    if (listing.view->anchor) list_all(&listing, purpose == PURPOSE_DEBUG);
    return listing.properties;
}

bool view_has_properties(View *view) {
    Listing listing = {.view = view};
    list_all(&listing, true);
    return listing.has_any;
}

Value php_SimpleXMLElement___debugInfo(Object *this) { return array_value(view_properties(this, PURPOSE_DEBUG)); }
