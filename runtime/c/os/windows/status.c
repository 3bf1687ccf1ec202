// What is known about a path, as PHP reports it on Windows.
#include "handles.h"

#include <limits.h>
#include <os_traits.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static HANDLE open_to_look(const char *path, bool follows_links) {
    DWORD flags = FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    return CreateFileW(wide_path(path), FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING, flags, NULL);
}

static int64_t seconds_of(FILETIME time) { return (ticks_of(time) - TICKS_BEFORE_1970) / TICKS_PER_SECOND; }

// Other reparse points, such as files that a cloud service holds, are what they seem.
static bool is_link(HANDLE file) {
    FILE_ATTRIBUTE_TAG_INFO info;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info) &&
           info.ReparseTag == IO_REPARSE_TAG_SYMLINK;
}

static int describe(HANDLE file, struct stat *status) {
    *status = (struct stat){.st_nlink = 1, .st_blksize = -1, .st_blocks = -1};
    DWORD type = GetFileType(file);
    if (type != FILE_TYPE_DISK) return status->st_mode = (type == FILE_TYPE_PIPE ? S_IFIFO : S_IFCHR) | 0666, 0;
    BY_HANDLE_FILE_INFORMATION info;
    if (!GetFileInformationByHandle(file, &info)) return fail();
    DWORD attributes = info.dwFileAttributes;
    status->st_mode = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) && is_link(file) ? S_IFLNK
                      : attributes & FILE_ATTRIBUTE_DIRECTORY                      ? S_IFDIR | 0111
                                                                                   : S_IFREG;
    status->st_mode |= attributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666;
    status->st_dev = info.dwVolumeSerialNumber;
    status->st_ino = (int64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow;
    status->st_nlink = info.nNumberOfLinks;
    status->st_size = (int64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
    status->st_atime = seconds_of(info.ftLastAccessTime);
    status->st_mtime = seconds_of(info.ftLastWriteTime);
    status->st_ctime = seconds_of(info.ftCreationTime);
    return 0;
}

int windows_fstat(int descriptor, struct stat *status) {
    const Descriptor *entry = descriptor_at(descriptor);
    if (!entry || describe(entry->handle, status)) return -1;
    if (entry->kind == KIND_SOCKET) status->st_mode = S_IFSOCK | 0666;
    return 0;
}

static bool names_program(const char *path) {
    const char *ending = strrchr(path, '.') ?: "";
    return !_stricmp(ending, ".exe") || !_stricmp(ending, ".com") || !_stricmp(ending, ".bat") ||
           !_stricmp(ending, ".cmd");
}

static int describe_path(const char *path, bool follows_links, struct stat *status) {
    HANDLE file = open_to_look(path, follows_links);
    if (file == INVALID_HANDLE_VALUE) return fail();
    int result = describe(file, status);
    CloseHandle(file);
    if (S_ISREG(status->st_mode) && names_program(path)) status->st_mode |= 0111;
    return result;
}

int windows_stat(const char *path, struct stat *status) { return describe_path(path, true, status); }
int windows_lstat(const char *path, struct stat *status) { return describe_path(path, false, status); }

// Only opening it tells what the file's access list allows. That another program holds it does not count.
int windows_access(const char *path, int mode) {
    const wchar_t *wide = wide_path(path);
    if (mode & X_OK) return GetBinaryTypeW(wide, &(DWORD){0}) ? 0 : fail_with(EACCES);
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES) return fail();
    if (!mode && !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) return 0;
    bool is_read_only = (attributes & FILE_ATTRIBUTE_READONLY) && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
    if ((mode & W_OK) && is_read_only) return fail_with(EACCES);
    DWORD access = (mode & R_OK ? FILE_READ_DATA : 0) | (mode & W_OK ? FILE_WRITE_DATA : 0);
    HANDLE file = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return outcome(GetLastError() == ERROR_SHARING_VIOLATION);
    CloseHandle(file);
    return 0;
}

// Takes off the prefix that allows a long path.
static char *plain_path(char *into, size_t size, wchar_t *path) {
    if (!wcsncmp(path, L"\\\\?\\UNC\\", 8)) *(path += 6) = '\\';
    else if (!wcsncmp(path, L"\\\\?\\", 4) && path[4] && path[5] == ':') path += 4;
    return narrow_into(into, size, path) ? into : NULL;
}

static wchar_t found[LONGEST_PATH];

char *windows_realpath(const char *path, char *resolved) {
    HANDLE file = open_to_look(path, true);
    if (file == INVALID_HANDLE_VALUE) return fail(), NULL;
    // The drivers of some virtual disks cannot tell.
    if (!GetFinalPathNameByHandleW(file, found, LONGEST_PATH, VOLUME_NAME_DOS)) wcscpy(found, wide_path(path));
    CloseHandle(file);
    return plain_path(resolved, PATH_MAX, found);
}

// As in PHP, this gives where the path leads in the end, also if it is no link.
ssize_t windows_readlink(const char *path, char *into, size_t size) {
    char resolved[PATH_MAX];
    if (!windows_realpath(path, resolved)) return -1;
    size = min(size, strlen(resolved));
    memcpy(into, resolved, size);
    return size;
}

char *windows_getcwd(char *into, size_t size) {
    return outcome(GetCurrentDirectoryW(LONGEST_PATH, found)) ? NULL : plain_path(into, size, found);
}

int windows_chdir(const char *path) { return outcome(SetCurrentDirectoryW(wide_path(path))); }

const char *os_temporary_folder(void) {
    static char folder[PATH_MAX];
    DWORD length = GetTempPathW(LONGEST_PATH, found);
    found[length ? length - 1 : 0] = 0;
    return plain_path(folder, sizeof folder, found) ?: ".";
}

const char *os_executable_path(char *into, UNUSED const char *command) {
    char started[PATH_MAX] = "";
    GetModuleFileNameW(NULL, found, LONGEST_PATH);
    plain_path(started, sizeof started, found);
    return windows_realpath(started, into) ?: strcpy(into, started);
}

int windows_statvfs(const char *path, struct statvfs *disk) {
    ULARGE_INTEGER available, total;
    if (!GetDiskFreeSpaceExW(wide_path(path), &available, &total, NULL)) return fail();
    *disk = (struct statvfs){.f_frsize = 1, .f_blocks = total.QuadPart, .f_bavail = available.QuadPart};
    return 0;
}
