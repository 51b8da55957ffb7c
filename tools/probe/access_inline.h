/* Makes counting faster on 32-bit x86 without -fpie; give it to the compiler with -include.
 *
 * GCC adds its calls to access.c too late to inline them, so the assembler does it: `call` becomes
 * a macro that puts the common path of count() in place of the six commonest callbacks. The address
 * is on top of the stack, and the compiler takes eax, ecx and edx as lost. An access to watched
 * memory reaches the watcher, with the return address that the call would have had. */
#ifndef ZONEKIT_PROBE_ACCESS_INLINE_H
#define ZONEKIT_PROBE_ACCESS_INLINE_H

#if defined __i386__ && defined __SANITIZE_ADDRESS__ && !defined __PIC__ && !defined __ASSEMBLER__
__asm__(".macro zonekit_count kind\n"
        "    movl (%esp), %edx\n"
        "    shrl $5, %edx\n"
        "    movl access_counters(,%edx,4), %eax\n"
        "    testb $3, %al\n"
        "    jne .Lzonekit_special\\@\n"
        "    movb $1, zonekit_touched_lines(%edx)\n"
        "    incl zonekit_unwanted_counts+4*\\kind(%eax)\n"
        ".Lzonekit_done\\@:\n"
        "    .subsection 1\n"
        ".Lzonekit_special\\@:\n"
        "    testb $1, %al\n"
        "    jne .Lzonekit_watched\\@\n"
        "    movb $1, zonekit_touched_lines(%edx)\n"
        "    incl zonekit_unwanted_counts-2+4*\\kind(%eax)\n"
        "    movl (%esp), %eax\n"
        "    movl $1 << (\\kind % 3), %edx\n"
        "    movl $\\kind / 3, %ecx\n"
        "    calll zonekit_access_sampled\n"
        "    jmp .Lzonekit_done\\@\n"
        ".Lzonekit_watched\\@:\n"
        "    movl $\\kind, %eax\n"
        "    movl (%esp), %edx\n"
        "    movl $.Lzonekit_done\\@, %ecx\n"
        "    calll zonekit_access_watched\n"
        "    jmp .Lzonekit_done\\@\n"
        "    .subsection 0\n"
        ".endm\n"
        ".macro call target:vararg\n"
        "    .set .Lzonekit_kind, 0\n"
        "    .set .Lzonekit_inlined, 0\n"
        "    .irp name, load1_noabort, load2_noabort, load4_noabort, "
        "store1_noabort, store2_noabort, store4_noabort\n"
        "        .ifc \"\\target\", \"__asan_\\name\"\n"
        "            zonekit_count .Lzonekit_kind\n"
        "            .set .Lzonekit_inlined, 1\n"
        "        .endif\n"
        "        .set .Lzonekit_kind, .Lzonekit_kind + 1\n"
        "    .endr\n"
        "    .if .Lzonekit_inlined == 0\n"
        "        calll \\target\n"
        "    .endif\n"
        ".endm\n");
#endif

#endif
