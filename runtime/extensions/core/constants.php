<?php
// The constants of PHP's core: its version, its limits and the levels of errors.

const PHP_VERSION = '8.5.9';
const PHP_MAJOR_VERSION = 8;
const PHP_MINOR_VERSION = 5;
const PHP_RELEASE_VERSION = 9;
const PHP_EXTRA_VERSION = '';
const PHP_VERSION_ID = 80509;
const PHP_ZTS = false;
const PHP_DEBUG = false;
const ZEND_THREAD_SAFE = false;
const ZEND_DEBUG_BUILD = false;
const ZEND_VM_KIND = 'ZEND_VM_KIND_HYBRID';
const PHP_BUILD_DATE = 'Jul 30 2026 19:57:02';
const PHP_CLI_PROCESS_TITLE = true;
const PHP_SAPI = 'cli';
const PHP_OS = __os_name();
const PHP_OS_FAMILY = __os_name();
const PHP_BINARY = __php_binary();
const PHP_PREFIX = '/usr/local';
const PHP_BINDIR = '/usr/local/bin';
const PHP_SBINDIR = '/usr/local/sbin';
const PHP_MANDIR = '/usr/local/php/man';
const PHP_LIBDIR = '/usr/local/lib/php';
const PHP_DATADIR = '/usr/local/share/php';
const PHP_SYSCONFDIR = '/usr/local/etc';
const PHP_LOCALSTATEDIR = '/usr/local/var';
const PHP_CONFIG_FILE_PATH = '/usr/local/lib';
const PHP_CONFIG_FILE_SCAN_DIR = '';
const PHP_EXTENSION_DIR = '/usr/local/lib/php/extensions/no-debug-non-zts-20250925';
const PEAR_EXTENSION_DIR = PHP_EXTENSION_DIR;
const PEAR_INSTALL_DIR = '';
const PHP_SHLIB_SUFFIX = 'so';
const DEFAULT_INCLUDE_PATH = '.:';

const PHP_EOL = "\n";
const PHP_MAXPATHLEN = 4096;
const PHP_FD_SETSIZE = 1024;
const PHP_INT_MAX = 9223372036854775807;
const PHP_INT_MIN = -9223372036854775807 - 1;
const PHP_INT_SIZE = 8;
const PHP_FLOAT_DIG = 15;
const PHP_FLOAT_EPSILON = 2.220446049250313E-16;
const PHP_FLOAT_MAX = 1.7976931348623157E+308;
const PHP_FLOAT_MIN = 2.2250738585072014E-308;
const DIRECTORY_SEPARATOR = '/';
const PATH_SEPARATOR = ':';

const E_ERROR = 1;
const E_WARNING = 2;
const E_PARSE = 4;
const E_NOTICE = 8;
const E_CORE_ERROR = 16;
const E_CORE_WARNING = 32;
const E_COMPILE_ERROR = 64;
const E_COMPILE_WARNING = 128;
const E_USER_ERROR = 256;
const E_USER_WARNING = 512;
const E_USER_NOTICE = 1024;
#[Deprecated(since: '8.4', message: 'the error level was removed')]
const E_STRICT = 2048;
const E_RECOVERABLE_ERROR = 4096;
const E_DEPRECATED = 8192;
const E_USER_DEPRECATED = 16384;
const E_ALL = 30719;

const UPLOAD_ERR_OK = 0;
const UPLOAD_ERR_INI_SIZE = 1;
const UPLOAD_ERR_FORM_SIZE = 2;
const UPLOAD_ERR_PARTIAL = 3;
const UPLOAD_ERR_NO_FILE = 4;
const UPLOAD_ERR_NO_TMP_DIR = 6;
const UPLOAD_ERR_CANT_WRITE = 7;
const UPLOAD_ERR_EXTENSION = 8;
