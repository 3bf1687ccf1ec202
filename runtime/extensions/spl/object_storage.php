<?php
// SplObjectStorage and MultipleIterator, which keep objects by their id or by the subclass's own hash.

interface SplObserver
{
    #[Tentative]
    public function update(SplSubject $subject): void;
}

interface SplSubject
{
    #[Tentative]
    public function attach(SplObserver $observer): void;

    #[Tentative]
    public function detach(SplObserver $observer): void;

    #[Tentative]
    public function notify(): void;
}

#[Internal, Native, Leaf]
function __storage_hold(object $object): void {}

/** Gives back the count that `__storage_hold()` took. */
#[Internal, Native, Leaf]
function __storage_take(int $id): object {}

#[Native('object_storage_native'), Frequent]
class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess
{
    // object_storage.c knows the first two by their slots.

    /** By the key of each object. Its internal pointer is the iterator's position. */
    #[Internal]
    private array $infos = [];
    /** If not, a key is the id of an object, of which the storage has a count. */
    #[Internal]
    private ?bool $hasOwnHash = null;
    /** The objects by their own hashes. */
    #[Internal]
    private array $hashed = [];
    #[Internal]
    private int $index = 0;

    #[Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetSet() instead'), Tentative]
    public function attach(object $object, mixed $info = null): void
    {
        self::offsetSet($object, $info);
    }

    #[Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetUnset() instead'), Tentative]
    public function detach(object $object): void
    {
        self::offsetUnset($object);
    }

    #[Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetExists() instead'), Tentative]
    public function contains(object $object): bool
    {
        return self::offsetExists($object);
    }

    #[Tentative]
    public function addAll(SplObjectStorage $storage): int
    {
        foreach ($storage->objects() as $key => $object) {
            self::offsetSet($object, $storage->infos[$key]);
        }
        $this->index = 0;
        return count($this->infos);
    }

    #[Tentative]
    public function removeAll(SplObjectStorage $storage): int
    {
        foreach (array_keys($storage->infos) as $key) {
            if (array_key_exists($key, $storage->infos)) {
                $this->remove($this->keyOf($storage->objectAt($key)));
            }
        }
        self::rewind();
        return count($this->infos);
    }

    #[Tentative]
    public function removeAllExcept(SplObjectStorage $storage): int
    {
        foreach (array_keys($this->infos) as $key) {
            $isThere = array_key_exists($key, $this->infos);
            if ($isThere && !array_key_exists($storage->keyOf($this->objectAt($key)), $storage->infos)) {
                $this->remove($key);
            }
        }
        self::rewind();
        return count($this->infos);
    }

    #[Tentative]
    public function getInfo(): mixed
    {
        return self::valid() ? $this->infos[key($this->infos)] : null;
    }

    #[Tentative]
    public function setInfo(mixed $info): void
    {
        if (self::valid()) {
            $this->infos[key($this->infos)] = $info;
        }
    }

    #[Tentative]
    public function count(int $mode = COUNT_NORMAL): int
    {
        return count($this->infos);
    }

    #[Tentative]
    public function rewind(): void
    {
        reset($this->infos);
        $this->index = 0;
    }

    #[Tentative]
    public function valid(): bool
    {
        return key($this->infos) !== null;
    }

    #[Tentative]
    public function key(): int
    {
        return $this->index;
    }

    #[Tentative]
    public function current(): object
    {
        $key = key($this->infos) ?? throw new RuntimeException('Called current() on invalid iterator');
        return $this->objectAt($key);
    }

    #[Tentative]
    public function next(): void
    {
        next($this->infos);
        $this->index++;
    }

    public function seek(int $offset): void
    {
        if ($offset < 0 || $offset >= count($this->infos)) {
            throw new OutOfBoundsException("Seek position $offset is out of range");
        }
        if ($offset < $this->index - $offset || !self::valid()) {
            self::rewind();
        }
        for (; $this->index > $offset; $this->index--) {
            prev($this->infos);
        }
        while ($this->index < $offset) {
            self::next();
        }
    }

