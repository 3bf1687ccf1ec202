// Where loaded code comes from: `eval`, and the files that the build did not compile.
#include "compile/compiler.h"
#include "core/process.h"
#include "load.h"

#include <string.h>

extern Function function___included_source;

static LoadedFile *file_at(String *path) {
    static Array *files;
    if (!files) files = array_new_hash(0);
    Value *slot = array_slot(files, string_value(path));
    if (slot->tag == TAG_INT) return (LoadedFile *)slot->bits;
    LoadedFile *file = allocate_zeroed(sizeof(LoadedFile));
    file->file.key = file->file.path = string_retain(path);
    *slot = int_value((int64_t)file);
    return file;
}

// `result` is what it gives if it runs to its end. NULL if it threw.
static Function *compile_source(SourceFile *file, String *source, int64_t start, Value result) {
    enum { LONGEST_SOURCE = 16 << 20 };
    if (source->length > LONGEST_SOURCE) {
        raise_at(file, 1, THROWN_COMPILE_ERROR, "This code is larger than 16 MB, which is too large to compile");
        return NULL;
    }
    Unit *unit = unit_new(file);
    Tree tree;
    Function *main = tree_parse(&tree, unit, source, start) ? compile_file(unit, &tree, result) : NULL;
    tree_free(&tree);
    if (!pending_exception) return main;
    unit_finish(unit);
    return NULL;
}

// As __included_source gives it.
static Value source_of(const LoadedFile *file) {
    if (file->content) return string_value(content_of(file->content, file->unpacked_size));
    Value path = string_value(file->file.path);
    int64_t resource_id = last_resource_id;
    Value outcome = callee_call(callee_of(&function___included_source, NULL), 1, &path);
    // PHP reads the script itself without a stream.
    if (&file->file == main_script) last_resource_id = resource_id;
    return outcome;
}

static Function *compile_text_of(SourceFile *file, String *source) {
    const char *line_end = strncmp(source->data, "#!", 2) ? NULL : memchr(source->data, '\n', source->length);
    int64_t earlier_faults = source_fault_count;
    Function *main = compile_source(file, source, line_end ? line_end + 1 - source->data : 0, int_value(1));
    // Most files are included once. What the compiler has to say of one, it says each time.
    if (main && file->included && source_fault_count == earlier_faults) reuse_offer(file, source, main);
    return main;
}

static Function *compile_included(SourceFile *file, String **why_not) {
    Function *main = ((LoadedFile *)file)->content ? NULL : reuse_if_untouched(file);
    if (main) return main;
    Value outcome = source_of((LoadedFile *)file);
    String *source = outcome.tag == TAG_STRING && !pending_exception ? as_string(outcome) : NULL;
    if (outcome.tag == TAG_ARRAY) *why_not = value_to_string(array_get_int(as_array(outcome), 0));
    main = reuse_if_same(file, source);
    if (!main && source) main = compile_text_of(file, source);
    value_release(outcome);
    return main;
}

const Loader code_loader = {file_at, compile_included, reuse_recall, reuse_remember, content_unpack};

static Function *compile_code(String *name, String *code) {
    String *source = op_concat_two(string_value(LITERAL("<?php ")), string_value(code));
    Function *main = compile_source(&file_at(name)->file, source, 0, NULL_VALUE);
    string_release(source);
    return main;
}

Value op_eval(Value code, Ref *variables, Object *this, Class *scope, Class *called, const Site *site) {
    static Function construct = {.flags = IS_FILE};
    construct.name = LITERAL("eval");
    current_site = site;
    String *text = value_to_string(code);
    String *name =
        string_printf("%s(%d) : eval()'d code", op_file_path(site->file)->data, (int)(site->line & SITE_LINE));
    Function *main = pending_exception ? NULL : compile_code(name, text);
    string_release(name);
    string_release(text);
    if (!main) return NULL_VALUE;
    IncludeContext context = {variables, this, scope, called};
    Frame frame;
    op_frame_enter(&frame, &construct, &context, NULL, 0);
    Value result = main->entry(&context, NULL, 0, main);
    op_frame_leave_direct(&frame);
    return result;
}
