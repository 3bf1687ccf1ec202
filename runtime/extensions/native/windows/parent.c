// The channel on Windows, where it is a named pipe; runtime/js/relay.ts is the other end.
//
// A pipe can be waited for only by reading it, and nothing else can use it meanwhile. So each wait has a thread.
#include "../parent.h"
#include "core/memory.h"
#include "os/descriptors.h"
#include "os/windows/handles.h"

#include <fcntl.h>
#include <unistd.h>

enum { THREAD_STACK = 64 << 10, JOINED_SIZE = 4096 };

static HANDLE job, is_awaited, has_arrived;

static void start_thread(LPTHREAD_START_ROUTINE run) {
    HANDLE thread = CreateThread(NULL, THREAD_STACK, run, NULL, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread) raise_fatal("Cannot start a thread to serve calls");
    CloseHandle(thread);
}

static void set_job_limits(DWORD flags) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static void spare_programs(void) { set_job_limits(JOB_OBJECT_LIMIT_BREAKAWAY_OK); }

void parent_attach(UNUSED const char *request) {
    // It was started without a console, so as not to be killed the moment that Node ends. Ctrl-C stays Node's.
    AttachConsole(ATTACH_PARENT_PROCESS);
    // If this program is killed, those that it has started end with it.
    job = CreateJobObjectW(NULL, NULL);
    set_job_limits(JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
    AssignProcessToJobObject(job, GetCurrentProcess());
    atexit(spare_programs);
}

void parent_redirect(int from, int to) {
    close(to);
    // A parent without a console may have no stderr to give.
    int source = descriptor_at(from) ? from : open("NUL", O_WRONLY, 0);
    if (source != to) fcntl(source, F_DUPFD_CLOEXEC, to);
    if (source != to && source != from) close(source);
}

static void become_orphan(void) {
    if (!channel_state.is_idle) TerminateProcess(GetCurrentProcess(), HUNG_UP_STATUS);
    channel_state.is_orphaned = true;
    parent_redirect(NODE_STDERR, STDOUT_FILENO);
    parent_redirect(NODE_STDERR, STDERR_FILENO);
}

static DWORD WINAPI watch_lifeline(UNUSED void *argument) {
    bool has_said_goodbye = read(LIFELINE, &(char){0}, 1) == 1;
    interrupt_program(become_orphan);
    if (has_said_goodbye) return 0;
    Sleep(SECONDS_TO_FINISH * 1000);
    return TerminateProcess(GetCurrentProcess(), HUNG_UP_STATUS);
}

// A read of no bytes returns when there are some.
static DWORD WINAPI watch_channel(UNUSED void *argument) {
    while (WaitForSingleObject(is_awaited, INFINITE) == WAIT_OBJECT_0) {
        ReadFile(handle_of(CHANNEL), &(char){0}, 0, &(DWORD){0}, NULL);
        SetEvent(has_arrived);
    }
    return 0;
}

void parent_watch(void) {
    is_awaited = CreateEventW(NULL, false, false, NULL);
    has_arrived = CreateEventW(NULL, false, false, NULL);
    start_thread(watch_lifeline);
    start_thread(watch_channel);
}

void parent_await_message(void) {
    if (SignalObjectAndWait(is_awaited, has_arrived, IDLE_MILLISECONDS, false) != WAIT_TIMEOUT) return;
    heap_rest();
    WaitForSingleObject(has_arrived, INFINITE);
}

bool parent_ask_for_more(void) { return true; } // Node writes all of it unasked

// Each write wakes Node, so a short message is joined first.
void parent_send(uint32_t length, String *message, String *trailer) {
    char joined[JOINED_SIZE];
    bool fits = length <= sizeof joined - sizeof length;
    memcpy(joined, &length, sizeof length);
    if (fits) {
        memcpy(joined + sizeof length, message->data, message->length);
        memcpy(joined + sizeof length + message->length, trailer->data, trailer->length);
    }
    write_fully(CHANNEL, joined, sizeof length + (fits ? length : 0));
    if (fits) return;
    write_fully(CHANNEL, message->data, message->length);
    write_fully(CHANNEL, trailer->data, trailer->length);
}
