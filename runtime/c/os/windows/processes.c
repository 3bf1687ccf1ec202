#include "processes.h"
#include "handles.h"

#include <fcntl.h>
#include <sys/wait.h>

// How the C library marks the descriptors that it passes on.
enum { CRT_OPEN = 1, CRT_PIPE = 8, CRT_APPEND = 0x20, CRT_DEVICE = 0x40 };
enum { TERMINATED_STATUS = 255 };

// While its handle is open, a child's id is not given to another process.
typedef struct Child {
    int id;
    HANDLE handle;
    struct Child *next;
} Child;

static Child *children;

// A handle that may only append does so in any program.
static HANDLE inheritable(const Descriptor *entry) {
    HANDLE self = GetCurrentProcess(), copy;
    bool appends = entry->kind == KIND_FILE && (entry->flags & O_APPEND);
    DWORD access = (FILE_GENERIC_WRITE & ~FILE_WRITE_DATA) | (entry->flags & O_RDWR ? FILE_GENERIC_READ : 0);
    return DuplicateHandle(self, entry->handle, self, &copy, access, true, appends ? 0 : DUPLICATE_SAME_ACCESS)
               ? copy
               : INVALID_HANDLE_VALUE;
}

static BYTE marks_of(const Descriptor *entry) {
    if (entry->kind == KIND_FILE) return CRT_OPEN | (entry->flags & O_APPEND ? CRT_APPEND : 0);
    return CRT_OPEN | (entry->kind == KIND_PIPE || entry->kind == KIND_SOCKET ? CRT_PIPE : CRT_DEVICE);
}

// The child gets the handles in `given` and no others.
static bool create(const ProcessRequest *request, STARTUPINFOEXW *start, HANDLE *given, int count,
                   PROCESS_INFORMATION *created) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    void *list[size / sizeof(void *) + 1];
    InitializeProcThreadAttributeList(start->lpAttributeList = (void *)list, 1, 0, &size);
    if (count) {
        UpdateProcThreadAttribute(start->lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, given,
                                  count * sizeof *given, NULL, NULL);
    }
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT;
    if (request->flags & START_IN_NEW_GROUP) flags |= CREATE_NEW_PROCESS_GROUP;
    if (request->flags & START_IN_NEW_CONSOLE) flags |= CREATE_NEW_CONSOLE;
    else if (!GetConsoleCP()) flags |= CREATE_NO_WINDOW;
    wchar_t *line = wide_from(request->command_line, -1);
    wchar_t *variables = request->environment ? wide_from(request->environment, request->environment_length + 1) : NULL;
    UINT mode = GetErrorMode();
    if (request->flags & START_WITHOUT_DIALOGS) SetErrorMode(mode | SEM_NOGPFAULTERRORBOX);
    bool is_created = CreateProcessW(NULL, line, NULL, NULL, count > 0, flags, variables,
                                     request->folder ? wide_path(request->folder) : NULL, &start->StartupInfo, created);
    DWORD error = GetLastError();
    SetErrorMode(mode);
    DeleteProcThreadAttributeList(start->lpAttributeList);
    free(line);
    free(variables);
    SetLastError(error);
    return is_created;
}

int os_process_start(const ProcessRequest *request, int *error) {
    int count = request->descriptor_count, given_count = 0;
    HANDLE handles[count], given[count];
    BYTE passed[sizeof count + count + sizeof handles];
    for (int index = 0; index < count; index++) {
        const Descriptor *entry = descriptor_at(request->descriptors[index]);
        handles[index] = entry ? inheritable(entry) : INVALID_HANDLE_VALUE;
        passed[sizeof count + index] = handles[index] == INVALID_HANDLE_VALUE ? 0 : marks_of(entry);
        if (handles[index] != INVALID_HANDLE_VALUE) given[given_count++] = handles[index];
    }
    memcpy(passed, &count, sizeof count);
    memcpy(passed + sizeof count + count, handles, sizeof handles);
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .cbReserved2 = sizeof passed,
                                            .lpReserved2 = passed,
                                            .hStdInput = handles[0],
                                            .hStdOutput = handles[1],
                                            .hStdError = handles[2]}};
    PROCESS_INFORMATION created;
    *error = create(request, &start, given, given_count, &created) ? 0 : GetLastError();
    if (*error) fail();
    while (given_count) CloseHandle(given[--given_count]);
    if (*error) return -1;
    CloseHandle(created.hThread);
    Child *child = malloc(sizeof *child);
    if (!child) abort();
    *child = (Child){created.dwProcessId, created.hProcess, children};
    return (children = child)->id;
}

static Child **place_of(int process) {
    Child **place = &children;
    while (*place && (*place)->id != process) place = &(*place)->next;
    return place;
}

bool os_process_terminate(int process) {
    Child *child = *place_of(process);
    return child && TerminateProcess(child->handle, TERMINATED_STATUS);
}

int windows_waitpid(int process, int *status, int flags) {
    Child **place = place_of(process), *child = *place;
    if (!child) return fail_with(ECHILD);
    if (WaitForSingleObject(child->handle, flags & WNOHANG ? 0 : INFINITE) == WAIT_TIMEOUT) return 0;
    GetExitCodeProcess(child->handle, (DWORD *)status);
    CloseHandle(child->handle);
    *place = child->next;
    free(child);
    return process;
}
