// What stands for signals on Windows: exceptions, and the console's control events.
#include "../signals.h"
#include "win32.h"

enum { HANDLER_STACK = 32 << 10 };

static void (*fault_callback)(void *address), (*termination_callback)(void);
static HANDLE program_thread;
static SRWLOCK turn = SRWLOCK_INIT;

void os_ignore_broken_pipes(void) {}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *pointers) {
    const EXCEPTION_RECORD *record = pointers->ExceptionRecord;
    if (record->ExceptionCode == EXCEPTION_STACK_OVERFLOW) fault_callback((void *)pointers->ContextRecord->Rsp);
    if (record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION) fault_callback((void *)record->ExceptionInformation[1]);
    return EXCEPTION_CONTINUE_SEARCH;
}

// Exiting ends the other threads, and one that had just stopped the program would never let it go on.
static void refuse_interrupts(void) { AcquireSRWLockExclusive(&turn); }

void os_watch_faults(void (*on_fault)(void *address)) {
    fault_callback = on_fault;
    program_thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, false, GetCurrentThreadId());
    atexit(refuse_interrupts);
    SetThreadStackGuarantee(&(ULONG){HANDLER_STACK});
    AddVectoredExceptionHandler(false, on_exception);
}

void interrupt_program(void (*callback)(void)) {
    AcquireSRWLockExclusive(&turn);
    SuspendThread(program_thread);
    GetThreadContext(program_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL}); // waits until it has stopped
    callback();
    ResumeThread(program_thread);
    ReleaseSRWLockExclusive(&turn);
}

static BOOL WINAPI on_control(UNUSED DWORD event) {
    interrupt_program(termination_callback);
    return false;
}

void os_watch_termination(void (*before_dying)(void)) {
    if (!termination_callback) SetConsoleCtrlHandler(on_control, true);
    termination_callback = before_dying;
}
