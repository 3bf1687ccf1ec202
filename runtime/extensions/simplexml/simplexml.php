<?php

// SimpleXML.

#[Native('simplexml_native'), Overloads('properties', 'elements', 'casts'), NotSerializable, Uses(__Libxml::class)]
class SimpleXMLElement implements Stringable, Countable, RecursiveIterator
{
    #[Native, Tentative]
    public function xpath(string $expression): array|false|null {}

    #[Native, Tentative]
    public function registerXPathNamespace(string $prefix, string $namespace): bool {}

    #[Native('simplexml_save'), Tentative]
    public function asXML(?string $filename = null): string|bool {}

    #[Native('simplexml_save'), Tentative]
    public function saveXML(?string $filename = null): string|bool {}

    #[Native, Tentative]
    public function getNamespaces(bool $recursive = false): array {}

    #[Native, Tentative]
    public function getDocNamespaces(bool $recursive = false, bool $fromRoot = true): array|false {}

    #[Native, Tentative]
    public function children(?string $namespaceOrPrefix = null, bool $isPrefix = false): ?SimpleXMLElement {}

    #[Native, Tentative]
    public function attributes(?string $namespaceOrPrefix = null, bool $isPrefix = false): ?SimpleXMLElement {}

    #[Native]
    public function __construct(
        string $data,
        int $options = 0,
        bool $dataIsURL = false,
        string $namespaceOrPrefix = '',
        bool $isPrefix = false,
    ) {}

    #[Native, Tentative]
    public function addChild(
        string $qualifiedName,
        ?string $value = null,
        ?string $namespace = null,
    ): ?SimpleXMLElement {}

    #[Native, Tentative]
    public function addAttribute(string $qualifiedName, string $value, ?string $namespace = null): void {}

    #[Native, Tentative]
    public function getName(): string {}

    #[Native]
    public function __toString(): string {}

    #[Native]
    public function __debugInfo(): ?array {}

    #[Native, Tentative]
    public function count(): int {}

    #[Native, Tentative]
    public function rewind(): void {}

    #[Native, Tentative]
    public function valid(): bool {}

    #[Native, Tentative]
    public function current(): SimpleXMLElement {}

    #[Native, Tentative]
    public function key(): string {}

    #[Native, Tentative]
    public function next(): void {}

    #[Native, Tentative]
    public function hasChildren(): bool {}

    #[Native, Tentative]
    public function getChildren(): ?SimpleXMLElement {}
}

class SimpleXMLIterator extends SimpleXMLElement {}

#[Native, Uses(SimpleXMLElement::class)]
function simplexml_load_file(
    string $filename,
    ?string $class_name = SimpleXMLElement::class,
    int $options = 0,
    string $namespace_or_prefix = '',
    bool $is_prefix = false,
): SimpleXMLElement|false {}

#[Native, Uses(SimpleXMLElement::class)]
function simplexml_load_string(
    string $data,
    ?string $class_name = SimpleXMLElement::class,
    int $options = 0,
    string $namespace_or_prefix = '',
    bool $is_prefix = false,
): SimpleXMLElement|false {}

#[Native, Uses(SimpleXMLElement::class)]
function simplexml_import_dom(object $node, ?string $class_name = SimpleXMLElement::class): ?SimpleXMLElement {}
