// The methods of SimpleXMLElement that search, save and add to a document.
#include "simplexml.h"

#include <libxml/xmlsave.h>
#include <libxml/xpathInternals.h>

static xmlXPathContext *xpath_of(View *view) {
    return view->xpath = view->xpath ?: xmlXPathNewContext(view->anchor->node->doc);
}

bool php_SimpleXMLElement_registerXPathNamespace(Object *this, String *prefix, String *uri) {
    View *view = view_of(this);
    return view_base(view) && !xmlXPathRegisterNs(xpath_of(view), xml_text(prefix), xml_text(uri));
}

// Text stands for its element.
static Value found_view(Object *this, xmlNode *node) {
    if (!is_attribute(node)) return view_new(this, is_text(node) ? node->parent : node, VIEW_NODE, NULL, (Filter){0});
    String *name = xml_string(node->name), *uri = xml_string(node->ns ? node->ns->href : NULL);
    Value view = view_new(this, node->parent, VIEW_ATTRIBUTES, name, (Filter){uri, false});
    string_release(name);
    string_release(uri);
    return view;
}

Value php_SimpleXMLElement_xpath(Object *this, String *expression) {
    View *view = view_of(this);
    xmlNode *node = view->kind == VIEW_ATTRIBUTES ? NULL : view_node(view);
    if (!node) return NULL_VALUE;
    // The context is taken out meanwhile, in case an error handler comes back here.
    xmlXPathContext *context = xpath_of(view);
    view->xpath = NULL;
    xml_begin();
    context->doc = node->doc;
    context->node = node;
    context->namespaces = xmlGetNsList(node->doc, node);
    for (context->nsNr = 0; context->namespaces && context->namespaces[context->nsNr];) context->nsNr++;
    xmlXPathObject *result = xmlXPathEval(xml_text(expression), context);
    if (context->namespaces) xmlFree(context->namespaces);
    context->namespaces = NULL;
    xmlXPathFreeContext(view->xpath);
    view->xpath = context;
    xmlNodeSet *nodes = result && result->type == XPATH_NODESET ? result->nodesetval : NULL;
    if (result && result->type != XPATH_NODESET) {
        const char *type = result->type == XPATH_BOOLEAN ? "bool" : result->type == XPATH_NUMBER ? "number" : "string";
        raise_builtin_error(E_WARNING, "XPath expression must return a node set, %s returned", type);
    }
    Array *found = result && result->type == XPATH_NODESET ? array_new(nodes ? nodes->nodeNr : 0) : NULL;
    for (int index = 0; nodes && index < nodes->nodeNr; index++) {
        xmlNode *match = nodes->nodeTab[index];
        if (match->type != XML_NAMESPACE_DECL) array_push(found, found_view(this, match));
    }
    xmlXPathFreeObject(result);
    xml_end();
    return found ? array_value(found) : FALSE_VALUE;
}

static bool save(xmlNode *node, Value path, Builder *text) {
    xmlDoc *doc = node->doc;
    const char *file = (const char *)xml_nullable(path), *encoding = (const char *)doc->encoding;
    if (node->parent && node->parent->type == XML_DOCUMENT_NODE) {
        if (file) return xmlSaveFile(file, doc) >= 0;
        xmlSaveCtxt *saver = xmlSaveToIO(xml_builder_write, NULL, text, encoding, XML_SAVE_AS_XML);
        return saver && (xmlSaveDoc(saver, doc) | xmlSaveClose(saver)) >= 0;
    }
    xmlOutputBuffer *output = file ? xmlOutputBufferCreateFilename(file, NULL, 0) : xml_output_to(text, NULL);
    if (output) xmlNodeDumpOutput(output, doc, node, 0, 0, file ? NULL : encoding);
    return output && xmlOutputBufferClose(output) >= 0;
}

Value simplexml_save(Object *this, Value path) {
    xmlNode *node = path.tag != TAG_STRING || xml_check_path(as_string(path), 1) ? view_node(view_of(this)) : NULL;
    if (!node) return FALSE_VALUE;
    Builder text = {0};
    xml_begin();
    bool has_succeeded = save(node, path, &text);
    xml_end();
    if (has_succeeded && path.tag != TAG_STRING) return string_value(builder_finish(&text));
    builder_discard(&text);
    return bool_value(has_succeeded);
}

static void namespace_list(Array *namespaces, xmlNs *ns) {
    if (!ns) return;
    String *prefix = xml_string(ns->prefix);
    if (array_get_string(namespaces, prefix).tag == TAG_UNDEF)
        array_set_string(namespaces, prefix, xml_string_value(ns->href));
    string_release(prefix);
}

