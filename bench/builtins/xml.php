<?php
// Times the XML extensions.

require __DIR__ . '/timing.php';

final class Input
{
    public array $words;
    public string $source;
    public DOMDocument $document;
    public DOMXPath $xpath;
    public SimpleXMLElement $element;

    public function __construct(public int $size)
    {
        $this->words = array_map(fn ($number) => 'w' . base_convert((string) ($number * 7919), 10, 36), range(1, $size));
        $item = fn ($id, $word) => "<item id=\"$id\"><name>$word</name></item>";
        $items = array_map($item, range(7, $size + 6), $this->words);
        $this->source = '<items>' . implode("\n", $items) . '</items>';
        $this->document = new DOMDocument();
        $this->document->loadXML($this->source);
        $this->xpath = new DOMXPath($this->document);
        $this->element = new SimpleXMLElement($this->source);
    }
}

function count_nodes(DOMNode $node): int
{
    for ($count = 1, $child = $node->firstChild; $child; $child = $child->nextSibling) {
        $count += $child->nodeType === XML_ELEMENT_NODE ? count_nodes($child) : 1;
    }
    return $count;
}

$cases = [
    'DOMDocument::loadXML' => fn ($in) => (new DOMDocument())->loadXML($in->source),
    'DOMDocument::saveXML' => fn ($in) => $in->document->saveXML(),
    'DOMNode::$nextSibling' => fn ($in) => count_nodes($in->document),
    'DOMNode::$childNodes' => function ($in) {
        foreach ($in->document->documentElement->childNodes as $child) {
            $last = $child->nodeName . $child->textContent;
        }
        return $last;
    },
    'DOMElement::getAttribute' => function ($in) {
        foreach ($in->document->getElementsByTagName('item') as $item) {
            $last = $item->getAttribute('id');
        }
        return $last;
    },
    'DOMNode::appendChild' => function ($in) {
        $document = new DOMDocument();
        $root = $document->appendChild($document->createElement('items'));
        foreach ($in->words as $word) {
            $root->appendChild($document->createElement('item', $word))->setAttribute('id', $word);
        }
    },
    'DOMXPath::query' => fn ($in) => $in->xpath->query('//item[@id > 9]/name'),
    'libxml_get_errors' => function ($in) {
        libxml_use_internal_errors(true);
        simplexml_load_string('<a>' . str_repeat('<p:b/>', min($in->size, 90)) . '</a>');
        return [libxml_get_errors(), libxml_use_internal_errors(false)];
    },
    'simplexml_load_string' => fn ($in) => simplexml_load_string($in->source),
    'SimpleXMLElement' => function ($in) {
        foreach ($in->element->item as $item) {
            $last = (int) $item['id'] . $item->name;
        }
        return $last;
    },
    'xml_parse' => function ($in) {
        $parser = xml_parser_create();
        xml_set_element_handler($parser, fn ($parser, $name, $attributes) => null, fn ($parser, $name) => null);
        xml_set_character_data_handler($parser, fn ($parser, $text) => null);
        return xml_parse($parser, $in->source, true);
    },
    'XMLReader::read' => function ($in) {
        for ($reader = XMLReader::fromString($in->source); $reader->read();) {
            $last = $reader->nodeType === XMLReader::ELEMENT ? $reader->name : $reader->value;
        }
        return $last;
    },
    'XMLWriter::writeElement' => function ($in) {
        $writer = XMLWriter::toMemory();
        foreach ($in->words as $word) {
            $writer->startElement('item');
            $writer->writeAttribute('id', $word);
            $writer->writeElement('name', $word);
            $writer->endElement();
        }
        return $writer->outputMemory();
    },
];

time_cases($cases, new Input(6), new Input(5000));
