// DOMXPath: evaluating expressions, and calling PHP from them.
#include "dom.h"

#include <libxml/xpathInternals.h>

#define PHP_NAMESPACE (xmlChar *)"http://php.net/xpath"

typedef struct {
    xmlXPathContext *context; // NULL until constructed
    Anchor *document;
    bool uses_node_namespaces;
    Array *results; // what callbacks have returned to the expressions being evaluated, or NULL
} XPath;

static XPath *xpath_of(Object *object) { return NATIVE_STATE(XPath, object); }

static Value node_to_value(XPath *xpath, xmlNode *node) {
    Document *document = xpath->document->document;
    if (node->type != XML_NAMESPACE_DECL) {
        // A callback may have brought in a node of another document.
        return dom_wrap(node->doc && node->doc->_private ? node->doc->_private : document, node);
    }
    // In a node set, a declaration's `next` is its element.
    return dom_namespace_node(dom_wrap(document, ((xmlNs *)node)->next), (xmlNs *)node);
}

static Array *nodes_to_array(XPath *xpath, xmlNodeSet *nodes) {
    int count = nodes ? nodes->nodeNr : 0;
    Array *array = array_new(count);
    for (int index = 0; index < count; index++) array_push(array, node_to_value(xpath, nodes->nodeTab[index]));
    return array;
}

static Value scalar_to_value(xmlXPathObject *result) {
    if (result->type == XPATH_BOOLEAN) return bool_value(result->boolval);
    if (result->type == XPATH_NUMBER) return float_value(result->floatval);
    return string_value(xml_take_string(xmlXPathCastToString(result)));
}

static xmlXPathObject *value_to_xpath(XPath *xpath, Value value) {
    if (value.tag == TAG_TRUE || value.tag == TAG_FALSE) return xmlXPathNewBoolean(value.tag == TAG_TRUE);
    if (op_instance_of_class(value, &class_DOMNode) && dom_node(as_object(value))) {
        if (!xpath->results) xpath->results = array_new(0);
        array_push(xpath->results, value_retain(value));
        return xmlXPathNewNodeSet(node_of(as_object(value)));
    }
    if (value.tag == TAG_OBJECT && !pending_exception)
        throw_error(&class_TypeError,
                    "Only objects that are instances of DOM nodes can be converted to an XPath expression");
    String *text = value_to_string(pending_exception ? NULL_VALUE : value);
    xmlXPathObject *result = xmlXPathNewString(xml_text(text));
    string_release(text);
    return result;
}

static void call_php(xmlXPathParserContext *parser, int count) {
    xmlXPathContext *context = parser->context;
    Object *this = context->userData;
    bool wants_text =
        xml_equals(context->functionURI, PHP_NAMESPACE) && xml_equals(context->function, "functionString");
    Value *values = heap_allocate((count + 1) * sizeof(Value));
    for (int index = count; index-- > 0;) {
        xmlXPathObject *argument = valuePop(parser);
        values[index] = argument->type == XPATH_NODESET && !wants_text
                            ? array_value(nodes_to_array(xpath_of(this), argument->nodesetval))
                            : scalar_to_value(argument);
        xmlXPathFreeObject(argument);
    }
    Value args[] = {xml_string_value(context->functionURI), xml_string_value(context->function),
                    array_value(op_array_from_list(values, count))};
    heap_free(values);
    Value result = pending_exception ? NULL_VALUE : method_call(this, LITERAL("__callFunction"), 3, args);
    for (int index = 0; index < 3; index++) value_release(args[index]);
    valuePush(parser, value_to_xpath(xpath_of(this), result));
    value_release(result);
}

static void xpath_free(Object *object) {
    XPath *xpath = xpath_of(object);
    xmlXPathFreeContext(xpath->context);
    anchor_release(xpath->document);
}

void php_DOMXPath___construct(Object *this, Object *document, bool uses_node_namespaces) {
    XPath *xpath = xpath_of(this);
    if (!dom_node(document)) return;
    if (xpath->context && xpath->context->node)
        return throw_error(&class_Error, "Cannot construct a DOMXPath while it evaluates an expression");
    Anchor *anchor = anchor_hold(node_of(document), document_of(document));
    xpath_free(this);
    *xpath = (XPath){xmlXPathNewContext(anchor->node->doc), anchor, uses_node_namespaces, NULL};
    xpath->context->userData = this;
    xmlXPathRegisterFuncNS(xpath->context, (xmlChar *)"function", PHP_NAMESPACE, call_php);
    xmlXPathRegisterFuncNS(xpath->context, (xmlChar *)"functionString", PHP_NAMESPACE, call_php);
}

