// The objects of nodes: making one for a node, constructing and cloning, and the DOM's errors.
#include "dom.h"

static const char *const error_messages[] = {
    [INDEX_SIZE_ERROR] = "Index Size Error",
    [HIERARCHY_ERROR] = "Hierarchy Request Error",
    [WRONG_DOCUMENT_ERROR] = "Wrong Document Error",
    [INVALID_CHARACTER_ERROR] = "Invalid Character Error",
    [NO_MODIFICATION_ERROR] = "No Modification Allowed Error",
    [NOT_FOUND_ERROR] = "Not Found Error",
    [NOT_SUPPORTED_ERROR] = "Not Supported Error",
    [INVALID_STATE_ERROR] = "Invalid State Error",
    [SYNTAX_ERROR] = "Syntax Error",
    [NAMESPACE_ERROR] = "Namespace Error",
    [SECOND_DOCTYPE_ERROR] = "A document may only contain one document type",
};

Value dom_throw(DomError error) {
    throw_error(&class_DOMException, "%s", error_messages[error]);
    if (pending_exception->class == &class_DOMException)
        pending_exception->slots[THROWABLE_CODE] = int_value(error == SECOND_DOCTYPE_ERROR ? HIERARCHY_ERROR : error);
    return FALSE_VALUE;
}

Value dom_fail(Document *document, DomError error) {
    if (!(document->settings & WARNS_OF_ERRORS)) return dom_throw(error);
    raise_builtin_error(E_WARNING, "%s", error_messages[error]);
    return FALSE_VALUE;
}

xmlNode *dom_refuse_empty(Object *object) {
    if (!pending_exception) throw_error(&class_Error, "Couldn't fetch %s", object->class->name->data);
    return NULL;
}

static Class *const node_classes[XML_XINCLUDE_END + 1] = {
    [XML_ELEMENT_NODE] = &class_DOMElement,
    [XML_ATTRIBUTE_NODE] = &class_DOMAttr,
    [XML_TEXT_NODE] = &class_DOMText,
    [XML_CDATA_SECTION_NODE] = &class_DOMCdataSection,
    [XML_ENTITY_REF_NODE] = &class_DOMEntityReference,
    [XML_PI_NODE] = &class_DOMProcessingInstruction,
    [XML_COMMENT_NODE] = &class_DOMComment,
    [XML_DOCUMENT_NODE] = &class_DOMDocument,
    [XML_DOCUMENT_FRAG_NODE] = &class_DOMDocumentFragment,
    [XML_NOTATION_NODE] = &class_DOMNotation,
    [XML_HTML_DOCUMENT_NODE] = &class_DOMDocument,
    [XML_DTD_NODE] = &class_DOMDocumentType,
    [XML_ELEMENT_DECL] = &class_DOMEntity,
    [XML_ENTITY_DECL] = &class_DOMEntity,
};

Value dom_wrap(Document *document, void *pointer) {
    xmlNode *node = pointer;
    if (!node) return NULL_VALUE;
    Anchor *anchor = node->_private;
    if (anchor && anchor->wrapper) return object_value(object_retain(anchor->wrapper));
    Class *class = node_classes[node->type];
    if (unlikely(!class)) {
        throw_error(&class_Error, "Unsupported node type: %d", node->type);
        return NULL_VALUE;
    }
    Value registered = document->node_classes ? array_get_int(document->node_classes, (int64_t) class) : UNDEF_VALUE;
    // The anchor comes first, since making an object may collect the one that keeps the tree.
    anchor = anchor_hold(node, document);
    Object *object = object_new(registered.tag == TAG_INT ? (Class *)registered.bits : class);
    if (unlikely(!object)) {
        anchor_release(anchor);
        return NULL_VALUE;
    }
    *anchor_slot(object) = anchor;
    return object_value(anchor->wrapper = object);
}

void dom_attach(Object *object, Anchor *anchor) {
    Anchor *old = *anchor_slot(object);
    if (old) old->wrapper = NULL;
    *anchor_slot(object) = anchor;
    if (anchor) anchor->wrapper = object;
    anchor_release(old);
}

void dom_construct(Object *object, void *node) {
    Anchor *holder = document_new(NULL);
    dom_attach(object, anchor_hold(node, holder->document));
    anchor_release(holder);
}

void document_copy_settings(Document *copy, Document *original) {
    copy->settings = original->settings;
    copy->node_classes = original->node_classes ? array_retain(original->node_classes) : NULL;
}

Anchor *dom_copy(Anchor *original, bool is_deep) {
    xmlNode *node = original->node, *copy;
    if (is_document(node)) {
        Anchor *anchor = document_new(xmlCopyDoc(node->doc, is_deep));
        document_copy_settings(anchor->document, original->document);
        return anchor;
    }
    if (node->type == XML_DTD_NODE) {
        copy = (xmlNode *)xmlCopyDtd((xmlDtd *)node);
        if (node->doc) xmlSetTreeDoc(copy, node->doc);
    } else {
        copy = xmlDocCopyNode(node, node->doc, is_deep ? 1 : 2);
    }
    if (copy && is_attribute(copy)) copy->ns = node->ns;
    return copy ? anchor_hold(copy, original->document) : NULL;
}

