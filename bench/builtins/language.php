<?php
// Times the operations of the language, with constant and computed names. The cases run on values of unknown types.

require __DIR__ . '/timing.php';

const LIMIT = 10;

interface Shape
{
    public function area(): float;
}

enum Suit: string
{
    case Hearts = 'hearts';
    case Spades = 'spades';
}

class Box implements Shape, Countable, Stringable
{
    public const SIDES = 4;

    public static int $made = 0;
    public $label = 'box';
    public int $double { get => $this->width * 2; }

    public function __construct(public int $width = 1, protected array $tags = ['a', 'b'])
    {
    }

    public function area(): float
    {
        return $this->width ** 2;
    }

    public static function unit(): int
    {
        return static::SIDES;
    }

    public function count(): int
    {
        return $this->width;
    }

    public function __toString(): string
    {
        return $this->label;
    }

    public function __invoke($amount)
    {
        return $amount + $this->width;
    }
}

class Crate extends Box
{
    public function area(): float
    {
        return parent::area() + 1;
    }
}

#[AllowDynamicProperties]
class Bag
{
}

class Model implements ArrayAccess, IteratorAggregate
{
    private array $fields = ['width' => 1, 'label' => 'model'];

    public function __get($name)
    {
        return $this->fields[$name];
    }

    public function __set($name, $value)
    {
        $this->fields[$name] = $value;
    }

    public function __isset($name)
    {
        return isset($this->fields[$name]);
    }

    public function __call($name, $arguments)
    {
        return $name;
    }

    public static function __callStatic($name, $arguments)
    {
        return $name;
    }

    public function offsetExists(mixed $offset): bool
    {
        return isset($this->fields[$offset]);
    }

    public function offsetGet(mixed $offset): mixed
    {
        return $this->fields[$offset];
    }

    public function offsetSet(mixed $offset, mixed $value): void
    {
        $this->fields[$offset] = $value;
    }

    public function offsetUnset(mixed $offset): void
    {
        unset($this->fields[$offset]);
    }

    public function getIterator(): Iterator
    {
        return new ArrayIterator($this->fields);
    }
}

class Lock
{
    public function __destruct()
    {
        Box::$made--;
    }
}

function add($left, $right = 1)
{
    return $left + $right;
}

function gather(...$values)
{
    return $values;
}

function arguments()
{
    return func_get_args();
}

function bump(&$number)
{
    return ++$number;
}

function next_id()
{
    static $id = 0;
    return ++$id;
}

function each_of($values)
{
    foreach ($values as $key => $value) {
        yield $key => $value;
    }
}

function delegate($values)
{
    yield from each_of($values);
}

function total($values)
{
    $count = 0;
    foreach ($values as $value) {
        $count += $value ? 1 : 0;
    }
    return $count;
}

function attempt($depth)
{
    return $depth ? attempt($depth - 1) : throw new RuntimeException('failed');
}

/** A string that the program has made itself. */
function computed(string $text): string
{
    return strrev(str_repeat(strrev($text), $_SERVER['argc'] > 0 ? 1 : 2));
}

final class Input
{
    public $box, $twin, $crate, $bag, $record, $recordTwin, $model, $closure, $ints, $words, $map, $text, $word, $suit;
    public $property, $method, $class, $function, $constant, $staticMethod, $staticProperty, $absent, $pair, $digits;
    public $serialized, $fiber, $weak;

    public function __construct(public int $size)
    {
        $this->ints = range(1, $size);
        $this->words = array_map(fn ($number) => "w$number", $this->ints);
        $this->map = array_combine($this->words, $this->ints);
        $this->text = implode(' ', $this->words);
        [$this->box, $this->twin] = [new Box(2, $this->words), new Box(2, [...$this->words, 1])];
        $this->crate = new Crate();
        [$this->record, $this->recordTwin] = [(object) $this->map, (object) [...$this->map, 'w1' => 1]];
        $this->bag = new Bag();
        $this->bag->width = $this->record->width = $this->recordTwin->width = 1;
        $this->model = new Model();
        $this->closure = fn ($amount) => $amount + $size;
        [$this->word, $this->suit, $this->digits] = array_map(computed(...), ['w3', 'spades', '1234']);
        [$this->property, $this->method, $this->class] = array_map(computed(...), ['width', 'area', 'Crate']);
        [$this->function, $this->constant, $this->absent] = array_map(computed(...), ['add', 'SIDES', 'nothing']);
        [$this->staticMethod, $this->staticProperty] = array_map(computed(...), ['unit', 'made']);
        $this->pair = [$this->crate, $this->method];
        $this->serialized = serialize(array_map(fn ($width) => new Crate($width), $this->ints));
        $this->weak = new WeakMap();
        $this->fiber = new Fiber(function () {
            while (true) {
                Fiber::suspend(1);
            }
        });
        $this->fiber->start();
    }
}

