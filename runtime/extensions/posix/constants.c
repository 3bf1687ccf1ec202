// The constants whose numbers differ from one system to another.
#include "php.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// clang-format off
#define NAMED(constant) {#constant, constant}

static const struct {
    const char *name;
    int value;
} constants[] = {
    NAMED(WCONTINUED), NAMED(WSTOPPED), NAMED(WNOWAIT), NAMED(SI_USER), NAMED(SI_QUEUE), NAMED(SI_TIMER),
    NAMED(SI_MESGQ), NAMED(SI_ASYNCIO), NAMED(ILL_ILLOPC), NAMED(ILL_ILLOPN), NAMED(ILL_ILLADR), NAMED(ILL_ILLTRP),
    NAMED(ILL_PRVOPC), NAMED(ILL_PRVREG), NAMED(ILL_COPROC), NAMED(ILL_BADSTK), NAMED(FPE_INTDIV), NAMED(FPE_INTOVF),
    NAMED(FPE_FLTDIV), NAMED(FPE_FLTOVF), NAMED(FPE_FLTUND), NAMED(FPE_FLTRES), NAMED(FPE_FLTINV), NAMED(FPE_FLTSUB),
    NAMED(EAGAIN), NAMED(ELOOP), NAMED(ENAMETOOLONG), NAMED(EUSERS), NAMED(RLIMIT_AS), NAMED(RLIMIT_MEMLOCK),
    NAMED(RLIMIT_NOFILE), NAMED(RLIMIT_NPROC), NAMED(_SC_ARG_MAX), NAMED(_SC_CHILD_MAX), NAMED(_SC_CLK_TCK),
    NAMED(_SC_PAGESIZE), NAMED(_SC_NPROCESSORS_CONF), NAMED(_SC_NPROCESSORS_ONLN), NAMED(_PC_LINK_MAX),
    NAMED(_PC_MAX_CANON), NAMED(_PC_MAX_INPUT), NAMED(_PC_NAME_MAX), NAMED(_PC_PATH_MAX), NAMED(_PC_PIPE_BUF),
    NAMED(_PC_CHOWN_RESTRICTED), NAMED(_PC_NO_TRUNC), NAMED(_PC_ALLOC_SIZE_MIN), NAMED(_PC_SYMLINK_MAX),
    NAMED(_SC_OPEN_MAX),
};
// clang-format on

int64_t php___system_constant(String *name) {
    size_t index = 0;
    while (strcmp(constants[index].name, name->data)) index++;
    return constants[index].value;
}