    #[Tentative]
    public function unserialize(string $data): void
    {
        __unserialize_parts($this, $data);
    }

    #[Internal]
    public function __readParts(string $data): void
    {
        $offset = 0;
        $count = __unserialize_part($data, $offset, 'x:', 'int');
        for ($separator = ''; $count-- > 0; $separator = ';') {
            $object = __unserialize_part($data, $offset, $separator, 'object');
            self::offsetSet($object, ($data[$offset] ?? '') === ',' ? __unserialize_part($data, $offset, ',') : null);
        }
        __restore_properties($this, __unserialize_part($data, $offset, "{$separator}m:", 'array'));
    }

    #[Tentative]
    public function serialize(): string
    {
        [$pairs, $members] = self::__serialize();
        $parts = __serialize_parts([count($this->infos), ...$pairs, $members]);
        $text = "x:$parts[0]";
        for ($index = 1; $index < count($pairs); $index += 2) {
            $text .= "$parts[$index],{$parts[$index + 1]};";
        }
        return "{$text}m:$parts[$index]";
    }

    #[Tentative]
    public function offsetExists($object): bool
    {
        return array_key_exists($this->keyOf($object), $this->infos);
    }

    #[Tentative]
    public function offsetGet($object): mixed
    {
        $key = $this->keyOf($object);
        return array_key_exists($key, $this->infos)
            ? $this->infos[$key]
            : throw new UnexpectedValueException('Object not found');
    }

    #[Tentative]
    public function offsetSet($object, mixed $info = null): void
    {
        $key = $this->keyOf($object);
        if ($this->hasOwnHash) {
            $this->hashed[$key] ??= $object;
        } elseif (!array_key_exists($key, $this->infos)) {
            __storage_hold($object);
        }
        $this->infos[$key] = $info;
    }

    #[Tentative]
    public function offsetUnset($object): void
    {
        $this->remove($this->keyOf($object));
        self::rewind();
    }

    #[Tentative]
    public function getHash(object $object): string
    {
        return spl_object_hash($object);
    }

    #[Tentative]
    public function __serialize(): array
    {
        $pairs = [];
        foreach ($this->objects() as $key => $object) {
            array_push($pairs, $object, $this->infos[$key]);
        }
        return [$pairs, get_mangled_object_vars($this)];
    }

    #[Tentative]
    public function __unserialize(array $data): void
    {
        if (!is_array($data[0] ?? null) || !is_array($data[1] ?? null)) {
            throw new UnexpectedValueException('Incomplete or ill-typed serialization data');
        }
        if (count($data[0]) % 2 !== 0) {
            throw new UnexpectedValueException('Odd number of elements');
        }
        foreach (array_chunk($data[0], 2) as [$object, $info]) {
            self::offsetSet(is_object($object) ? $object : throw new UnexpectedValueException('Non-object key'), $info);
        }
        __restore_properties($this, $data[1]);
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        return __storage_debug_info($this, $this->objects(), $this->infos);
    }

    #[Internal, Native]
    public static function __shortcuts(): int {}

    #[Internal]
    public function __compare(object $other): int
    {
        return $other instanceof SplObjectStorage && $this->infos == $other->infos
            ? get_mangled_object_vars($this) <=> get_mangled_object_vars($other)
            : 1;
    }

    #[Internal]
    private function remove(int|string $key): void
    {
        if (array_key_exists($key, $this->infos)) {
            // Their destructors must find both gone.
            $removed = $this->hasOwnHash ? $this->hashed[$key] : __storage_take($key);
            $info = $this->infos[$key];
            unset($this->infos[$key]);
            if ($this->hasOwnHash) {
                unset($this->hashed[$key]);
            }
        }
    }

    #[Internal]
    private function objectAt(int|string $key): object
    {
        return $this->hasOwnHash ? $this->hashed[$key] : __object_with_id($key);
    }

    #[Internal]
    private function objects(): array
    {
        $objects = [];
        foreach ($this->infos as $key => $info) {
            $objects[$key] = $this->objectAt($key);
        }
        return $objects;
    }

