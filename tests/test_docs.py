"""Every example in the README and the manual works, and every link leads somewhere.

A block that starts with a magic is a cell. For any other, the fence's language decides: `c` is
a cell, `python` and `sh` are run, `output` quotes what the block before it gave, and `text` is
not an example. A Python expression that has a value in its comment must have that value.
"""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from traitlets.config import Config
from typer.testing import CliRunner

import glasscc
from glasscc.diagnostics import GlassError
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session
from glasscc_kernel.marks import MarkBook
from support.targets import llvm_flags

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```(.*)\n((?s:.*?))^\1```$", re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)\)")

# These install something, start a server, or take minutes.
NOT_RUN = re.compile(r"\b(pip|benchmarks|glasscc (lab|install|site))\b")
TOOLS = re.compile(r"echo|spim|lli|opt|qemu-\w+|(riscv64-linux-gnu-)?(as|ld)")

PROGRAM = 'int main(void) { printf("%d\\n", 6 * 7); return 0; }'
IR = "FUNCTION main :\nREAD n\nt := n * #3\nWRITE t\nRETURN #0\n"
MIPS = ".text\nmain: li $v0, 10\nsyscall\n"

# What the pages take the reader to have.
FILES = {
    "p.c": PROGRAM,
    "add.c": 'int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }',
    "sort.c": "int v[2] = {2, 1};\n"
    "int main(void) { if (v[0] > v[1]) { int t = v[0]; v[0] = v[1]; v[1] = t; } }",
    "overflow.c": "int a[2], b[2];\nint main(void) { int i = 2; a[i] = 1; }",
    "floats.asm": ".data\nx: .float 1.5\n.text\nl.s $f12, x\nli $v0, 2\nsyscall\n",
    "words.lexer": "IF if\nID [a-z]+\nskip [ \\n]+\n",
    "text.txt": "if x\n",
    "x.regex": "(a|b)*abb\n",
    "x.jff": '<structure><type>fa</type><automaton><state id="0" name="q"><initial/><final/>'
    "</state><transition><from>0</from><to>0</to><read>a</read></transition>"
    "<transition><from>0</from><to>0</to><read>b</read></transition></automaton></structure>",
    "tests/sum.cmm": "int main() { write(2 * read()); return 0; }",
    "tests/sum.in": "21\n",
    "tests/zero.c": "int main() { return 0; }",
    "testfile.txt": "void main() { }",
    # A student's compilers, of which the first is wrong.
    "parser": f"#!/bin/sh\ncat > \"$2\" <<'END'\n{IR}END\n",
    "cc": f"#!/bin/sh\ncat <<'END'\n{MIPS}END\n",
    "main.py": f"print({MIPS!r})",
}


class Block(NamedTuple):
    line: int
    language: str
    text: str


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    blocks = []
    for found in FENCED.finditer(text):
        indent, language, body = found.groups()
        body = re.sub(f"(?m)^{indent}", "", body)
        language = "cell" if body.startswith("%") or language == "c" else language
        blocks.append(Block(text.count("\n", 0, found.start()) + 1, language, body))
    assert 2 * len(blocks) == len(re.findall(r"(?m)^[ >]*(```|~~~)", text)), "an odd fence"
    return blocks


class Reader:
    """Follows one page, with a notebook and a terminal. Each method gives what it saw."""

    def __init__(self):
        self.session, self.seen, self.missing = Session(), [], set()
        self.names = {"glasscc": glasscc, "get_config": Config, "source": PROGRAM, "text": IR}

    def show(self, picture):
        self.seen.append(picture.text)

    def open(self, widgets):
        self.seen.append(widgets._repr_mimebundle_()["text/plain"])
        widgets.close()

    def console(self, stdin):
        return Console(stdin or "", show=self.seen.append)

    def cell(self, text, quoted=""):
        if text.startswith("%%py\n"):
            return self.python(text.removeprefix("%%py\n"), quoted)
        if text.startswith(("%%ir", "%%mips")):
            self.names["text"] = text.partition("\n")[2]
        self.seen.clear()
        try:
            run_cell(Source.read(text, "cell 1"), self.session, self)
        except GlassError as error:
            if not quoted.startswith("error:"):
                raise
            return str(error)
        seen = "\n".join(self.seen)
        assert "a bug in glasscc" not in seen
        assert "warning:" not in seen or "warning:" in quoted, seen
        for mark in self.session.state(MarkBook).marks.values():
            assert not mark.error
        return seen

    def python(self, text, quoted=""):
        self.names["last"] = self.session.last
        lines = text.splitlines()
        for statement in ast.parse(text).body:
            if isinstance(statement, ast.Expr):
                value = eval(ast.unparse(statement), self.names)
                rest = lines[statement.end_lineno - 1].encode()[statement.end_col_offset :]
                check_comment(value, rest.decode().strip(" #"))
            else:
                exec(ast.unparse(statement), self.names)
        return ""

    def sh(self, text, quoted=""):
        lines = [line for line in text.replace("\\\n", "").splitlines() if not NOT_RUN.search(line)]
        if not any(re.search(r"(^|\| )glasscc ", line) for line in lines):
            return ""  # it is about some other program
        provide_files()
        seen = ""
        for command in (command for line in lines for command in line.split(" && ")):
            output = "3\n4\n"
            for part in command.split(" | "):
                if words := shlex.split(part, comments=True):
                    output = self.command(words, output, quoted)
                    seen += output
        return seen

    def command(self, words, stdin, quoted):
        *before, sign, file = ["", *words]
        if sign in ("<", ">"):
            words = before[1:]
        if sign == "<":
            stdin = Path(file).read_text(encoding="utf-8")
        program, *arguments = (name for word in words for name in expanded(word))
        if program == "glasscc":
            result = CliRunner().invoke(app, arguments, input=stdin)
            status, output, errors = result.exit_code, result.stdout, result.stderr
        else:
            assert TOOLS.fullmatch(program), f"add `{program}` to TOOLS or NOT_RUN"
            if self.missing or not shutil.which(program):
                self.missing.add(program)  # and a later tool may need what this one writes
                return ""
            flags = llvm_flags() if program in ("lli", "opt") else []
            done = subprocess.run(
                [program, *flags, *arguments],
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                timeout=60,
            )
            status, output, errors = done.returncode, done.stdout, done.stderr
        is_meant_to_fail = quoted and squeezed(quoted) in squeezed(output + errors)
        assert status == 0 or is_meant_to_fail, f"{shlex.join(words)}\n{output}{errors}"
        if sign == ">":
            Path(file).write_text(output, encoding="utf-8")
        return output + errors * (sign != ">")


