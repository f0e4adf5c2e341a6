from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook, new_output
from nbformat.v4 import new_raw_cell as raw
from typer.testing import CliRunner

from glasscc_kernel.cli import app
from glasscc_kernel.homework import notebooks

STARTER = "int twice(int n) {\n    return 0;\n}"
SOLUTION = "int twice(int secret) { return 2 * secret; }"
TWICE = f"""%%exercise twice c --points 4
--- starter
{STARTER}
--- solution
{SOLUTION}
--- test
twice(1) == 2
--- hidden test
twice(4321) == 8642
"""
OTHER = TWICE.replace("%%exercise twice", "%%exercise other")
IMAGE = {"image/png": "c2VjcmV0"}
MASTER, STUDENT = Path("master.ipynb"), Path("student.ipynb")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assign(*cells, flags="-o student.ipynb", **metadata):
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), MASTER)
    return CliRunner().invoke(app, f"assign master.ipynb {flags}")


def handed_out(*cells, **options):
    ran = assign(*cells, **options)
    assert ran.exit_code == 0, ran.stderr
    notebook = nbformat.read(STUDENT, as_version=4)
    nbformat.validate(notebook)
    return notebook


def refusal(*cells, **options):
    ran = assign(*cells, **options)
    assert ran.exit_code == 1
    assert not STUDENT.exists()
    return ran.stderr


def has_secrets():
    text = STUDENT.read_text(encoding="utf-8")
    return "secret" in text or "4321" in text


def test_the_copy_has_the_visible_parts_and_an_answer_cell_with_the_starter():
    question, exercise, answer = handed_out(markdown("Double it. 加倍"), code(TWICE)).cells
    assert question.source == "Double it. 加倍"
    assert exercise.source.startswith("%%exercise twice c --points 4 --assigned\n")
    assert "twice(1) == 2" in exercise.source
    assert answer.source == f"%%answer twice\n{STARTER}"
    assert not has_secrets()


def test_for_practice_the_solution_stays_folded():
    exercise, answer = handed_out(code(TWICE), flags="-o student.ipynb --practice").cells
    assert SOLUTION in exercise.source and "4321" in exercise.source
    assert exercise.metadata == {"jupyter": {"source_hidden": True}}
    assert answer.source == f"%%answer twice\n{STARTER}"


def test_outputs_metadata_ids_and_widget_state_are_left_behind():
    def used(text, id):
        outputs = [new_output("stream", text=SOLUTION)]
        metadata = {"note": SOLUTION, "tags": ["secret"], "jupyter": {"note": SOLUTION}}
        return code(text, id=id, outputs=outputs, execution_count=4321, metadata=metadata)

    kernel = {"name": "python3", "display_name": "Python 3"}
    copy = handed_out(
        used(TWICE, "secret-1"),
        used("1 + 1", "secret-2"),
        widgets={"application/vnd.jupyter.widget-state+json": {"state": {"a": SOLUTION}}},
        kernelspec=kernel | {"note": SOLUTION},
        title=SOLUTION,
    )
    assert not has_secrets()
    assert copy.metadata == {"kernelspec": kernel}


def test_a_cell_that_is_meant_to_fail_still_lets_run_all_go_on():
    tags = {"tags": ["raises-exception"]}
    assert handed_out(code("1 / 0", metadata=tags), code(TWICE)).cells[0].metadata == tags


def test_only_the_attachments_on_show_are_kept():
    images = {"my tree.png": IMAGE, "secret.png": IMAGE, "my": IMAGE}
    question = markdown("![](attachment:my%20tree.png)", attachments=images)
    copy = handed_out(question, raw("", attachments=images), code(TWICE))
    assert list(copy.cells[0].attachments) == ["my tree.png"]
    assert not has_secrets()


@pytest.mark.parametrize(
    "line", ["%%answer twice", "\n %% Answer twice", "// mine\n%%answer twice", "%%answer old"]
)
def test_the_instructors_trial_answers_are_dropped(line):
    assert len(handed_out(code(TWICE), code(f"{line}\n{SOLUTION}")).cells) == 2
    assert not has_secrets()


