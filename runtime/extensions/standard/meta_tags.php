<?php
// get_meta_tags(). It goes by tokens and knows little of HTML, so a tag in a comment counts too.

function get_meta_tags(string $filename, bool $use_include_path = false): array|false
{
    $html = file_get_contents($filename, $use_include_path);
    if ($html === false) {
        return false;
    }
    $tags = $attributes = [];
    $previous = '';
    $awaited = null; // the attribute that gets the next value
    $isInTag = $isInMeta = false;
    for ($at = 0; ($kind = __html_token($html, $at, $text)) !== ''; $previous = $kind) {
        if (($kind === 'word' || $kind === 'quoted') && $previous === '=' && $awaited !== null) {
            $attributes[$awaited] = $text;
            $awaited = null;
        } elseif ($kind === 'word') {
            $word = strtolower($text);
            if ($previous === '<') {
                $isInMeta = $word === 'meta';
            } elseif ($previous === '/' && $isInTag) {
                if ($word === 'head') {
                    break;
                }
            } elseif ($isInMeta && ($word === 'name' || $word === 'content')) {
                $awaited = $word;
            }
        } elseif ($kind === '<') {
            $attributes = $awaited === null ? $attributes : [];
            $awaited = null;
            $isInTag = true;
        } elseif ($kind === '>') {
            if (isset($attributes['name'])) {
                $name = strtr($attributes['name'], ' $()*+.?[\\]^', '____________');
                $tags[strtolower($name)] = $attributes['content'] ?? '';
            }
            $attributes = [];
            $awaited = null;
            $isInTag = $isInMeta = false;
        }
    }
    return $tags;
}

/** Moves past a token. Gives "word" or "quoted", whose `text` it sets, or any other byte itself, or "" at the end. */
#[Internal]
function __html_token(string $html, int &$at, ?string &$text): string
{
    $alphanumerics = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
    $at += strspn($html, "\t\n\r", $at);
    $byte = $html[$at] ?? "\0";
    if ($byte === '"' || $byte === "'") {
        // An angle bracket ends the text, since the quote may be an apostrophe.
        $text = substr($html, $at + 1, strcspn($html, "$byte<>\0", $at + 1));
        $at += 1 + strlen($text);
        $at += strspn($html, "$byte\0", $at, 1);
        return 'quoted';
    }
    if (str_contains($alphanumerics, $byte)) {
        $text = substr($html, $at, strspn($html, "$alphanumerics-_.:", $at));
        $at += strlen($text);
        return 'word';
    }
    $at++;
    return $byte === "\0" ? '' : $byte;
}
