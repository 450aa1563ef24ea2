import csv
import io

import pytest

from rosacea.core import tables


@pytest.mark.parametrize("name", ["=1+1.jpg", "+a", "-a", "@SUM(1)", "\t=a", " =a"])
def test_a_name_never_becomes_a_formula(name):
    _, row = csv.reader(io.StringIO(tables.to_csv([{"file": name, "score": -0.5}]).decode()))
    assert row == [f"'{name}", "-0.5"]


def test_a_name_stays_text_in_markdown_and_on_a_terminal():
    rows = [{"file": "<b>|\x1b[31m\n"}]
    assert tables.to_markdown(rows).splitlines()[2] == r"| \<b\>\|\\x1b\[31m\\n |"
    assert tables.to_text(rows).splitlines()[1] == r"<b>|\x1b[31m\n"
