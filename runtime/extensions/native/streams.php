<?php

/** The server's helper for results that JavaScript iterates over. */
#[Internal, OnMention('__ExportedStreams')]
final class __ExportedStreams extends __ExportHelper
{
    public function open(mixed $source, int $type, int $form): __ExportedStream
    {
        return new __ExportedStream($source, $type, $form);
    }

    public function tryOpen(object $source, int $type, int $form): ?__ExportedStream
    {
        return $source instanceof Traversable ? new __ExportedStream($source, $type, $form) : null;
    }

    public function isStream(?object $object): bool
    {
        return $object instanceof __ExportedStream;
    }
}

/** Gives JavaScript one item at a time. */
#[Internal]
final class __ExportedStream
{
    private Generator $items;
    private bool $hasStarted = false;

    /** `$type` is that of a list of items. */
    public function __construct(iterable $source, public readonly int $type, public readonly int $form)
    {
        $this->items = $source instanceof Generator ? $source : self::itemsOf($source);
    }

    private static function itemsOf(iterable $source): Generator
    {
        yield from $source;
    }

    /** The next item in a list, or an empty list. */
    public function next(): array
    {
        if ($this->hasStarted) {
            $this->items->next();
        }
        $this->hasStarted = true;
        return $this->items->valid() ? [$this->items->current()] : [];
    }
}