function property_cases(): array
{
    return [
        'property' => fn ($in) => $in->box->width,
        'property, computed' => fn ($in) => $in->box->{$in->property},
        'property write' => fn ($in) => $in->crate->width = 1,
        'property write, computed' => fn ($in) => $in->crate->{$in->property} = 1,
        'property isset, computed' => fn ($in) => isset($in->box->{$in->property}, $in->box->{$in->absent}),
        'property hook' => fn ($in) => $in->box->double,
        'undeclared property' => fn ($in) => $in->bag->width,
        'undeclared property, computed' => fn ($in) => $in->bag->{$in->property},
        'undeclared property write' => fn ($in) => $in->bag->width = 2,
        'undeclared property isset' => fn ($in) => isset($in->bag->nothing),
        'stdClass property' => fn ($in) => $in->record->w2,
        'stdClass property, computed' => fn ($in) => $in->record->{$in->word},
        'stdClass property update' => fn ($in) => $in->record->w2 *= 1,
        'stdClass filling' => function ($in) {
            $record = new stdClass();
            $record->id = $in->size;
            $record->name = $in->word;
            $record->{$in->property} = 3;
            return $record;
        },
        'static property' => fn ($in) => ++Box::$made,
        'static property, computed' => fn ($in) => $in->class::${$in->staticProperty},
        '__get' => fn ($in) => $in->model->width,
        '__get, computed' => fn ($in) => $in->model->{$in->property},
        '__set' => fn ($in) => $in->model->width = 1,
        '__set, computed' => fn ($in) => $in->model->{$in->property} = 1,
        '__isset' => fn ($in) => $in->model->width ?? 0,
        'property_exists' => fn ($in) => property_exists($in->box, $in->property),
        'get_object_vars' => fn ($in) => [get_object_vars($in->box), get_object_vars($in->record)],
        'foreach over an object' => fn ($in) => total($in->record) + total($in->crate),
    ];
}

function call_cases(): array
{
    return [
        'function' => fn ($in) => add($in->size),
        'function, computed' => fn ($in) => ($in->function)($in->size),
        'method' => fn ($in) => $in->crate->area(),
        'method, computed' => fn ($in) => $in->crate->{$in->method}(),
        'method, concatenated' => fn ($in) => $in->crate->{'ar' . substr($in->method, 2)}(),
        'static method' => fn ($in) => Crate::unit(),
        'static method, computed' => fn ($in) => $in->class::{$in->staticMethod}(),
        '__call' => fn ($in) => $in->model->where(1, 2),
        '__call, computed' => fn ($in) => $in->model->{$in->method}(1, 2),
        '__callStatic' => fn ($in) => Model::where(1, 2),
        '__callStatic, computed' => fn ($in) => Model::{$in->method}(1, 2),
        '__invoke' => fn ($in) => ($in->box)(1),
        'closure call' => fn ($in) => ($in->closure)(1),
        'closure creation' => fn ($in) => fn () => $in,
        'closure binding' => fn ($in) => $in->closure->bindTo($in->box, Box::class),
        'Closure::call' => fn ($in) => $in->closure->call($in->box, 1),
        'Closure::fromCallable' => fn ($in) => Closure::fromCallable($in->pair),
        'first-class callable' => fn ($in) => $in->crate->area(...),
        'array callable' => fn ($in) => ($in->pair)(),
        'call_user_func, method' => fn ($in) => call_user_func($in->pair),
        'call_user_func, static' => fn ($in) => call_user_func([$in->class, $in->staticMethod]),
        'call_user_func, qualified' => fn ($in) => call_user_func("$in->class::unit"),
        'call_user_func_array, list' => fn ($in) => call_user_func_array($in->function, [1, $in->size]),
        'array_map, by name' => fn ($in) => array_map($in->function, $in->ints),
        'array_map, builtin' => fn ($in) => array_map('ucfirst', $in->words),
        'array_map, method' => fn ($in) => array_map([$in->crate, '__invoke'], $in->ints),
        'array_map, two arrays' => fn ($in) => array_map('add', $in->ints, $in->ints),
        'usort, by name' => function ($in) {
            $words = $in->words;
            usort($words, 'strcmp');
            return $words;
        },
        'is_callable' => fn ($in) => is_callable($in->pair) && is_callable($in->function),
        'method_exists' => fn ($in) => method_exists($in->crate, 'area') && !method_exists($in->crate, 'nothing'),
        'method_exists, computed' => fn ($in) => method_exists($in->crate, $in->method),
        'function_exists, computed' => fn ($in) => function_exists($in->function),
        'variadic' => fn ($in) => gather($in->size, 2, 3),
        'unpacking' => fn ($in) => gather(...$in->words),
        'named arguments' => fn ($in) => ($in->function)(right: 2, left: $in->size),
        'func_get_args' => fn ($in) => arguments($in->size, 2, 3),
        'by reference' => fn ($in) => bump($in->bag->width),
        'static variable' => fn ($in) => next_id(),
    ];
}

