<?php

// Elements, attributes and character data.

class DOMElement extends DOMNode implements DOMParentNode, DOMChildNode
{
    public string $tagName;
    public string $className;
    public string $id;
    public mixed $schemaTypeInfo;
    public ?DOMElement $firstElementChild;
    public ?DOMElement $lastElementChild;
    public int $childElementCount;
    public ?DOMElement $previousElementSibling;
    public ?DOMElement $nextElementSibling;

    #[Native]
    public function __construct(string $qualifiedName, ?string $value = null, string $namespace = '') {}

    #[Native, Tentative]
    public function getAttribute(string $qualifiedName): string {}

    #[Native]
    public function getAttributeNames(): array {}

    #[Native, Tentative]
    public function getAttributeNS(?string $namespace, string $localName): string {}

    #[Native]
    public function getAttributeNode(string $qualifiedName) {}

    #[Native]
    public function getAttributeNodeNS(?string $namespace, string $localName) {}

    #[Native('dom_elements_named'), Tentative]
    public function getElementsByTagName(string $qualifiedName): DOMNodeList {}

    #[Native('dom_elements_in_namespace'), Tentative]
    public function getElementsByTagNameNS(?string $namespace, string $localName): DOMNodeList {}

    #[Native, Tentative]
    public function hasAttribute(string $qualifiedName): bool {}

    #[Native, Tentative]
    public function hasAttributeNS(?string $namespace, string $localName): bool {}

    #[Native, Tentative]
    public function removeAttribute(string $qualifiedName): bool {}

    #[Native, Tentative]
    public function removeAttributeNS(?string $namespace, string $localName): void {}

    #[Native]
    public function removeAttributeNode(DOMAttr $attr) {}

    #[Native]
    public function setAttribute(string $qualifiedName, string $value) {}

    #[Native, Tentative]
    public function setAttributeNS(?string $namespace, string $qualifiedName, string $value): void {}

    #[Native]
    public function setAttributeNode(DOMAttr $attr) {}

    #[Native]
    public function setAttributeNodeNS(DOMAttr $attr) {}

    #[Native, Tentative]
    public function setIdAttribute(string $qualifiedName, bool $isId): void {}

    #[Native, Tentative]
    public function setIdAttributeNS(string $namespace, string $qualifiedName, bool $isId): void {}

    #[Native, Tentative]
    public function setIdAttributeNode(DOMAttr $attr, bool $isId): void {}

    #[Native]
    public function toggleAttribute(string $qualifiedName, ?bool $force = null): bool {}

    #[Native('dom_remove')]
    public function remove(): void {}

    #[Native('dom_before')]
    public function before(...$nodes): void {}

    #[Native('dom_after')]
    public function after(...$nodes): void {}

    #[Native('dom_replace_with')]
    public function replaceWith(...$nodes): void {}

    #[Native('dom_append')]
    public function append(...$nodes): void {}

    #[Native('dom_prepend')]
    public function prepend(...$nodes): void {}

    #[Native('dom_replace_children')]
    public function replaceChildren(...$nodes): void {}

    #[Native]
    public function insertAdjacentElement(string $where, DOMElement $element): ?DOMElement {}

    #[Native]
    public function insertAdjacentText(string $where, string $data): void {}
}

class DOMAttr extends DOMNode
{
    public string $name;
    public bool $specified;
    public string $value;
    public ?DOMElement $ownerElement;
    public mixed $schemaTypeInfo;

    #[Native]
    public function __construct(string $name, string $value = '') {}

    #[Native, Tentative]
    public function isId(): bool {}
}

class DOMCharacterData extends DOMNode implements DOMChildNode
{
    public string $data;
    public int $length;
    public ?DOMElement $previousElementSibling;
    public ?DOMElement $nextElementSibling;

    #[Native, Tentative]
    public function appendData(string $data): true {}

    #[Native]
    public function substringData(int $offset, int $count) {}

    #[Native, Tentative]
    public function insertData(int $offset, string $data): bool {}

    #[Native, Tentative]
    public function deleteData(int $offset, int $count): bool {}

    #[Native, Tentative]
    public function replaceData(int $offset, int $count, string $data): bool {}

    #[Native('dom_replace_with')]
    public function replaceWith(...$nodes): void {}

    #[Native('dom_remove')]
    public function remove(): void {}

    #[Native('dom_before')]
    public function before(...$nodes): void {}

    #[Native('dom_after')]
    public function after(...$nodes): void {}
}

class DOMText extends DOMCharacterData
{
    public string $wholeText;

    #[Native]
    public function __construct(string $data = '') {}

    #[Native('dom_is_white_space'), Tentative]
    public function isWhitespaceInElementContent(): bool {}

    #[Native('dom_is_white_space'), Tentative]
    public function isElementContentWhitespace(): bool {}

    #[Native]
    public function splitText(int $offset) {}
}

class DOMComment extends DOMCharacterData
{
    #[Native]
    public function __construct(string $data = '') {}
}

class DOMCdataSection extends DOMText
{
    #[Native]
    public function __construct(string $data) {}
}

class DOMProcessingInstruction extends DOMNode
{
    public string $target;
    public string $data;

    #[Native]
    public function __construct(string $name, string $value = '') {}
}
