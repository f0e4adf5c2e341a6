"""One student's zip bomb costs the rest of the class nothing."""

import csv
import json
import subprocess
import sys
import zipfile


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}], "nbformat": 4})


def test_a_zip_bomb_is_refused_and_the_others_are_marked(tmp_path, capped):
    master = notebook("%%exercise size value\n--- solution\n8")
    (tmp_path / "master.ipynb").write_text(master, encoding="utf-8")
    with zipfile.ZipFile(
        tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as class_:
        class_.writestr("ann.ipynb", notebook("%%answer size\n8"))
        with class_.open("bomb.ipynb", "w") as bomb:
            for _ in range(200):
                bomb.write(b" " * (1 << 20))
        # These are inside the limit on size, but would be gigabytes as Python's objects.
        class_.writestr("lists.ipynb", '{"cells": [' + "[[]]," * 10_000_000 + "[]]}")
        cell = '{"cell_type":"code","source":""}'
        class_.writestr("cells.ipynb", '{"cells": [' + ",".join([cell] * 1_500_000) + "]}")

    command = [sys.executable, "-c", "from glasscc_kernel.cli import app; app()", "grade"]
    arguments = ["master.ipynb", "all.zip", "-o", "out"]
    with subprocess.Popen([*command, *arguments], cwd=tmp_path) as child, capped(child.pid):
        assert child.wait() == 0
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = {row["student"]: row for row in csv.DictReader(stream)}
    assert rows["ann"]["size"] == "1"
    assert "50 MB" in rows["bomb"]["status"]
    assert "1,000,000" in rows["lists"]["status"]
    assert "1,000,000" in rows["cells"]["status"]
