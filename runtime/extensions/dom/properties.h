// The functions behind the properties of nodes. Where classes share a name, one function serves them all.
#pragma once

#include "dom.h"

#define GETTER(name) Value dom_get_##name(Object *this)
#define SETTER(name) void dom_set_##name(Object *this, Value value)

// Of documents and their types.
GETTER(doctype);
GETTER(implementation);
GETTER(document_element);
GETTER(encoding);
SETTER(encoding);
GETTER(standalone);
SETTER(standalone);
GETTER(version);
SETTER(version);
GETTER(document_uri);
SETTER(document_uri);
GETTER(strict_error_checking);
SETTER(strict_error_checking);
GETTER(format_output);
SETTER(format_output);
GETTER(validate_on_parse);
SETTER(validate_on_parse);
GETTER(resolve_externals);
SETTER(resolve_externals);
GETTER(preserve_white_space);
SETTER(preserve_white_space);
GETTER(recover);
SETTER(recover);
GETTER(substitute_entities);
SETTER(substitute_entities);
GETTER(entities);
GETTER(notations);
GETTER(public_id);
GETTER(system_id);
GETTER(internal_subset);
GETTER(notation_name);

// Of character data.
GETTER(length);
GETTER(whole_text);
