// DOMNodeList and DOMNamedNodeMap. A live list remembers its length and its last position until the document changes.
#include "dom.h"

#include <libxml/hash.h>

typedef struct {
    ListKind kind;
    Value base;      // the object of a node, or the array of a fixed list
    Value name, uri; // of the elements, where null matches any
    uint64_t version;
    int64_t length; // or -1
    int64_t index;  // of `node`
    xmlNode *node;
} List;

static List *list_of(Object *object) { return NATIVE_STATE(List, object); }

static Value list_new(ListKind kind, OWNED Value base) {
    Object *object = object_new(kind >= LIST_ATTRIBUTES ? &class_DOMNamedNodeMap : &class_DOMNodeList);
    list_of(object)->kind = kind;
    list_of(object)->base = base;
    return object_value(object);
}

Value dom_live_list(ListKind kind, Object *base) { return list_new(kind, object_value(object_retain(base))); }
Value dom_fixed_list(Array *nodes) { return list_new(LIST_FIXED, array_value(nodes)); }

static Value unless_wildcard(Value text) {
    return xml_equals(xml_nullable(text), "*") ? NULL_VALUE : value_retain(text);
}

static Object *elements_list(Object *this, Value uri, String *name) {
    if (!dom_node(this)) return NULL;
    Object *object = as_object(dom_live_list(LIST_ELEMENTS, this));
    list_of(object)->name = unless_wildcard(string_value(name));
    list_of(object)->uri = unless_wildcard(uri.tag == TAG_STRING ? uri : string_value((String *)&empty_string));
    return object;
}

Object *dom_elements_in_namespace(Object *this, Value uri, String *name) {
    if (uri.tag == TAG_STRING && !xml_check_path(as_string(uri), 1)) return NULL;
    return xml_check_path(name, 2) ? elements_list(this, uri, name) : NULL;
}

Object *dom_elements_named(Object *this, String *name) {
    return xml_check_path(name, 1) ? elements_list(this, string_value(LITERAL("*")), name) : NULL;
}

// NULL if there is none. It forgets what a change has outdated.
static xmlNode *base_of(List *list) {
    if (list->base.tag != TAG_OBJECT) return NULL;
    Anchor *anchor = *anchor_slot(as_object(list->base));
    if (list->version != anchor->document->version) {
        list->version = anchor->document->version;
        list->length = -1;
        list->node = NULL;
    }
    return anchor->node;
}

static xmlNode *next_match(List *list, xmlNode *base, xmlNode *node) {
    const xmlChar *name = xml_nullable(list->name), *uri = xml_nullable(list->uri);
    while ((node = node_following(node, base))) {
        if (!is_element(node) || (name && !xml_equals(node->name, name))) continue;
        if (!uri || xml_equals(uri, node->ns && node->ns->href ? node->ns->href : (xmlChar *)"")) return node;
    }
    return NULL;
}

static xmlNode *list_first(List *list, xmlNode *base) {
    if (list->kind == LIST_ELEMENTS) return next_match(list, base, base);
    if (list->kind == LIST_ATTRIBUTES) return (xmlNode *)base->properties;
    return base->type == XML_DTD_NODE ? base->children : first_child(base);
}

static xmlNode *list_next(List *list, xmlNode *base, xmlNode *node) {
    return list->kind == LIST_ELEMENTS ? next_match(list, base, node) : node->next;
}

static xmlHashTable *declarations_of(List *list, xmlNode *base) {
    return list->kind == LIST_ENTITIES ? ((xmlDtd *)base)->entities : ((xmlDtd *)base)->notations;
}

static int64_t list_length(List *list) {
    if (list->kind == LIST_FIXED) return as_array(list->base)->count;
    xmlNode *base = base_of(list);
    if (!base) return 0;
    if (list->kind >= LIST_ENTITIES) return declarations_of(list, base) ? xmlHashSize(declarations_of(list, base)) : 0;
    if (list->length >= 0) return list->length;
    list->length = 0;
    for (xmlNode *node = list_first(list, base); node; node = list_next(list, base, node)) list->length++;
    return list->length;
}

// libxml2 has no node for a notation.
static Value declaration_wrap(List *list, void *declaration) {
    if (!declaration || list->kind == LIST_ENTITIES) return dom_wrap_near(as_object(list->base), declaration);
    xmlNotation *notation = declaration;
    xmlEntity *node = xmlMalloc(sizeof(xmlEntity));
    *node = (xmlEntity){.type = XML_NOTATION_NODE,
                        .name = xmlStrdup(notation->name),
                        .ExternalID = xmlStrdup(notation->PublicID),
                        .SystemID = xmlStrdup(notation->SystemID)};
    return dom_wrap_near(as_object(list->base), node);
}

typedef struct {
    int64_t countdown;
    void *found;
} Scan;

static void scan_step(void *declaration, void *scan, const xmlChar *name) {
    (void)name;
    if (((Scan *)scan)->countdown-- == 0) ((Scan *)scan)->found = declaration;
}

