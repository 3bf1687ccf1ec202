<?php
// The names of the classes in this extension.

function spl_classes(): array
{
    // One text, so that listing the classes does not link them.
    $names = explode(' ', 'AppendIterator ArrayIterator ArrayObject BadFunctionCallException '
        . 'BadMethodCallException CachingIterator CallbackFilterIterator DirectoryIterator DomainException '
        . 'EmptyIterator FilesystemIterator FilterIterator GlobIterator InfiniteIterator InvalidArgumentException '
        . 'IteratorIterator LengthException LimitIterator LogicException MultipleIterator NoRewindIterator '
        . 'OuterIterator OutOfBoundsException OutOfRangeException OverflowException ParentIterator RangeException '
        . 'RecursiveArrayIterator RecursiveCachingIterator RecursiveCallbackFilterIterator '
        . 'RecursiveDirectoryIterator RecursiveFilterIterator RecursiveIterator RecursiveIteratorIterator '
        . 'RecursiveRegexIterator RecursiveTreeIterator RegexIterator RuntimeException SeekableIterator '
        . 'SplDoublyLinkedList SplFileInfo SplFileObject SplFixedArray SplHeap SplMinHeap SplMaxHeap '
        . 'SplObjectStorage SplObserver SplPriorityQueue SplQueue SplStack SplSubject SplTempFileObject '
        . 'UnderflowException UnexpectedValueException');
    return array_combine($names, $names);
}
