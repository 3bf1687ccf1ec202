// A SimpleXMLElement is a view: of one node, or of some of a node's children or attributes.
#pragma once

#include "../libxml/nodes.h"
#include "core/overloads.h"

#include <libxml/xpath.h>

typedef enum {
    VIEW_NODE,       // the node itself; a loop sees its child elements
    VIEW_NAMED,      // its child elements with one name, as `$parent->name` gives
    VIEW_CHILDREN,   // all its child elements
    VIEW_ATTRIBUTES, // its attributes, or the one with a name
} ViewKind;

// Which namespace a view sees. Without a name it sees nodes that have no prefix.
typedef struct {
    String *name; // or NULL
    bool is_prefix;
} Filter;

typedef struct {
    ViewKind kind;
    Filter filter;
    String *name;           // or NULL
    Object *current;        // of the loop, or NULL
    xmlXPathContext *xpath; // or NULL
    void *padding;
    Anchor *anchor;
} View;

_Static_assert(sizeof(View) == NATIVE_SIZE(sizeof(View)), "the anchor lies just before the object");

static inline View *view_of(Object *object) { return NATIVE_STATE(View, object); }

COLD xmlNode *view_refuse_empty(void);

// NULL if it throws, as it does if the constructor has not run.
static inline xmlNode *view_base(View *view) { return likely(view->anchor) ? view->anchor->node : view_refuse_empty(); }

static inline bool filter_passes(Filter filter, xmlNode *node) {
    xmlNs *ns = node->ns;
    if (!filter.name) return !ns || !ns->prefix;
    return ns && xml_equals(filter.is_prefix ? ns->prefix : ns->href, filter.name->data);
}

// The first element or attribute from `node` on that passes the filter, and has the name if there is one.
static inline xmlNode *sibling_find(xmlNode *node, Filter filter, String *name) {
    for (; node; node = node->next) {
        if (!is_element(node) && !is_attribute(node)) continue;
        if ((!name || xml_equals(node->name, name->data)) && filter_passes(filter, node)) break;
    }
    return node;
}

static inline xmlNode *view_next(View *view, xmlNode *node) {
    return sibling_find(node->next, view->filter, view->name);
}
xmlNode *view_first(View *view); // of what a loop sees
xmlNode *view_node(View *view);  // the one node that it stands for, or NULL

// A view of the same class.
Value view_new(Object *relative, xmlNode *node, ViewKind kind, String *name, Filter filter);
static inline Value view_of_node(Object *relative, xmlNode *node) {
    return node ? view_new(relative, node, VIEW_NODE, NULL, view_of(relative)->filter) : NULL_VALUE;
}

String *view_text(View *view);
Array *view_properties(Object *object, int purpose);
bool view_has_properties(View *view);
extern const Accessors view_property_accessors, view_element_accessors;
