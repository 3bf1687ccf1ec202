<?php

// DOMNode and what all nodes share. Properties have no slots: properties.c serves them.

final class DOMException extends Exception
{
    public $code = 0;
}

interface DOMParentNode
{
    public function append(...$nodes): void;

    public function prepend(...$nodes): void;

    public function replaceChildren(...$nodes): void;
}

interface DOMChildNode
{
    public function remove(): void;

    public function before(...$nodes): void;

    public function after(...$nodes): void;

    public function replaceWith(...$nodes): void;
}

#[Native('dom_node_native'), Overloads('properties')]
#[Uses(DOMAttr::class, DOMCdataSection::class, DOMComment::class, DOMDocument::class, DOMDocumentFragment::class)]
#[Uses(DOMDocumentType::class, DOMElement::class, DOMEntity::class, DOMEntityReference::class, DOMException::class)]
#[Uses(DOMImplementation::class, DOMNamedNodeMap::class, DOMNameSpaceNode::class, DOMNodeList::class)]
#[Uses(DOMNotation::class, DOMProcessingInstruction::class, DOMText::class, __Libxml::class), NoticesLifetimes]
class DOMNode
{
    public const int DOCUMENT_POSITION_DISCONNECTED = 1;
    public const int DOCUMENT_POSITION_PRECEDING = 2;
    public const int DOCUMENT_POSITION_FOLLOWING = 4;
    public const int DOCUMENT_POSITION_CONTAINS = 8;
    public const int DOCUMENT_POSITION_CONTAINED_BY = 16;
    public const int DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC = 32;

    public string $nodeName;
    public ?string $nodeValue;
    public int $nodeType;
    public ?DOMNode $parentNode;
    public ?DOMElement $parentElement;
    public DOMNodeList $childNodes;
    public ?DOMNode $firstChild;
    public ?DOMNode $lastChild;
    public ?DOMNode $previousSibling;
    public ?DOMNode $nextSibling;
    public ?DOMNamedNodeMap $attributes;
    public bool $isConnected;
    public ?DOMDocument $ownerDocument;
    public ?string $namespaceURI;
    public string $prefix;
    public ?string $localName;
    public ?string $baseURI;
    public string $textContent;

    #[Native]
    public function appendChild(DOMNode $node) {}

    #[Tentative]
    public function C14N(
        bool $exclusive = false,
        bool $withComments = false,
        ?array $xpath = null,
        ?array $nsPrefixes = null,
    ): string|false {
        return $this->__canonical(null, $exclusive, $withComments, $xpath, $nsPrefixes);
    }

    #[Tentative]
    public function C14NFile(
        string $uri,
        bool $exclusive = false,
        bool $withComments = false,
        ?array $xpath = null,
        ?array $nsPrefixes = null,
    ): int|false {
        __check_path(1, $uri);
        return $this->__canonical($uri, $exclusive, $withComments, $xpath, $nsPrefixes);
    }

    #[Native]
    public function cloneNode(bool $deep = false) {}

    #[Native, Tentative]
    public function getLineNo(): int {}

    #[Native, Tentative]
    public function getNodePath(): ?string {}

    #[Native, Tentative]
    public function hasAttributes(): bool {}

    #[Native, Tentative]
    public function hasChildNodes(): bool {}

    #[Native]
    public function insertBefore(DOMNode $node, ?DOMNode $child = null) {}

    #[Native, Tentative]
    public function isDefaultNamespace(string $namespace): bool {}

    #[Native, Tentative]
    public function isSameNode(DOMNode $otherNode): bool {}

    #[Native]
    public function isEqualNode(?DOMNode $otherNode): bool {}

    #[Tentative]
    public function isSupported(string $feature, string $version): bool
    {
        return __dom_has_feature($feature, $version);
    }

    #[Native, Tentative]
    public function lookupNamespaceURI(?string $prefix): ?string {}

    #[Native, Tentative]
    public function lookupPrefix(string $namespace): ?string {}

    #[Native('dom_normalize'), Tentative]
    public function normalize(): void {}

    #[Native]
    public function removeChild(DOMNode $child) {}

    #[Native]
    public function replaceChild(DOMNode $node, DOMNode $child) {}

    #[Native]
    public function contains(DOMNode|DOMNameSpaceNode|null $other): bool {}

    #[Native]
    public function getRootNode(?array $options = null): DOMNode {}

    #[Native]
    public function compareDocumentPosition(DOMNode $other): int {}

    public function __sleep(): array
    {
        throw __dom_serialization_error($this, 'serialization');
    }

    public function __wakeup(): void
    {
        throw __dom_serialization_error($this, 'unserialization');
    }

    #[Internal]
    private function __canonical(
        ?string $path,
        bool $isExclusive,
        bool $withComments,
        ?array $xpath,
        ?array $prefixes,
    ): string|int|false {
        $position = $path === null ? 3 : 4;
        if ($xpath !== null && !array_key_exists('query', $xpath)) {
            throw new ValueError(__argument($position, 'must have a "query" key'));
        }
        if ($xpath !== null && !is_string($xpath['query'])) {
            $type = get_debug_type($xpath['query']);
            throw new TypeError(__argument($position, "\"query\" option must be a string, $type given"));
        }
        if ($prefixes !== null && !$isExclusive) {
            __warn('Inclusive namespace prefixes only allowed in exclusive mode.', E_NOTICE);
        }
        $namespaces = is_array($xpath['namespaces'] ?? null) ? $xpath['namespaces'] : [];
        $query = $xpath['query'] ?? null;
        return $this->__canonicalize($path, $isExclusive, $withComments, $query, $namespaces, $prefixes ?? []);
    }

    #[Internal, Native]
    private function __canonicalize(
        ?string $path,
        bool $isExclusive,
        bool $withComments,
        ?string $query,
        array $namespaces,
        array $prefixes,
    ): string|int|false {}
}

#[Native('dom_namespace_native'), Overloads('properties'), Uses(DOMNode::class)]
class DOMNameSpaceNode
{
    public string $nodeName;
    public ?string $nodeValue;
    public int $nodeType;
    public string $prefix;
    public ?string $localName;
    public ?string $namespaceURI;
    public bool $isConnected;
    public ?DOMDocument $ownerDocument;
    public ?DOMNode $parentNode;
    public ?DOMElement $parentElement;

    public function __sleep(): array
    {
        throw __dom_serialization_error($this, 'serialization');
    }

    public function __wakeup(): void
    {
        throw __dom_serialization_error($this, 'unserialization');
    }
}

#[Native]
function dom_import_simplexml(object $node): DOMAttr|DOMElement {}

#[Internal]
function __dom_has_feature(string $feature, string $version): bool
{
    return match (strtolower($feature)) {
        'xml' => $version === '1.0' || $version === '2.0' || $version === '',
        'core' => $version === '1.0',
        default => false,
    };
}

#[Internal]
function __dom_serialization_error(object $node, string $action): Exception
{
    $class = $node::class;
    return new Exception(
        ucfirst($action) . " of '$class' is not allowed, unless $action methods are implemented in a subclass",
    );
}
