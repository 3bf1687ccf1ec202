<?php
// What PHP on Windows has in place of the constants of POSIX systems, and what it does not have at all.

// libmagic needs POSIX, and GMP's integers are as wide as C's `long`, which has 32 bits here.
#[Internal]
const __ABSENT_EXTENSIONS = ['fileinfo' => true, 'gmp' => true, 'pcntl' => true, 'posix' => true];

#[Internal]
const __ABSENT_NAMES = [
    'chroot', 'lchgrp', 'lchown', 'nl_langinfo', 'strptime', 'sys_getloadavg',
    'LC_MESSAGES', 'LOG_LOCAL0', 'LOG_LOCAL1', 'LOG_LOCAL2', 'LOG_LOCAL3', 'LOG_LOCAL4', 'LOG_LOCAL5', 'LOG_LOCAL6',
    'LOG_LOCAL7',
];

const PHP_OS = 'WINNT';
const PHP_OS_FAMILY = 'Windows';
const PHP_EOL = "\r\n";
const PHP_MAXPATHLEN = 2048;
const PHP_SHLIB_SUFFIX = 'dll';
const DIRECTORY_SEPARATOR = '\\';
const PATH_SEPARATOR = ';';
const DEFAULT_INCLUDE_PATH = '.;C:\php\pear';
const PHP_PREFIX = 'C:\php';
const PHP_BINDIR = 'C:\php';
const PHP_LIBDIR = 'C:\php';
const PHP_DATADIR = 'C:\php';
const PHP_SYSCONFDIR = 'C:\php';
const PHP_LOCALSTATEDIR = 'C:\php';
const PHP_CONFIG_FILE_PATH = '';
const PHP_EXTENSION_DIR = 'C:\php\ext';
const PEAR_INSTALL_DIR = 'C:\php\pear';

#[Internal, Native, Leaf]
function __windows_version(int $field): int {}

const PHP_WINDOWS_VERSION_MAJOR = __windows_version(0);
const PHP_WINDOWS_VERSION_MINOR = __windows_version(1);
const PHP_WINDOWS_VERSION_BUILD = __windows_version(2);
const PHP_WINDOWS_VERSION_PLATFORM = __windows_version(3);
const PHP_WINDOWS_VERSION_SP_MAJOR = __windows_version(4);
const PHP_WINDOWS_VERSION_SP_MINOR = __windows_version(5);
const PHP_WINDOWS_VERSION_SUITEMASK = __windows_version(6);
const PHP_WINDOWS_VERSION_PRODUCTTYPE = __windows_version(7);
const PHP_WINDOWS_NT_WORKSTATION = 1;
const PHP_WINDOWS_NT_DOMAIN_CONTROLLER = 2;
const PHP_WINDOWS_NT_SERVER = 3;
