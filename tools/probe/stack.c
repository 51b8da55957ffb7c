/* The compiler leaves room for a call at the start of each of the program's functions. It is filled
 * in here, so a program that runs by itself pays almost nothing. */
#include "probe/stack.h"

#include <string.h>
#include <sys/mman.h>
#include <unwind.h>

#include "probe/access.h"
#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/memory.h"

enum { CALL_BYTES = 5, CALL_OPCODE = 0xe8, BRANCH_MARK_BYTES = 4, PAGE_BYTES = 4096 };

/* A new peak must be this much of the depth further down, or recursion would take square time. */
enum { PEAK_STEP = 128 };

/* A frame that is larger than expected by more than this has an array of variable length. */
enum { SPILLS_MAX = 256 };

/* The deepest path through the library on a Cortex-M4, as bench/firmware/calls/report finds it. */
enum { ALLOCATOR_BYTES = 644 };

enum { WATCHED_BYTES = 8 << 20 };

static void (*tell_of_frame)(void);
static uint32_t peak;
static uintptr_t allocation_mark; /* 0 until the stack is watched */
static uintptr_t watched_bottom;

/* The stack pointers at which an access would only repeat the last one's measurement. */
static struct {
    uintptr_t low, high;
} measured;

/* Added to the address after a function's call, this gives that of its mark: the stack pointer
 * below which the function is at a new peak. */
uintptr_t zonekit_mark_offset;

void zonekit_enter_function(void);
void zonekit_pass_mark(uintptr_t after_call, uintptr_t stack_pointer);

/* Any register may hold an argument, or a value that the caller knows to be left alone. */
__asm__(".text\n"
        ".p2align 5\n"
        "zonekit_enter_function:\n"
        "    .cfi_startproc\n"
        "    pushl %eax\n"
        "    .cfi_def_cfa_offset 8\n"
        "    movl 4(%esp), %eax\n"
        "    addl zonekit_mark_offset, %eax\n"
        "    cmpl (%eax), %esp\n"
        "    jb 1f\n"
        "    popl %eax\n"
        "    ret\n"
        "1:  pushl %ebp\n"
        "    .cfi_def_cfa_offset 12\n"
        "    .cfi_offset %ebp, -12\n"
        "    movl %esp, %ebp\n"
        "    .cfi_def_cfa_register %ebp\n"
        "    subl $512, %esp\n"
        "    andl $-16, %esp\n"
        "    fxsave (%esp)\n"
        "    pushl %ecx\n"
        "    pushl %edx\n"
        "    pushl %ebp\n"
        "    pushl 8(%ebp)\n"
        "    calll zonekit_pass_mark\n"
        "    addl $8, %esp\n"
        "    popl %edx\n"
        "    popl %ecx\n"
        "    fxrstor (%esp)\n"
        "    leave\n"
        "    popl %eax\n"
        "    ret\n"
        "    .cfi_endproc\n");

static void set_mark(uintptr_t after_call, uintptr_t mark)
{
    memcpy((void *)(after_call + zonekit_mark_offset), &mark, sizeof mark);
}

static const wire_function *function_of(struct _Unwind_Context *frame)
{
    return briefing_function_at(_Unwind_GetIP(frame) - 1);
}

typedef struct depth_sum {
    uint32_t bytes;
    const wire_function *function; /* of the last frame, if it is the program's */
    uintptr_t low_end;             /* of that frame */
    bool needs_growth;             /* give up if the program's innermost frame is as expected */
} depth_sum;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *context)
{
    depth_sum *const sum = context;
    const uintptr_t low_end = _Unwind_GetCFA(frame);
    if (sum->function != NULL) {
        const uint32_t here = low_end > sum->low_end ? low_end - sum->low_end : 0;
        const uint32_t expected = sum->function->frame_bytes;
        const bool has_grown = here > expected + SPILLS_MAX;
        if (sum->needs_growth && !has_grown) {
            return _URC_END_OF_STACK;
        }
        sum->needs_growth = false;
        sum->bytes += has_grown ? here : expected;
    }
    sum->function = function_of(frame);
    sum->low_end = low_end;
    return _URC_NO_REASON;
}

