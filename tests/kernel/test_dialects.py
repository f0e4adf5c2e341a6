from pathlib import Path

import pytest
from typer.testing import CliRunner

from glasscc.diagnostics import CompileError
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel import editing
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.files import text_of
from glasscc_kernel.language import Cursor, Session
from glasscc_kernel.languages.c import C
from glasscc_kernel.notebook import Notebook

DOUBLES = {
    "cmm": "int main() { write(2 * read()); return 0; }",
    "cminus": "void main(void) { output(2 * input()); }",
    "c0": "VOID main() { int n; scanf(n); printf(2 * n); }",
}
PROGRAMS = DOUBLES | {"minidecaf": "int main() { int a = 21; return 2 * a; }"}
ALIKE = """struct A { int x; }; struct B { int y; };
int main() { struct A a; struct B b; a.x = 7; b = a; write(b.y); return 0; }"""


class Book:
    """A notebook and its front end."""

    def __init__(self):
        self.session = Session()

    def run(self, text):
        self.shown, self.opened, self.printed = [], [], ""
        return run_cell(Source.read(text, "cell 1"), self.session, self)

    def show(self, picture):
        self.shown.append(picture.text)

    def open(self, widgets):
        self.opened.append(widgets)

    def console(self, stdin):
        return Console(stdin or "", show=lambda text: setattr(self, "printed", self.printed + text))

    def offers(self, marked):
        cursor = Cursor(marked.replace("‸", ""), marked.index("‸"), self.session)
        return list(editing.complete(cursor).kinds)


@pytest.fixture
def book():
    return Book()


@pytest.fixture
def glasscc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, text):
        Path(line.split()[1]).write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(app, line)

    return invoke


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_a_dialect_cell_has_every_picture_and_the_debugger(book, dialect):
    pictures = C.pictures()
    book.run(f"%%c --dialect {dialect} --input 21 --show {','.join(pictures)}\n{PROGRAMS[dialect]}")
    assert len(book.shown) >= len(pictures)
    assert book.printed == "42\n" or "exit code 42" in book.shown[-1]
    book.run(f"%%c --dialect {dialect} --step\n{PROGRAMS[dialect]}")
    assert len(book.opened) == 1


def test_plain_cells_follow_the_notebooks_dialect_and_a_flag_overrides_it(book):
    book.run("int kept = 5;")
    book.run("%dialect C--")
    book.run("%dialect")
    assert "cmm" in book.shown[0]
    book.run("int main() { write(3); return 0; }")
    assert book.printed == "3\n"
    assert book.run("%%c --dialect c\nkept").text == "5"
    assert book.run("%dialect c\nkept + 1").text == "6"


def test_a_dialect_cell_neither_borrows_nor_lends(book):
    book.run("int earlier(void) { return 1; }")
    book.run("%%c --dialect cmm\nint later() { return 2; }")
    assert "nothing runs" in book.shown[0]
    for cell in ("%%c --dialect cmm\nint main() { return earlier(); }", "later()"):
        with pytest.raises(CompileError):
            book.run(cell)


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("%dialect cminsu", "did you mean `cminus`"),
        ("%dialect c0 --structural", "C-- alone"),
        ("%%c --structural\n1", "C-- alone"),
        ("%%c --dialect decaf\n1", "minidecaf"),
    ],
)
def test_a_wrong_choice_of_dialect_is_refused(book, cell, said):
    with pytest.raises(CompileError, match=said):
        book.run(cell)


def test_structural_equivalence_is_a_flag_or_the_notebooks_default(book):
    with pytest.raises(CompileError):
        book.run(f"%%c --dialect cmm\n{ALIKE}")
    for magic in ("%%c --dialect cmm --structural", "%dialect cmm --structural"):
        book.run(f"{magic}\n{ALIKE}")
        assert book.printed == "7\n"


