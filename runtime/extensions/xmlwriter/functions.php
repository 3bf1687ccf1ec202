<?php

// The methods of XMLWriter as functions.

function xmlwriter_open_uri(string $uri): XMLWriter|false
{
    $writer = new XMLWriter();
    return $writer->openUri($uri) ? $writer : false;
}

function xmlwriter_open_memory(): XMLWriter|false
{
    return XMLWriter::toMemory();
}

#[Native]
function xmlwriter_set_indent(XMLWriter $writer, bool $enable): bool {}

#[Native]
function xmlwriter_set_indent_string(XMLWriter $writer, string $indentation): bool {}

#[Native]
function xmlwriter_start_comment(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_end_comment(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_start_attribute(XMLWriter $writer, string $name): bool {}

#[Native]
function xmlwriter_end_attribute(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_attribute(XMLWriter $writer, string $name, string $value): bool {}

#[Native]
function xmlwriter_start_attribute_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace): bool {}

#[Native]
function xmlwriter_write_attribute_ns(
    XMLWriter $writer,
    ?string $prefix,
    string $name,
    ?string $namespace,
    string $value,
): bool {}

#[Native]
function xmlwriter_start_element(XMLWriter $writer, string $name): bool {}

#[Native]
function xmlwriter_end_element(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_full_end_element(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_start_element_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace): bool {}

#[Native]
function xmlwriter_write_element(XMLWriter $writer, string $name, ?string $content = null): bool {}

#[Native]
function xmlwriter_write_element_ns(
    XMLWriter $writer,
    ?string $prefix,
    string $name,
    ?string $namespace,
    ?string $content = null,
): bool {}

#[Native]
function xmlwriter_start_pi(XMLWriter $writer, string $target): bool {}

#[Native]
function xmlwriter_end_pi(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_pi(XMLWriter $writer, string $target, string $content): bool {}

#[Native]
function xmlwriter_start_cdata(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_end_cdata(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_cdata(XMLWriter $writer, string $content): bool {}

#[Native]
function xmlwriter_text(XMLWriter $writer, string $content): bool {}

#[Native]
function xmlwriter_write_raw(XMLWriter $writer, string $content): bool {}

#[Native]
function xmlwriter_start_document(
    XMLWriter $writer,
    ?string $version = '1.0',
    ?string $encoding = null,
    ?string $standalone = null,
): bool {}

#[Native]
function xmlwriter_end_document(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_comment(XMLWriter $writer, string $content): bool {}

#[Native]
function xmlwriter_start_dtd(
    XMLWriter $writer,
    string $qualifiedName,
    ?string $publicId = null,
    ?string $systemId = null,
): bool {}

#[Native]
function xmlwriter_end_dtd(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_dtd(
    XMLWriter $writer,
    string $name,
    ?string $publicId = null,
    ?string $systemId = null,
    ?string $content = null,
): bool {}

#[Native]
function xmlwriter_start_dtd_element(XMLWriter $writer, string $qualifiedName): bool {}

#[Native]
function xmlwriter_end_dtd_element(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_dtd_element(XMLWriter $writer, string $name, string $content): bool {}

#[Native]
function xmlwriter_start_dtd_attlist(XMLWriter $writer, string $name): bool {}

#[Native]
function xmlwriter_end_dtd_attlist(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_dtd_attlist(XMLWriter $writer, string $name, string $content): bool {}

#[Native]
function xmlwriter_start_dtd_entity(XMLWriter $writer, string $name, bool $isParam): bool {}

#[Native]
function xmlwriter_end_dtd_entity(XMLWriter $writer): bool {}

#[Native]
function xmlwriter_write_dtd_entity(
    XMLWriter $writer,
    string $name,
    string $content,
    bool $isParam = false,
    ?string $publicId = null,
    ?string $systemId = null,
    ?string $notationData = null,
): bool {}

#[Native]
function xmlwriter_output_memory(XMLWriter $writer, bool $flush = true): string {}

#[Native]
function xmlwriter_flush(XMLWriter $writer, bool $empty = true): string|int {}