function class_cases(): array
{
    return [
        'new' => fn ($in) => new Crate($in->size),
        'new, computed' => fn ($in) => new $in->class($in->size),
        'destructor' => fn ($in) => new Lock(),
        'clone' => fn ($in) => [clone $in->box, clone $in->record],
        'instanceof' => fn ($in) => $in->crate instanceof Shape,
        'instanceof, computed' => fn ($in) => $in->crate instanceof $in->class,
        'is_a' => fn ($in) => is_a($in->crate, $in->class) && is_subclass_of($in->class, Shape::class),
        'class_exists, computed' => fn ($in) => class_exists($in->class),
        'class_implements' => fn ($in) => [class_implements($in->crate), class_parents($in->crate)],
        'get_class' => fn ($in) => [get_class($in->crate), get_parent_class($in->crate), get_debug_type($in->box)],
        'get_class_methods' => fn ($in) => get_class_methods($in->crate),
        'class constant' => fn ($in) => $in->crate::SIDES,
        'class constant, computed' => fn ($in) => $in->class::{$in->constant},
        'constant, computed' => fn ($in) => defined("$in->class::SIDES") ? constant("$in->class::SIDES") : LIMIT,
        'enum' => fn ($in) => [Suit::from($in->suit)->name, Suit::tryFrom($in->word), Suit::cases()],
        'objects ==' => fn ($in) => [$in->box == $in->twin, $in->record == $in->recordTwin],
        'object to array' => fn ($in) => [(array) $in->box, (array) $in->record],
        'array to object' => fn ($in) => (object) $in->map,
        '__toString' => fn ($in) => "a $in->box",
        'Countable' => fn ($in) => count($in->box),
        'ArrayAccess' => fn ($in) => $in->model['width'] = $in->model[$in->property] ?? 0,
        'IteratorAggregate' => fn ($in) => total($in->model),
        'serialize, objects' => fn ($in) => serialize([$in->box, $in->crate, $in->record]),
        'unserialize, objects' => fn ($in) => unserialize($in->serialized),
        'spl_object_id' => fn ($in) => [spl_object_id($in->box), spl_object_hash($in->box)],
        'WeakMap' => fn ($in) => $in->weak[new Bag()] = $in->weak[$in->box] ?? 1,
        'WeakReference' => fn ($in) => WeakReference::create($in->box)->get(),
        'cycle' => function ($in) {
            $bag = new Bag();
            return $bag->self = $bag;
        },
    ];
}

function value_cases(): array
{
    return [
        'element, computed' => fn ($in) => $in->map[$in->word] + ($in->map[$in->absent] ?? 0),
        'element, concatenated' => fn ($in) => $in->map["w$in->size"],
        'record' => fn ($in) => ['id' => $in->size, 'name' => $in->word, $in->property => 1],
        'copy on write' => function ($in) {
            $map = $in->map;
            $map['extra'] = 1;
            unset($map['w1']);
            return $map;
        },
        'array spread' => fn ($in) => [[...$in->words, 1], [...$in->map, 'extra' => 1]],
        'array union' => fn ($in) => ['w1' => 0] + $in->map,
        'arrays ==' => fn ($in) => (array) $in->record == (array) $in->recordTwin,
        'destructuring' => function ($in) {
            [[$first, $second], ['w1' => $third]] = [$in->ints, $in->map];
            return $first + $second + $third;
        },
        'foreach by reference' => function ($in) {
            $map = $in->map;
            foreach ($map as &$value) {
                $value++;
            }
            return $map;
        },
        'compact and extract' => function ($in) {
            extract(['width' => $in->size, 'label' => $in->word]);
            return compact('width', 'label');
        },
        'variable, computed' => function ($in) {
            $width = 1;
            return ${$in->property};
        },
        'global' => function ($in) {
            global $counter;
            return ++$counter;
        },
        'interpolation' => fn ($in) => "$in->word: $in->size of $in->text",
        'numeric string' => fn ($in) => $in->digits * 2 + (int) $in->digits + ($in->digits == '1234.0'),
        'float to string' => fn ($in) => (string) ($in->size / 7),
        'string offset' => fn ($in) => $in->text[1] . $in->text[-1],
        'match' => fn ($in) => match ($in->suit) {
            'clubs' => 1, 'diamonds' => 2, 'hearts' => 3, 'spades' => 4,
        },
        'generator' => fn ($in) => total(each_of($in->map)),
        'yield from' => fn ($in) => total(delegate($in->map)),
        'iterator_to_array' => fn ($in) => iterator_to_array(each_of($in->map)),
        'Fiber' => fn ($in) => $in->fiber->resume(),
        'exception' => function ($in) {
            try {
                return attempt(min($in->size, 20));
            } catch (RuntimeException $error) {
                return $error->getMessage();
            }
        },
        'debug_backtrace' => fn ($in) => debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 2),
        'silenced warning' => fn ($in) => @$in->map[$in->absent] . @$in->box->nothing,
        'silenced deprecation' => fn ($in) => @trigger_error($in->word, E_USER_DEPRECATED),
        'error handler' => function ($in) {
            set_error_handler(fn () => true);
            $value = $in->map[$in->absent];
            restore_error_handler();
            return $value;
        },
        'output buffer' => function ($in) {
            ob_start();
            echo $in->text, $in->size;
            return ob_get_clean();
        },
    ];
}

time_cases([...property_cases(), ...call_cases(), ...class_cases(), ...value_cases()], new Input(4), new Input(1000));
