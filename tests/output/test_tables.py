import csv
import io
import json

import pytest

from kgx.output.tables import as_csv, as_json, as_table, csv_lines


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1"])
def test_a_formula_is_made_text(cell):
    ((written,),) = csv.reader(io.StringIO(csv_lines([[cell]]), newline=""))
    assert written.startswith("'")
    assert written.replace("'", "") == cell


@pytest.mark.parametrize("cell", ["a;=1+1", 'a;"=1+1', "a\n=1+1"])
def test_no_formula_appears_where_semicolons_separate_cells(cell):
    text = csv_lines([["id", cell]])
    cells = [part.strip('"') for line in text.splitlines() for part in line.split(";")]
    assert not any(part.startswith("=") for part in cells)


def test_other_cells_are_left_alone():
    rows = [['a "b", c; - d', -1, None, "2019-05-14"]]
    assert as_csv("wxyz", rows) == 'w,x,y,z\r\n"a ""b"", c; - d",-1,,2019-05-14\r\n'


def test_json():
    assert json.loads(as_json(["a", "b"], [["=é", None]])) == [{"a": "=é", "b": None}]
    assert json.loads(as_json(["a"], [])) == []


def test_columns_that_do_not_fit_move_under_their_row(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    rows = [["blé", 1, "Des pustules sont observées sur les feuilles."], ["colza", None, None]]
    assert as_table(["crop", "n", "quote"], rows).splitlines() == [
        "crop   n",
        "-----  -",
        "blé    1",
        "    quote: Des pustules sont",
        "      observées sur les",
        "      feuilles.",
        "colza",
    ]


def test_a_cell_cannot_steer_the_terminal():
    assert as_table(["a"], [["x\x1b[2J\ny\u202e"]]).splitlines()[2] == "x [2J y"


def test_a_table_with_no_rows_has_its_heading():
    assert as_table(["a", "bc"], []) == "a  bc\n-  --\n"
