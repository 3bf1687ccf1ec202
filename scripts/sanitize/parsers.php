<?php

// Feeds the runtime's parsers mutations of valid texts. Arguments: the seed, and the number of inputs for each parser.
//
// It prints a digest of each parser's answers. With a third argument it prints every input and answer instead, to find
// the one that crashes or to compare with PHP. Further arguments name the only parsers to run.

require __DIR__ . '/mutation.php';
require __DIR__ . '/parsers/arguments.php';

function printable(string $bytes): string
{
    return addcslashes($bytes, "\0..\37\\\177..\377");
}

error_reporting(E_ERROR);

/** @var array<string, array{list<string>, Closure(string): mixed}> $parsers Valid texts, and what reads one. */
$parsers = [
    ...require __DIR__ . '/parsers/data.php',
    ...require __DIR__ . '/parsers/dates.php',
    ...require __DIR__ . '/parsers/encodings.php',
    ...require __DIR__ . '/parsers/formats.php',
    ...require __DIR__ . '/parsers/http.php',
    ...require __DIR__ . '/parsers/images.php',
    ...require __DIR__ . '/parsers/options.php',
    ...require __DIR__ . '/parsers/source.php',
    ...require __DIR__ . '/parsers/text.php',
];

[, $seed, $count] = $argv + [1 => 1, 2 => 1000];
$isVerbose = isset($argv[3]);
foreach (array_slice($argv, 4) ?: array_keys($parsers) as $name) {
    [$samples, $parse] = $parsers[$name];
    mt_srand((int) $seed);
    $digest = 0;
    for ($number = 0; $number < $count; $number++) {
        $input = mutate($samples);
        if ($isVerbose) {
            echo $name, ': ', printable($input), ' => ';
            flush();
        }
        try {
            $answer = serialize($parse($input));
        } catch (Throwable $error) {
            $answer = $error::class;
        }
        $digest = crc32($digest . $answer);
        if ($isVerbose) {
            echo printable($answer), "\n";
        }
    }
    printf("%s: %d inputs, digest %08x\n", $name, $count, $digest);
}
