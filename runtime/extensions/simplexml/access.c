// `$view->name` is a child element and `$view['name']` an attribute, but in a view of attributes both are attributes.
// `$view[1]` counts what the view sees.
#include "simplexml.h"

#include "core/members.h"

static bool is_index(Value key) { return key.tag == TAG_INT || key.tag == TAG_UNDEF; }

// The element whose children or attributes a name refers to, or NULL.
static xmlNode *holder_of(View *view) {
    xmlNode *node = view->kind == VIEW_NAMED ? view_first(view) : view_base(view);
    return node && is_element(node) ? node : NULL;
}

static xmlNode *child_named(View *view, String *name) {
    xmlNode *holder = holder_of(view);
    return holder ? sibling_find(holder->children, view->filter, name) : NULL;
}

static xmlNode *attribute_named(View *view, String *name) {
    xmlNode *holder = view->kind == VIEW_CHILDREN ? NULL : holder_of(view);
    if (!holder || (view->kind == VIEW_ATTRIBUTES && view->name && !string_equals(view->name, name))) return NULL;
    return sibling_find((xmlNode *)holder->properties, view->filter, name);
}

// `*count` is the number of nodes passed over.
static xmlNode *node_at(View *view, int64_t index, int64_t *count) {
    *count = 0;
    if (view->kind == VIEW_NODE) return index == 0 ? view_base(view) : NULL;
    xmlNode *node = view_first(view);
    for (; node && *count < index; ++*count) node = view_next(view, node);
    return node;
}

static xmlNode *keyed_node(View *view, Value key) {
    int64_t count;
    if (key.tag == TAG_INT) return node_at(view, key.bits, &count);
    String *name = value_to_string(key);
    xmlNode *node = attribute_named(view, name);
    string_release(name);
    return node;
}

static xmlNode *property_node(View *view, String *name) {
    return view->kind == VIEW_ATTRIBUTES ? attribute_named(view, name) : child_named(view, name);
}

static xmlNode *element_add(View *view, xmlNode *parent, xmlNs *ns, const xmlChar *name) {
    xmlNode *element = xmlNewDocNode(parent->doc, ns ?: parent->ns, name, NULL);
    node_link(view->anchor->document, parent, element, NULL);
    return element;
}

// No builtin is running, and PHP names the program's own function in its place.
static void warn(OWNED String *message) {
    Function *function = current_site && current_site->function ? current_site->function
                         : current_frame                        ? current_frame->function
                                                                : NULL;
    String *title = function && !(function->flags & IS_FILE) ? function_title(function) : string_from_c("main");
    raise_error(E_WARNING, "%s(): %s", title->data, message->data);
    string_release(title);
    string_release(message);
}

static void warn_of_gap(const xmlChar *name, int64_t index, int64_t count) {
    warn(string_printf("Cannot add element %s number %lld when only %lld such elements exist", name, (long long)index,
                       (long long)count));
}

// The element for `$view[]`, or for an index past the end; or NULL.
static xmlNode *sibling_add(View *view, Value key, int64_t count) {
    xmlNode *model = view_node(view);
    if (model && key.tag == TAG_INT && key.bits > count) {
        warn_of_gap(model->name, key.bits, count);
        model = view_node(view);
    }
    bool has_room = model && is_element(model) && model->parent && is_element(model->parent);
    return has_room ? element_add(view, model->parent, model->ns, model->name) : NULL;
}

static bool may_append(View *view, Value key, Class *error, const char *message) {
    xmlNode *node = view->kind == VIEW_NODE ? view_base(view) : NULL;
    if (key.tag == TAG_UNDEF && (view->kind == VIEW_ATTRIBUTES || (node && node->parent && is_document(node->parent))))
        throw_error(error, "%s", message);
    return !pending_exception && view_base(view);
}

static Value element_read(Object *object, Value key, int64_t fetch) {
    View *view = view_of(object);
    if (!may_append(view, key, &class_Error, "Cannot create unnamed attribute")) return NULL_VALUE;
    if (!is_index(key) || view->kind == VIEW_ATTRIBUTES) return view_of_node(object, keyed_node(view, key));
    if (view->kind == VIEW_NODE) {
        if (key.tag == TAG_INT && key.bits > 0) warn_of_gap(view_base(view)->name, key.bits, 0);
        return view_of_node(object, view_base(view));
    }
    int64_t count = 0;
    xmlNode *node = key.tag == TAG_INT ? node_at(view, key.bits, &count) : NULL;
    bool creates = fetch >= FETCH_WRITE && fetch != FETCH_UNSET;
    return view_of_node(object, node ?: creates ? sibling_add(view, key, count) : NULL);
}

static xmlNode *named_write(Object *object, String *name, bool is_attribute, String *text);

static Value property_read_named(Object *object, Value key, int64_t fetch) {
    View *view = view_of(object);
    String *name = as_string(key);
    if (fetch >= FETCH_WRITE && !property_node(view, name) && !pending_exception)
        return view_of_node(object,
                            named_write(object, name, view->kind == VIEW_ATTRIBUTES, NULL) ?: view_refuse_empty());
    if (view->kind == VIEW_ATTRIBUTES) return view_of_node(object, attribute_named(view, name));
    xmlNode *holder = view->kind == VIEW_NAMED ? view_first(view) : view_base(view);
    if (!holder || (fetch == FETCH_QUIET && !child_named(view, name))) return NULL_VALUE;
    return view_new(object, holder, VIEW_NAMED, name, view->filter);
}

