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
        for ($index = 0, $node = null; $node = __dom_list_step($this, $node, $index); $index++) {
            yield $index => $node;
        }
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
        for ($index = 0, $node = null; $node = __dom_list_step($this, $node, $index); $index++) {
            yield $node->localName ?? $node->nodeName => $node;
        }
    }
}

#[Native, Internal]
function __dom_list_step(object $list, ?object $last, int $index): ?object {}
