# Adds up the Collatz steps of 1 to 5000, with a call for each step.
# A mix of arithmetic, branches, calls, loads and stores.
        .text
        .globl main
main:   li    $s0, 5000         # the start in hand
        li    $s1, 0            # steps so far
start:  move  $a0, $s0
walk:   slti  $t0, $a0, 2
        bne   $t0, $zero, next
        jal   step
        move  $a0, $v0
        addiu $s1, $s1, 1
        j     walk
next:   addiu $s0, $s0, -1
        bgtz  $s0, start
        move  $a0, $s1
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

step:   addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        andi  $t0, $a0, 1
        lw    $t1, 0($sp)
        beq   $t0, $zero, even
        li    $t2, 3
        mul   $v0, $t1, $t2
        addiu $v0, $v0, 1
        j     done
even:   srl   $v0, $t1, 1
done:   lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
