// Windows' errors as errno.
#include "win32.h"

int fail_with(int number) {
    errno = number;
    return -1;
}

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_FILENAME_EXCED_RANGE: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_DELETE_PENDING:
    case ERROR_WRITE_PROTECT:
    case ERROR_CURRENT_DIRECTORY:
    case ERROR_PRIVILEGE_NOT_HELD: return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_NOT_SAME_DEVICE: return EXDEV;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: return EPIPE;
    case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
    case ERROR_OPERATION_ABORTED: return EINTR;
    case ERROR_NOT_SUPPORTED: return ENOSYS;
    case WSAEWOULDBLOCK: return EAGAIN;
    default: return error >= WSABASEERR ? (int)error : EINVAL;
    }
}

int fail(void) { return fail_with(errno_of(GetLastError())); }

char *windows_strerror(int number) {
    static char message[1024];
    wchar_t wide[256] = L"Unknown error";
    if (number < WSABASEERR) return narrow_into(message, sizeof message, _wcserror(number)), message;
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, number, 0, wide,
                                  ARRAYSIZE(wide), NULL);
    while (length && wcschr(L" .\r\n", wide[length - 1])) wide[--length] = 0;
    narrow_into(message, sizeof message, wide);
    return message;
}
