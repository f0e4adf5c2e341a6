int code[] = {1, 0, 1, 3, 2, 4, 1, 7, 3, 5, 6, 2, 0};
int stack[16], top, rounds;
void push(int x) { stack[top++] = x; }
int pop(void) { return stack[--top]; }
int main(void) {
    for (int pc = 0;;) {
        switch (code[pc++]) {
        case 0: return pop() & 255;
        case 1: push(code[pc++]); break;
        case 2: push(pop() + pop()); break;
        case 3: push(pop() * pop() % 1000); break;
        case 4: rounds++; break;
        case 5: stack[top - 1] ^= rounds; break;
        case 6: pc = rounds < 1000 ? code[pc] : pc + 1; break;
        }
    }
}
