<?php
// What differs in a WebAssembly module: it has no processes, signals, users, network or second stack.

const PHP_OS = 'WASI';
const PHP_OS_FAMILY = 'Unknown';

#[Internal]
const __ABSENT_EXTENSIONS = [
    'curl' => true,
    'fileinfo' => true,
    'gmp' => true,
    'openssl' => true,
    'pcntl' => true,
    'pdo' => true,
    'pdo_sqlite' => true,
    'posix' => true,
    'sockets' => true,
    'sodium' => true,
    'sqlite3' => true,
    'zip' => true,
];

#[Internal]
const __ABSENT_NAMES = [
    'Fiber', 'ReflectionFiber',
    'exec', 'passthru', 'shell_exec', 'system', 'popen', 'pclose', 'mail',
    'proc_open', 'proc_close', 'proc_get_status', 'proc_nice', 'proc_terminate',
    'fsockopen', 'pfsockopen', 'stream_socket_accept', 'stream_socket_client', 'stream_socket_enable_crypto',
    'stream_socket_get_name', 'stream_socket_pair', 'stream_socket_recvfrom', 'stream_socket_sendto',
    'stream_socket_server', 'stream_socket_shutdown',
    'checkdnsrr', 'dns_check_record', 'dns_get_mx', 'dns_get_record', 'getmxrr',
    'gethostbyaddr', 'gethostbyname', 'gethostbynamel', 'net_get_interfaces',
    'openlog', 'closelog', 'syslog', 'ftok', 'getrusage', 'sys_getloadavg', 'strptime',
];
