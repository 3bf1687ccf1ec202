<?php
// The errors of the date classes, and what those classes share.

#[StrictProperties]
class DateError extends Error {}

#[StrictProperties]
class DateObjectError extends DateError {}

#[StrictProperties]
class DateRangeError extends DateError {}

#[StrictProperties]
class DateException extends Exception {}

#[StrictProperties]
class DateInvalidTimeZoneException extends DateException {}

#[StrictProperties]
class DateInvalidOperationException extends DateException {}

#[StrictProperties]
class DateMalformedStringException extends DateException {}

#[StrictProperties]
class DateMalformedIntervalStringException extends DateException {}

#[StrictProperties]
class DateMalformedPeriodStringException extends DateException {}

/** For a class whose `__state()` gives what it shows of itself, and whose `__load()` takes that back. */
#[Internal]
trait __DateObject
{
    public function __serialize(): array
    {
        return ($this->__state() ?: $this->__refuse()) + get_mangled_object_vars($this);
    }

    public function __unserialize(array $data): void
    {
        $this->__restore($data);
        $others = array_diff_key($data, self::__OWN_KEYS);
        if ($others) {
            __restore_properties($this, array_filter($others, is_string(...), ARRAY_FILTER_USE_KEY));
        }
    }

    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    #[Tentative]
    public function __wakeup(): void
    {
        $this->__restore(get_mangled_object_vars($this));
    }

    #[Tentative]
    public static function __set_state(array $array): self
    {
        $object = __new_unconstructed(self::class);
        $object->__restore($array);
        return $object;
    }

    #[Internal]
    public function __refuse(): never
    {
        $subject = static::class . (static::class === self::class ? '' : ' (inheriting ' . self::class . ')');
        throw new DateObjectError(
            "Object of type $subject has not been correctly initialized " .
                'by calling parent::__construct() in its constructor',
        );
    }

    #[Internal]
    private function __restore(array $data): void
    {
        if (!$this->__load($data)) {
            throw new Error('Invalid serialization data for ' . self::class . ' object');
        }
    }
}

/** A function warns where a method throws. */
#[Internal]
function __complain(Exception $problem): false
{
    $message = $problem->getMessage();
    $prefix = __builtin_name() . '(): ';
    return __warn(str_starts_with($message, $prefix) ? substr($message, strlen($prefix)) : $message);
}