/* Returns the mark for the next peak at this place. */
static uintptr_t measure(uintptr_t stack_pointer, depth_sum sum)
{
    _Unwind_Backtrace(add_frame, &sum);
    if (sum.bytes > peak) {
        peak = sum.bytes;
        probe_send(WIRE_STACK, 0, peak);
    }
    return stack_pointer - sum.bytes / PEAK_STEP;
}

void zonekit_pass_mark(uintptr_t after_call, uintptr_t stack_pointer)
{
    if (!is_thread_followed()) {
        return;
    }
    const uintptr_t mark = measure(stack_pointer, (depth_sum){0});
    if (tell_of_frame != NULL && briefing_function_at(after_call - 1)->ends_frame) {
        tell_of_frame(); /* its mark stays, so every call comes here */
    } else {
        set_mark(after_call, mark);
    }
}

void stack_note_allocation(void)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < allocation_mark && is_thread_followed()) {
        allocation_mark = measure(here, (depth_sum){.bytes = ALLOCATOR_BYTES});
    }
}

void stack_watch_accesses(void)
{
    watched_bottom = (uintptr_t)__builtin_frame_address(0) - WATCHED_BYTES;
    access_assign((void *)watched_bottom, WATCHED_BYTES, ACCESS_WATCHED);
}

/* The probe's own copies come here too, from the middle of a message or of a measurement. */
void stack_note_access(uintptr_t address, size_t size, const void *site)
{
    if (address - watched_bottom >= WATCHED_BYTES + ACCESS_GRANULE) {
        return;
    }
    access_assign((void *)address, size, NULL);
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if ((here < measured.low || here > measured.high) && is_thread_followed() &&
        briefing_function_at((uintptr_t)site - 1) != NULL) {
        const uintptr_t mark = measure(here, (depth_sum){.needs_growth = true});
        measured.low = mark;
        measured.high = here + (here - mark);
    }
}

/* The room follows any mark for control-flow protection. A function's cold part has none. */
static void insert_call(const wire_function *function)
{
    const size_t reach = BRANCH_MARK_BYTES + CALL_BYTES;
    unsigned char *const room =
        memmem((void *)(uintptr_t)function->start, function->size < reach ? function->size : reach,
               "\x90\x90\x90\x90\x90", CALL_BYTES);
    if (room != NULL) {
        const uintptr_t after_call = (uintptr_t)room + CALL_BYTES;
        const uintptr_t distance = (uintptr_t)zonekit_enter_function - after_call;
        set_mark(after_call, UINTPTR_MAX);
        room[0] = CALL_OPCODE;
        memcpy(room + 1, &distance, sizeof distance);
    }
}

void stack_watch(void (*end_frame)(void))
{
    tell_of_frame = end_frame;
    const uint32_t count = briefing.head.function_count;
    if (count == 0) {
        return;
    }
    const wire_function *const last = &briefing.functions[count - 1];
    const uintptr_t start = briefing.functions[0].start / PAGE_BYTES * PAGE_BYTES;
    const size_t size = last->start + last->size - start;
    zonekit_mark_offset = (uintptr_t)probe_map(size + sizeof(uintptr_t)) - start;
    if (mprotect((void *)start, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        probe_abort("may not change its own code, which watching the stack takes");
    }
    for (uint32_t i = 0; i < count; i++) {
        insert_call(&briefing.functions[i]);
    }
    mprotect((void *)start, size, PROT_READ | PROT_EXEC);
    allocation_mark = UINTPTR_MAX;
}

static _Unwind_Reason_Code find_caller(struct _Unwind_Context *frame, void *site)
{
    const wire_function *const function = function_of(frame);
    if (function == NULL || function->is_wrapper) {
        return _URC_NO_REASON;
    }
    *(uintptr_t *)site = _Unwind_GetIP(frame);
    return _URC_END_OF_STACK;
}

uint32_t stack_skip_wrappers(uintptr_t return_address)
{
    const wire_function *const caller = briefing_function_at(return_address - 1);
    if (caller == NULL || caller->is_wrapper) {
        _Unwind_Backtrace(find_caller, &return_address);
    }
    return return_address;
}
