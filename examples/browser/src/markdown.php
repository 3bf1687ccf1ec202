<?php

declare(strict_types=1);

require __DIR__ . '/../vendor/autoload.php';

/**
 * Renders Markdown, with any HTML in it escaped.
 *
 * @return array{html: string, words: int}
 */
#[Native\Export]
function render(string $markdown): array
{
    $html = new Parsedown()->setSafeMode(true)->text($markdown);
    return ['html' => $html, 'words' => preg_match_all('/\S+/', strip_tags($html))];
}
