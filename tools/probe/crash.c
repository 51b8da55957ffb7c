#include "probe/crash.h"

#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/memory.h"

/* The handler has a stack of its own, as the program's may be what has run out. */
enum { HANDLER_STACK_BYTES = 256 << 10 };

static _Unwind_Reason_Code find_own_frame(struct _Unwind_Context *frame, void *site)
{
    int is_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &is_interrupted);
    const uintptr_t after = address + (is_interrupted != 0);
    if (briefing_function_at(after - 1) == NULL) {
        return _URC_NO_REASON;
    }
    *(uintptr_t *)site = after;
    return _URC_END_OF_STACK;
}

static void report(int number, siginfo_t *info, void *context)
{
    const greg_t *const registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t site = 0;
    if (number == SIGSEGV && (uintptr_t)info->si_addr == (uintptr_t)registers[REG_EIP]) {
        site = *(const uintptr_t *)(uintptr_t)registers[REG_ESP]; /* a call of a bad pointer */
    } else {
        _Unwind_Backtrace(find_own_frame, &site);
    }
    probe_interject(WIRE_CRASH, site, NULL);
    raise(number);
}

void crash_watch(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    const struct sigaction action = {.sa_sigaction = report,
                                     .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)};
    sigaltstack(&(stack_t){.ss_sp = probe_map(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES},
                NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sigaction(signals[i], &action, NULL);
    }
}
