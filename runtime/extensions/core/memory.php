<?php
// The cycle collector, and references that keep nothing alive.

#[Native, NoticesLifetimes]
function gc_collect_cycles(): int {}

#[Native, Leaf, NoticesLifetimes]
function gc_enabled(): bool {}

#[NoticesLifetimes]
function gc_enable(): void
{
    __setting_change('zend.enable_gc', '1', 1);
}

#[NoticesLifetimes]
function gc_disable(): void
{
    __setting_change('zend.enable_gc', '0', 0);
}

#[Native('heap_trim'), Leaf, NoticesLifetimes]
function gc_mem_caches(): int {}

#[Native, Leaf, NoticesLifetimes]
function gc_status(): array {}

#[Native('weak_reference_native'), NotSerializable, NotCloneable]
final class WeakReference
{
    public function __construct()
    {
        throw new Error('Direct instantiation of WeakReference is not allowed, use WeakReference::create instead');
    }

    #[Native]
    public static function create(object $object): WeakReference {}

    #[Native]
    public function get(): ?object {}
}

#[Internal, Native, Leaf]
function __object_with_id(int $id): object {}

#[Internal, Native]
function __weak_map_watch(WeakMap $map, object $key): void {}

#[Internal, Native]
function __weak_map_forget(WeakMap $map, object $key): void {}

#[Native('weak_map_native'), NotSerializable, Frequent]
final class WeakMap implements ArrayAccess, IteratorAggregate, Countable
{
    /** By the id of the key. The C removes an entry when its key is freed. */
    #[Internal]
    private array $values = [];

    #[Internal, Native]
    public static function __shortcuts(): int {}

    #[Internal]
    private static function __id(mixed $object): int
    {
        return is_object($object) ? spl_object_id($object) : throw new TypeError('WeakMap key must be an object');
    }

    public function &offsetGet($object): mixed
    {
        $id = self::__id($object);
        if (!array_key_exists($id, $this->values)) {
            throw new Error('Object ' . $object::class . "#$id not contained in WeakMap");
        }
        return $this->values[$id];
    }

    public function offsetSet($object, mixed $value): void
    {
        $id = self::__id($object ?? throw new Error('Cannot append to WeakMap'));
        __weak_map_watch($this, $object);
        $this->values[$id] = &$value;
    }

    public function offsetExists($object): bool
    {
        return isset($this->values[self::__id($object)]);
    }

    public function offsetUnset($object): void
    {
        $id = self::__id($object);
        __weak_map_forget($this, $object);
        unset($this->values[$id]);
    }

    public function count(): int
    {
        return count($this->values);
    }

    public function getIterator(): Iterator
    {
        return InternalIterator::__over($this->__entries(...));
    }

    #[Internal]
    public function &__entries(): Generator
    {
        foreach ($this->values as $id => &$value) {
            yield __object_with_id($id) => $value;
        }
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        $entries = [];
        foreach ($purpose === 1 ? $this->values : [] as $id => $value) {
            $entries[] = ['key' => __object_with_id($id), 'value' => $value];
        }
        return $entries;
    }
}
