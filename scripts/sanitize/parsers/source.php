<?php

// PHP itself.

/** What parses is also compiled, in a child, since a compile error ends the process. */
function parseAndCompile(string $source): int
{
    $tokens = token_get_all($source, TOKEN_PARSE);
    if (pcntl_fork() === 0) {
        ini_set('display_errors', '0');
        try {
            eval('return; ?>' . $source);
        } finally {
            exit;
        }
    }
    pcntl_wait($status);
    if (pcntl_wifsignaled($status)) {
        fwrite(STDERR, "runtime error: a signal ended the compilation of\n$source");
    }
    return count($tokens);
}

$sources = array_map(file_get_contents(...), glob('../../test/fixtures/{syntax,objects,values}/*.php', GLOB_BRACE));

return [
    'PHP' => [$sources, parseAndCompile(...)],
];
