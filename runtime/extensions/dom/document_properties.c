// The properties of documents, document types, entities and notations.
#include "properties.h"

static xmlDoc *doc_of(Object *this) { return (xmlDoc *)node_of(this); }

static void text_replace(void *place, Value text) {
    xmlChar **field = place; // which older releases declare const
    xmlFree(*field);
    *field = xmlStrdup(xml_nullable(text) ?: (xmlChar *)"");
}

GETTER(doctype) { return dom_wrap_near(this, xmlGetIntSubset(doc_of(this))); }
GETTER(document_element) { return dom_wrap_near(this, xmlDocGetRootElement(doc_of(this))); }

GETTER(implementation) {
    (void)this;
    return object_value(object_new(&class_DOMImplementation));
}

GETTER(encoding) { return xml_string_or_null(is_document(node_of(this)) ? doc_of(this)->encoding : NULL); }

SETTER(encoding) {
    xmlCharEncodingHandler *handler = xml_filled(value) ? xmlFindCharEncodingHandler(as_string(value)->data) : NULL;
    if (!handler) return throw_error(&class_ValueError, "Invalid document encoding");
    xmlCharEncCloseFunc(handler);
    text_replace(&doc_of(this)->encoding, value);
}

GETTER(version) { return xml_string_or_null(doc_of(this)->version); }

SETTER(version) { text_replace(&doc_of(this)->version, value); }

GETTER(standalone) { return bool_value(doc_of(this)->standalone > 0); }
SETTER(standalone) { doc_of(this)->standalone = value.tag == TAG_TRUE; }
GETTER(document_uri) { return xml_string_or_null(doc_of(this)->URL); }
SETTER(document_uri) { text_replace(&doc_of(this)->URL, value); }

// As in PHP, a document that is not constructed yet ignores it.
static void setting_change(Object *this, int setting, bool is_on) {
    if (!*anchor_slot(this)) return;
    int *settings = &document_of(this)->settings;
    *settings = is_on ? *settings | setting : *settings & ~setting;
}

#define SETTING(name, flag, initial)                                                                                   \
    Value dom_get_##name(Object *this) { return bool_value(!!(settings_of(this) & flag) != initial); }                 \
    void dom_set_##name(Object *this, Value value) { setting_change(this, flag, (value.tag == TAG_TRUE) != initial); }

SETTING(strict_error_checking, WARNS_OF_ERRORS, true)
SETTING(preserve_white_space, DROPS_WHITE_SPACE, true)
SETTING(format_output, FORMATS_OUTPUT, false)
SETTING(validate_on_parse, VALIDATES_ON_PARSE, false)
SETTING(resolve_externals, RESOLVES_EXTERNALS, false)
SETTING(recover, RECOVERS, false)
SETTING(substitute_entities, SUBSTITUTES_ENTITIES, false)

GETTER(entities) { return dom_live_list(LIST_ENTITIES, this); }
GETTER(notations) { return dom_live_list(LIST_NOTATIONS, this); }

static xmlEntity *unparsed_entity(xmlNode *node) {
    xmlEntity *entity = (xmlEntity *)node;
    return node->type == XML_ENTITY_DECL && entity->etype == XML_EXTERNAL_GENERAL_UNPARSED_ENTITY ? entity : NULL;
}

static Value external_id(xmlNode *node, bool is_public) {
    if (node->type == XML_DTD_NODE)
        return xml_string_value(is_public ? ((xmlDtd *)node)->ExternalID : ((xmlDtd *)node)->SystemID);
    if (node->type != XML_NOTATION_NODE && !unparsed_entity(node)) return NULL_VALUE;
    const xmlChar *id = is_public ? ((xmlEntity *)node)->ExternalID : ((xmlEntity *)node)->SystemID;
    return node->type == XML_NOTATION_NODE ? xml_string_value(id) : xml_string_or_null(id);
}

GETTER(public_id) { return external_id(node_of(this), true); }
GETTER(system_id) { return external_id(node_of(this), false); }

GETTER(notation_name) {
    xmlEntity *entity = unparsed_entity(node_of(this));
    return xml_string_or_null(entity ? entity->content : NULL);
}

GETTER(internal_subset) {
    xmlDoc *doc = node_of(this)->doc;
    xmlDtd *subset = doc ? xmlGetIntSubset(doc) : NULL;
    if (!subset || !subset->children) return NULL_VALUE;
    Builder text = {0};
    xmlOutputBuffer *output = xml_output_to(&text, NULL);
    EACH_SIBLING(declaration, subset->children) xmlNodeDumpOutput(output, NULL, declaration, 0, 0, NULL);
    xmlOutputBufferClose(output);
    return string_value(builder_finish(&text));
}