@pytest.mark.parametrize(
    "cell",
    [
        raw(OTHER),
        markdown(OTHER),
        markdown(f"Next year:\n```\n{OTHER}```"),
        markdown(f"<!-- {OTHER} -->"),
        code(f"/* hard */\n{OTHER}"),
        code(f"# hard\n{OTHER}"),
        code("".join(f"// {line}\n" for line in OTHER.splitlines())),
        *(
            code(OTHER.replace("%%exercise", typed))
            for typed in ("%%excercise", "%%exersize", "%exercise", "exercise", "%%question")
        ),
        code(f"--- solution\n{SOLUTION}"),
        markdown("--- hidden tests\ntwice(4321) == 8642"),
        raw(f"%%answer twice\n{SOLUTION}"),
        markdown(f"%%answer twice\n{SOLUTION}"),
        code(f"%%anwser twice\n{SOLUTION}"),
        code(f"%%anwser old\n{SOLUTION}"),
        code(f"/* mine */\n%%answer twice\n{SOLUTION}"),
    ],
    ids=lambda cell: f"{cell.cell_type} {cell.source[:20]}",
)
def test_what_would_be_copied_as_plain_text_is_refused(cell):
    said = refusal(code(TWICE), cell)
    assert "students would see" in said and "cell 2, line" in said


@pytest.mark.parametrize("above", ["// secret", "%marks", "\n\n"])
def test_an_exercise_is_found_under_whatever_the_kernel_allows_above_it(above):
    _, answer = handed_out(code(f"{above}\n{TWICE}")).cells
    assert answer.source.startswith("%%answer twice")
    assert not has_secrets()


@pytest.mark.parametrize(
    "typed", ["--- hiden test", "=== hidden test", "// --- hidden test", "--- secret test"]
)
def test_a_mistyped_heading_is_refused(typed):
    assert "cell 1, line 10" in refusal(code(TWICE.replace("--- hidden test", typed)))


def test_prose_and_code_that_only_look_like_homework_are_copied():
    prose = "`%%exercise` cells are mine.\n\n`%%answer twice` is yours.\n\n---\n**Solution**"
    program = "int hidden = 2, solution = 5\n    % hidden;\n--hidden;\n--solution;"
    copy = handed_out(markdown(prose), code(program), code(TWICE))
    assert [cell.source for cell in copy.cells[:2]] == [prose, program]


def test_a_solution_pasted_into_an_ordinary_cell_gets_a_warning():
    ran = assign(code(TWICE), code(SOLUTION.replace("{ ", "{\n    ")))
    assert ran.exit_code == 0
    assert "holds the solution of `twice`" in ran.stderr


def test_every_wrong_solution_is_reported_at_once():
    said = refusal(*(code(text.replace("2 * secret", "2")) for text in (TWICE, OTHER)))
    assert "`twice` does not get full marks" in said and "`other` does not get full marks" in said


def test_a_starter_that_is_already_right_is_refused():
    assert "already a right answer" in refusal(code(TWICE.replace("return 0", "return n + n")))


def test_two_exercises_of_one_name_are_refused():
    assert "two exercises are named `twice`" in refusal(code(TWICE), code(TWICE))


def test_python_is_for_practice_and_cannot_have_points():
    text = "%%exercise one py{}\n--- solution\nx = 1\n--- test\nassert x == 1"
    assert "cannot have points" in refusal(code(text.format(" --points 1")))
    assert len(handed_out(code(text.format(""))).cells) == 2


def test_a_notebook_without_exercises_is_refused():
    assert "has no `%%exercise`" in refusal(markdown("Soon."))


def test_a_students_copy_is_not_a_master():
    copy = handed_out(code(TWICE))
    STUDENT.unlink()
    assert "is a student's copy" in refusal(*copy.cells)


def test_the_master_is_never_overwritten(tmp_path):
    assert "the master itself" in refusal(code(TWICE), flags=f"-o ../{tmp_path.name}/master.ipynb")
    assert SOLUTION in MASTER.read_text(encoding="utf-8")


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"cells": [1]}', b"\xff\xfe\xfd"])
def test_a_damaged_master_is_named(content):
    MASTER.write_bytes(content)
    ran = CliRunner().invoke(app, "assign master.ipynb -o student.ipynb")
    assert ran.stderr == "error: `master.ipynb` is not a Jupyter notebook, or is damaged\n"


def test_a_master_saved_on_windows_gives_the_same_bytes():
    handed_out(code(TWICE))
    clean = STUDENT.read_bytes()
    handed_out(code(TWICE.replace("\n", "\r\n")))
    assert STUDENT.read_bytes() == clean
    assert notebooks.read(b"\xef\xbb\xbf" + MASTER.read_bytes())[0].source.text == TWICE
