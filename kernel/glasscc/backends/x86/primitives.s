sys.write_char:
    push    ebx
    mov     eax, 4                  # write
    mov     ebx, 1                  # to the standard output
    lea     ecx, [esp+8]            # from our argument
    mov     edx, 1                  # one byte
    int     0x80
    pop     ebx
    ret

sys.read_line:
    push    ebx
    push    esi
    mov     ecx, [esp+12]           # where the next byte goes
    mov     esi, [esp+16]           # the room that is left
    mov     ebx, 0                  # the standard input
    mov     edx, 1                  # one byte at a time
sys.read_line.next:
    dec     esi
    jle     sys.read_line.end
    mov     eax, 3                  # read
    int     0x80
    cmp     eax, 1
    jne     sys.read_line.end
    inc     ecx
    cmp     byte ptr [ecx-1], 10    # a newline?
    jne     sys.read_line.next
sys.read_line.end:
    mov     byte ptr [ecx], 0
    pop     esi
    pop     ebx
    ret

sys.sbrk:
    push    ebx
    mov     eax, 45                 # brk(0) tells where the heap ends
    mov     ebx, 0
    int     0x80
    mov     ecx, eax
    mov     ebx, eax
    add     ebx, [esp+8]
    jc      sys.sbrk.full
    mov     eax, 45                 # move the end
    int     0x80
    cmp     eax, ebx
    jb      sys.sbrk.full
    mov     eax, ecx
    pop     ebx
    ret
sys.sbrk.full:
    push    offset sys.sbrk.message
    call    sys.abort
sys.sbrk.message:
    .asciz  "out of memory"

sys.sqrt:
    fld     qword ptr [esp+4]
    fsqrt
    ret

sys.exit:
    mov     eax, 1                  # exit
    mov     ebx, [esp+4]
    int     0x80

sys.abort:
    mov     esi, [esp+4]
sys.abort.next:
    movzx   eax, byte ptr [esi]
    cmp     eax, 0
    je      sys.abort.end
    push    eax
    call    sys.write_char
    pop     eax
    inc     esi
    jmp     sys.abort.next
sys.abort.end:
    push    10
    call    sys.write_char
    push    134                     # what a shell reports after abort()
    call    sys.exit
