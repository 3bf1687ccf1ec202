<?php
// Records of the domain name system. The C library asks the servers of /etc/resolv.conf.

/** Reads an answer, in the format of RFC 1035. */
#[Internal]
final class __DnsMessage
{
    /** By number on the wire: the name, the flag, and each field with the letter of its format. */
    public const array TYPES = [
        1 => ['A', DNS_A, ['ip' => 'a']],
        2 => ['NS', DNS_NS, ['target' => 'd']],
        5 => ['CNAME', DNS_CNAME, ['target' => 'd']],
        6 => ['SOA', DNS_SOA, [
            'mname' => 'd', 'rname' => 'd', 'serial' => 'N', 'refresh' => 'N', 'retry' => 'N', 'expire' => 'N',
            'minimum-ttl' => 'N',
        ]],
        12 => ['PTR', DNS_PTR, ['target' => 'd']],
        13 => ['HINFO', DNS_HINFO, ['cpu' => 's', 'os' => 's']],
        15 => ['MX', DNS_MX, ['pri' => 'n', 'target' => 'd']],
        16 => ['TXT', DNS_TXT, ['txt' => '', 'entries' => 'l']],
        28 => ['AAAA', DNS_AAAA, ['ipv6' => 'a']],
        33 => ['SRV', DNS_SRV, ['pri' => 'n', 'weight' => 'n', 'port' => 'n', 'target' => 'd']],
        35 => ['NAPTR', DNS_NAPTR, [
            'order' => 'n', 'pref' => 'n', 'flags' => 's', 'services' => 's', 'regex' => 's', 'replacement' => 'd',
        ]],
        257 => ['CAA', DNS_CAA, ['flags' => 'C', 'tag' => 's', 'value' => 'r']],
    ];
    public const int ANY = 255;
    public const int PTR = 12;
    public const int MX = 15;

    private int $at = 4;

    public function __construct(private string $bytes) {}

    /** The answers of the wanted type, the authorities and the additional records, or null if it is malformed. */
    public function sections(int $wanted, bool $isRaw): ?array
    {
        try {
            $counts = [$this->field('n'), $this->field('n'), $this->field('n'), $this->field('n')];
            for ($questions = array_shift($counts); $questions > 0; $questions--) {
                $this->field('d');
                $this->take(4);
            }
            $sections = [[], [], []];
            foreach ($counts as $index => $count) {
                while ($count-- > 0) {
                    $sections[$index][] = $this->record($index === 0 ? $wanted : self::ANY, $isRaw);
                }
            }
            return array_map(fn (array $records): array => array_values(array_filter($records)), $sections);
        } catch (LengthException) {
            return null;
        }
    }

    private function record(int $wanted, bool $isRaw): ?array
    {
        [$host, $type, , $lifetime, $length] = array_map($this->field(...), ['d', 'n', 'n', 'N', 'n']);
        $end = $this->at + $length;
        $record = ['host' => $host, 'class' => 'IN', 'ttl' => $lifetime];
        if ($length === 0 || ($wanted !== self::ANY && $type !== $wanted) || !($isRaw || isset(self::TYPES[$type]))) {
            $record = null;
        } elseif ($isRaw) {
            $record += ['type' => $type, 'data' => $this->take($length)];
        } else {
            $record += ['type' => self::TYPES[$type][0]];
            $record += array_map(fn (string $format): mixed => $this->field($format, $end), self::TYPES[$type][2]);
            $record = isset($record['entries']) ? [...$record, 'txt' => implode($record['entries'])] : $record;
        }
        $this->at = $end;
        return $record;
    }

    /** A number as unpack() names it, a domain, a string, a list of them, or the rest as an address or as it is. */
    private function field(string $format, int $end = 0): mixed
    {
        for ($strings = []; $format === 'l' && $this->at < $end;) {
            $strings[] = $this->field('s');
        }
        return match ($format) {
            'C', 'n', 'N' => unpack($format, $this->take(['C' => 1, 'n' => 2, 'N' => 4][$format]))[1],
            'd' => __expand_domain($this->bytes, $this->at, $this->at) ?? throw new LengthException(),
            's' => $this->take($this->field('C')),
            'l' => array_values(array_diff($strings, [''])),
            'a' => inet_ntop($this->take($end - $this->at)) ?: throw new LengthException(),
            'r' => $this->take($end - $this->at),
            '' => '',
        };
    }