static xmlNode *text_replace(View *view, xmlNode *node, String *text) {
    if (!node || !text) return node;
    if (!is_element(node) && !is_attribute(node)) xmlNodeSetContent(node, xml_text(text));
    else if (text->length) node_set_text(view->anchor->document, node, text);
    else node_discard_children(view->anchor->document, node);
    return node;
}

// A new element has a text node even if that is empty, and so an end tag.
static xmlNode *text_fill(View *view, xmlNode *element, String *text) {
    if (element && text) node_set_text(view->anchor->document, element, text);
    return element;
}

// Gives the node, or NULL. Without a text it only makes sure that there is one.
static xmlNode *named_write(Object *object, String *name, bool is_attribute, String *text) {
    View *view = view_of(object);
    if (!name->length) {
        throw_error(&class_ValueError, "Cannot create %s with an empty name", is_attribute ? "attribute" : "element");
        return NULL;
    }
    if (is_attribute && view->kind == VIEW_NAMED && !view_first(view))
        element_add(view, view_base(view), NULL, xml_text(view->name));
    xmlNode *holder = holder_of(view), *node = is_attribute ? attribute_named(view, name) : child_named(view, name);
    if (node && sibling_find(node->next, view->filter, name)) {
        warn(string_from_c("Cannot assign to an array of nodes (duplicate subnodes or attr detected)"));
        return NULL;
    }
    if (node || !holder || view->kind == VIEW_ATTRIBUTES) return text_replace(view, node, text);
    if (!is_attribute) return text_fill(view, element_add(view, holder, NULL, xml_text(name)), text);
    document_changed(view->anchor->document);
    return (xmlNode *)xmlNewProp(holder, xml_text(name), text ? xml_text(text) : NULL);
}

static void indexed_write(View *view, Value key, String *text) {
    int64_t count = 0;
    if (view->kind == VIEW_NODE && !is_attribute(view_base(view))) {
        if (key.tag == TAG_INT && key.bits > 0) warn_of_gap(view_base(view)->name, key.bits, 0);
        key = int_value(0);
    }
    xmlNode *node = key.tag == TAG_INT ? node_at(view, key.bits, &count) : NULL;
    if (view->kind == VIEW_NODE && is_attribute(view_base(view)))
        throw_error(&class_Error, "Cannot create duplicate attribute");
    else if (node) text_replace(view, node, text);
    else if (view->kind == VIEW_ATTRIBUTES && count)
        warn(string_printf("Cannot change attribute number %lld when only %lld attributes exist", (long long)key.bits,
                           (long long)count));
    else text_fill(view, sibling_add(view, key, count), text);
}

// NULL if it throws.
static String *assigned_text(Object *object, Value value, bool is_attribute) {
    if (value.tag == TAG_OBJECT && as_object(value)->class->native == object->class->native)
        return view_text(view_of(as_object(value)));
    if (value.tag <= TAG_STRING) return value_to_string(value);
    throw_error(&class_TypeError, "It's not possible to assign a complex type to %s, %s given",
                is_attribute ? "attributes" : "properties", value_type_name(value));
    return NULL;
}

static void write(Object *object, Value key, Value value, bool is_element_access) {
    View *view = view_of(object);
    Class *error = view->kind == VIEW_ATTRIBUTES ? &class_Error : &class_ValueError;
    if (!may_append(view, key, error, "Cannot append to an attribute list")) return;
    bool is_attribute = view->kind == VIEW_ATTRIBUTES || (is_element_access && !is_index(key));
    String *text = assigned_text(object, value, is_attribute);
    if (!text) return;
    String *name = is_index(key) ? NULL : value_to_string(key);
    if (name && !pending_exception) named_write(object, name, is_attribute, text);
    else if (!pending_exception) indexed_write(view, key, text);
    if (name) string_release(name);
    string_release(text);
}

static void property_write_named(Object *object, Value key, Value value) { write(object, key, value, false); }
static void element_write(Object *object, Value key, Value value) { write(object, key, value, true); }

static bool passes(xmlNode *node, bool must_be_true) {
    if (!node || !must_be_true) return node;
    xmlNode *first = node->children;
    if (!first || first->type != XML_TEXT_NODE || first->next) return first;
    return first->content && *first->content && !xml_equals(first->content, "0");
}

static bool property_test_named(Object *object, Value key, bool must_be_true) {
    return passes(property_node(view_of(object), as_string(key)), must_be_true);
}

static bool element_test(Object *object, Value key, bool must_be_true) {
    return passes(keyed_node(view_of(object), key), must_be_true);
}

static void property_unset_named(Object *object, Value key) {
    View *view = view_of(object);
    for (xmlNode *node = property_node(view, as_string(key)), *next; node; node = next) {
        next = sibling_find(node->next, view->filter, as_string(key));
        node_discard(view->anchor->document, node);
    }
}

static void element_unset(Object *object, Value key) {
    xmlNode *node = keyed_node(view_of(object), key);
    if (node) node_discard(view_of(object)->anchor->document, node);
}

const Accessors view_property_accessors = {NULL, property_read_named, property_write_named, property_test_named,
                                           property_unset_named};
const Accessors view_element_accessors = {NULL, element_read, element_write, element_test, element_unset};
