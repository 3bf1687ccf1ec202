<?php
// Transliteration. Each ID and each text of rules is compiled once.

#[NotSerializable]
class Transliterator
{
    public const int FORWARD = 0;
    public const int REVERSE = 1;

    public readonly string $id;
    #[Internal]
    public int $step = 0;
    #[Internal]
    public int $errorCode = 0;
    #[Internal]
    public string $errorMessage = '';

    final private function __construct() {}

    #[Tentative]
    public static function create(string $id, int $direction = Transliterator::FORWARD): ?Transliterator
    {
        static $compiled = [];
        if (!self::__accepts($id, 'id', $direction)) {
            return null;
        }
        $found = $compiled[$direction][$id] ??= self::__compileId($id, $direction === self::REVERSE);
        if ($found === null) {
            __IntlError::report(U_INVALID_ID, "unable to open ICU transliterator with id \"$id\"");
            return null;
        }
        return self::__of($found[0], $found[1]);
    }

    #[Tentative]
    public static function createFromRules(string $rules, int $direction = Transliterator::FORWARD): ?Transliterator
    {
        static $compiled = [];
        if (!self::__accepts($rules, 'rules', $direction)) {
            return null;
        }
        $step = $compiled[$direction][$rules] ??= new __RuleParser($rules, $direction === self::REVERSE)->parse();
        return self::__of('RulesTransPHP', $step);
    }

    #[Tentative]
    public function createInverse(): ?Transliterator
    {
        return self::create($this->id, self::REVERSE);
    }

    #[Tentative]
    public static function listIDs(): array|false
    {
        __IntlError::clear();
        return explode(' ', __transliterator_ids());
    }

    #[Tentative]
    public function transliterate(string $string, int $start = 0, int $end = -1): string|false
    {
        return $this->__apply($string, $start, $end, 2);
    }

    #[Tentative]
    public function getErrorCode(): int
    {
        return $this->errorCode;
    }

    #[Tentative]
    public function getErrorMessage(): string
    {
        return __IntlError::describe($this->errorCode, $this->errorMessage);
    }

    /** `position` is that of the argument `start`. Both offsets count UTF-16 code units. */
    #[Internal]
    public function __apply(string $string, int $start, int $end, int $position): string|false
    {
        __IntlError::clear();
        $this->errorCode = 0;
        if ($end < -1) {
            throw new ValueError(__argument($position + 1, 'must be greater than or equal to -1'));
        }
        if ($start < 0 || ($end !== -1 && $start > $end)) {
            throw new ValueError(__argument($position, $start < 0
                ? 'must be greater than or equal to 0'
                : 'must be less than or equal to argument #' . ($position + 1) . ' ($end)'));
        }
        if (!__is_valid_utf8($string)) {
            return $this->__fail(U_INVALID_CHAR_FOUND, 'String conversion of string to UTF-16 failed');
        }
        $from = __utf16_offset($string, $start);
        $to = $end === -1 ? strlen($string) : __utf16_offset($string, $end);
        if ($from < 0 || $to < 0) {
            $length = ~min($from, $to);
            return $this->__fail(
                U_ILLEGAL_ARGUMENT_ERROR,
                'Neither "start" nor the "end" arguments can exceed the number of UTF-16 code units '
                    . "(in this case, $length)",
            );
        }
        $changed = __transliterate($this->step, substr($string, $from, $to - $from))
            ?? throw new Error(__builtin_name() . '(): Transliterating Thai is not supported by php-native');
        return substr($string, 0, $from) . $changed . substr($string, $to);
    }

    #[Internal]
    private function __fail(int $code, string $problem): false
    {
        $this->errorCode = $code;
        $this->errorMessage = __builtin_name() . "(): $problem";
        return __IntlError::report($code, $problem);
    }

    #[Internal]
    private static function __accepts(string $text, string $what, int $direction): bool
    {
        __IntlError::clear();
        if ($direction !== self::FORWARD && $direction !== self::REVERSE) {
            throw new ValueError(__argument(2, 'must be either Transliterator::FORWARD or Transliterator::REVERSE'));
        }
        return __is_valid_utf8($text)
            || __IntlError::report(U_INVALID_CHAR_FOUND, "String conversion of $what to UTF-16 failed");
    }

    /** @return ?array{string, int} the ID as ICU spells it, and its step */
    #[Internal]
    private static function __compileId(string $id, bool $isReversed): ?array
    {
        $reader = new __RuleReader($id);
        $steps = new __RuleSteps($reader, $isReversed);
        do {
            $steps->readId(false);
        } while ($reader->accept(';') && $reader->peek() !== '');
        $step = $reader->peek() === '' ? $steps->finish() : null;
        return $step === null ? null : [$steps->id(), $step];
    }

    #[Internal]
    private static function __of(string $id, int $step): Transliterator
    {
        $transliterator = new Transliterator();
        $transliterator->id = $id;
        $transliterator->step = $step;
        return $transliterator;
    }
}

function transliterator_create(string $id, int $direction = Transliterator::FORWARD): ?Transliterator
{
    return Transliterator::create($id, $direction);
}

function transliterator_create_from_rules(string $rules, int $direction = Transliterator::FORWARD): ?Transliterator
{
    return Transliterator::createFromRules($rules, $direction);
}

function transliterator_list_ids(): array|false
{
    return Transliterator::listIDs();
}

function transliterator_create_inverse(Transliterator $transliterator): ?Transliterator
{
    return Transliterator::create($transliterator->id, Transliterator::REVERSE);
}

function transliterator_transliterate(
    Transliterator|string $transliterator,
    string $string,
    int $start = 0,
    int $end = -1,
): string|false {
    $found = is_string($transliterator) ? Transliterator::create($transliterator) : $transliterator;
    return $found === null
        ? __warn("Could not create transliterator with ID \"$transliterator\" (" . intl_get_error_message() . ')')
        : $found->__apply($string, $start, $end, 3);
}

function transliterator_get_error_code(Transliterator $transliterator): int
{
    return $transliterator->errorCode;
}

function transliterator_get_error_message(Transliterator $transliterator): string
{
    return __IntlError::describe($transliterator->errorCode, $transliterator->errorMessage);
}

#[Internal, Native, Leaf]
function __transliterate(int $step, string $text): ?string {}

#[Internal, Native, Leaf]
function __add_rule_node(int $kind, array $operands): int {}

/** By a transliterator's ID in lower case, ":" and a property, or "?" and a source or target that ICU has. */
#[Internal, Native, Leaf]
function __named_rule_node(string $name): ?int {}

#[Internal, Native, Leaf]
function __property_boundaries(string $name): ?array {}

#[Internal, Native, Pure]
function __transliterator_ids(): string {}
