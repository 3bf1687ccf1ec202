<?php

// The event-based parser.

const XML_ERROR_NONE = 0;
const XML_ERROR_NO_MEMORY = 1;
const XML_ERROR_SYNTAX = 2;
const XML_ERROR_NO_ELEMENTS = 3;
const XML_ERROR_INVALID_TOKEN = 4;
const XML_ERROR_UNCLOSED_TOKEN = 5;
const XML_ERROR_PARTIAL_CHAR = 6;
const XML_ERROR_TAG_MISMATCH = 7;
const XML_ERROR_DUPLICATE_ATTRIBUTE = 8;
const XML_ERROR_JUNK_AFTER_DOC_ELEMENT = 9;
const XML_ERROR_PARAM_ENTITY_REF = 10;
const XML_ERROR_UNDEFINED_ENTITY = 11;
const XML_ERROR_RECURSIVE_ENTITY_REF = 12;
const XML_ERROR_ASYNC_ENTITY = 13;
const XML_ERROR_BAD_CHAR_REF = 14;
const XML_ERROR_BINARY_ENTITY_REF = 15;
const XML_ERROR_ATTRIBUTE_EXTERNAL_ENTITY_REF = 16;
const XML_ERROR_MISPLACED_XML_PI = 17;
const XML_ERROR_UNKNOWN_ENCODING = 18;
const XML_ERROR_INCORRECT_ENCODING = 19;
const XML_ERROR_UNCLOSED_CDATA_SECTION = 20;
const XML_ERROR_EXTERNAL_ENTITY_HANDLING = 21;
const XML_OPTION_CASE_FOLDING = 1;
const XML_OPTION_TARGET_ENCODING = 2;
const XML_OPTION_SKIP_TAGSTART = 3;
const XML_OPTION_SKIP_WHITE = 4;
const XML_OPTION_PARSE_HUGE = 5;
const XML_SAX_IMPL = 'libxml';

/** parser.h has the same numbers. */
#[Internal]
final class __XmlEvent
{
    public const int START = 0;
    public const int END = 1;
    public const int TEXT = 2;
    public const int INSTRUCTION = 3;
    public const int OTHER = 4;
    public const int UNPARSED_ENTITY = 5;
    public const int NOTATION = 6;
    public const int EXTERNAL_ENTITY = 7;
    public const int NAMESPACE_START = 8;
    public const int NAMESPACE_END = 9;
}

/** parser.h knows its first five slots. */
#[Native('xml_parser_native'), NotSerializable, NotCloneable, Uses(__Libxml::class)]
final class XMLParser
{
    #[Internal]
    public bool $foldsCase = true;

    #[Internal]
    public string $targetEncoding = 'UTF-8';

    #[Internal]
    public int $skippedPrefix = 0;

    #[Internal]
    public bool $skipsWhiteSpace = false;

    #[Internal]
    public bool $parsesHuge = false;

    /** From xml_set_object(). */
    #[Internal]
    public ?object $object = null;

    /** The names of its methods that are handlers, by event. */
    #[Internal]
    public array $methods = [];

    #[Internal]
    public static function create(?string $encoding, ?string $separator): self
    {
        $parser = new self();
        $parser->targetEncoding = __xml_encoding($encoding === null || $encoding === '' ? 'UTF-8' : $encoding)
            ?? throw new ValueError(__argument(1, 'is not a supported source encoding'));
        __xml_parser_start($parser, $separator);
        return $parser;
    }

    /** The handlers are the arguments from the second on, by event. */
    #[Internal]
    public function listen(array $handlers): true
    {
        $position = 2;
        $hasWarned = false;
        foreach ($handlers as $event => $handler) {
            unset($this->methods[$event]);
            if (is_string($handler) && !is_callable($handler)) {
                $hasWarned = $hasWarned
                    || !__warn('Passing non-callable strings is deprecated since 8.4', E_DEPRECATED);
                $handler = $this->methodHandler($event, $handler, $position);
            }
            __xml_parser_listen($this, $event, $handler);
            $position++;
        }
        return true;
    }

    #[Internal]
    private function methodHandler(int $event, string $name, int $position): ?Closure
    {
        if ($name === '') {
            return null;
        }
        if ($this->object === null) {
            $problem = 'an object must be set via xml_set_object() to be able to lookup method';
            throw new ValueError(__argument($position, $problem));
        }
        $this->methods[$event] = $name;
        $class = $this->object::class;
        return __xml_method($this->object, $name)
            ?? throw new ValueError(__argument($position, "method $class::$name() does not exist"));
    }
}

#[Native, Internal]
function __xml_parser_start(XMLParser $parser, ?string $separator): void {}

#[Native, Internal]
function __xml_parser_listen(XMLParser $parser, int $event, mixed $handler): void {}

#[Native, Leaf, Internal]
function __xml_parser_is_parsing(XMLParser $parser): bool {}

/** Whatever its visibility. */
#[Native, Internal]
function __xml_method(object $object, string $name): ?Closure {}

