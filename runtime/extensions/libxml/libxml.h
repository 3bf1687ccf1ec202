// What the XML extensions share: libxml2's start-up, its text, its errors, and its way to files.
#pragma once

#include "core/process.h"

// Releases from 2.9 on have only the older interface in common, and the newer ones warn about it.
#define XML_DEPRECATED
#define XML_DEPRECATED_MEMBER

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <libxml/tree.h>
#include <limits.h>
#include <string.h>

// XML_PARSE_NO_XXE, which releases before 2.13 lack.
enum { PARSE_NO_EXTERNAL_ENTITIES = 1 << 23 };

// Brackets a call of libxml2 that can report an error or touch a file, and so run PHP code. No node is freed meanwhile.
void xml_begin(void);
void xml_end(void);
void xml_start(void); // implied by `xml_begin`
extern int64_t xml_call_depth;
extern void (*xml_idle_hook)(void); // runs when the outermost call ends

// Handlers for libxml2. The context of the last two is a parser's.
void xml_report(void *context, const char *format, ...) PRINTF(2);
void xml_report_parser_error(void *context, const char *format, ...) PRINTF(2);
void xml_report_parser_warning(void *context, const char *format, ...) PRINTF(2);

void xml_use_streams(void);
void xml_use_heap(void);
// Callbacks for libxml2, whose context is a Resource with a count that `xml_stream_close` releases.
int xml_stream_read(void *context, char *into, int size);
int xml_stream_write(void *context, const char *bytes, int length);
int xml_stream_close(void *context);
String *xml_resolve_path(String *path); // absolute if it is local
char *xml_working_directory(void);      // where text is taken to lie; to be freed

typedef enum { SOURCE_TEXT, SOURCE_FILE } SourceKind;

// These throw about an argument unless they give true.
bool xml_check_filled(String *text, int64_t position);
bool xml_check_path(String *path, int64_t position); // has no zero byte
bool xml_check_size(String *text, int64_t position); // fits libxml2's ints
bool xml_check_options(int64_t options, int64_t position);

// Runs the parser, which may be NULL, and frees it. NULL unless the document is well-formed or recovered.
xmlDoc *xml_parse_document(xmlParserCtxt *parser, int options);

static inline const xmlChar *xml_text(String *string) { return (const xmlChar *)string->data; }
static inline const xmlChar *xml_filled_text(String *string) { return string->length ? xml_text(string) : NULL; }
static inline const xmlChar *xml_nullable(Value text) {
    return text.tag == TAG_STRING ? xml_text(as_string(text)) : NULL;
}
static inline const xmlChar *xml_filled(Value text) {
    return text.tag == TAG_STRING ? xml_filled_text(as_string(text)) : NULL;
}

static inline bool xml_equals(const xmlChar *left, const void *right) {
    return left == right || (left && right && *left == *(const xmlChar *)right && !strcmp((const char *)left, right));
}

static inline String *xml_string(const xmlChar *text) { return string_from_c(text ? (const char *)text : ""); }
static inline Value xml_string_value(const xmlChar *text) { return string_value(xml_string(text)); }
static inline Value xml_string_or_null(const xmlChar *text) { return text ? xml_string_value(text) : NULL_VALUE; }

// These free the text.
static inline String *xml_take_string(xmlChar *text) {
    String *string = xml_string(text);
    if (text) xmlFree(text);
    return string;
}

static inline Value xml_take_or_null(xmlChar *text) { return text ? string_value(xml_take_string(text)) : NULL_VALUE; }

xmlOutputBuffer *xml_output_to(Builder *builder, xmlCharEncodingHandler *encoder);
int xml_builder_write(void *builder, const char *bytes, int length);
