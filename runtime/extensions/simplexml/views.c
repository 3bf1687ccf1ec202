// The life of a view, its casts, and loops over it.
#include "simplexml.h"

extern Class class_SimpleXMLElement;

xmlNode *view_refuse_empty(void) {
    if (!pending_exception) throw_error(&class_Error, "SimpleXMLElement is not properly initialized");
    return NULL;
}

xmlNode *view_first(View *view) {
    xmlNode *base = view_base(view);
    if (!base || (view->kind == VIEW_ATTRIBUTES && !is_element(base))) return NULL;
    return sibling_find(view->kind == VIEW_ATTRIBUTES ? (xmlNode *)base->properties : base->children, view->filter,
                        view->name);
}

xmlNode *view_node(View *view) { return view->kind == VIEW_NODE ? view_base(view) : view_first(view); }

static String *retain_if_any(String *text) { return text && text->length ? string_retain(text) : NULL; }

static void view_point(View *view, OWNED Anchor *anchor, ViewKind kind, String *name, Filter filter) {
    *view = (View){
        kind, {retain_if_any(filter.name), filter.is_prefix}, name ? string_retain(name) : NULL, .anchor = anchor};
}

static Value view_make(Class *class, OWNED Anchor *anchor, ViewKind kind, String *name, Filter filter) {
    Object *object = object_new(class);
    if (object) view_point(view_of(object), anchor, kind, name, filter);
    else anchor_release(anchor);
    return object ? object_value(object) : NULL_VALUE;
}

Value view_new(Object *relative, xmlNode *node, ViewKind kind, String *name, Filter filter) {
    return view_make(relative->class, anchor_hold(node, view_of(relative)->anchor->document), kind, name, filter);
}

static void view_free(Object *object) {
    View old = *view_of(object);
    *view_of(object) = (View){0};
    if (old.name) string_release(old.name);
    if (old.filter.name) string_release(old.filter.name);
    if (old.xpath) xmlXPathFreeContext(old.xpath);
    anchor_release(old.anchor);
    if (old.current) object_release(old.current);
}

static void view_traverse(Object *object, Visit visit) {
    if (view_of(object)->current) visit(object_value(view_of(object)->current));
}

// Takes the document. NULL if that has no element.
static Anchor *root_anchor(xmlDoc *doc) {
    if (!doc) return NULL;
    Anchor *holder = document_new(doc);
    xmlNode *root = xmlDocGetRootElement(doc);
    Anchor *anchor = root ? anchor_hold(root, holder->document) : NULL;
    anchor_release(holder);
    return anchor;
}

static void view_clone(Object *copy, Object *original) {
    View *view = view_of(original);
    if (!view->anchor) return;
    xmlNode *node = view->anchor->node;
    Anchor *anchor = is_element(node) && node->parent && is_document(node->parent)
                         ? root_anchor(xmlCopyDoc(node->doc, true))
                         : anchor_hold(xmlDocCopyNode(node, node->doc, true), view->anchor->document);
    view_point(view_of(copy), anchor, view->kind, view->name, view->filter);
}

static int64_t view_compare(Object *left, Object *right) {
    Anchor *first = view_of(left)->anchor, *second = view_of(right)->anchor;
    return first != second;
}

String *view_text(View *view) {
    xmlNode *node = view_node(view);
    if (node && (node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE)) return xml_string(node->content);
    return node_list_text(node ? node->doc : NULL, node ? node->children : NULL);
}

static Value view_cast(Object *object, Cast cast) {
    View *view = view_of(object);
    if (cast == CAST_BOOL)
        return bool_value(view->anchor && ((view->kind != VIEW_NODE && view_first(view)) || view_has_properties(view)));
    if (!view_base(view)) return NULL_VALUE;
    String *text = view_text(view);
    if (cast == CAST_STRING) return string_value(text);
    Value number = cast == CAST_INT     ? int_value(string_to_int(text))
                   : cast == CAST_FLOAT ? float_value(string_to_float(text))
                                        : string_to_number(text->data, text->length, NULL);
    string_release(text);
    return number.tag == TAG_UNDEF ? int_value(0) : number;
}

static xmlNode *exported_node(Object *object) { return view_node(view_of(object)); }

static void view_initialize(Object *object) {
    simplexml_class = object->class->native;
    simplexml_exported_node = exported_node;
}

static const Overloads view_overloads = {&view_property_accessors, &view_element_accessors, .cast = view_cast};

const NativeClass simplexml_native = {.size = sizeof(View),
                                      .initialize = view_initialize,
                                      .free = view_free,
                                      .clone = view_clone,
                                      .traverse = view_traverse,
                                      .compare = view_compare,
                                      .properties = view_properties,
                                      .overloads = &view_overloads};

static Anchor *parse(SourceKind kind, String *source, int options) {
    xml_begin();
    xmlParserCtxt *parser = kind == SOURCE_FILE
                                ? xmlCreateURLParserCtxt(source->data, options & ~PARSE_NO_EXTERNAL_ENTITIES)
                                : xmlCreateMemoryParserCtxt(source->data, source->length);
    xmlDoc *doc = xml_parse_document(parser, options);
    xml_end();
    return root_anchor(doc);
}

