// Listing folders.
#include "win32.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>

struct Listing {
    HANDLE search;
    WIN32_FIND_DATAW next;
    bool has_next;
    struct dirent entry;
};

DIR *windows_opendir(const char *path) {
    static wchar_t pattern[LONGEST_PATH + 16];
    size_t length = wcslen(wcscpy(pattern, wide_path(path)));
    DWORD attributes = GetFileAttributesW(pattern);
    if (attributes == INVALID_FILE_ATTRIBUTES) return fail(), NULL;
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) return fail_with(ENOTDIR), NULL;
    wcscpy(pattern + length - (pattern[length - 1] == '\\'), L"\\*");
    DIR *folder = malloc(sizeof *folder);
    if (!folder) return NULL;
    folder->search = FindFirstFileExW(pattern, FindExInfoBasic, &folder->next, FindExSearchNameMatch, NULL, 0);
    folder->has_next = folder->search != INVALID_HANDLE_VALUE;
    if (folder->has_next || GetLastError() == ERROR_FILE_NOT_FOUND) return folder; // an empty drive has no dots
    fail();
    free(folder);
    return NULL;
}

struct dirent *windows_readdir(DIR *folder) {
    if (!folder->has_next) return NULL;
    narrow_into(folder->entry.d_name, sizeof folder->entry.d_name, folder->next.cFileName);
    folder->has_next = FindNextFileW(folder->search, &folder->next);
    return &folder->entry;
}

int windows_closedir(DIR *folder) {
    if (folder->search != INVALID_HANDLE_VALUE) FindClose(folder->search);
    free(folder);
    return 0;
}

int windows_nftw(const char *path, TreeVisit visit, int open_folders, int flags) {
    struct stat status;
    if (windows_lstat(path, &status)) return -1;
    // A junction looks like a folder, and leads out of the tree.
    if (!S_ISDIR(status.st_mode) || (GetFileAttributesW(wide_path(path)) & FILE_ATTRIBUTE_REPARSE_POINT))
        return visit(path, &status, FTW_F, NULL);
    int result = flags & FTW_DEPTH ? 0 : visit(path, &status, FTW_D, NULL);
    DIR *folder = windows_opendir(path);
    for (struct dirent *entry; !result && folder && (entry = windows_readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        char inner[strlen(path) + strlen(entry->d_name) + 2];
        snprintf(inner, sizeof inner, "%s\\%s", path, entry->d_name);
        result = windows_nftw(inner, visit, open_folders, flags);
    }
    if (folder) windows_closedir(folder);
    return result ?: flags & FTW_DEPTH ? visit(path, &status, FTW_DP, NULL) : 0;
}
