/* QEMU's mps2-an386 as a board with 256K of fast and 4M of slow RAM. Only the plan says what goes
 * in the slow one. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    FAST (rw) : ORIGIN = 0x20000000, LENGTH = 256K
    SLOW (rw) : ORIGIN = 0x21000000, LENGTH = 4M
}

REGION_ALIAS("zonekit_load", FLASH);
REGION_ALIAS("zonekit_fast", FAST);
REGION_ALIAS("zonekit_slow", SLOW);

ENTRY(reset)

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text .text.*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    INCLUDE zonekit_plan.ld

    .rodata : { *(.rodata .rodata.*) } > FLASH
    .data : ALIGN(8)
    {
        data_start = .;
        *(.data .data.*)
        data_end = .;
    } > FAST AT> FLASH
    data_load = LOADADDR(.data);
    .bss (NOLOAD) :
    {
        bss_start = .;
        *(.bss .bss.* COMMON)
        bss_end = ALIGN(4);
    } > FAST

    stack_top = ORIGIN(FAST) + LENGTH(FAST);
    end = zonekit_heap_start; /* for the _sbrk() of newlib, which planned.c replaces */
}
