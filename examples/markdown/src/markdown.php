<?php

declare(strict_types=1);

require __DIR__ . '/../vendor/autoload.php';

/**
 * Renders Markdown, with any HTML in it escaped.
 *
 * @return array{html: string, words: int}
 */
#[Native\Export]
function render(string $markdown, bool $keepLineBreaks = false): array
{
    static $parser = new Parsedown()->setSafeMode(true);
    $html = $parser->setBreaksEnabled($keepLineBreaks)->text($markdown);
    return ['html' => $html, 'words' => str_word_count(strip_tags($html))];
}
