// Starting and ending other programs. waitpid() is in <sys/wait.h>.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { START_IN_NEW_GROUP = 1, START_IN_NEW_CONSOLE = 2, START_WITHOUT_DIALOGS = 4 };

typedef struct {
    const char *command_line;
    const char *folder;      // or NULL
    const char *environment; // assignments that each end in a zero, or NULL
    int environment_length;
    const int *descriptors; // ours for each of the child's, or -1
    int descriptor_count;
    int flags;
} ProcessRequest;

enum { MOST_INHERITED = 2048 };

int os_process_start(const ProcessRequest *request, int *error); // its id, or -1 with Windows' code for the reason
bool os_process_terminate(int process);