    private function take(int $length): string
    {
        $bytes = substr($this->bytes, $this->at, $length);
        $this->at += $length;
        return strlen($bytes) === $length ? $bytes : throw new LengthException();
    }
}

function dns_get_record(
    string $hostname,
    int $type = DNS_ANY,
    &$authoritative_name_servers = null,
    &$additional_records = null,
    bool $raw = false,
): array|false {
    __check_path(1, $hostname);
    $records = $authoritative_name_servers = $additional_records = [];
    if ($raw ? $type < 1 || $type > 0xffff : ($type & ~DNS_ALL) !== 0 && $type !== DNS_ANY) {
        $rule = $raw ? 'between 1 and 65535 when argument #5 ($raw) is true' : 'a DNS_* constant';
        throw new ValueError(__argument(2, "must be $rule"));
    }
    $numbers = array_keys(array_filter(__DnsMessage::TYPES, fn (array $facts): bool => ($facts[1] & $type) !== 0));
    $numbers = $raw ? [$type] : ($type === DNS_ANY ? [__DnsMessage::ANY] : $numbers);
    // For the other two sections, PHP also asks for everything.
    $asksMore = func_num_args() > 2 && !$raw && $type !== DNS_ANY;
    foreach ($asksMore ? [...$numbers, __DnsMessage::ANY] : $numbers as $index => $number) {
        $answer = __query_dns($hostname, $number);
        $sections = is_string($answer) ? new __DnsMessage($answer)->sections($number, $raw) : [[], [], []];
        if ($sections === null || $answer === 2 || $answer === 3) {
            return __warn(match ($answer) {
                2 => 'A temporary server error occurred.',
                3 => 'An unexpected server failure occurred.',
                default => 'Unable to parse DNS data received',
            });
        }
        array_push($records, ...(isset($numbers[$index]) ? $sections[0] : []));
        array_push($authoritative_name_servers, ...$sections[1]);
        array_push($additional_records, ...$sections[2]);
    }
    return $records;
}

function dns_check_record(string $hostname, string $type = "MX"): bool
{
    __check_path(1, $hostname);
    if ($hostname === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    $numbers = array_combine(array_column(__DnsMessage::TYPES, 0), array_keys(__DnsMessage::TYPES));
    $number = ($numbers + ['ANY' => __DnsMessage::ANY, 'A6' => 38])[strtoupper($type)]
        ?? throw new ValueError(__argument(2, 'must be a valid DNS record type'));
    return is_string(__query_dns($hostname, $number));
}

function checkdnsrr(string $hostname, string $type = "MX"): bool
{
    return dns_check_record($hostname, $type);
}

function dns_get_mx(string $hostname, &$hosts, &$weights = null): bool
{
    __check_path(1, $hostname);
    $records = __dns_answers($hostname, __DnsMessage::MX);
    $hosts = array_column($records, 'target');
    $weights = array_column($records, 'pri');
    return $records !== [];
}

function getmxrr(string $hostname, &$hosts, &$weights = null): bool
{
    return dns_get_mx($hostname, $hosts, $weights);
}

function gethostbyaddr(string $ip): string|false
{
    __check_path(1, $ip);
    $address = inet_pton($ip);
    if ($address === false) {
        return __warn('Address is not a valid IPv4 or IPv6 address');
    }
    $listed = array_find(__system_table('/etc/hosts'), fn (array $words): bool => inet_pton($words[0]) === $address);
    $name = strlen($address) === 4
        ? implode('.', unpack('C*', strrev($address))) . '.in-addr.arpa.'
        : implode('.', str_split(strrev(bin2hex($address)))) . '.ip6.arpa.';
    return $listed[1] ?? __dns_answers($name, __DnsMessage::PTR)[0]['target'] ?? $ip;
}

#[Internal]
function __dns_answers(string $name, int $type): array
{
    $answer = __query_dns($name, $type);
    return is_string($answer) ? new __DnsMessage($answer)->sections($type, false)[0] ?? [] : [];
}

/** The answer, or the value of h_errno: 1 for no such name, 2 to try again, 3 for a failure, 4 for no record. */
#[Internal, Native]
function __query_dns(string $name, int $type): string|int {}

/** Reads a name that may be compressed, and gives the offset after it. */
#[Internal, Native]
function __expand_domain(string $message, int $offset, &$next): ?string {}
