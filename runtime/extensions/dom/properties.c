// The properties that all nodes have, those of elements and attributes, and the table of every node's properties.
#include "properties.h"

String *qualified_name(const xmlNode *node) {
    xmlNs *ns = namespace_of(node);
    if (!ns || !ns->prefix) return xml_string(node->name);
    Builder name = {0};
    builder_add_c(&name, (char *)ns->prefix);
    builder_add_byte(&name, ':');
    builder_add_c(&name, (char *)node->name);
    return builder_finish(&name);
}

String *declaration_name(const xmlChar *prefix) {
    return prefix ? string_printf("xmlns:%s", prefix) : string_retain(LITERAL("xmlns"));
}

static GETTER(node_name) {
    xmlNode *node = node_of(this);
    switch (node->type) {
    case XML_TEXT_NODE: return string_value(string_retain(LITERAL("#text")));
    case XML_CDATA_SECTION_NODE: return string_value(string_retain(LITERAL("#cdata-section")));
    case XML_COMMENT_NODE: return string_value(string_retain(LITERAL("#comment")));
    case XML_DOCUMENT_NODE:
    case XML_HTML_DOCUMENT_NODE: return string_value(string_retain(LITERAL("#document")));
    case XML_DOCUMENT_FRAG_NODE: return string_value(string_retain(LITERAL("#document-fragment")));
    default: return string_value(qualified_name(node));
    }
}

static bool has_value(xmlNode *node) {
    return is_element(node) || is_attribute(node) || is_text(node) || node->type == XML_COMMENT_NODE ||
           node->type == XML_PI_NODE;
}

static GETTER(text_content) { return string_value(node_text_content(node_of(this))); }
static GETTER(node_value) { return has_value(node_of(this)) ? dom_get_text_content(this) : NULL_VALUE; }

// In an element or an attribute, entity references are parsed.
static SETTER(node_value) {
    xmlNode *node = node_of(this);
    if (!has_value(node)) return;
    if (can_have_children(node)) node_discard_children(document_of(this), node);
    xmlNodeSetContent(node, xml_nullable(value) ?: (xmlChar *)"");
    if (can_have_children(node)) document_changed(document_of(this));
}

static SETTER(text_content) {
    xmlNode *node = node_of(this);
    if (is_element(node) || is_attribute(node) || node->type == XML_DOCUMENT_FRAG_NODE)
        node_set_text(document_of(this), node, as_string(value));
    else dom_set_node_value(this, value);
}

static GETTER(node_type) {
    xmlElementType type = node_of(this)->type;
    return int_value(type == XML_DTD_NODE ? XML_DOCUMENT_TYPE_NODE : type);
}

static GETTER(parent) { return dom_wrap_near(this, node_of(this)->parent); }

static GETTER(parent_element) {
    xmlNode *parent = node_of(this)->parent;
    return dom_wrap_near(this, parent && is_element(parent) ? parent : NULL);
}

static GETTER(child_nodes) { return dom_live_list(LIST_CHILDREN, this); }
static GETTER(first_child) { return dom_wrap_near(this, first_child(node_of(this))); }

static GETTER(last_child) {
    xmlNode *node = node_of(this), *first = first_child(node);
    return dom_wrap_near(this, first && node->type != XML_ENTITY_REF_NODE ? node->last : first);
}

static GETTER(previous) { return dom_wrap_near(this, node_of(this)->prev); }
static GETTER(next) { return dom_wrap_near(this, node_of(this)->next); }
static GETTER(attributes) { return is_element(node_of(this)) ? dom_live_list(LIST_ATTRIBUTES, this) : NULL_VALUE; }
static GETTER(is_connected) { return bool_value(is_document(root_of(node_of(this)))); }

static GETTER(owner_document) {
    xmlNode *node = node_of(this);
    if (node->type == XML_NOTATION_NODE) dom_throw(INVALID_STATE_ERROR);
    return is_document(node) ? NULL_VALUE : dom_wrap_near(this, node->doc);
}

static GETTER(namespace_uri) {
    xmlNs *ns = namespace_of(node_of(this));
    return xml_string_or_null(ns ? ns->href : NULL);
}

static GETTER(prefix) {
    xmlNs *ns = namespace_of(node_of(this));
    return xml_string_value(ns ? ns->prefix : NULL);
}

static SETTER(prefix) {
    xmlNode *node = node_of(this);
    xmlNs *old = namespace_of(node);
    const xmlChar *prefix = xml_filled(value);
    if (!old || xml_equals(old->prefix, prefix)) return;
    xmlNode *holder = is_element(node) ? node : node->parent ?: xmlDocGetRootElement(node->doc);
    if (!holder) return;
    bool is_reserved = (xml_equals(prefix, "xml") && !xml_equals(old->href, XML_XML_NAMESPACE)) ||
                       (is_attribute(node) && xml_equals(prefix, "xmlns") && !xml_equals(old->href, XMLNS_NAMESPACE)) ||
                       (is_attribute(node) && xml_equals(node->name, "xmlns"));
    xmlNs *ns = is_reserved ? NULL : namespace_declared_on(holder, prefix) ?: xmlNewNs(holder, old->href, prefix);
    if (ns && xml_equals(ns->href, old->href)) node->ns = ns;
    else dom_fail(document_of(this), NAMESPACE_ERROR);
    document_changed(document_of(this));
}

