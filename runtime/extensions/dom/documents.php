<?php

// Documents, their fragments and their types.

class DOMImplementation
{
    #[Tentative]
    public function hasFeature(string $feature, string $version): bool
    {
        return __dom_has_feature($feature, $version);
    }

    #[Native]
    public function createDocumentType(string $qualifiedName, string $publicId = '', string $systemId = '') {}

    #[Native, Tentative]
    public function createDocument(
        ?string $namespace = null,
        string $qualifiedName = '',
        ?DOMDocumentType $doctype = null,
    ): DOMDocument {}
}

class DOMDocument extends DOMNode implements DOMParentNode
{
    public ?DOMDocumentType $doctype;
    public DOMImplementation $implementation;
    public ?DOMElement $documentElement;
    public ?string $actualEncoding;
    public ?string $encoding;
    public ?string $xmlEncoding;
    public bool $standalone;
    public bool $xmlStandalone;
    public ?string $version;
    public ?string $xmlVersion;
    public bool $strictErrorChecking;
    public ?string $documentURI;
    public mixed $config;
    public bool $formatOutput;
    public bool $validateOnParse;
    public bool $resolveExternals;
    public bool $preserveWhiteSpace;
    public bool $recover;
    public bool $substituteEntities;
    public ?DOMElement $firstElementChild;
    public ?DOMElement $lastElementChild;
    public int $childElementCount;

    #[Native]
    public function __construct(string $version = '1.0', string $encoding = '') {}

    #[Native]
    public function createAttribute(string $localName) {}

    #[Native]
    public function createAttributeNS(?string $namespace, string $qualifiedName) {}

    #[Native]
    public function createCDATASection(string $data) {}

    #[Native, Tentative]
    public function createComment(string $data): DOMComment {}

    #[Native, Tentative]
    public function createDocumentFragment(): DOMDocumentFragment {}

    #[Native]
    public function createElement(string $localName, string $value = '') {}

    #[Native]
    public function createElementNS(?string $namespace, string $qualifiedName, string $value = '') {}

    #[Native]
    public function createEntityReference(string $name) {}

    #[Native]
    public function createProcessingInstruction(string $target, string $data = '') {}

    #[Native, Tentative]
    public function createTextNode(string $data): DOMText {}

    #[Native, Tentative]
    public function getElementById(string $elementId): ?DOMElement {}

    #[Native('dom_elements_named'), Tentative]
    public function getElementsByTagName(string $qualifiedName): DOMNodeList {}

    #[Native('dom_elements_in_namespace'), Tentative]
    public function getElementsByTagNameNS(?string $namespace, string $localName): DOMNodeList {}

    #[Native]
    public function importNode(DOMNode $node, bool $deep = false) {}

    #[Native, Tentative]
    public function load(string $filename, int $options = 0): bool {}

    #[Native, Tentative]
    public function loadXML(string $source, int $options = 0): bool {}

    #[Native('dom_normalize'), Tentative]
    public function normalizeDocument(): void {}

    #[Native, Tentative]
    public function registerNodeClass(string $baseClass, ?string $extendedClass): true {}

    #[Native, Tentative]
    public function save(string $filename, int $options = 0): int|false {}

    #[Native, Tentative]
    public function loadHTML(string $source, int $options = 0): bool {}

    #[Native, Tentative]
    public function loadHTMLFile(string $filename, int $options = 0): bool {}

    #[Native, Tentative]
    public function saveHTML(?DOMNode $node = null): string|false {}

    #[Native, Tentative]
    public function saveHTMLFile(string $filename): int|false {}

    #[Native, Tentative]
    public function saveXML(?DOMNode $node = null, int $options = 0): string|false {}

    #[Native, Tentative]
    public function schemaValidate(string $filename, int $flags = 0): bool {}

    #[Native, Tentative]
    public function schemaValidateSource(string $source, int $flags = 0): bool {}

    #[Native, Tentative]
    public function relaxNGValidate(string $filename): bool {}

    #[Native, Tentative]
    public function relaxNGValidateSource(string $source): bool {}

    #[Native, Tentative]
    public function validate(): bool {}

    #[Native, Tentative]
    public function xinclude(int $options = 0): int|false {}

    #[Native, Tentative]
    public function adoptNode(DOMNode $node): DOMNode|false {}

    #[Native('dom_append')]
    public function append(...$nodes): void {}

    #[Native('dom_prepend')]
    public function prepend(...$nodes): void {}

    #[Native('dom_replace_children')]
    public function replaceChildren(...$nodes): void {}
}

class DOMDocumentFragment extends DOMNode implements DOMParentNode
{
    public ?DOMElement $firstElementChild;
    public ?DOMElement $lastElementChild;
    public int $childElementCount;

    #[Native]
    public function __construct() {}

    #[Native, Tentative]
    public function appendXML(string $data): bool {}

    #[Native('dom_append')]
    public function append(...$nodes): void {}

    #[Native('dom_prepend')]
    public function prepend(...$nodes): void {}

    #[Native('dom_replace_children')]
    public function replaceChildren(...$nodes): void {}
}

class DOMDocumentType extends DOMNode
{
    public string $name;
    public DOMNamedNodeMap $entities;
    public DOMNamedNodeMap $notations;
    public string $publicId;
    public string $systemId;
    public ?string $internalSubset;
}

class DOMNotation extends DOMNode
{
    public string $publicId;
    public string $systemId;
}

class DOMEntity extends DOMNode
{
    public ?string $publicId;
    public ?string $systemId;
    public ?string $notationName;
    public ?string $actualEncoding;
    public ?string $encoding;
    public ?string $version;
}

class DOMEntityReference extends DOMNode
{
    #[Native]
    public function __construct(string $name) {}
}
