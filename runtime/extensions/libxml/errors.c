// libxml2's errors become warnings, or are collected for libxml_get_errors().
#include "libxml.h"

#include <stdarg.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError ReportedError;
#else
typedef xmlError ReportedError;
#endif

int64_t xml_call_depth;
void (*xml_idle_hook)(void);

static Array *collected; // NULL while errors are warnings
static Builder unfinished_line;

void xml_start(void) {
    static bool has_started;
    if (likely(has_started)) return;
    has_started = true;
    xml_use_heap();
    xmlInitParser();
    xmlSetGenericErrorFunc(NULL, xml_report);
    xml_use_streams();
}

void xml_begin(void) {
    xml_start();
    xml_call_depth++;
}

void xml_end(void) {
    if (--xml_call_depth == 0 && xml_idle_hook) xml_idle_hook();
}

// In the order of LibXMLError's properties.
static Value error_fields(const xmlError *error) {
    Value fields[] = {int_value(error->level),
                      int_value(error->code),
                      int_value(error->int2),
                      xml_string_value((xmlChar *)error->message),
                      xml_string_value((xmlChar *)error->file),
                      int_value(error->line)};
    return array_value(op_array_from_list(fields, 6));
}

static void collect(void *context, ReportedError *error) {
    (void)context;
    collected = array_own(collected);
    array_push(collected, error_fields(error));
}

static void raise_line(int64_t level, xmlParserCtxt *parser, char *line) {
    xmlParserInput *input = parser ? parser->input : NULL;
    if (collected) {
        collect(NULL, &(xmlError){.level = XML_ERR_ERROR,
                                  .code = XML_ERR_INTERNAL_ERROR,
                                  .message = line,
                                  .line = input ? input->line : 0,
                                  .int2 = input ? input->col : 0});
    } else if (pending_exception) {
        return;
    } else if (input) {
        raise_builtin_error(level, "%s in %s, line: %d", line, input->filename ?: "Entity", input->line);
    } else {
        raise_builtin_error(E_WARNING, "%s", line);
    }
}

// A message comes in pieces, the last of which ends the line.
static void report(int64_t level, xmlParserCtxt *parser, const char *format, va_list values) {
    builder_print_list(&unfinished_line, format, values);
    int64_t length = unfinished_line.length;
    while (unfinished_line.length && unfinished_line.string->data[unfinished_line.length - 1] == '\n')
        unfinished_line.length--;
    if (length == unfinished_line.length) return;
    String *line = builder_finish(&unfinished_line);
    raise_line(level, parser, line->data);
    string_release(line);
}

#define REPORTER(name, level, parser)                                                                                  \
    void name(void *context, const char *format, ...) {                                                                \
        (void)context;                                                                                                 \
        va_list values;                                                                                                \
        va_start(values, format);                                                                                      \
        report(level, parser, format, values);                                                                         \
        va_end(values);                                                                                                \
    }

REPORTER(xml_report, E_WARNING, NULL)
REPORTER(xml_report_parser_error, E_WARNING, context)
REPORTER(xml_report_parser_warning, E_NOTICE, context)

bool php_libxml_use_internal_errors(Value use_errors) {
    bool was_collecting = collected;
    if (use_errors.tag == TAG_NULL || (use_errors.tag == TAG_TRUE) == was_collecting) return was_collecting;
    xml_start();
    if (collected) array_release(collected);
    collected = was_collecting ? NULL : array_new(0);
    xmlSetStructuredErrorFunc(NULL, collected ? collect : NULL);
    return was_collecting;
}

Array *php___libxml_errors(void) { return array_retain(collected ?: &empty_array); }

Value php___libxml_last_error(void) {
    if (collected && collected->count) return value_retain(array_get_int(collected, collected->count - 1));
    const xmlError *error = xmlGetLastError();
    return error ? error_fields(error) : NULL_VALUE;
}

void php_libxml_clear_errors(void) {
    xmlResetLastError();
    if (!collected) return;
    array_release(collected);
    collected = array_new(0);
}

int64_t php___libxml_version(void) { return LIBXML_VERSION; }
String *php___libxml_dotted_version(void) { return string_from_c(LIBXML_DOTTED_VERSION); }
String *php___libxml_loaded_version(void) { return string_from_c(xmlParserVersion); }

static bool check(bool holds, int64_t position, const char *problem) {
    if (!holds) throw_argument_error(&class_ValueError, position, "%s", problem);
    return holds;
}

bool xml_check_filled(String *text, int64_t position) { return check(text->length, position, "must not be empty"); }
bool xml_check_size(String *text, int64_t position) { return check(text->length <= INT_MAX, position, "is too long"); }

bool xml_check_path(String *path, int64_t position) {
    return check(!memchr(path->data, 0, path->length), position, "must not contain any null bytes");
}

bool xml_check_options(int64_t options, int64_t position) {
    return check(options == (int)options, position, "is too large");
}
