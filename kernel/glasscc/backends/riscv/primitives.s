sys.write_char:
    addi    sp, sp, -16
    sb      a0, 0(sp)
    li      a0, 1                       # to standard output,
    mv      a1, sp                      # from here,
    li      a2, 1                       # one byte
    li      a7, 64                      # write
    ecall
    addi    sp, sp, 16
    ret

sys.read_line:                          # into the a1 bytes at a0
    blez    a1, 3f
    add     t0, a0, a1
    addi    t0, t0, -1                  # the last is for the zero
    mv      a1, a0
1:  beq     a1, t0, 2f
    li      a0, 0                       # from standard input,
    li      a2, 1                       # one byte
    li      a7, 63                      # read
    ecall
    blez    a0, 2f                      # the input has ended
    lbu     t1, 0(a1)
    addi    a1, a1, 1
    li      t2, 10                      # a newline
    bne     t1, t2, 1b
2:  sb      zero, 0(a1)
3:  ret

sys.sbrk:                               # add a0 bytes to the heap
    mv      t0, a0
    li      a0, 0
    li      a7, 214                     # brk: where does the heap end?
    ecall
    mv      t1, a0
    add     t0, t1, t0
    mv      a0, t0
    ecall                               # brk again: move its end
    bltu    a0, t0, 1f
    mv      a0, t1
    ret
1:  la      a0, 2f
    j       sys.abort
    .section .rodata
2:  .string "the system has no more memory for the heap"
    .text

sys.sqrt:
    fsqrt.d fa0, fa0
    ret

sys.exit:
    li      a7, 93                      # exit, with the code in a0
    ecall

sys.abort:                              # print the string at a0, and stop
    mv      a1, a0
1:  lbu     t0, 0(a1)
    bnez    t0, 2f
    la      a1, 3f                      # finish with a newline
2:  li      a0, 2                       # to standard error,
    li      a2, 1                       # one byte
    li      a7, 64                      # write
    ecall
    addi    a1, a1, 1
    bnez    t0, 1b
    li      a0, 134                     # what a shell reports after abort()
    j       sys.exit
    .section .rodata
3:  .ascii  "\n"
    .text

sys.zero_divisor:
    la      a0, 1f
    j       sys.abort
    .section .rodata
1:  .string "division by zero"
    .text
