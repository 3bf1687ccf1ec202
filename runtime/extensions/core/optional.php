<?php
// Parts of the library that a text selects, such as a protocol, and that a program carries only if it has that text.

#[Internal, Native, Leaf]
function __is_linked(string $class): bool {}

/** The name of a class with #[OnMention]. `mention` is a text that would have brought it in. */
#[Internal]
function __optional_class(string $class, string $mention): string
{
    return __is_linked($class) ? $class : throw new Error(
        __builtin_name() . "(): $mention was left out of this program, which never mentions it. " .
            "Build with --keep '$mention'",
    );
}
