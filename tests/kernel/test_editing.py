import pytest

LIST = """\
// One link of a list.
struct node { int value; struct node *next; };
typedef struct node Node;
#define LONGEST 10
/* How many links there are. */
int length(Node *list) { return list ? 1 + length(list->next) : 0; }
Node links[3];
"""


@pytest.mark.parametrize(
    ("marked", "offered"),
    [
        ("%%m‸", ["%%mips"]),
        ("// note\n%de‸", ["%defined"]),
        ("%%c --s‸\n1", ["--save", "--show", "--step", "--structural"]),
        ("%%c --show ir,t‸", ["tokens", "tree", "triples"]),
        ("%%c --show=st‸", ["stages"]),
        ("%%c --show ir --l‸", ["--limit"]),
        ("%%mips --flavor ‸", ["mars", "spim"]),
        ('%%c --input "a ‸', []),
        ("%help fla‸", ["flavor"]),
        ("%%mips\nsysc‸", ["syscall"]),
        ("%%mips\nli $v‸", ["$v0", "$v1"]),
        ("%%mips\n.ascii‸", [".ascii", ".asciiz"]),
        ("%%mips\nj fini‸\nfinish: nop", ["finish"]),
        ("strl‸", ["strlen"]),
        ("%forget\nunsi‸", ["unsigned"]),
        ("int f(int width) { int height; return wid‸", ["width"]),
        ("int f(int width) { return 0; }\nwid‸", []),
        ('puts("strl‸', []),
        ("#inc‸", ["include"]),
    ],
)
def test_tab_offers_what_can_go_here(kernel, marked, offered):
    assert kernel.complete(marked) == offered


def test_tab_in_a_python_cell_is_pythons(kernel):
    assert kernel.complete("%%py\nisinst‸") == ["isinstance"]


@pytest.mark.parametrize("remembered", [True, False], ids=["earlier cell", "same cell"])
@pytest.mark.parametrize(
    ("marked", "offered"),
    [
        ("leng‸", ["length"]),
        ("LONGE‸", ["LONGEST"]),
        ("struct no‸", ["node"]),
        ("links[1].‸", ["next", "value"]),
        ("1 + links[length(0)].next->v‸", ["value"]),
        ("void f(Node *first) {\n  if ((*first).n‸\n}", ["next"]),
        ("int main(void) {\n  for (struct node *p = links; p; p = p->‸", ["next", "value"]),
        ("unknown.‸", []),
    ],
)
def test_tab_knows_the_users_names_and_fields(kernel, remembered, marked, offered):
    if remembered:
        kernel.run(LIST)
    assert kernel.complete(marked if remembered else LIST + marked) == offered


@pytest.mark.parametrize("remembered", [True, False], ids=["earlier cell", "same cell"])
def test_shift_tab_shows_a_declaration_and_its_comment(kernel, remembered):
    if remembered:
        kernel.run(LIST)
    said = kernel.inspect("len‸gth(0)" if remembered else LIST + "len‸gth(0)")
    assert "int length(Node *list)" in said
    assert "How many links there are." in said
    assert "return" not in said


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("memcpy‸", "must not overlap"),
        ('memcpy(strlen("("), ‸', "void *memcpy(void *to, const void *from, size_t size)"),
        ("int n;\nvoid f(void) {\n  char n; // a letter\n  n‸", "char n\n\na letter"),
        ("#define TWICE(x) (2 * (x))\nTWICE‸", "#define TWICE(x) (2 * (x))"),
        ("%%mips\nloop: addi $t0, $t0, 1‸", "addi"),
        ("%%c --lim‸it 5", "instructions"),
        ("%%py\nlen‸", "number of items"),
    ],
)
def test_shift_tab_explains_what_is_under_the_cursor(kernel, marked, said):
    assert said in kernel.inspect(marked)


def test_shift_tab_finds_nothing_for_an_unknown_name(kernel):
    assert kernel.inspect("nonesuch‸") is None


def test_tab_and_shift_tab_cope_with_every_prefix_of_a_cell(kernel):
    cell = "%%c --show 'ir'\n" + LIST + 'printf("%d" /* x */, links->next->value);'
    for end in range(0, len(cell), 3):
        assert isinstance(kernel.complete(cell[:end] + "‸"), list)
        kernel.inspect(cell[:end] + "‸")


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("int x = 1;", "complete"),
        ("x + 1", "complete"),
        ('puts("{"); // (', "complete"),
        ("%help", "complete"),
        ("int f(void) {", "incomplete"),
        ("int f(void) {\n  int x;\n", "incomplete"),
        ("x +", "incomplete"),
        ("if (x)", "incomplete"),
        ("/* a note", "incomplete"),
        ("#define A \\", "incomplete"),
        ("#include <stdio.h>", "complete"),
        ("%%mips\nnop", "incomplete"),
        ("%%mips\nnop\n", "complete"),
        ("%%py\nfor x in y:", "incomplete"),
    ],
)
def test_enter_runs_only_a_finished_cell(kernel, cell, status):
    assert kernel.is_complete(cell) == status
