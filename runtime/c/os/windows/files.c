// Opening, making, changing and removing files.
#include "handles.h"

#include <fcntl.h>
#include <limits.h>
#include <os_traits.h>
#include <stdarg.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static int creation_mask;

int windows_umask(int mask) {
    int previous = creation_mask;
    creation_mask = mask & 0600;
    return previous;
}

int windows_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    bool is_read_only = (flags & O_CREAT) && !(va_arg(rest, int) & ~creation_mask & 0200);
    va_end(rest);
    DWORD access = (flags & O_WRONLY ? 0 : GENERIC_READ) | (flags & (O_WRONLY | O_RDWR) ? GENERIC_WRITE : 0);
    DWORD creation = flags & O_EXCL ? CREATE_NEW : flags & O_CREAT ? OPEN_ALWAYS : OPEN_EXISTING;
    HANDLE file = CreateFileW(wide_path(path), access | FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, creation,
                              is_read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL, NULL);
    int descriptor = descriptor_for(file, flags);
    // CREATE_ALWAYS would refuse a hidden file.
    if (descriptor < 0 || !(flags & O_TRUNC) || descriptor_at(descriptor)->kind != KIND_FILE) return descriptor;
    if (!windows_ftruncate(descriptor, 0)) return descriptor;
    windows_close(descriptor);
    return fail_with(EACCES);
}

// The C library stops the program at a letter of the mode that it does not know, such as the `e` of close-on-exec.
FILE *windows_fopen(const char *path, const char *mode) {
    return _wfopen(wide_path(path), (wchar_t[]){mode[0], 'b', 'N', strchr(mode, '+') ? '+' : 0, 0});
}

static bool is_folder(DWORD attributes) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

// As in PHP, being read-only does not keep a file.
int windows_unlink(const char *path) {
    const wchar_t *wide = wide_path(path);
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES) return fail();
    if (is_folder(attributes)) return fail_with(EISDIR);
    bool is_read_only = attributes & FILE_ATTRIBUTE_READONLY;
    if (is_read_only) SetFileAttributesW(wide, attributes & ~FILE_ATTRIBUTE_READONLY);
    int result = outcome(DeleteFileW(wide));
    if (result && is_read_only) SetFileAttributesW(wide, attributes);
    return result;
}

int windows_rmdir(const char *path) { return outcome(RemoveDirectoryW(wide_path(path))); }

int windows_remove(const char *path) {
    return is_folder(GetFileAttributesW(wide_path(path))) ? windows_rmdir(path) : windows_unlink(path);
}

int windows_mkdir(const char *path, UNUSED int mode) { return outcome(CreateDirectoryW(wide_path(path), NULL)); }

int windows_rename(const char *from, const char *to) {
    return outcome(MoveFileExW(wide_path(from), wide_path(to), MOVEFILE_REPLACE_EXISTING | MOVEFILE_COPY_ALLOWED));
}

int windows_link(const char *target, const char *path) {
    return outcome(CreateHardLinkW(wide_path(path), wide_path(target), NULL));
}

// A link says whether it is to a folder, so its target must exist.
int windows_symlink(const char *target, const char *path) {
    char from_link[2 * PATH_MAX];
    int folder = os_volume_length(target) || os_is_separator(target[0]) ? 0 : strlen(path);
    while (folder && !os_is_separator(path[folder - 1])) folder--;
    snprintf(from_link, sizeof from_link, "%.*s%s", folder, path, target);
    DWORD attributes = GetFileAttributesW(wide_path(from_link));
    if (attributes == INVALID_FILE_ATTRIBUTES) return fail();
    wchar_t *text = wide_from(target, -1);
    for (wchar_t *slash = text; (slash = wcschr(slash, '/'));) *slash = '\\';
    DWORD kind = is_folder(attributes) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
    const wchar_t *link = wide_path(path);
    int result = outcome(CreateSymbolicLinkW(link, text, kind | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE));
    free(text);
    // Wine says that it has made one.
    return result ?: GetFileAttributesW(link) == INVALID_FILE_ATTRIBUTES ? fail_with(ENOSYS) : 0;
}

int windows_chmod(const char *path, int mode) {
    const wchar_t *wide = wide_path(path);
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES) return fail();
    attributes = mode & 0200 ? attributes & ~FILE_ATTRIBUTE_READONLY : attributes | FILE_ATTRIBUTE_READONLY;
    return outcome(SetFileAttributesW(wide, attributes ?: FILE_ATTRIBUTE_NORMAL));
}

int windows_chown(UNUSED const char *path, UNUSED int user, UNUSED int group) { return fail_with(ENOSYS); }
int windows_lchown(UNUSED const char *path, UNUSED int user, UNUSED int group) { return fail_with(ENOSYS); }
int windows_mkfifo(UNUSED const char *path, UNUSED int mode) { return fail_with(ENOSYS); }

int windows_utimensat(UNUSED int folder, const char *path, const struct timespec times[2], UNUSED int flags) {
    FILETIME stamps[2];
    for (int index = 0; index < 2; index++) {
        int64_t ticks = times ? times[index].tv_sec * TICKS_PER_SECOND + TICKS_BEFORE_1970 : 0;
        stamps[index] = (FILETIME){ticks, ticks >> 32};
        if (!times) GetSystemTimeAsFileTime(&stamps[index]);
    }
    HANDLE file = CreateFileW(wide_path(path), FILE_WRITE_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return fail();
    int result = outcome(SetFileTime(file, NULL, &stamps[0], &stamps[1]));
    CloseHandle(file);
    return result;
}

// Fills in the six X at the end until `create` finds the name free.
static int create_unique(char *pattern, int (*create)(const char *path, int mode)) {
    enum { LETTERS = 6, ATTEMPTS = 100 };
    char *letters = pattern + strlen(pattern) - LETTERS;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        unsigned char random[LETTERS];
        if (windows_getentropy(random, LETTERS)) return -1;
        for (int at = 0; at < LETTERS; at++) letters[at] = "0123456789abcdefghijklmnopqrstuv"[random[at] % 32];
        int result = create(pattern, 0600);
        if (result >= 0 || errno != EEXIST) return result;
    }
    return -1;
}

static int create_file(const char *path, int mode) { return windows_open(path, O_RDWR | O_CREAT | O_EXCL, mode); }

int windows_mkstemp(char *pattern) { return create_unique(pattern, create_file); }
int windows_mkostemp(char *pattern, UNUSED int flags) { return windows_mkstemp(pattern); }
char *windows_mkdtemp(char *pattern) { return create_unique(pattern, windows_mkdir) ? NULL : pattern; }
