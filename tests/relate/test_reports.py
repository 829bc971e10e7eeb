"""Texts with their right answers, through the shipped profile."""

import json
import tomllib
from pathlib import Path

import pytest

import kgx

DATA = Path(__file__).parents[1] / "data"
REPORTS = tomllib.loads((DATA / "reports.toml").read_text(encoding="utf-8"))


def lines(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def reports(extraction):
    return [relation for relation in extraction.relations if "risk" in relation.attributes]


def is_named(mentions, names, profile):
    key = profile.manifest.language.key
    found = {key(name) for mention in mentions for name in (mention.label, mention.text)}
    return not found.isdisjoint(map(key, names))


def find(extraction, crops, agents, profile):
    for report in reports(extraction):
        crop, agent = report.roles["crop"], report.roles["agent"]
        if is_named(crop, crops, profile) and is_named(agent, agents, profile):
            return report
    return None


def header(extraction):
    date, regions, issue = extraction.header
    return {"date": date, "regions": [region.label for region in regions], "issue": issue}


@pytest.mark.parametrize("name", REPORTS)
def test_a_text_gives_exactly_its_reports(name, profile):
    found = []
    for report in reports(kgx.extract_text(REPORTS[name]["text"], profile=profile)):
        labels = [report.roles[role][0].label for role in ("crop", "agent")]
        values = [report.attributes[name] for name in ("status", "risk")]
        found.append(" / ".join(filter(None, labels + values)))
    assert sorted(found) == sorted(REPORTS[name]["reports"])


@pytest.mark.parametrize("case", lines("cases.jsonl"), ids=lambda case: case["id"])
def test_a_reported_fault_stays_fixed(case, profile):
    extraction, expect = kgx.extract_text(case["text"], profile=profile), case["expect"]
    for field, value in header(extraction).items():
        assert value == expect.get(field, value)
    assert not is_named(extraction.mentions, expect.get("never", []), profile)
    assert all(is_named(extraction.mentions, [name], profile) for name in expect.get("finds", []))
    if "reports" in expect:
        assert len(reports(extraction)) == len(expect["reports"])
    for crop, agent, *values in expect.get("reports", []):
        attributes = find(extraction, [crop], [agent], profile).attributes
        assert [attributes["status"], attributes["risk"]][: len(values)] == values


def test_the_examples_say_what_their_labels_do(profile):
    folder = DATA.parents[1] / "examples" / "bulletins"
    extractions = {e.document.id: e for e in kgx.extract(folder, profile=profile)}
    wrong = set()
    for labels in lines("examples.jsonl"):
        extraction = extractions[labels["id"]]
        labels["regions"].sort()
        assert header(extraction) == {field: labels[field] for field in header(extraction)}
        matched = 0
        for label in labels["reports"]:
            report = find(extraction, label["crop"], label["agent"], profile)
            matched += report is not None
            if not report or report.attributes["status"] != label["status"]:
                wrong.add((labels["id"][:10], label["agent"][0]))
        assert matched == len(reports(extraction))
    assert wrong == {
        ("2012-06-26", "nématode à kystes"),  # In a section on regulation, which is avoided.
        ("2018-06-12", "flavescence dorée"),  # The same.
    }
