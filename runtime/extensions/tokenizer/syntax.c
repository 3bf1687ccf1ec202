// The errors of TOKEN_PARSE, from the interpreter's parser.
#include "../interpreter/syntax/tree.h"

void php___SyntaxCheck_run(Class *called, String *code, Array *scanned) {
    (void)called;
    static LoadedFile nameless;
    nameless.file.key = nameless.file.path = (String *)&empty_string;
    Unit *unit = unit_new(&nameless.file);
    Tree tree;
    tree_parse_scanned(&tree, unit, code, 0, scanned);
    tree_free(&tree);
    unit_finish(unit);
}