void php_SimpleXMLElement___construct(Object *this, String *data, int64_t options, bool is_url, String *namespace,
                                      bool is_prefix) {
    if (!xml_check_size(data, 1) || !xml_check_options(options, 2)) return;
    Anchor *anchor = parse(is_url ? SOURCE_FILE : SOURCE_TEXT, data, options);
    if (!anchor)
        return pending_exception ? (void)0 : throw_error(&class_Exception, "String could not be parsed as XML");
    view_free(this);
    view_point(view_of(this), anchor, VIEW_NODE, NULL, (Filter){namespace, is_prefix});
}

// NULL if it throws.
static Class *class_for(Value name) {
    Class *base = class_ready(&class_SimpleXMLElement);
    Class *class = name.tag == TAG_STRING ? class_find(as_string(name), true) : base;
    if (class && class_is(class, base)) return class;
    throw_argument_error(&class_TypeError, 2, "must be a class name derived from SimpleXMLElement or null, %s given",
                         as_string(name)->data);
    return NULL;
}

static Value load(SourceKind kind, String *source, Value class_name, int64_t options, Filter filter) {
    Class *class = class_for(class_name);
    if (!class || !xml_check_size(source, 1) || !xml_check_options(options, 3)) return FALSE_VALUE;
    Anchor *anchor = parse(kind, source, options);
    return anchor ? view_make(class, anchor, VIEW_NODE, NULL, filter) : FALSE_VALUE;
}

Value php_simplexml_load_file(String *path, Value class_name, int64_t options, String *namespace, bool is_prefix) {
    if (!xml_check_path(path, 1)) return FALSE_VALUE;
    return load(SOURCE_FILE, path, class_name, options, (Filter){namespace, is_prefix});
}

Value php_simplexml_load_string(String *data, Value class_name, int64_t options, String *namespace, bool is_prefix) {
    return load(SOURCE_TEXT, data, class_name, options, (Filter){namespace, is_prefix});
}

Value php_simplexml_import_dom(Object *source, Value class_name) {
    Class *class = class_for(class_name);
    const NativeClass *native = source->class->native;
    Anchor *anchor = native && (native == dom_node_class || native == simplexml_class) ? *anchor_slot(source) : NULL;
    xmlNode *node = !anchor ? NULL : native == simplexml_class ? exported_node(source) : anchor->node;
    if (!node) throw_argument_error(&class_TypeError, 1, "must be a valid XML node");
    else if (!node->doc) raise_builtin_error(E_WARNING, "Imported Node must have associated Document");
    if (pending_exception || !node->doc) return NULL_VALUE;
    if (is_document(node)) node = xmlDocGetRootElement(node->doc);
    if (node && is_element(node))
        return view_make(class, anchor_hold(node, anchor->document), VIEW_NODE, NULL, (Filter){0});
    raise_builtin_error(E_WARNING, "Invalid Nodetype to import");
    return NULL_VALUE;
}

String *php_SimpleXMLElement___toString(Object *this) { return view_text(view_of(this)); }

int64_t php_SimpleXMLElement_count(Object *this) {
    int64_t count = 0;
    for (xmlNode *node = view_first(view_of(this)); node; node = view_next(view_of(this), node)) count++;
    return count;
}

static void loop_move(Object *this, xmlNode *node) {
    Value next = view_of_node(this, node);
    Object *old = view_of(this)->current;
    view_of(this)->current = next.tag == TAG_OBJECT ? as_object(next) : NULL;
    if (old) object_release(old);
}

static xmlNode *loop_node(Object *this) {
    return view_of(this)->current ? view_of(view_of(this)->current)->anchor->node : NULL;
}

void php_SimpleXMLElement_rewind(Object *this) { loop_move(this, view_first(view_of(this))); }
bool php_SimpleXMLElement_valid(Object *this) { return view_of(this)->current; }

void php_SimpleXMLElement_next(Object *this) {
    if (loop_node(this)) loop_move(this, view_next(view_of(this), loop_node(this)));
}

static bool has_current(Object *this) {
    if (!loop_node(this)) throw_error(&class_Error, "Iterator not initialized or already consumed");
    return loop_node(this);
}

Object *php_SimpleXMLElement_current(Object *this) {
    return has_current(this) ? object_retain(view_of(this)->current) : NULL;
}
String *php_SimpleXMLElement_key(Object *this) { return xml_string(has_current(this) ? loop_node(this)->name : NULL); }

bool php_SimpleXMLElement_hasChildren(Object *this) {
    return loop_node(this) && is_element(loop_node(this)) && xmlFirstElementChild(loop_node(this));
}

Value php_SimpleXMLElement_getChildren(Object *this) {
    if (!loop_node(this) || view_of(this)->kind == VIEW_ATTRIBUTES) return NULL_VALUE;
    return object_value(object_retain(view_of(this)->current));
}
