<?php
// Kinds of file, limits and the system's parameters. Those that only Linux has keep its numbers elsewhere.

const POSIX_S_IFREG = 32768;
const POSIX_S_IFCHR = 8192;
const POSIX_S_IFBLK = 24576;
const POSIX_S_IFIFO = 4096;
const POSIX_S_IFSOCK = 49152;
const POSIX_RLIMIT_AS = __system_constant('RLIMIT_AS');
const POSIX_RLIMIT_CORE = 4;
const POSIX_RLIMIT_CPU = 0;
const POSIX_RLIMIT_DATA = 2;
const POSIX_RLIMIT_FSIZE = 1;
const POSIX_RLIMIT_LOCKS = 10;
const POSIX_RLIMIT_MEMLOCK = __system_constant('RLIMIT_MEMLOCK');
const POSIX_RLIMIT_MSGQUEUE = 12;
const POSIX_RLIMIT_NICE = 13;
const POSIX_RLIMIT_NOFILE = __system_constant('RLIMIT_NOFILE');
const POSIX_RLIMIT_NPROC = __system_constant('RLIMIT_NPROC');
const POSIX_RLIMIT_RSS = 5;
const POSIX_RLIMIT_RTPRIO = 14;
const POSIX_RLIMIT_RTTIME = 15;
const POSIX_RLIMIT_SIGPENDING = 11;
const POSIX_RLIMIT_STACK = 3;
const POSIX_RLIMIT_INFINITY = -1;
const POSIX_SC_ARG_MAX = __system_constant('_SC_ARG_MAX');
const POSIX_SC_CHILD_MAX = __system_constant('_SC_CHILD_MAX');
const POSIX_SC_CLK_TCK = __system_constant('_SC_CLK_TCK');
const POSIX_SC_PAGESIZE = __system_constant('_SC_PAGESIZE');
const POSIX_SC_NPROCESSORS_CONF = __system_constant('_SC_NPROCESSORS_CONF');
const POSIX_SC_NPROCESSORS_ONLN = __system_constant('_SC_NPROCESSORS_ONLN');
const POSIX_PC_LINK_MAX = __system_constant('_PC_LINK_MAX');
const POSIX_PC_MAX_CANON = __system_constant('_PC_MAX_CANON');
const POSIX_PC_MAX_INPUT = __system_constant('_PC_MAX_INPUT');
const POSIX_PC_NAME_MAX = __system_constant('_PC_NAME_MAX');
const POSIX_PC_PATH_MAX = __system_constant('_PC_PATH_MAX');
const POSIX_PC_PIPE_BUF = __system_constant('_PC_PIPE_BUF');
const POSIX_PC_CHOWN_RESTRICTED = __system_constant('_PC_CHOWN_RESTRICTED');
const POSIX_PC_NO_TRUNC = __system_constant('_PC_NO_TRUNC');
const POSIX_PC_ALLOC_SIZE_MIN = __system_constant('_PC_ALLOC_SIZE_MIN');
const POSIX_PC_SYMLINK_MAX = __system_constant('_PC_SYMLINK_MAX');
const POSIX_SC_OPEN_MAX = __system_constant('_SC_OPEN_MAX');

/** The name must be one of those in constants.c. */
#[Internal, Native, Pure]
function __system_constant(string $name): int {}
