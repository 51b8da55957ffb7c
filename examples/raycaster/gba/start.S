@ The cartridge header, and the copy of code and data to IWRAM from ROM. The BIOS has set the stack.
    .section .header, "ax"
    .arm
    .global _start
_start:
    b reset
    .org 0xa0               @ the logo is left blank; only real hardware checks it
    .ascii "RAYCASTER"
    .org 0xb2
    .byte 0x96              @ marks a cartridge
    .org 0xc0

reset:
    ldr r0, =iwram_start
    ldr r1, =iwram_image
    ldr r2, =iwram_image_end
    ldr r3, =iwram_end
1:  cmp r1, r2
    ldrlo r4, [r1], #4
    movhs r4, #0            @ past the image lie the zeroed variables
    str r4, [r0], #4
    cmp r0, r3
    blo 1b
    ldr r0, =main
    bx r0