static void node_initialize(Object *object) { dom_node_class = object->class->native; }
static void node_free(Object *object) { dom_attach(object, NULL); }

static void node_clone(Object *copy, Object *original) {
    Anchor *anchor = *anchor_slot(original);
    if (anchor) dom_attach(copy, dom_copy(anchor, true));
}

static const Overloads node_overloads = {.properties = &node_property_table.accessors};

const NativeClass dom_node_native = {.size = sizeof(Anchor *),
                                     .initialize = node_initialize,
                                     .free = node_free,
                                     .clone = node_clone,
                                     .properties = virtual_view,
                                     .overloads = &node_overloads};

Value php_dom_import_simplexml(Object *source) {
    const NativeClass *native = source->class->native;
    xmlNode *node = !native                      ? NULL
                    : native == simplexml_class  ? simplexml_exported_node(source)
                    : native == &dom_node_native ? dom_node(source)
                                                 : NULL;
    if (node && (is_element(node) || is_attribute(node))) return dom_wrap_near(source, node);
    throw_argument_error(&class_TypeError, 1, "is not a valid node type");
    return NULL_VALUE;
}

// DOMNameSpaceNode is a snapshot of a declaration.
typedef struct {
    Value owner, prefix, uri;
} NamespaceNode;

static NamespaceNode *namespace_state(Object *object) { return NATIVE_STATE(NamespaceNode, object); }

Value dom_namespace_node(Value owner, const xmlNs *declaration) {
    Object *object = object_new(&class_DOMNameSpaceNode);
    *namespace_state(object) =
        (NamespaceNode){owner, xml_string_or_null(declaration->prefix), xml_string_value(declaration->href)};
    return object_value(object);
}

static void namespace_traverse(Object *object, Visit visit) {
    NamespaceNode *state = namespace_state(object);
    visit(state->owner);
    visit(state->prefix);
    visit(state->uri);
}

static void release(Value value) { value_release(value); }
static void retain(Value value) { value_retain(value); }
static void namespace_free(Object *object) { namespace_traverse(object, release); }

static void namespace_clone(Object *copy, Object *original) {
    *namespace_state(copy) = *namespace_state(original);
    namespace_traverse(copy, retain);
}

static bool namespace_check_state(Object *object) {
    Value owner = namespace_state(object)->owner;
    if (owner.tag == TAG_OBJECT) return node_property_table.check(as_object(owner));
    dom_throw(INVALID_STATE_ERROR);
    return false;
}

static Value namespace_name(Object *this) {
    return string_value(declaration_name(xml_nullable(namespace_state(this)->prefix)));
}

static Value namespace_uri(Object *this) { return value_retain(namespace_state(this)->uri); }
static Value namespace_owner(Object *this) { return value_retain(namespace_state(this)->owner); }
static Value namespace_prefix(Object *this) { return xml_string_value(xml_nullable(namespace_state(this)->prefix)); }

static Value namespace_local_name(Object *this) {
    return xml_string_value(xml_nullable(namespace_state(this)->prefix) ?: (xmlChar *)"xmlns");
}

static Value namespace_type(Object *this) {
    (void)this;
    return int_value(XML_NAMESPACE_DECL);
}

static Value namespace_is_connected(Object *this) {
    return bool_value(is_document(root_of(node_of(as_object(namespace_state(this)->owner)))));
}

static Value namespace_document(Object *this) {
    Object *owner = as_object(namespace_state(this)->owner);
    return dom_wrap_near(owner, node_of(owner)->doc);
}

static const VirtualProperty namespace_properties[] = {
    {"nodeName", .get = namespace_name},
    {"nodeValue", .get = namespace_uri},
    {"nodeType", .get = namespace_type},
    {"prefix", .get = namespace_prefix},
    {"localName", .get = namespace_local_name},
    {"namespaceURI", .get = namespace_uri},
    {"isConnected", .get = namespace_is_connected},
    {"ownerDocument", .get = namespace_document},
    {"parentNode", .get = namespace_owner},
    {"parentElement", .get = namespace_owner},
    {0},
};

static const PropertyTable namespace_table = {VIRTUAL_ACCESSORS, namespace_properties, namespace_check_state};
static const Overloads namespace_overloads = {.properties = &namespace_table.accessors};

const NativeClass dom_namespace_native = {.size = sizeof(NamespaceNode),
                                          .free = namespace_free,
                                          .clone = namespace_clone,
                                          .traverse = namespace_traverse,
                                          .properties = virtual_view,
                                          .overloads = &namespace_overloads};

bool php_DOMNode_contains(Object *this, Value other) {
    if (other.tag == TAG_OBJECT && as_object(other)->class->native == &dom_namespace_native)
        other = namespace_state(as_object(other))->owner;
    return other.tag == TAG_OBJECT && dom_node(as_object(other)) && dom_node(this) &&
           is_within(node_of(as_object(other)), node_of(this));
}
