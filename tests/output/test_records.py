import csv
import io
import json

import kgx


def written(inputs, profile, format):
    output = io.BytesIO()
    kgx.extract_to(output, inputs, format=format, profile=profile)
    return output.getvalue().decode()


def test_the_record(corpus, profile):
    record = json.loads(written(corpus / "e.txt", profile, "jsonl"))
    header = [record[name] for name in ("id", "date", "regions", "issue")]
    assert header == ["e", "2010-03-25", ["Picardie"], "3"]
    assert record["text"] == (corpus / "e.txt").read_text(encoding="utf-8")
    for mention in record["mentions"]:
        assert record["text"][mention["start"] : mention["end"]] == mention["text"]
    (relation,) = record["relations"]
    assert relation["type"] == "crop-pest"
    assert relation["attributes"] == {"status": "present", "risk": None}
    assert relation["roles"] == {
        "crop": [{"type": "crop", "label": "colza", "text": "Colza", "start": 34, "end": 39}],
        "agent": [
            {"type": "pest", "label": "méligèthe", "text": "Méligèthes", "start": 41, "end": 51}
        ],
        **{role: [] for role in ("damage", "place", "weather", "stage")},
    }
    assert list(relation["evidence"][0]) == ["quote", "start", "end", "rule", "cue"]


def test_csv_has_one_row_a_relation(corpus, profile):
    rows = list(csv.DictReader(io.StringIO(written(corpus, profile, "csv"))))
    assert [row["document"] for row in rows] == list("abcdef")
    assert rows[4].pop("rule")
    assert rows[4] == {
        "document": "e",
        "date": "2010-03-25",
        "regions": "Picardie",
        "issue": "3",
        "relation": "crop-pest",
        "crop": "colza",
        "agent": "méligèthe",
        **dict.fromkeys(("stage", "beneficial", "substance", "damage"), ""),
        **dict.fromkeys(("place", "weather", "bbch"), ""),
        "status": "present",
        "risk": "",
        "quote": "Des adultes sont observés.",
        "start": "52",
        "end": "78",
    }


def test_csv_is_safe_in_a_spreadsheet(tiny, tmp_path, write_lines):
    path = write_lines(tmp_path / "a.jsonl", {"id": "=1+1", "text": "Wheat\n\n@aphid was found."})
    (row,) = csv.DictReader(io.StringIO(written(path, tiny, "csv")))
    assert (row["document"], row["quote"]) == ("'=1+1", "'@aphid was found.")


def test_csv_does_not_give_a_supposed_figure_as_damage(run, tmp_path):
    seen = "Des pucerons sont observés sur 10 % des épis."
    text = f"Blé\n\nPucerons\n{seen} Si 30 % des plantes sont touchées, intervenir.\n"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert '"supposed":true' in run("extract", "a.txt")[1]
    assert ",10 % des épis," in run("extract", "a.txt", "--format", "csv")[1]
