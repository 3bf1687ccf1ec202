<?php
// Times the classes of SPL.

require __DIR__ . '/timing.php';

final class Input
{
    public $ints, $map, $tree, $objects, $storage, $arrayObject, $fixed, $list, $file, $path;

    public function __construct(public int $size)
    {
        mt_srand(1);
        $this->ints = array_map(fn () => mt_rand(1, $size * 4), range(1, $size));
        $this->map = array_combine(array_map(fn ($number) => "w$number", range(1, $size)), $this->ints);
        $this->tree = array_chunk($this->ints, 4);
        $this->objects = array_map(fn () => new stdClass(), $this->ints);
        $this->storage = store($this->objects);
        $this->arrayObject = new ArrayObject($this->map);
        $this->fixed = SplFixedArray::fromArray($this->ints);
        $this->list = fill(new SplDoublyLinkedList(), 'push', $this->ints);
        $this->file = new SplTempFileObject();
        foreach ($this->tree as $row) {
            $this->file->fputcsv($row, escape: '');
        }
        $this->path = __FILE__;
    }

    public function iterator(): ArrayIterator
    {
        return new ArrayIterator($this->map);
    }

    public function branches(): RecursiveArrayIterator
    {
        return new RecursiveArrayIterator($this->tree);
    }
}

class Evens extends FilterIterator
{
    public function accept(): bool
    {
        return $this->current() % 2 === 0;
    }
}

function walk($values): int
{
    $count = 0;
    foreach ($values as $key => $value) {
        $count += $key === $value ? 0 : 1;
    }
    return $count;
}

function step($iterator): int
{
    for ($count = 0, $iterator->rewind(); $iterator->valid(); $iterator->next()) {
        $count += $iterator->key() === $iterator->current() ? 0 : 1;
    }
    return $count;
}

function fill($container, string $method, array $values): object
{
    foreach ($values as $value) {
        $container->$method($value);
    }
    return $container;
}

function drain($container, string $method): int
{
    for ($sum = 0; !$container->isEmpty();) {
        $sum += $container->$method();
    }
    return $sum;
}

function store(array $objects): SplObjectStorage
{
    $storage = new SplObjectStorage();
    foreach ($objects as $index => $object) {
        $storage[$object] = $index;
    }
    return $storage;
}

function look_up($container, array $keys): int
{
    $sum = 0;
    foreach ($keys as $key) {
        $sum += isset($container[$key]) ? $container[$key] : 0;
    }
    return $sum;
}

function assign($container, array $values): object
{
    foreach ($values as $key => $value) {
        $container[$key] = $value;
    }
    return $container;
}

function read_rows(SplFileObject $file, int $flags): int
{
    $file->setFlags($flags);
    $file->setCsvControl(',', '"', '');
    return walk($file);
}

$cases = [
    'new ArrayIterator' => fn ($in) => $in->iterator(),
    'ArrayIterator, foreach' => fn ($in) => walk($in->iterator()),
    'ArrayIterator, methods' => fn ($in) => step($in->iterator()),
    'ArrayIterator, iterator_to_array' => fn ($in) => iterator_to_array($in->iterator()),
    'ArrayObject, foreach' => fn ($in) => walk($in->arrayObject),
    'ArrayObject, read' => fn ($in) => look_up($in->arrayObject, array_keys($in->map)),
    'ArrayObject, write' => fn ($in) => assign(new ArrayObject(), $in->map),
    'ArrayObject, append' => fn ($in) => fill(new ArrayObject(), 'append', $in->ints),
    'ArrayObject, count and copy' => fn ($in) => [count($in->arrayObject), $in->arrayObject->getArrayCopy()],
    'SplObjectStorage, write' => fn ($in) => store($in->objects),
    'SplObjectStorage, read' => fn ($in) => look_up($in->storage, $in->objects),
    'SplObjectStorage, foreach' => fn ($in) => walk($in->storage),
    'SplObjectStorage, removal' => fn ($in) => fill(clone $in->storage, 'offsetUnset', $in->objects),
    'SplFixedArray, write' => fn ($in) => assign(new SplFixedArray($in->size), $in->ints),
    'SplFixedArray, read' => fn ($in) => look_up($in->fixed, array_keys($in->ints)),
    'SplFixedArray, foreach' => fn ($in) => walk($in->fixed),
    'SplDoublyLinkedList, foreach' => fn ($in) => walk($in->list),
    'SplDoublyLinkedList, unshift' => fn ($in) => fill(new SplDoublyLinkedList(), 'unshift', $in->ints),
    'SplQueue' => fn ($in) => drain(fill(new SplQueue(), 'enqueue', $in->ints), 'dequeue'),
    'SplStack' => fn ($in) => drain(fill(new SplStack(), 'push', $in->ints), 'pop'),
    'SplMinHeap' => fn ($in) => drain(fill(new SplMinHeap(), 'insert', $in->ints), 'extract'),
    'SplMaxHeap' => fn ($in) => walk(fill(new SplMaxHeap(), 'insert', $in->ints)),
    'SplPriorityQueue' => function ($in) {
        $queue = new SplPriorityQueue();
        foreach ($in->ints as $index => $priority) {
            $queue->insert($index, $priority);
        }
        return drain($queue, 'extract');
    },
    'IteratorIterator' => fn ($in) => walk(new IteratorIterator($in->iterator())),
    'FilterIterator' => fn ($in) => walk(new Evens($in->iterator())),
    'CallbackFilterIterator' => fn ($in) => walk(new CallbackFilterIterator($in->iterator(), fn ($odd) => $odd & 1)),
    'RegexIterator' => fn ($in) => walk(new RegexIterator($in->iterator(), '/1/')),
    'LimitIterator' => fn ($in) => walk(new LimitIterator($in->iterator(), 1, $in->size - 2)),
    'InfiniteIterator' => fn ($in) => walk(new LimitIterator(new InfiniteIterator($in->iterator()), 0, $in->size * 2)),
    'NoRewindIterator' => fn ($in) => walk(new NoRewindIterator($in->iterator())),
    'CachingIterator' => fn ($in) => walk(new CachingIterator($in->iterator())),
    'AppendIterator' => fn ($in) => walk(fill(new AppendIterator(), 'append', [$in->iterator(), $in->iterator()])),
    'MultipleIterator' => fn ($in) => walk(fill(new MultipleIterator(), 'attachIterator', [$in->iterator()])),
    'RecursiveIteratorIterator' => fn ($in) => walk(new RecursiveIteratorIterator($in->branches())),
    'RecursiveTreeIterator' => fn ($in) => @walk(new RecursiveTreeIterator($in->branches())),
    'SplFileInfo' => fn ($in) => [($info = new SplFileInfo($in->path))->getExtension(), $info->getFilename()],
    'SplFileObject, lines' => fn ($in) => read_rows($in->file, SplFileObject::DROP_NEW_LINE),
    'SplFileObject, CSV' => fn ($in) => read_rows($in->file, SplFileObject::READ_CSV),
    'FilesystemIterator' => fn ($in) => walk(new FilesystemIterator(dirname(sys_get_temp_dir()))),
];

time_cases($cases, new Input(4), new Input(1000));
