"""LLVM text reads like clang's, passes the verifier, and behaves as the IR interpreter does."""

import shutil
import subprocess

import pytest

import glasscc
from glasscc.listing import text_of
from glasscc.source import Source
from glasscc_kernel.notebook.cell import Known, compile_cell
from support.targets import llvm_flags, run_on

levels = pytest.mark.parametrize("level", [0, 1])


def listing(source, level=0):
    return text_of(glasscc.compile(source, optimize=level).translation.listing("llvm"))


def verify(text):
    if not (shutil.which("opt") and shutil.which("lli")):
        pytest.skip("needs LLVM's opt and lli")
    command = ["opt", *llvm_flags(), "-passes=verify", "-disable-output"]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@levels
def test_a_subscript_is_an_index_and_not_a_multiplication(level):
    text = listing(
        "struct s { char c; int v[3]; };"
        "int f(struct s *p, int i) { return p[i].v[i] + (p - i)->c; }",
        level,
    )
    assert "%struct.s = type { i8, [3 x i32] }" in text
    assert "getelementptr [3 x i32]" in text
    assert "mul" not in text
    assert "getelementptr i8" not in text


def test_only_what_is_assigned_twice_stays_in_memory_when_optimised():
    source = "int f(int n) { int s = 0; while (s < n) s += 3; return s; }"
    assert listing(source).count("alloca") == 2
    assert listing(source, 1).count("alloca") == 1


def test_a_long_run_of_zeros_is_not_spelt_out():
    assert len(listing("struct { char c; int a[1000000]; } s[2] = {{1, {2}}, {3}};")) < 500


def test_a_listing_declares_what_it_does_not_define():
    source = """int later(int); extern int total; int unused(void);
    int f(int n) { int a[n]; a[0] = later(n) / n; puts("é\\"\\n"); return total + *(int *)a[0]; }"""
    verify(listing(source))


def test_a_cell_is_laid_out_again_with_what_it_borrows():
    first = compile_cell(Source("struct n { int v; struct n *next; } head;"), Known(), False)
    known = Known({memo.key: memo for memo in first.memos})
    second = compile_cell(Source("head.next = &head; sizeof head"), known, False)
    text = text_of(second.translation.listing("llvm"))
    assert "%struct.n = type { i32, ptr }" in text
    assert "store i32 16," in text
    verify(text)


PROGRAMS = {
    "edges of arithmetic": r"""
        int least = -2147483647 - 1, minus = -1, far = 33; double huge = 1e30, zero = 0;
        unsigned top = 4294967295u;
        int main(void) {
            double nan = zero / zero;
            printf("%d %d %d %d\n", least / minus, least % minus, least / -1, least + minus);
            printf("%d %d %u\n", 1 << far, least >> far, top >> far);
            printf("%d %u %d %u\n", (int)huge, (unsigned)huge, (int)nan, (unsigned)(double)top);
            printf("%d %d %d %.9f %f\n", nan < 1, nan >= 1, nan != nan, 0.1f, (float)top);
        }""",
    "the host's names": r"""
        int write(int x) { return x + 1; } int getchar(void) { return 2; } int calloc = 3;
        int putchar(int c) { return c; } void exit(int s) { calloc += s; }
        int memcpy(int a) { return a; } double floor(double x) { return x + 1; }
        int atexit = 4, __dso_handle = 5;
        int sys(void) { static int heap = 1, llvm = 2, str = 3, entry; return heap + llvm + str; }
        int main(void) {
            int entry = 1, L1 = 2, cmp = 3;
            exit(1);
            free(malloc(1));
            printf("%d %d %f", write(getchar()), memcpy(putchar(calloc)), floor(1.5));
            return atexit + __dso_handle + sys() + (entry < L1 ? cmp : 0);
        }""",
    "pointers through integers": r"""
        int global[2] = {1, 2};
        int second(unsigned long address) { return *(int *)(address + sizeof(int)); }
        int main(void) {
            int local[2] = {3, 4}, *heap = calloc(2, sizeof(int)), n = 0;
            heap[1] = 6;
            printf("%d %d %d ", second((size_t)global), second((size_t)local), second((long)heap));
            printf("%d %p", (int *)(long)local == local, (void *)(n + 77));
            return (void *)n == NULL;
        }""",
    "structs and first values": r"""
        struct odd { char c; double d; const char *s; short h[300]; int last; };
        struct odd all[2] = {{'a', 1.5, "xyz" + 1, {1}, 7}, {'b'}};
        struct pair { int *p; int n; };
        struct pair swap(struct pair a) { a.n = *a.p; return a; }
        int main(void) {
            struct odd copy = all[0];
            struct pair a = {&copy.last, 0}, b = swap(a);
            printf("%c %f %s %d %d %c", copy.c, copy.d, copy.s, copy.h[0], *b.p + b.n, all[1].c);
        }""",
    "arrays of variable length in a loop": r"""
        int main(void) {
            int n = 100000, outer[n];
            outer[0] = 0;
            for (int i = 0; i < 100; i++) { int a[n], b[n]; a[0] = b[n - 1] = i; outer[0] += a[0]; }
            printf("%d", outer[0]);
        }""",
    "an index that starts far outside": r"""
        int a[3] = {5, 6, 7};
        int main(void) {
            int sum = 0;
            for (int i = -1600000000; i < 3; i += 400000000) { int *p = a + i; if (!i) sum += *p; }
            return sum;
        }""",
    "input and the heap": r"""
        int main(void) {
            char **words = NULL, word[9]; int n = 0;
            while (scanf("%8s", word) == 1) {
                words = realloc(words, ++n * sizeof *words);
                words[n - 1] = strcpy(malloc(9), word);
            }
            while (n--) { puts(words[n]); free(words[n]); }
        }""",
}


@levels
@pytest.mark.parametrize("name", PROGRAMS)
def test_lli_agrees_with_the_ir_interpreter(name, level):
    program, stdin = glasscc.compile(PROGRAMS[name], optimize=level), "one two\nthree"
    verify(program.emit("llvm"))
    assert run_on(program, "llvm", stdin) == run_on(program, "ir", stdin)


def test_a_pointer_has_eight_bytes_and_a_long_still_has_four():
    program = glasscc.compile('int main(void) { printf("%zu %zu", sizeof(int *), sizeof(long)); }')
    assert run_on(program, "llvm") == ("8 4", 0)


@levels
@pytest.mark.parametrize("fault", ["1 / n;", "1u % n;", "int a[n - 1]; a[0] = 1;", "abort();"])
def test_a_fault_stops_the_program_and_keeps_its_output(fault, level):
    source = f'int n; int main(void) {{ printf("before"); {fault} printf("after"); }}'
    assert run_on(glasscc.compile(source, optimize=level), "llvm") == ("before", 134)
