// The DOM's objects over libxml2's nodes. A node has at most one object, which lives only while the program holds it.
#pragma once

#include "../libxml/nodes.h"
#include "../libxml/virtual_properties.h"

extern Class class_DOMNode, class_DOMNameSpaceNode, class_DOMDocument, class_DOMDocumentFragment, class_DOMDocumentType,
    class_DOMElement, class_DOMAttr, class_DOMText, class_DOMComment, class_DOMCdataSection, class_DOMEntity,
    class_DOMEntityReference, class_DOMNotation, class_DOMProcessingInstruction, class_DOMNodeList,
    class_DOMNamedNodeMap, class_DOMImplementation, class_DOMException;

#define XMLNS_NAMESPACE "http://www.w3.org/2000/xmlns/"

typedef enum {
    DOM_OK,
    INDEX_SIZE_ERROR,
    HIERARCHY_ERROR = 3,
    WRONG_DOCUMENT_ERROR,
    INVALID_CHARACTER_ERROR,
    NO_MODIFICATION_ERROR = 7,
    NOT_FOUND_ERROR,
    NOT_SUPPORTED_ERROR,
    INVALID_STATE_ERROR = 11,
    SYNTAX_ERROR,
    NAMESPACE_ERROR = 14,
    SECOND_DOCTYPE_ERROR, // has the code of HIERARCHY_ERROR
} DomError;

// Document.settings. A new document has none.
enum {
    FORMATS_OUTPUT = 1,
    VALIDATES_ON_PARSE = 2,
    RESOLVES_EXTERNALS = 4,
    DROPS_WHITE_SPACE = 8,
    RECOVERS = 16,
    SUBSTITUTES_ENTITIES = 32,
    WARNS_OF_ERRORS = 64,
};

// These give false. `dom_fail` only warns if the document has switched strict error checking off.
COLD Value dom_throw(DomError error);
COLD Value dom_fail(Document *document, DomError error);
COLD xmlNode *dom_refuse_empty(Object *object);

// These two are for an object that is known to have a node.
static inline xmlNode *node_of(Object *object) { return (*anchor_slot(object))->node; }
static inline Document *document_of(Object *object) { return (*anchor_slot(object))->document; }

static inline int settings_of(Object *object) { return *anchor_slot(object) ? document_of(object)->settings : 0; }

// NULL if it throws, as it does for an object whose constructor has not run.
static inline xmlNode *dom_node(Object *object) {
    Anchor *anchor = *anchor_slot(object);
    return likely(anchor) ? anchor->node : dom_refuse_empty(object);
}

Value dom_wrap(Document *document, void *node); // null for NULL
static inline Value dom_wrap_near(Object *relative, void *node) { return dom_wrap(document_of(relative), node); }
void dom_attach(Object *object, OWNED Anchor *anchor); // in place of the node that it had
void dom_construct(Object *object, void *node);        // a node outside any document
Anchor *dom_copy(Anchor *original, bool is_deep);      // NULL if there can be none
void document_copy_settings(Document *copy, Document *original);
Value dom_namespace_node(OWNED Value owner, const xmlNs *declaration);

extern const PropertyTable node_property_table;

static inline bool can_have_children(const xmlNode *node) {
    return !is_text(node) && node->type != XML_COMMENT_NODE && node->type != XML_PI_NODE &&
           node->type != XML_DTD_NODE && node->type != XML_NOTATION_NODE;
}

static inline xmlNode *first_child(const xmlNode *node) {
    if (unlikely(node->type == XML_ENTITY_REF_NODE)) return (xmlNode *)xmlGetDocEntity(node->doc, node->name);
    return can_have_children(node) ? node->children : NULL;
}

static inline xmlNs *namespace_of(const xmlNode *node) {
    return is_element(node) || is_attribute(node) ? node->ns : NULL;
}

bool is_read_only(const xmlNode *node);
bool is_within(const xmlNode *node, const xmlNode *ancestor); // or the same
xmlNode *root_of(xmlNode *node);
String *qualified_name(const xmlNode *node);
String *declaration_name(const xmlChar *prefix); // "xmlns" or "xmlns:prefix"

// Moves the node of `child`, or the children of a fragment, before `next`. The caller has checked that it may.
void dom_insert(Object *parent_relative, xmlNode *parent, Object *child, xmlNode *next);

// Namespaces.
typedef struct {
    xmlChar *prefix; // or NULL
    const xmlChar *local;
} QualifiedName;

DomError qualified_name_parse(QualifiedName *name, String *text, const xmlChar *uri); // to be freed in any case
void qualified_name_free(QualifiedName *name);
DomError namespace_check(const xmlChar *uri, const xmlChar *prefix);
xmlNs *namespace_declare(xmlNode *element, const xmlChar *uri, const xmlChar *prefix); // renames a prefix that is taken
xmlNs *namespace_declared_on(xmlNode *element, const xmlChar *prefix);
void namespace_undeclare(Document *document, xmlNode *element, xmlNs *declaration);
void namespaces_reconcile(Document *document, xmlNode *node); // once it has a new parent

// Attributes.
String *attribute_get(xmlNode *element, String *name);
xmlAttr *attribute_set(Document *document, xmlNode *element, String *name, String *value);

// Lists.
typedef enum {
    LIST_EMPTY,
    LIST_FIXED,
    LIST_CHILDREN,
    LIST_ELEMENTS,
    LIST_ATTRIBUTES,
    LIST_ENTITIES,
    LIST_NOTATIONS
} ListKind;

Value dom_live_list(ListKind kind, Object *base);
Value dom_fixed_list(OWNED Array *nodes);
