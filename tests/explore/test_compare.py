import json
from datetime import date, timedelta

import numpy as np
import pytest
from scipy import stats

import kgx
from kgx.explore.compare import TESTS, p_values

WEEKS = {"aphid": range(10, 20), "slug": range(30, 40), "mite": range(10, 20), "moth": range(2)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Aphids and mites in spring, two years apart; slugs in summer."""
    root = tmp_path_factory.mktemp("compare")
    (root / "profile.toml").write_text(
        'name = "tiny"\n[types]\ncrop = {dictionary = "c.txt"}\npest = {dictionary = "p.txt"}\n'
        '[relations.on]\nroles = {crop = "crop", agent = "pest"}\nmethod = "unit"\n'
    )
    (root / "c.txt").write_text("wheat:L:\n")
    (root / "p.txt").write_text("".join(f"{name}:L:\n" for name in WEEKS))
    lines = [
        {"id": f"{name}{week}", "text": f"Wheat with a {name}."}
        | {"date": str(date(2022 if name == "mite" else 2020, 1, 1) + timedelta(weeks=week))}
        for name, weeks in WEEKS.items()
        for week in weeks
    ]
    (root / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    kgx.build(root / "a.jsonl", root / "graph", profile=root)
    return root / "graph"


def test_dates_and_seasons_are_read_in_words(folder):
    by_date, by_season = (kgx.compare(folder, over=over) for over in (None, "season"))
    assert [row["reading"] for row in by_date] == [
        "the first is earlier by 2.0 years at the median (4 of 4 tests)",
        "the first is earlier by 140 days at the median (4 of 4 tests)",
        "the first is later by 1.6 years at the median (4 of 4 tests)",
    ]
    assert by_season.rows[0][:4] == ("wheat / aphid", "wheat / mite", 10, 10)
    assert by_season[0]["reading"] == "no difference shown"
    assert by_date.left_out == {"wheat / moth": 2}
    spring = kgx.compare(folder, crop="wheat", pest=["aphid", "slug", "mite"], to=2020)
    assert spring.left_out == {"wheat / mite": 0}


def test_the_figures_are_corrected(folder):
    row = kgx.compare(folder, pest=["aphid", "slug"])[0]
    raw = p_values(*(7 * np.array(WEEKS[name]) for name in ("aphid", "slug")))
    assert [row[name] for name in TESTS] == pytest.approx(stats.false_discovery_control(raw), 0.05)
    assert row["student"] > 3 * min(raw)


def test_the_growth_test_is_a_permutation_test():
    chance = np.random.default_rng(1)
    first, second = chance.integers(0, 52, 25), chance.integers(8, 52, 40)
    first[0], second[0] = 0, 52
    shuffled = stats.permutation_test(
        (first, second), stats.wasserstein_distance, alternative="greater", random_state=chance
    )
    assert 0.001 < shuffled.pvalue < 0.9
    assert p_values(first, second)[-1] == pytest.approx(shuffled.pvalue, abs=0.02)


def test_samples_of_one_spread_are_seldom_told_apart():
    chance = np.random.default_rng(0)
    found = np.array([p_values(*chance.integers(0, 9, (2, 20)) * 7) for _ in range(60)])
    assert ((found < 0.05).mean(axis=0) <= 0.12).all()


def test_one_repeated_date_is_no_difference():
    assert p_values(np.full(5, 737_000), np.full(6, 737_000)) == [1, 1, 1, 1]


def test_the_command(run, folder):
    status, out, err = run("compare", "--graph", folder, "--crop", "wheat", "--format", "json")
    assert (status, len(json.loads(out))) == (0, 3)
    assert "corrected for 12 tests" in err
    assert "wheat / moth (2)" in err
    status, out, _ = run("compare", "--graph", folder, "--top", "2")
    assert "wheat / aphid" in out
    assert "the first is earlier by 2.0 years" in out
    out = run("compare", "--graph", folder, "--pest", "aphid", "--pest", "moth")[1]
    assert "too few documents to tell" in out
    status, _, err = run("compare", "--graph", folder, "--pest", "aphid")
    assert status == 2
    assert "wheat / aphid has 10" in err