static xmlXPathContext *context_of(Object *this) {
    if (!xpath_of(this)->context) throw_error(&class_Error, "Invalid XPath Context");
    return xpath_of(this)->context;
}

bool php_DOMXPath_registerNamespace(Object *this, String *prefix, String *uri) {
    return context_of(this) && !xmlXPathRegisterNs(context_of(this), xml_text(prefix), xml_text(uri));
}

bool php_DOMXPath___defineFunction(Object *this, String *uri, String *name) {
    if (!context_of(this) || xmlValidateNCName(xml_text(name), 0)) return false;
    xmlXPathRegisterFuncNS(context_of(this), xml_text(name), xml_text(uri), call_php);
    return true;
}

// A callback may evaluate another expression in the same context.
static xmlXPathObject *evaluate_at(xmlXPathContext *context, xmlNode *node, String *expression, bool uses_namespaces) {
    xmlXPathContext outer = *context;
    context->node = node;
    context->namespaces = uses_namespaces && node ? xmlGetNsList(context->doc, node) : NULL;
    for (context->nsNr = 0; context->namespaces && context->namespaces[context->nsNr];) context->nsNr++;
    xmlXPathObject *result = xmlXPathEval(xml_text(expression), context);
    if (context->namespaces) xmlFree(context->namespaces);
    context->node = outer.node;
    context->namespaces = outer.namespaces;
    context->nsNr = outer.nsNr;
    context->contextSize = outer.contextSize;
    context->proximityPosition = outer.proximityPosition;
    context->depth = outer.depth;
    return result;
}

Value php_DOMXPath___evaluate(Object *this, String *expression, Value start, Value uses_namespaces, bool wants_list) {
    XPath *xpath = xpath_of(this);
    xmlXPathContext *context = context_of(this);
    if (!context) return FALSE_VALUE;
    xmlNode *node = start.tag == TAG_OBJECT ? dom_node(as_object(start)) : xmlDocGetRootElement(context->doc);
    if (node && node->doc != context->doc) throw_error(&class_Error, "Node from wrong document");
    if (pending_exception) return FALSE_VALUE;
    xml_begin();
    bool is_registered =
        uses_namespaces.tag == TAG_NULL ? xpath->uses_node_namespaces : uses_namespaces.tag == TAG_TRUE;
    xmlXPathObject *result = evaluate_at(context, node, expression, is_registered);
    Value value = FALSE_VALUE;
    if (result && (wants_list || result->type == XPATH_NODESET))
        value = dom_fixed_list(nodes_to_array(xpath, result->type == XPATH_NODESET ? result->nodesetval : NULL));
    else if (result) value = scalar_to_value(result);
    xmlXPathFreeObject(result);
    xml_end();
    Array *results = context->node ? NULL : xpath->results;
    if (results) {
        xpath->results = NULL;
        array_release(results);
    }
    return value;
}

static Value get_document(Object *this) {
    Anchor *anchor = xpath_of(this)->document;
    return anchor ? dom_wrap(anchor->document, anchor->node) : dom_throw(INVALID_STATE_ERROR);
}

static Value get_uses_namespaces(Object *this) { return bool_value(xpath_of(this)->uses_node_namespaces); }
static void set_uses_namespaces(Object *this, Value value) {
    xpath_of(this)->uses_node_namespaces = value.tag == TAG_TRUE;
}
static void xpath_initialize(Object *object) { xpath_of(object)->uses_node_namespaces = true; }

static const VirtualProperty xpath_properties[] = {
    {"document", .get = get_document},
    {"registerNodeNamespaces", .get = get_uses_namespaces, .set = set_uses_namespaces},
    {0},
};

static const PropertyTable xpath_table = {VIRTUAL_ACCESSORS, xpath_properties, NULL};
static const Overloads xpath_overloads = {.properties = &xpath_table.accessors};

const NativeClass dom_xpath_native = {.size = sizeof(XPath),
                                      .initialize = xpath_initialize,
                                      .free = xpath_free,
                                      .properties = virtual_view,
                                      .overloads = &xpath_overloads};
