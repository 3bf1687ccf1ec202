// XMLParser: events in the manner of Expat, from libxml2's push parser.
#pragma once

#include "../core/callback.h"
#include "../libxml/libxml.h"

// xml.php has the same numbers.
typedef enum {
    ON_START,
    ON_END,
    ON_TEXT,
    ON_INSTRUCTION,
    ON_OTHER,
    ON_UNPARSED_ENTITY,
    ON_NOTATION,
    ON_EXTERNAL_ENTITY,
    ON_NAMESPACE_START,
    ON_NAMESPACE_END,
    EVENT_COUNT,
} Event;

enum { ERROR_EXTERNAL_ENTITY_HANDLING = 21 };

// The slots of XMLParser.
enum { FOLDS_CASE, TARGET_ENCODING, SKIPPED_PREFIX, SKIPS_WHITE_SPACE, PARSES_HUGE };

// What xml_parse_into_struct() has gathered.
typedef struct {
    Array *entries;
    Array *index;
    Array *open_tags;
    bool is_just_opened; // the last entry is the start of an element without child elements so far
} Outline;

typedef struct {
    xmlParserCtxt *context;
    Callback handlers[EVENT_COUNT];
    int wanted;        // a bit for each event that has ever been given a handler, even a null one
    String *separator; // between a namespace and a name; NULL if namespaces are not processed
    Outline *outline;  // or NULL
    bool is_parsing;
} Parser;

static inline Parser *parser_of(Object *object) { return NATIVE_STATE(Parser, object); }

extern const xmlSAXHandler parser_events;

void outline_open(Object *parser, String *tag, Array *attributes);
void outline_close(Object *parser, String *tag);
void outline_add_text(Object *parser, String *text);
