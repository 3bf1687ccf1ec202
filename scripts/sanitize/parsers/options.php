<?php

// Command lines. The first line of an input has the options that are asked for, and the second the words.

/** getopt() reads the words that its process was started with, so each input needs a process. */
function optionsIn(string $text): string
{
    [$wanted, $words] = twoParts($text);
    $command = [PHP_BINARY, __DIR__ . '/../print-options.php', ...explode(' ', $words)];
    $child = proc_open($command, [['pipe', 'r'], ['pipe', 'w'], $errors = tmpfile()], $pipes);
    fwrite($pipes[0], $wanted);
    fclose($pipes[0]);
    $options = stream_get_contents($pipes[1]);
    $status = proc_close($child);
    rewind($errors);
    // The rest of its stderr is the count of leaks, which means nothing for an entry file.
    $report = stream_get_contents($errors);
    if ($status !== 0 || str_contains($report, 'runtime error:')) {
        fwrite(STDERR, "runtime error: getopt() failed on\n$text\n$report");
    }
    return $options;
}

return [
    'getopt' => [
        [
            "vo:x::1 level: dry tint::\n-vv -ofile -o=2 -x -1 --level 3 --dry --tint=red rest -v",
            "a:b:: all a:\n-a -b -ba=c --all=1 --a -- -a",
        ],
        optionsIn(...),
    ],
];