Array *php_SimpleXMLElement_getNamespaces(Object *this, bool is_recursive) {
    Array *namespaces = array_new(0);
    xmlNode *root = view_node(view_of(this));
    EACH_IN_TREE(node, root) {
        if (is_element(node) || is_attribute(node)) namespace_list(namespaces, node->ns);
        if (is_element(node)) EACH_SIBLING(attribute, node->properties) namespace_list(namespaces, attribute->ns);
        if (!is_recursive) break;
    }
    return namespaces;
}

Value php_SimpleXMLElement_getDocNamespaces(Object *this, bool is_recursive, bool from_root) {
    xmlNode *root = view_base(view_of(this));
    if (root && from_root) root = xmlDocGetRootElement(root->doc);
    if (!root) return FALSE_VALUE;
    Array *namespaces = array_new(0);
    EACH_IN_TREE(node, root) {
        for (xmlNs *ns = is_element(node) ? node->nsDef : NULL; ns; ns = ns->next) namespace_list(namespaces, ns);
        if (!is_recursive) break;
    }
    return array_value(namespaces);
}

static Value members(Object *this, ViewKind kind, Value namespace, bool is_prefix) {
    xmlNode *node = view_of(this)->kind == VIEW_ATTRIBUTES ? NULL : view_node(view_of(this));
    Filter filter = {namespace.tag == TAG_STRING ? as_string(namespace) : NULL, is_prefix};
    return node ? view_new(this, node, kind, NULL, filter) : NULL_VALUE;
}

Value php_SimpleXMLElement_children(Object *this, Value namespace, bool is_prefix) {
    return members(this, VIEW_CHILDREN, namespace, is_prefix);
}

Value php_SimpleXMLElement_attributes(Object *this, Value namespace, bool is_prefix) {
    return members(this, VIEW_ATTRIBUTES, namespace, is_prefix);
}

String *php_SimpleXMLElement_getName(Object *this) {
    xmlNode *node = view_node(view_of(this));
    return xml_string(node ? node->name : NULL);
}

static Value warn(const char *message) {
    if (!pending_exception) raise_builtin_error(E_WARNING, "%s", message);
    return NULL_VALUE;
}

// `*prefix` is NULL, or to be freed.
static const xmlChar *name_split(String *qualified, xmlChar **prefix) {
    int length;
    const xmlChar *local = xmlSplitQName3(xml_text(qualified), &length);
    *prefix = local ? xmlStrndup(xml_text(qualified), length) : NULL;
    return local ?: xml_text(qualified);
}

Value php_SimpleXMLElement_addChild(Object *this, String *qualified, Value value, Value namespace) {
    View *view = view_of(this);
    if (!xml_check_filled(qualified, 1) || !view_base(view)) return NULL_VALUE;
    if (view->kind == VIEW_ATTRIBUTES) return warn("Cannot add element to attributes");
    xmlNode *parent = view_node(view);
    if (!parent || !is_element(parent))
        return warn("Cannot add child. Parent is not a permanent member of the XML tree");
    xmlChar *prefix;
    const xmlChar *local = name_split(qualified, &prefix), *uri = xml_nullable(namespace);
    xml_begin();
    xmlNode *element = xmlNewDocNode(parent->doc, uri ? NULL : parent->ns, local, xml_nullable(value));
    node_link(view->anchor->document, parent, element, NULL);
    if (uri && *uri) element->ns = xmlSearchNsByHref(parent->doc, parent, uri) ?: xmlNewNs(element, uri, prefix);
    else if (uri) xmlNewNs(element, uri, prefix);
    String *filter = xml_take_string(prefix);
    Value child = view_new(this, element, VIEW_NODE, NULL, (Filter){filter, true});
    string_release(filter);
    xml_end();
    return child;
}

void php_SimpleXMLElement_addAttribute(Object *this, String *qualified, String *value, Value namespace) {
    if (!xml_check_filled(qualified, 1)) return;
    xmlNode *element = view_node(view_of(this));
    if (element && !is_element(element)) element = element->parent;
    if (!element || !is_element(element)) return (void)warn("Unable to locate parent Element");
    xmlChar *prefix;
    const xmlChar *local = name_split(qualified, &prefix), *uri = xml_filled(namespace);
    xmlAttr *existing = xmlHasNsProp(element, local, uri);
    if (uri && !prefix) {
        warn("Attribute requires prefix for namespace");
    } else if (existing && existing->type == XML_ATTRIBUTE_NODE) {
        warn("Attribute already exists");
    } else {
        xmlNs *ns = uri ? xmlSearchNsByHref(element->doc, element, uri) ?: xmlNewNs(element, uri, prefix) : NULL;
        xmlNewNsProp(element, ns, local, xml_text(value));
        document_changed(view_of(this)->anchor->document);
    }
    if (prefix) xmlFree(prefix);
}