def expanded(word):
    return sorted(map(str, Path().glob(word))) if "/*." in word else [word]


def provide_files():
    if Path("p.c").exists():
        return
    shutil.copytree(ROOT / "lessons" / "sample-assignment", ".", dirs_exist_ok=True)
    shutil.make_archive("submissions", "zip", "submissions")
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        Path(name).chmod(0o755)


def check_comment(value, comment):
    claim = re.split(r"; or |, or ", comment)[0]
    with suppress(SyntaxError, ValueError):
        assert value == ast.literal_eval(claim)
        return
    if re.match(r"\w*[(\[]", claim):  # not prose, but the way that an object prints
        assert claim == (" and ".join(map(repr, value)) if " and " in claim else repr(value))


def squeezed(text):
    return " ".join(text.split())


def name_of(page):
    return page.stem


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=name_of)
def test_the_examples_of_a_page_do_what_it_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    reader, blocks = Reader(), blocks_of(page)
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if block.language in ("text", "output"):
            continue
        quoted = following.text if following and following.language == "output" else ""
        try:
            seen = getattr(reader, block.language)(block.text, quoted)
            assert squeezed(quoted) in squeezed(seen), seen
        except Exception as error:
            error.add_note(f"The example is at {page.name}:{block.line}")
            raise
    if page.name == "instructors.md":  # it quotes a file that its commands write
        grades = Path("results/grades.csv").read_text(encoding="utf-8-sig")
        assert grades == quoted_in(page.name, "student,")
    if reader.missing:
        pytest.skip(f"the rest passed, but this also needs {', '.join(sorted(reader.missing))}")


def quoted_in(name, start):
    [text] = [b.text for b in blocks_of(ROOT / "docs" / name) if b.text.startswith(start)]
    return text


@pytest.mark.parametrize(
    ("start", "kind", "grammar", "is_whole"),
    [
        ("nonterminal |", "sets", "S -> A b\nA -> a A | ε", True),
        ("M |", "ll1", "S -> A b\nA -> a A | ε", True),
        ("state |", "lalr", "S -> C C\nC -> c C | d", False),
        ("step |", "parse --method slr --input 'd d'", "S -> C C\nC -> c C | d", False),
    ],
)
def test_the_sample_of_a_table_earns_marks(start, kind, grammar, is_whole):
    reader = Reader()
    reader.cell(f"%%exercise sample {kind}\n--- given\n{grammar}")
    reader.cell(f"%%answer sample\n{quoted_in('kinds-tables.md', start)}")
    mark = reader.session.state(MarkBook).marks["sample"]
    assert mark.is_full if is_whole else any(check.passed for check in mark.checks)


def test_the_graded_error_line_is_the_one_that_check_prints(tmp_path):
    file = tmp_path / "lab2.cmm"
    file.write_text("int main() {\n  int x; x = 1\n  return x;\n}\n", encoding="utf-8")
    result = CliRunner().invoke(app, ["check", str(file), "--course"])
    assert (result.exit_code, result.stdout) == (1, quoted_in("command-line.md", "Error type"))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_fence_says_what_its_block_is(page):
    examples, previous = ("cell", "python", "sh"), None
    for line, language, _ in blocks_of(page):
        assert language in (*examples, "output", "text"), f"{page.name}:{line}"
        assert language != "output" or previous in examples, f"{page.name}:{line} follows nothing"
        previous = language


def anchors_of(page):
    prose = FENCED.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_relative_link_leads_to_a_file_and_its_heading(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text(encoding="utf-8")))
    broken = []
    for link in (link for link in LINK.findall(prose) if not re.match(r"\w+:", link)):
        name, _, anchor = unquote(link).partition("#")
        file = page.parent / name if name else page
        if not file.exists() or (anchor and anchor not in anchors_of(file)):
            broken.append(link)
    assert not broken
