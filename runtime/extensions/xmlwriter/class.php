<?php

// XMLWriter. Most methods are the C of the xmlwriter_ functions.

#[Native('xmlwriter_native'), NotCloneable, Uses(__Libxml::class)]
class XMLWriter
{
    #[Tentative]
    public function openUri(string $uri): bool
    {
        $path = self::__pathOf($uri);
        return $path === null ? __warn('Unable to resolve file path') : $this->__openPath($path);
    }

    public static function toUri(string $uri): static
    {
        $path = self::__pathOf($uri) ?? throw new ValueError(__argument(1, 'must resolve to a valid file path'));
        $writer = new static();
        return $writer->__openPath($path) ? $writer : throw new Error('Could not construct libxml writer');
    }

    #[Native, Tentative]
    public function openMemory(): bool {}

    public static function toMemory(): static
    {
        $writer = new static();
        $writer->__openMemory();
        return $writer;
    }

    public static function toStream($stream): static
    {
        $writer = new static();
        $writer->__openStream($stream);
        return $writer;
    }

    #[Native('php_xmlwriter_set_indent'), Tentative]
    public function setIndent(bool $enable): bool {}

    #[Native('php_xmlwriter_set_indent_string'), Tentative]
    public function setIndentString(string $indentation): bool {}

    #[Native('php_xmlwriter_start_comment'), Tentative]
    public function startComment(): bool {}

    #[Native('php_xmlwriter_end_comment'), Tentative]
    public function endComment(): bool {}

    #[Native('php_xmlwriter_start_attribute'), Tentative]
    public function startAttribute(string $name): bool {}

    #[Native('php_xmlwriter_end_attribute'), Tentative]
    public function endAttribute(): bool {}

    #[Native('php_xmlwriter_write_attribute'), Tentative]
    public function writeAttribute(string $name, string $value): bool {}

    #[Native('php_xmlwriter_start_attribute_ns'), Tentative]
    public function startAttributeNs(?string $prefix, string $name, ?string $namespace): bool {}

    #[Native('php_xmlwriter_write_attribute_ns'), Tentative]
    public function writeAttributeNs(?string $prefix, string $name, ?string $namespace, string $value): bool {}

    #[Native('php_xmlwriter_start_element'), Tentative]
    public function startElement(string $name): bool {}

    #[Native('php_xmlwriter_end_element'), Tentative]
    public function endElement(): bool {}

    #[Native('php_xmlwriter_full_end_element'), Tentative]
    public function fullEndElement(): bool {}

    #[Native('php_xmlwriter_start_element_ns'), Tentative]
    public function startElementNs(?string $prefix, string $name, ?string $namespace): bool {}

    #[Native('php_xmlwriter_write_element'), Tentative]
    public function writeElement(string $name, ?string $content = null): bool {}

    #[Native('php_xmlwriter_write_element_ns'), Tentative]
    public function writeElementNs(?string $prefix, string $name, ?string $namespace, ?string $content = null): bool {}

    #[Native('php_xmlwriter_start_pi'), Tentative]
    public function startPi(string $target): bool {}

    #[Native('php_xmlwriter_end_pi'), Tentative]
    public function endPi(): bool {}

    #[Native('php_xmlwriter_write_pi'), Tentative]
    public function writePi(string $target, string $content): bool {}

    #[Native('php_xmlwriter_start_cdata'), Tentative]
    public function startCdata(): bool {}

    #[Native('php_xmlwriter_end_cdata'), Tentative]
    public function endCdata(): bool {}

    #[Native('php_xmlwriter_write_cdata'), Tentative]
    public function writeCdata(string $content): bool {}

    #[Native('php_xmlwriter_text'), Tentative]
    public function text(string $content): bool {}

    #[Native('php_xmlwriter_write_raw'), Tentative]
    public function writeRaw(string $content): bool {}

    #[Native('php_xmlwriter_start_document'), Tentative]
    public function startDocument(
        ?string $version = '1.0',
        ?string $encoding = null,
        ?string $standalone = null,
    ): bool {}

    #[Native('php_xmlwriter_end_document'), Tentative]
    public function endDocument(): bool {}

    #[Native('php_xmlwriter_write_comment'), Tentative]
    public function writeComment(string $content): bool {}

    #[Native('php_xmlwriter_start_dtd'), Tentative]
    public function startDtd(string $qualifiedName, ?string $publicId = null, ?string $systemId = null): bool {}

    #[Native('php_xmlwriter_end_dtd'), Tentative]
    public function endDtd(): bool {}

    #[Native('php_xmlwriter_write_dtd'), Tentative]
    public function writeDtd(
        string $name,
        ?string $publicId = null,
        ?string $systemId = null,
        ?string $content = null,
    ): bool {}

    #[Native('php_xmlwriter_start_dtd_element'), Tentative]
    public function startDtdElement(string $qualifiedName): bool {}

    #[Native('php_xmlwriter_end_dtd_element'), Tentative]
    public function endDtdElement(): bool {}

    #[Native('php_xmlwriter_write_dtd_element'), Tentative]
    public function writeDtdElement(string $name, string $content): bool {}

    #[Native('php_xmlwriter_start_dtd_attlist'), Tentative]
    public function startDtdAttlist(string $name): bool {}

    #[Native('php_xmlwriter_end_dtd_attlist'), Tentative]
    public function endDtdAttlist(): bool {}

    #[Native('php_xmlwriter_write_dtd_attlist'), Tentative]
    public function writeDtdAttlist(string $name, string $content): bool {}

    #[Native('php_xmlwriter_start_dtd_entity'), Tentative]
    public function startDtdEntity(string $name, bool $isParam): bool {}

    #[Native('php_xmlwriter_end_dtd_entity'), Tentative]
    public function endDtdEntity(): bool {}

    #[Native('php_xmlwriter_write_dtd_entity'), Tentative]
    public function writeDtdEntity(
        string $name,
        string $content,
        bool $isParam = false,
        ?string $publicId = null,
        ?string $systemId = null,
        ?string $notationData = null,
    ): bool {}

    #[Native('php_xmlwriter_output_memory'), Tentative]
    public function outputMemory(bool $flush = true): string {}

    #[Native('php_xmlwriter_flush'), Tentative]
    public function flush(bool $empty = true): string|int {}

    /** Null if its folder does not exist. */
    #[Internal]
    private static function __pathOf(string $uri): ?string
    {
        __check_path(1, $uri);
        if ($uri === '') {
            throw new ValueError(__argument(1, 'must not be empty'));
        }
        $path = __Libxml::resolvePath($uri);
        $isMissing = $path[0] === '/' && ($path === '/' || __path_status(dirname($path), true) === false);
        return $isMissing ? null : $path;
    }

    #[Internal, Native('php_XMLWriter_openMemory')]
    private function __openMemory(): bool {}

    #[Internal, Native]
    private function __openPath(string $path): bool {}

    #[Internal, Native]
    private function __openStream(mixed $stream): void {}
}
