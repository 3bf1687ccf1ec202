// Anchors, documents, and the freeing and moving of trees. See nodes.h for the rules.
#include "nodes.h"

#include <libxml/hash.h>
#include <libxml/valid.h>

uint64_t last_document_version;
const NativeClass *dom_node_class, *simplexml_class;
xmlNode *(*simplexml_exported_node)(Object *object);

static Array *postponed; // addresses of anchors whose trees libxml2 may be walking

Anchor *document_new(xmlDoc *doc) {
    xml_start();
    Document *document = heap_allocate(sizeof(Document));
    *document = (Document){.anchor = {1, (xmlNode *)doc, document, NULL}, .version = ++last_document_version};
    if (doc) doc->_private = document;
    return &document->anchor;
}

// Newer releases replace the children of a copied entity when it is next used, unless it is marked as parsed.
static inline void entity_keep_children(xmlEntity *entity) {
#if LIBXML_VERSION >= 21100
    enum { ENTITY_IS_PARSED = 1 };
    if (entity->children) entity->flags |= ENTITY_IS_PARSED;
#else
    (void)entity;
#endif
}

Anchor *anchor_new(xmlNode *node, Document *document) {
    if (unlikely(node->type == XML_ENTITY_DECL)) entity_keep_children((xmlEntity *)node);
    Anchor *anchor = heap_allocate(sizeof(Anchor));
    *anchor = (Anchor){1, node, document, NULL};
    document->anchor.holders++;
    return node->_private = anchor;
}

void namespace_retire(Document *document, xmlNs *declaration) {
    declaration->next = document->retired_namespaces;
    document->retired_namespaces = declaration;
}

static void orphan_id(void *entry, void *attribute, const xmlChar *name) {
    (void)name;
    if (((xmlID *)entry)->attr == attribute) ((xmlID *)entry)->attr = NULL;
}

void attribute_forget_id(xmlAttr *attribute) {
    xmlDoc *doc = attribute->doc;
    if (attribute->atype != XML_ATTRIBUTE_ID || !doc || !doc->ids) return;
    // Older releases look the entry up by the value, which an edit of a child may have changed.
    if (xmlRemoveID(doc, attribute) < 0 && LIBXML_VERSION < 21300) xmlHashScan(doc->ids, orphan_id, attribute);
    attribute->atype = XML_ATTRIBUTE_ID;
}

static void cut_loose(xmlNode *node) {
    xmlUnlinkNode(node);
    if (is_element(node) && node->doc) xmlReconciliateNs(node->doc, node);
}

static void cut_anchored_siblings_loose(xmlNode *first) {
    for (xmlNode *node = first, *next; node; node = next) {
        next = node->next;
        if (node->_private) cut_loose(node);
    }
}

static void attribute_prepare_to_free(xmlAttr *attribute) {
    attribute_forget_id(attribute);
    cut_anchored_siblings_loose(attribute->children);
}

static void element_prepare_to_free(Document *document, xmlNode *element) {
    while (element->nsDef) {
        xmlNs *declaration = element->nsDef;
        element->nsDef = declaration->next;
        namespace_retire(document, declaration);
    }
    cut_anchored_siblings_loose((xmlNode *)element->properties);
    EACH_SIBLING(attribute, element->properties) attribute_prepare_to_free((xmlAttr *)attribute);
}

static void notation_free(xmlEntity *notation) {
    xmlFree((xmlChar *)notation->name);
    xmlFree((xmlChar *)notation->ExternalID);
    xmlFree((xmlChar *)notation->SystemID);
    xmlFree(notation);
}

static void tree_free(Document *document, xmlNode *root) {
    switch (root->type) {
    case XML_ENTITY_DECL: return; // a predefined one
    case XML_NOTATION_NODE: return notation_free((xmlEntity *)root);
    case XML_DTD_NODE:
        if (!document->retired_doctypes) document->retired_doctypes = array_new_hash(0);
        return array_set_int(document->retired_doctypes, (int64_t)root, NULL_VALUE);
    case XML_ATTRIBUTE_NODE: attribute_prepare_to_free((xmlAttr *)root); break;
    default:
        EACH_IN_TREE(node, root) {
            if (is_element(node)) element_prepare_to_free(document, node);
            if (node->type != XML_ENTITY_REF_NODE) cut_anchored_siblings_loose(node->children);
        }
    }
    xmlFreeNode(root);
}

static void document_free(Document *document) {
    xmlDoc *doc = document_doc(document);
    Array *doctypes = document->retired_doctypes;
    if (doctypes) {
        ARRAY_EACH(doctypes, position) {
            xmlDtd *doctype = (xmlDtd *)array_key_at(doctypes, position).bits;
            if (!doctype->parent && (!doc || (doctype != doc->intSubset && doctype != doc->extSubset)))
                xmlFreeDtd(doctype);
        }
        array_release(doctypes);
    }
    if (doc) xmlFreeDoc(doc);
    if (document->retired_namespaces) xmlFreeNsList(document->retired_namespaces);
    if (document->node_classes) array_release(document->node_classes);
    heap_free(document);
}

static void release_postponed(void) {
    Array *anchors = postponed;
    postponed = NULL;
    xml_idle_hook = NULL;
    ARRAY_EACH(anchors, position) anchor_release((Anchor *)array_value_at(anchors, position).bits);
    array_release(anchors);
}

