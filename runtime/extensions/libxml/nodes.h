// The lifetimes of libxml2's nodes, and the changes to trees that respect them.
//
// Whatever refers to a node holds its Anchor, and each Anchor holds its Document. A tree outside any document is freed
// when its root loses its Anchor; descendants that still have one are cut loose first. Namespace declarations and DTDs
// are referred to from anywhere, and so last as long as their Document.
#pragma once

#include "libxml.h"

typedef struct Document Document;

// The node's `_private`.
typedef struct {
    int64_t holders;
    xmlNode *node;
    Document *document;
    Object *wrapper; // the DOM's object, while there is one
} Anchor;

// A node made with `new` has a Document of its own, without an xmlDoc.
struct Document {
    Anchor anchor;
    uint64_t version; // unique among documents, and new after each change of structure
    xmlNs *retired_namespaces;
    Array *retired_doctypes; // keyed by address, or NULL
    int settings;            // the DOM's flags
    Array *node_classes;     // from registerNodeClass(): addresses of classes, by that of their base; or NULL
};

Anchor *document_new(xmlDoc *doc);
Anchor *anchor_new(xmlNode *node, Document *document);
void anchor_free(Anchor *anchor);

static inline Anchor *anchor_hold(xmlNode *node, Document *document) {
    Anchor *anchor = node->_private;
    if (!anchor) return anchor_new(node, document);
    anchor->holders++;
    return anchor;
}

static inline void anchor_release(Anchor *anchor) {
    if (anchor && --anchor->holders == 0) anchor_free(anchor);
}

static inline xmlDoc *document_doc(Document *document) { return (xmlDoc *)document->anchor.node; }

extern uint64_t last_document_version;
static inline void document_changed(Document *document) { document->version = ++last_document_version; }

// The state of a DOMNode and of a SimpleXMLElement ends with its Anchor, or NULL.
static inline Anchor **anchor_slot(Object *object) { return (Anchor **)object - 1; }
extern const NativeClass *dom_node_class, *simplexml_class; // NULL until there is an instance
extern xmlNode *(*simplexml_exported_node)(Object *object);

static inline bool is_element(const xmlNode *node) { return node->type == XML_ELEMENT_NODE; }
static inline bool is_attribute(const xmlNode *node) { return node->type == XML_ATTRIBUTE_NODE; }
static inline bool is_text(const xmlNode *node) {
    return node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE;
}
static inline bool is_document(const xmlNode *node) {
    return node->type == XML_DOCUMENT_NODE || node->type == XML_HTML_DOCUMENT_NODE;
}

// The next node below `root` in document order that is not below `node`, or NULL.
static inline xmlNode *node_after(xmlNode *node, xmlNode *root) {
    while (node && node != root && !node->next) node = node->parent;
    return node && node != root ? node->next : NULL;
}

// The same, but it descends. It passes over attributes, and what entities and DTDs contain.
static inline xmlNode *node_following(xmlNode *node, xmlNode *root) {
    bool descends = node->children && node->type != XML_ENTITY_REF_NODE && node->type != XML_DTD_NODE;
    return descends ? node->children : node_after(node, root);
}

#define EACH_IN_TREE(node, root) for (xmlNode *node = (root); node; node = node_following(node, root))
#define EACH_SIBLING(node, first) for (xmlNode *node = (xmlNode *)(first); node; node = node->next)

// Unlike libxml2's functions, these neither merge text nor free a node that has an Anchor.
void node_unlink(Document *document, xmlNode *node);
void node_link(Document *document, xmlNode *parent, xmlNode *node, xmlNode *next); // `next` is NULL for the end
void node_discard(Document *document, xmlNode *node);
void node_discard_children(Document *document, xmlNode *node);
void node_set_text(Document *document, xmlNode *node, String *text);    // as its only child, without parsing entities
void node_move_to(Document *document, xmlNode *node, Document *source); // unlinks it too
void attribute_forget_id(xmlAttr *attribute);                           // before its value changes
void namespace_retire(Document *document, xmlNs *declaration);          // once no element lists it
xmlNs *namespace_undeclared(Document *document, const xmlChar *uri, const xmlChar *prefix); // that no element lists

String *node_list_text(xmlDoc *doc, xmlNode *first); // the text and entities among these siblings
String *node_text_content(xmlNode *node);