    #[Internal]
    private function keyOf(mixed $object): int|string
    {
        if (!is_object($object)) {
            throw new TypeError(__argument(1, 'must be of type object, ' . get_debug_type($object) . ' given'));
        }
        if (!($this->hasOwnHash ??= __is_overridden($this, 'getHash'))) {
            return spl_object_id($object);
        }
        $hash = $this->getHash($object);
        return is_string($hash)
            ? $hash
            : throw new TypeError(
                static::class .
                    '::getHash(): Return value must be of type string, ' .
                    get_debug_type($hash) .
                    ' returned',
            );
    }
}

#[Internal]
function __storage_debug_info(object $storage, array $objects, array $infos): array
{
    $entries = [];
    foreach ($objects as $key => $object) {
        $entries[] = ['obj' => $object, 'inf' => $infos[$key]];
    }
    return get_mangled_object_vars($storage) + ["\0SplObjectStorage\0storage" => $entries];
}

class MultipleIterator implements Iterator
{
    public const int MIT_NEED_ANY = 0;
    public const int MIT_NEED_ALL = 1;
    public const int MIT_KEYS_NUMERIC = 0;
    public const int MIT_KEYS_ASSOC = 2;

    #[Internal]
    private array $iterators = [];
    #[Internal]
    private array $infos = [];
    #[Internal]
    private int $flags = 0;

    public function __construct(int $flags = MultipleIterator::MIT_NEED_ALL | MultipleIterator::MIT_KEYS_NUMERIC)
    {
        $this->flags = $flags;
    }

    #[Tentative]
    public function getFlags(): int
    {
        return $this->flags;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $this->flags = $flags;
    }

    #[Tentative]
    public function attachIterator(Iterator $iterator, string|int|null $info = null): void
    {
        if ($info !== null && in_array($info, $this->infos, true)) {
            throw new InvalidArgumentException('Key duplication error');
        }
        $this->iterators[spl_object_id($iterator)] = $iterator;
        $this->infos[spl_object_id($iterator)] = $info;
    }

    #[Tentative]
    public function detachIterator(Iterator $iterator): void
    {
        unset($this->iterators[spl_object_id($iterator)], $this->infos[spl_object_id($iterator)]);
    }

    #[Tentative]
    public function containsIterator(Iterator $iterator): bool
    {
        return isset($this->iterators[spl_object_id($iterator)]);
    }

    #[Tentative]
    public function countIterators(): int
    {
        return count($this->iterators);
    }

    #[Tentative]
    public function rewind(): void
    {
        foreach ($this->iterators as $iterator) {
            $iterator->rewind();
        }
    }

    #[Tentative]
    public function valid(): bool
    {
        $needsAll = (bool) ($this->flags & self::MIT_NEED_ALL);
        foreach ($this->iterators as $iterator) {
            if (($iterator->valid() === true) !== $needsAll) {
                return !$needsAll;
            }
        }
        return $needsAll && $this->iterators !== [];
    }

    #[Tentative]
    public function key(): array
    {
        return $this->gather('key');
    }

    #[Tentative]
    public function current(): array
    {
        return $this->gather('current');
    }

    #[Tentative]
    public function next(): void
    {
        foreach ($this->iterators as $iterator) {
            $iterator->next();
        }
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        return __storage_debug_info($this, $this->iterators, $this->infos);
    }

    #[Internal]
    private function gather(string $method): array
    {
        if ($this->iterators === []) {
            throw new RuntimeException("Called $method() on an invalid iterator");
        }
        $values = [];
        foreach ($this->iterators as $id => $iterator) {
            $value = null;
            if ($iterator->valid() === true) {
                $value = $method === 'key' ? $iterator->key() : $iterator->current();
            } elseif ($this->flags & self::MIT_NEED_ALL) {
                throw new RuntimeException("Called $method() with non valid sub iterator");
            }
            if ($this->flags & self::MIT_KEYS_ASSOC) {
                $values[
                    $this->infos[$id] ?? throw new InvalidArgumentException('Sub-Iterator is associated with NULL')
                ] = $value;
            } else {
                $values[] = $value;
            }
        }
        return $values;
    }
}