static GETTER(local_name) {
    xmlNode *node = node_of(this);
    return xml_string_or_null(is_element(node) || is_attribute(node) ? node->name : NULL);
}

static GETTER(base_uri) { return xml_take_or_null(xmlNodeGetBase(node_of(this)->doc, node_of(this))); }

static Value nearest_element(Object *this, xmlNode *node, bool goes_forward) {
    while (node && !is_element(node)) node = goes_forward ? node->next : node->prev;
    return dom_wrap_near(this, node);
}

static GETTER(first_element) { return nearest_element(this, node_of(this)->children, true); }
static GETTER(last_element) { return nearest_element(this, node_of(this)->last, false); }
static GETTER(next_element) { return nearest_element(this, node_of(this)->next, true); }
static GETTER(previous_element) { return nearest_element(this, node_of(this)->prev, false); }

static GETTER(element_count) {
    int64_t count = 0;
    EACH_SIBLING(child, node_of(this)->children) count += is_element(child);
    return int_value(count);
}

static GETTER(name) { return xml_string_value(node_of(this)->name); }
static GETTER(class_name) { return string_value(attribute_get(node_of(this), LITERAL("class"))); }
static SETTER(class_name) { attribute_set(document_of(this), node_of(this), LITERAL("class"), as_string(value)); }
static GETTER(id) { return string_value(attribute_get(node_of(this), LITERAL("id"))); }
static SETTER(id) { attribute_set(document_of(this), node_of(this), LITERAL("id"), as_string(value)); }

static GETTER(nothing) {
    (void)this;
    return NULL_VALUE;
}

static GETTER(specified) {
    (void)this;
    return TRUE_VALUE;
}

#define READ_ONLY(name, function)                                                                                      \
    { name, .get = dom_get_##function }
#define WRITABLE(name, function)                                                                                       \
    { name, .get = dom_get_##function, .set = dom_set_##function }
#define SETTING(name, function)                                                                                        \
    { name, .get = dom_get_##function, .set = dom_set_##function, .skips_check = true }

static const VirtualProperty properties[] = {
    {"textContent", .get = dom_get_text_content, .owner = &class_DOMEntityReference},
    {"encoding", .get = dom_get_nothing, .is_deprecated = true, .owner = &class_DOMEntity},
    {"version", .get = dom_get_nothing, .is_deprecated = true, .owner = &class_DOMEntity},
    READ_ONLY("nodeName", node_name),
    WRITABLE("nodeValue", node_value),
    READ_ONLY("nodeType", node_type),
    READ_ONLY("parentNode", parent),
    READ_ONLY("parentElement", parent_element),
    READ_ONLY("childNodes", child_nodes),
    READ_ONLY("firstChild", first_child),
    READ_ONLY("lastChild", last_child),
    READ_ONLY("previousSibling", previous),
    READ_ONLY("nextSibling", next),
    READ_ONLY("attributes", attributes),
    READ_ONLY("isConnected", is_connected),
    READ_ONLY("ownerDocument", owner_document),
    READ_ONLY("namespaceURI", namespace_uri),
    WRITABLE("prefix", prefix),
    READ_ONLY("localName", local_name),
    READ_ONLY("baseURI", base_uri),
    WRITABLE("textContent", text_content),
    READ_ONLY("firstElementChild", first_element),
    READ_ONLY("lastElementChild", last_element),
    READ_ONLY("childElementCount", element_count),
    READ_ONLY("previousElementSibling", previous_element),
    READ_ONLY("nextElementSibling", next_element),
    READ_ONLY("tagName", node_name),
    WRITABLE("className", class_name),
    WRITABLE("id", id),
    READ_ONLY("schemaTypeInfo", nothing),
    READ_ONLY("name", name),
    READ_ONLY("specified", specified),
    WRITABLE("value", node_value),
    READ_ONLY("ownerElement", parent),
    WRITABLE("data", node_value),
    READ_ONLY("length", length),
    READ_ONLY("wholeText", whole_text),
    READ_ONLY("target", name),
    READ_ONLY("doctype", doctype),
    READ_ONLY("implementation", implementation),
    READ_ONLY("documentElement", document_element),
    {"actualEncoding", .get = dom_get_encoding, .is_deprecated = true},
    WRITABLE("encoding", encoding),
    READ_ONLY("xmlEncoding", encoding),
    WRITABLE("standalone", standalone),
    WRITABLE("xmlStandalone", standalone),
    WRITABLE("version", version),
    WRITABLE("xmlVersion", version),
    SETTING("strictErrorChecking", strict_error_checking),
    WRITABLE("documentURI", document_uri),
    {"config", .get = dom_get_nothing, .is_deprecated = true},
    SETTING("formatOutput", format_output),
    SETTING("validateOnParse", validate_on_parse),
    SETTING("resolveExternals", resolve_externals),
    SETTING("preserveWhiteSpace", preserve_white_space),
    SETTING("recover", recover),
    SETTING("substituteEntities", substitute_entities),
    READ_ONLY("entities", entities),
    READ_ONLY("notations", notations),
    READ_ONLY("publicId", public_id),
    READ_ONLY("systemId", system_id),
    READ_ONLY("internalSubset", internal_subset),
    READ_ONLY("notationName", notation_name),
    {0},
};

static bool has_node(Object *object) {
    if (likely(*anchor_slot(object))) return true;
    dom_throw(INVALID_STATE_ERROR);
    return false;
}

const PropertyTable node_property_table = {VIRTUAL_ACCESSORS, properties, has_node};