#[Internal]
function __xml_encoding(string $name): ?string
{
    $name = strtoupper($name);
    return $name === 'UTF-8' || $name === 'ISO-8859-1' || $name === 'US-ASCII' ? $name : null;
}

function xml_parser_create(?string $encoding = null): XMLParser
{
    return XMLParser::create($encoding, null);
}

function xml_parser_create_ns(?string $encoding = null, string $separator = ':'): XMLParser
{
    return XMLParser::create($encoding, $separator);
}

#[Deprecated(since: '8.4', message: 'provide a proper method callable to xml_set_*_handler() functions')]
function xml_set_object(XMLParser $parser, object $object): true
{
    $setters = [
        'element', 'element', 'character_data', 'processing_instruction', 'default', 'unparsed_entity_decl',
        'notation_decl', 'external_entity_ref', 'start_namespace_decl', 'end_namespace_decl',
    ];
    foreach ($parser->methods as $event => $name) {
        $handler = __xml_method($object, $name) ?? throw new ValueError(__argument(
            2,
            'cannot safely swap to object of class ' . $object::class
                . " as method \"$name\" does not exist, which was set via xml_set_{$setters[$event]}_handler()",
        ));
        __xml_parser_listen($parser, $event, $handler);
    }
    $parser->object = $object;
    return true;
}

function xml_set_element_handler(
    XMLParser $parser,
    callable|string|null $start_handler,
    callable|string|null $end_handler,
): true {
    return $parser->listen([__XmlEvent::START => $start_handler, __XmlEvent::END => $end_handler]);
}

function xml_set_character_data_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::TEXT => $handler]);
}

function xml_set_processing_instruction_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::INSTRUCTION => $handler]);
}

function xml_set_default_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::OTHER => $handler]);
}

function xml_set_unparsed_entity_decl_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::UNPARSED_ENTITY => $handler]);
}

function xml_set_notation_decl_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::NOTATION => $handler]);
}

function xml_set_external_entity_ref_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::EXTERNAL_ENTITY => $handler]);
}

function xml_set_start_namespace_decl_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::NAMESPACE_START => $handler]);
}

function xml_set_end_namespace_decl_handler(XMLParser $parser, callable|string|null $handler): true
{
    return $parser->listen([__XmlEvent::NAMESPACE_END => $handler]);
}

#[Native]
function xml_parse(XMLParser $parser, string $data, bool $is_final = false): int {}

#[Native]
function xml_parse_into_struct(XMLParser $parser, string $data, &$values, &$index = null): int|false {}

#[Native, Leaf]
function xml_get_error_code(XMLParser $parser): int {}

#[Native, Leaf]
function xml_get_current_line_number(XMLParser $parser): int {}

#[Native, Leaf]
function xml_get_current_column_number(XMLParser $parser): int {}

#[Native, Leaf]
function xml_get_current_byte_index(XMLParser $parser): int {}

#[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.0')]
function xml_parser_free(XMLParser $parser): bool
{
    return !__xml_parser_is_parsing($parser) || __warn('Parser cannot be freed while it is parsing');
}

function xml_parser_set_option(XMLParser $parser, int $option, $value): bool
{
    if (!is_bool($value) && !is_int($value) && !is_string($value)) {
        $type = get_debug_type($value);
        __raise(E_WARNING, __argument(3, "must be of type string|int|bool, $type given"));
    }
    if ($option === XML_OPTION_SKIP_TAGSTART && ((int) $value < 0 || (int) $value > 0x7fffffff)) {
        __raise(E_WARNING, __argument(3, 'must be between 0 and 2147483647 for option XML_OPTION_SKIP_TAGSTART'));
        return false;
    }
    if ($option === XML_OPTION_PARSE_HUGE && __xml_parser_is_parsing($parser)) {
        throw new Error('Cannot change option XML_OPTION_PARSE_HUGE while parsing');
    }
    match ($option) {
        XML_OPTION_CASE_FOLDING => $parser->foldsCase = (bool) $value,
        XML_OPTION_SKIP_TAGSTART => $parser->skippedPrefix = (int) $value,
        XML_OPTION_SKIP_WHITE => $parser->skipsWhiteSpace = (bool) $value,
        XML_OPTION_PARSE_HUGE => $parser->parsesHuge = (bool) $value,
        XML_OPTION_TARGET_ENCODING => $parser->targetEncoding = __xml_encoding((string) $value)
            ?? throw new ValueError(__argument(3, 'is not a supported target encoding')),
        default => throw new ValueError(__argument(2, 'must be a XML_OPTION_* constant')),
    };
    return true;
}

function xml_parser_get_option(XMLParser $parser, int $option): string|int|bool
{
    return match ($option) {
        XML_OPTION_CASE_FOLDING => $parser->foldsCase,
        XML_OPTION_SKIP_TAGSTART => $parser->skippedPrefix,
        XML_OPTION_SKIP_WHITE => $parser->skipsWhiteSpace,
        XML_OPTION_PARSE_HUGE => $parser->parsesHuge,
        XML_OPTION_TARGET_ENCODING => $parser->targetEncoding,
        default => throw new ValueError(__argument(2, 'must be a XML_OPTION_* constant')),
    };
}