void anchor_free(Anchor *anchor) {
    Document *document = anchor->document;
    xmlNode *node = anchor->node;
    bool is_root = anchor == &document->anchor || !node->parent;
    if (unlikely(is_root && xml_call_depth)) {
        anchor->holders = 1;
        if (!postponed) postponed = array_new(0);
        array_push(postponed, int_value((int64_t)anchor));
        xml_idle_hook = release_postponed;
        return;
    }
    if (anchor == &document->anchor) return document_free(document);
    node->_private = NULL;
    if (is_root) tree_free(document, node);
    heap_free_sized(anchor, sizeof(Anchor));
    anchor_release(&document->anchor);
}

void node_unlink(Document *document, xmlNode *node) {
    if (!node->parent) return;
    xmlUnlinkNode(node);
    document_changed(document);
}

void node_link(Document *document, xmlNode *parent, xmlNode *node, xmlNode *next) {
    xmlNode **first = is_attribute(node) ? (xmlNode **)&parent->properties : &parent->children;
    xmlNode *previous = next ? next->prev : is_attribute(node) ? *first : parent->last;
    while (!next && previous && previous->next) previous = previous->next;
    node->parent = parent;
    node->prev = previous;
    node->next = next;
    *(previous ? &previous->next : first) = node;
    if (next) next->prev = node;
    else if (!is_attribute(node)) parent->last = node;
    if (node->type == XML_DTD_NODE && is_document(parent)) ((xmlDoc *)parent)->intSubset = (xmlDtd *)node;
    document_changed(document);
}

void node_discard(Document *document, xmlNode *node) {
    node_unlink(document, node);
    anchor_release(anchor_hold(node, document));
}

void node_discard_children(Document *document, xmlNode *node) {
    if (is_attribute(node)) attribute_forget_id((xmlAttr *)node);
    while (node->children) node_discard(document, node->children);
}

void node_set_text(Document *document, xmlNode *node, String *text) {
    node_discard_children(document, node);
    node_link(document, node, xmlNewDocText(node->doc, xml_text(text)), NULL);
}

static bool is_declared_at(xmlNode *node, xmlNs *wanted) {
    for (; node; node = node->parent)
        for (xmlNs *declared = is_element(node) ? node->nsDef : NULL; declared; declared = declared->next)
            if (declared == wanted) return true;
    return false;
}

xmlNs *namespace_undeclared(Document *document, const xmlChar *uri, const xmlChar *prefix) {
    xmlNs *ns = document->retired_namespaces;
    while (ns && !(xml_equals(ns->href, uri) && xml_equals(ns->prefix, prefix))) ns = ns->next;
    if (ns) return ns;
    ns = xmlNewNs(NULL, uri, NULL); // which would refuse the prefix "xml"
    ns->prefix = xmlStrdup(prefix);
    namespace_retire(document, ns);
    return ns;
}

static void leave_dictionary(xmlNode *node, xmlDict *dictionary) {
    if (xmlDictOwns(dictionary, node->name) == 1) node->name = xmlStrdup(node->name);
    bool has_content = !is_element(node) && !is_attribute(node) && node->type != XML_ENTITY_REF_NODE;
    if (has_content && xmlDictOwns(dictionary, node->content) == 1) node->content = xmlStrdup(node->content);
}

// Afterwards it refers to nothing of its old document. libxml2's own function for this misses some of it before 2.13.
static void node_rehome(Document *document, xmlNode *node) {
    if (is_attribute(node)) attribute_forget_id((xmlAttr *)node);
    if (node->doc && node->doc->dict) leave_dictionary(node, node->doc->dict);
    node->doc = document_doc(document);
    if ((is_element(node) || is_attribute(node)) && node->ns && !is_declared_at(node, node->ns))
        node->ns = namespace_undeclared(document, node->ns->href, node->ns->prefix);
    if (node->type == XML_ENTITY_REF_NODE) {
        node->children = node->last = (xmlNode *)xmlGetDocEntity(node->doc, node->name);
        node->content = NULL;
    }
    Anchor *anchor = node->_private;
    if (!anchor) return;
    document->anchor.holders++;
    anchor_release(&anchor->document->anchor);
    anchor->document = document;
}

static void tree_rehome(Document *document, xmlNode *root) {
    EACH_IN_TREE(node, root) {
        node_rehome(document, node);
        if (!is_element(node)) continue;
        EACH_SIBLING(attribute, node->properties) tree_rehome(document, attribute);
    }
}

void node_move_to(Document *document, xmlNode *node, Document *source) {
    node_unlink(source, node);
    if (document == source) return;
    source->anchor.holders++;
    tree_rehome(document, node);
    anchor_release(&source->anchor);
}

String *node_list_text(xmlDoc *doc, xmlNode *first) {
    if (!first || (!first->next && is_text(first))) return xml_string(first ? first->content : NULL);
    return xml_take_string(xmlNodeListGetString(doc, first, 1));
}

String *node_text_content(xmlNode *node) {
    if (is_text(node)) return xml_string(node->content);
    xmlNode *first = node->children;
    if ((is_element(node) || is_attribute(node)) && (!first || (!first->next && is_text(first))))
        return xml_string(first ? first->content : NULL);
    return xml_take_string(xmlNodeGetContent(node));
}
