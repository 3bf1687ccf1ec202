<?php

// XMLReader. Called on an object, open() and XML() go through __open() and __XML().

#[Native('xmlreader_native'), Overloads('properties'), NotCloneable]
class XMLReader
{
    public const int NONE = 0;
    public const int ELEMENT = 1;
    public const int ATTRIBUTE = 2;
    public const int TEXT = 3;
    public const int CDATA = 4;
    public const int ENTITY_REF = 5;
    public const int ENTITY = 6;
    public const int PI = 7;
    public const int COMMENT = 8;
    public const int DOC = 9;
    public const int DOC_TYPE = 10;
    public const int DOC_FRAGMENT = 11;
    public const int NOTATION = 12;
    public const int WHITESPACE = 13;
    public const int SIGNIFICANT_WHITESPACE = 14;
    public const int END_ELEMENT = 15;
    public const int END_ENTITY = 16;
    public const int XML_DECLARATION = 17;
    public const int LOADDTD = 1;
    public const int DEFAULTATTRS = 2;
    public const int VALIDATE = 3;
    public const int SUBST_ENTITIES = 4;

    public int $attributeCount;
    public string $baseURI;
    public int $depth;
    public bool $hasAttributes;
    public bool $hasValue;
    public bool $isDefault;
    public bool $isEmptyElement;
    public string $localName;
    public string $name;
    public string $namespaceURI;
    public int $nodeType;
    public string $prefix;
    public string $value;
    public string $xmlLang;

    /** The object on which open() or XML() has just been called. */
    #[Internal]
    private static ?self $__target = null;

    #[Native, Tentative]
    public function close(): true {}

    #[Native, Tentative]
    public function getAttribute(string $name): ?string {}

    #[Native, Tentative]
    public function getAttributeNo(int $index): ?string {}

    #[Native, Tentative]
    public function getAttributeNs(string $name, string $namespace): ?string {}

    #[Native, Tentative]
    public function getParserProperty(int $property): bool {}

    #[Native, Tentative]
    public function isValid(): bool {}

    #[Native, Tentative]
    public function lookupNamespace(string $prefix): ?string {}

    #[Native, Tentative]
    public function moveToAttribute(string $name): bool {}

    #[Native, Tentative]
    public function moveToAttributeNo(int $index): bool {}

    #[Native, Tentative]
    public function moveToAttributeNs(string $name, string $namespace): bool {}

    #[Native, Tentative]
    public function moveToElement(): bool {}

    #[Native, Tentative]
    public function moveToFirstAttribute(): bool {}

    #[Native, Tentative]
    public function moveToNextAttribute(): bool {}

    #[Native, Tentative]
    public function read(): bool {}

    #[Native, Tentative]
    public function next(?string $name = null): bool {}

    public static function open(string $uri, ?string $encoding = null, int $flags = 0)
    {
        $reader = self::__takeTarget();
        return $reader->__openUri($uri, $encoding, $flags) ? $reader : __warn('Unable to open source data');
    }

    public static function fromUri(string $uri, ?string $encoding = null, int $flags = 0): static
    {
        $reader = new static();
        return $reader->__openUri($uri, $encoding, $flags) ? $reader : throw new Error('Unable to open source data');
    }

    public static function fromStream(
        $stream,
        ?string $encoding = null,
        int $flags = 0,
        ?string $documentUri = null,
    ): static {
        $reader = new static();
        $isOpen = $reader->__openStream($stream, $encoding, $flags, $documentUri);
        return $isOpen ? $reader : throw new Error('Could not construct libxml reader');
    }

    #[Native, Tentative]
    public function readInnerXml(): string {}

    #[Native, Tentative]
    public function readOuterXml(): string {}

    #[Native, Tentative]
    public function readString(): string {}

    #[Native, Tentative]
    public function setSchema(?string $filename): bool {}

    #[Native, Tentative]
    public function setParserProperty(int $property, bool $value): bool {}

    #[Native, Tentative]
    public function setRelaxNGSchema(?string $filename): bool {}

    #[Native, Tentative]
    public function setRelaxNGSchemaSource(?string $source): bool {}

    public static function XML(string $source, ?string $encoding = null, int $flags = 0)
    {
        $reader = self::__takeTarget();
        return $reader->__openText($source, $encoding, $flags) ? $reader : __warn('Unable to load source data');
    }

    public static function fromString(string $source, ?string $encoding = null, int $flags = 0): static
    {
        $reader = new static();
        $isOpen = $reader->__openText($source, $encoding, $flags);
        return $isOpen ? $reader : throw new Error('Unable to load source data');
    }

    #[Native, Tentative]
    public function expand(?DOMNode $baseNode = null): DOMNode|false {}

    #[Internal]
    public function __open(mixed ...$arguments): bool
    {
        self::$__target = $this;
        try {
            return self::open(...$arguments) !== false;
        } finally {
            self::$__target = null;
        }
    }

    #[Internal]
    public function __XML(mixed ...$arguments): bool
    {
        self::$__target = $this;
        try {
            return self::XML(...$arguments) !== false;
        } finally {
            self::$__target = null;
        }
    }

    #[Internal]
    private static function __takeTarget(): self
    {
        $reader = self::$__target;
        self::$__target = null;
        return $reader ?? new self();
    }

    #[Internal, Native]
    private function __openUri(string $uri, ?string $encoding, int $flags): bool {}

    #[Internal, Native]
    private function __openText(string $source, ?string $encoding, int $flags): bool {}

    #[Internal, Native]
    private function __openStream(mixed $stream, ?string $encoding, int $flags, ?string $uri): bool {}
}
