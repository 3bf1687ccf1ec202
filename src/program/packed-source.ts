// The PHP that a packed class stands for.
//
// The records lie in a string that is never shared, laid out as C would. An instance of the class is a view of one
// record, and `buffer<T>` is a class of its own. Names that start with `Packed_` are replaced once this is parsed.

import type { CType, PackedField } from '../syntax/ast.ts'

export const updateMethods: Readonly<Record<string, string>> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
}

const MAX_BUFFER_BYTES = 2 ** 40

export const bytesOf = (type: CType): 1 | 4 | 8 => (type === 'bool' ? 1 : type.endsWith('32') ? 4 : 8)

const phpType = (type: CType): string => (type === 'float' || type === 'bool' ? type : 'int')
const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step

interface PlacedField extends PackedField {
  readonly offset: number
}

const viewProperty = ({ name, type, offset }: PlacedField): string => `
    public ${phpType(type)} $${name} {
        get => Packed_read_${type}($this->__bytes, $this->__offset + ${offset});
        set { Packed_write_${type}($this->__bytes, $this->__offset + ${offset}, $value); }
    }`

function bufferAccessors({ name, type, offset }: PlacedField, locate: string): string {
  const read = `Packed_read_${type}($this->bytes, $offset + ${offset})`
  const writer = (verb: string, value: string): string => `
    public function ${verb}_${name}(int $index, mixed $value): mixed {
        ${locate}
        $value = ${value};
        Packed_write_${type}($this->bytes, $offset + ${offset}, $value);
        return $value;
    }`
  return `
    public function get_${name}(int $index): ${phpType(type)} { ${locate} return ${read}; }
    ${writer('set', '$value')}
    ${Object.entries(updateMethods)
      .map(([operator, verb]) => writer(verb, `${read} ${operator} $value`))
      .join('')}`
}

export function packedSource(fields: readonly PackedField[]): string {
  let end = 0
  const placed = fields.map((field): PlacedField => {
    const offset = roundUp(end, bytesOf(field.type))
    end = offset + bytesOf(field.type)
    return { ...field, offset }
  })
  const size = roundUp(end, Math.max(...fields.map(({ type }) => bytesOf(type))))
  const limit = Math.floor(MAX_BUFFER_BYTES / size)
  const locate = `if ($index < 0 || $index >= $this->length) throw $this->outOfRange($index); $offset = $index * ${size};`
  const accessors = [...new Set(fields.map(({ type }) => type))].map(
    (type) => `
extern function Packed_read_${type}(string $bytes, int $offset): ${type};
extern function Packed_write_${type}(string $bytes, int $offset, ${type} $value): void;`,
  )
  return `<?php
${accessors.join('')}
extern function Packed_allocate(int $size): string;

final class Packed_record {
    public function __construct(private string $__bytes, private int $__offset) {}
    public static function __buffer(int $length): Packed_buffer { return new Packed_buffer($length); }
    public function __debugInfo(): array { return [${fields.map(({ name }) => `'${name}' => $this->${name}`).join(', ')}]; }
    ${placed.map(viewProperty).join('')}
}

final class Packed_buffer implements ArrayAccess, Countable, IteratorAggregate {
    private string $bytes;

    public function __construct(private int $length) {
        if ($length < 0 || $length > ${limit}) throw new ValueError('The length of a buffer must be between 0 and ${limit}');
        $this->bytes = Packed_allocate($length * ${size});
    }

    private function __clone() {}
    public function __serialize(): array { throw new Exception("Serialization of '" . self::class . "' is not allowed"); }
    public function __unserialize(array $data): void { $this->__serialize(); }
    public function __debugInfo(): array { $records = []; foreach ($this as $record) $records[] = $record; return $records; }

    private function outOfRange(int $index): OutOfRangeException {
        return new OutOfRangeException("Index $index is outside a " . self::class . " of length $this->length");
    }

    private function at(int $index): Packed_record { ${locate} return new Packed_record($this->bytes, $offset); }
    private function copy(Packed_record $to, Packed_record $from): void {
        ${fields.map(({ name }) => `$to->${name} = $from->${name};`).join(' ')}
    }

    public function count(): int { return $this->length; }
    public function getIterator(): Generator { for ($index = 0; $index < $this->length; $index++) yield $this->at($index); }
    public function offsetExists(mixed $index): bool { return is_int($index) && $index >= 0 && $index < $this->length; }
    public function offsetGet(mixed $index): Packed_record { return $this->at($index); }
    public function offsetSet(mixed $index, mixed $record): void {
        if ($index === null) throw new Error('A buffer cannot grow');
        $this->copy($this->at($index), $record);
    }
    public function offsetUnset(mixed $index): void { throw new Error('A buffer cannot shrink'); }
    ${placed.map((field) => bufferAccessors(field, locate)).join('')}
}

if (!function_exists('buffer_len')) {
    function buffer_len(Countable $buffer): int { return $buffer->count(); }
}`
}
