<?php

// Lists of nodes.

#[Native('dom_list_native'), Overloads('properties', 'elements'), NotCloneable, Uses(DOMNode::class)]
class DOMNodeList implements IteratorAggregate, Countable
{
    public int $length;

    #[Native('dom_list_count'), Tentative]
    public function count(): int {}

    public function getIterator(): Iterator
    {
        return InternalIterator::__over($this->__iterate(...));
    }

    #[Native]
    public function item(int $index) {}

    #[Internal]
    public function __iterate(): Iterator
    {
        return new __DOMListIterator($this);
    }
}

#[Native('dom_list_native'), Overloads('properties', 'elements'), NotCloneable, Uses(DOMNode::class)]
class DOMNamedNodeMap implements IteratorAggregate, Countable
{
    public int $length;

    #[Native, Tentative]
    public function getNamedItem(string $qualifiedName): ?DOMNode {}

    #[Native, Tentative]
    public function getNamedItemNS(?string $namespace, string $localName): ?DOMNode {}

    #[Native, Tentative]
    public function item(int $index): ?DOMNode {}

    #[Native('dom_list_count'), Tentative]
    public function count(): int {}

    public function getIterator(): Iterator
    {
        return InternalIterator::__over($this->__iterate(...));
    }

    #[Internal]
    public function __iterate(): Iterator
    {
        return new __DOMListIterator($this);
    }
}

/** lists.c knows its slots. */
#[Internal]
final class __DOMListIterator implements Iterator
{
    private object $list;
    private ?object $node = null;
    private int $index = 0;

    public function __construct(object $list)
    {
        $this->list = $list;
        $this->rewind();
    }

    #[Native]
    public function rewind(): void {}

    #[Native, Leaf]
    public function valid(): bool {}

    #[Native, Leaf]
    public function current(): mixed {}

    #[Native, Leaf]
    public function key(): mixed {}

    #[Native]
    public function next(): void {}
}
