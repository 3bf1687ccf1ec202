<?php

declare(strict_types=1);

namespace LogReport;

enum Outcome: string
{
    case Success = 'success';
    case Redirect = 'redirect';
    case ClientError = 'client error';
    case ServerError = 'server error';

    public static function ofStatus(int $status): self
    {
        return match (intdiv($status, 100)) {
            3 => self::Redirect,
            4 => self::ClientError,
            5 => self::ServerError,
            default => self::Success,
        };
    }

    public function isFailure(): bool
    {
        return $this === self::ClientError || $this === self::ServerError;
    }
}