def test_tab_offers_only_the_dialects_own_words(book):
    book.run("int wrap;")
    assert book.offers("%%c --dialect cmm\nint main() { int wide; w‸") == ["while", "wide", "write"]
    assert book.offers("%dialect c0\nVOID main() { INT sum; s‸") == ["scanf", "sum", "switch"]
    assert book.offers("%dialect cm‸") == ["cminus", "cmm"]
    book.run("%dialect cmm")
    assert book.offers("struct P { int x; }; int main() { struct P p; p.‸") == ["x"]
    assert book.offers("pri‸") == []
    assert book.offers("%%c --dialect c\nwra‸") == ["wrap"]
    assert editing.describe(Cursor("write(", 6, book.session)).startswith("int write(int)")


def test_enter_waits_for_the_end_of_main_or_a_blank_line(book):
    book.run("%dialect c0")
    cells = ["int a;", "int a;\n", "void main() {\n", 'void MAIN() { printf("\\"); }']
    assert [editing.is_complete(c, book.session) for c in cells] == [False, True, False, True]


def test_a_c_cell_is_prepared_once_whatever_its_flags(book, monkeypatch):
    prepared, prepare = [], Notebook.prepare
    monkeypatch.setattr(Notebook, "prepare", lambda *both: prepared.append(1) or prepare(*both))
    book.run("%%c --show calls,frames --input 1\nint x = 1; x++;")
    assert prepared == [1]


@pytest.mark.parametrize("dialect", DOUBLES)
def test_a_suffix_chooses_the_dialect_and_the_flag_overrides_it(glasscc, dialect):
    for file in (f"a.{dialect}", *(f"a.{s} --dialect {dialect}" for s in ("txt", "c", "cmm"))):
        assert glasscc(f"run {file} --input 21", DOUBLES[dialect]).stdout == "42\n"


def test_the_courses_error_lines_are_all_that_check_prints(glasscc):
    ran = glasscc("check a.cmm --course", "int f();\nint main() {\n  x = 1;\n  return 1.5;\n}")
    graded = [line.partition(":")[0] for line in ran.stdout.splitlines()]
    assert graded == [f"Error type {t} at Line {n}" for t, n in [(18, 1), (1, 3), (8, 4)]]
    assert (ran.exit_code, ran.stderr, ran.stdout[-2:]) == (1, "", ".\n")
    ran = glasscc("check a.cmm --course --structural", ALIKE)
    assert (ran.exit_code, ran.stdout, ran.stderr) == (0, "", "")
    assert "is for C--" in glasscc("check a.c --course", "").stderr


def test_only_lexical_and_syntax_errors_prevent_the_tree(glasscc):
    assert glasscc("emit a.cmm --to tree", "int a, a;").stdout.startswith("Program (1)\n  ExtDef")
    ran = glasscc("emit a.cmm --to tree", "int a;\nint ~b;")
    assert (ran.exit_code, ran.stdout.count("\n")) == (1, 1)
    assert ran.stdout.startswith("Error type A at Line 2: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("comment", ["读", "计算阶乘"])
def test_a_file_reads_the_same_however_it_was_saved(glasscc, encoding, comment):
    text = f"/*{comment}*/\r\nint main() {{ // {comment}\r\n\treturn x;\r\n}}"
    ran = glasscc("check a.cmm --course", text.encode(encoding))
    assert ran.stdout.startswith("Error type 1 at Line 3: ")


@pytest.mark.parametrize(("comment", "encoding"), [("déjà vu", "utf-8"), ("注释", "gbk")])
def test_a_few_foreign_letters_in_a_long_file_are_read_rightly(tmp_path, comment, encoding):
    text = f"/* {comment} */\n" + "int f(int a) { return a + 1; }\n" * 30
    (tmp_path / "a.c").write_bytes(text.encode(encoding))
    assert text_of(tmp_path / "a.c") == text


def test_a_dialect_typed_as_a_magic_is_told_its_flag(kernel):
    assert "`%%c --dialect cminus`" in kernel.run("%%cminus\nvoid main(void) {}").error