static Value list_item(List *list, int64_t index) {
    if (list->kind == LIST_FIXED) {
        Value item = array_get_int(as_array(list->base), index);
        return item.tag == TAG_UNDEF ? NULL_VALUE : value_retain(item);
    }
    xmlNode *base = base_of(list);
    if (!base || index < 0) return NULL_VALUE;
    if (list->kind >= LIST_ENTITIES) {
        Scan scan = {index, NULL};
        xmlHashScan(declarations_of(list, base), scan_step, &scan);
        return declaration_wrap(list, scan.found);
    }
    if (list->node && index < list->index && index > list->index / 2 && list->kind != LIST_ELEMENTS)
        for (; list->index > index; list->index--) list->node = list->node->prev;
    if (!list->node || index < list->index) {
        list->node = list_first(list, base);
        list->index = 0;
    }
    for (; list->node && list->index < index; list->index++) list->node = list_next(list, base, list->node);
    return dom_wrap_near(as_object(list->base), list->node);
}

static Value list_named(List *list, const xmlChar *uri, String *name) {
    xmlNode *base = base_of(list);
    if (!base) return NULL_VALUE;
    if (list->kind >= LIST_ENTITIES)
        return declaration_wrap(list, xmlHashLookup(declarations_of(list, base), xml_text(name)));
    xmlAttr *attribute = uri ? xmlHasNsProp(base, xml_text(name), uri) : xmlHasProp(base, xml_text(name));
    return dom_wrap_near(as_object(list->base), attribute);
}

int64_t dom_list_count(Object *this) { return list_length(list_of(this)); }
Value php_DOMNodeList_item(Object *this, int64_t index) { return list_item(list_of(this), index); }
Value php_DOMNamedNodeMap_getNamedItem(Object *this, String *name) { return list_named(list_of(this), NULL, name); }

Value php_DOMNamedNodeMap_getNamedItemNS(Object *this, Value uri, String *name) {
    return list_named(list_of(this), xml_nullable(uri), name);
}

Value php_DOMNamedNodeMap_item(Object *this, int64_t index) {
    if (index >= 0 && index <= INT_MAX) return list_item(list_of(this), index);
    throw_argument_error(&class_ValueError, 1, "must be between 0 and %d", INT_MAX);
    return NULL_VALUE;
}

static bool is_map(Object *object) { return class_is(object->class, &class_DOMNamedNodeMap); }

static Value element_read(Object *object, Value key, int64_t fetch) {
    if (key.tag == TAG_UNDEF) {
        throw_error(&class_Error, "Cannot access %s without offset",
                    is_map(object) ? "DOMNamedNodeMap" : "DOMNodeList");
        return NULL_VALUE;
    }
    bool is_index = true;
    if (key.tag == TAG_STRING) string_to_number(as_string(key)->data, as_string(key)->length, &is_index);
    if (!is_index) return is_map(object) ? list_named(list_of(object), NULL, as_string(key)) : NULL_VALUE;
    int64_t index = value_to_int(key);
    if (is_map(object) && fetch != FETCH_QUIET && (index < 0 || index > INT_MAX))
        throw_error(&class_ValueError, "must be between 0 and %d", INT_MAX);
    return list_item(list_of(object), index);
}

static bool element_test(Object *object, Value key, bool must_be_true) {
    (void)must_be_true;
    Value item = element_read(object, key, FETCH_QUIET);
    value_release(item);
    return item.tag != TAG_NULL;
}

static void element_unset(Object *object, Value key) {
    (void)key;
    throw_error(&class_Error, "Cannot use object of type %s as array", object->class->name->data);
}

static void element_write(Object *object, Value key, Value value) {
    (void)value;
    element_unset(object, key);
}

static Value get_length(Object *this) { return int_value(list_length(list_of(this))); }
static void list_traverse(Object *object, Visit visit) { visit(list_of(object)->base); }

static void list_free(Object *object) {
    List *list = list_of(object);
    value_release(list->base);
    value_release(list->name);
    value_release(list->uri);
}

static const VirtualProperty list_properties[] = {{"length", .get = get_length}, {0}};
static const PropertyTable list_table = {VIRTUAL_ACCESSORS, list_properties, NULL};
static const Accessors list_elements = {NULL, element_read, element_write, element_test, element_unset};
static const Overloads list_overloads = {.properties = &list_table.accessors, .elements = &list_elements};

const NativeClass dom_list_native = {.size = sizeof(List),
                                     .free = list_free,
                                     .traverse = list_traverse,
                                     .properties = virtual_view,
                                     .overloads = &list_overloads};

// In a loop, children and attributes go on from the last node, wherever that now is. Other lists go by index.
Value php___dom_list_step(Object *object, Value last, int64_t index) {
    List *list = list_of(object);
    if (last.tag != TAG_OBJECT || (list->kind != LIST_CHILDREN && list->kind != LIST_ATTRIBUTES))
        return list_item(list, index);
    return dom_wrap_near(as_object(last), node_of(as_object(last))->next);
}
