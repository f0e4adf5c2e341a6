sys.write_char:
    li      $v0, 11                 # print the character in $a0
    syscall
    jr      $ra

sys.read_line:
    li      $v0, 8                  # read into the $a1 bytes at $a0
    syscall
    jr      $ra

sys.sbrk:
    li      $v0, 9                  # add $a0 bytes to the heap
    syscall
    jr      $ra

sys.sqrt:
    sqrt.d  $f0, $f12
    jr      $ra

sys.exit:
    li      $v0, 17                 # exit with the code in $a0
    syscall

sys.abort:                          # glasscc's own machine stops here, and names the line
    li      $v0, 4                  # print the string at $a0
    syscall
    li      $a0, 10
    li      $v0, 11
    syscall
    li      $a0, 134                # what a shell reports after abort()
    li      $v0, 17
    syscall
