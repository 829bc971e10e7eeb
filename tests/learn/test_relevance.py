"""The relevance classifier, its corpus, and the grouping of near-duplicates."""

import csv
import json
import random

import pytest

import kgx
from kgx.learn.relevance.copies import originals


def records(training):
    return list(map(json.loads, (training / "articles.jsonl").read_text().splitlines()))


def trained(corpus):
    return kgx.learner(corpus, method="relevance").train()


def test_it_tells_new_texts_apart_whatever_their_markup(training):
    model = trained(training / "articles.jsonl")
    assert model.holds("Outbreak confirmed\nThe infected pigs were culled.")
    assert not model.holds("Prices rise as export demand grows")
    plain = model.score("Outbreak confirmed in pigs")
    assert model.score('<p class="market">OUTBREAK\\nconfirmed<br />in&nbsp;pigs!</p>') == plain
    assert all(0 < model.score(text) < 1 for text in ("", "\xad", "\ud800 \0", "<" * 999))


def test_a_corpus_as_people_save_it_gives_the_same_model(training):
    spellings = {
        "relevant": [" Relevant", True, "YES", 1, 1.0],
        "irrelevant": [False, "No", "0", 0],
    }
    choose = random.Random(0).choice
    lines = [
        json.dumps({"text": r["text"], "label": choose(spellings[r["label"]]), "title": r["label"]})
        for r in records(training)
    ]
    (training / "b.jsonl").write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    assert trained(training / "b.jsonl") == trained(training / "articles.jsonl")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a", "label": "maybe"}', ':2: unknown label "maybe"; write one of'),
        ('{"text": "a"}', ":2: .*`label`.*describes the form"),
        ('{"text": " ", "label": 1}', ":2: the text is empty"),
        ('{"id": 1, "text": "b", "label": 0}', ':2: the id "1" is given twice'),
        ("a,relevant", ":2: JSON is malformed"),
        ('{"text": "b", "label": 1}', "every text is relevant"),
        ('{"text": "b", "label": 0}', "no word is in two"),
    ],
)
def test_a_bad_corpus(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_text(f'{{"id": 1, "text": "a", "label": 1}}\n{line}')
    with pytest.raises(kgx.KgxError, match=message):
        trained(tmp_path / "a.jsonl")


@pytest.mark.parametrize("seed", range(5))
def test_edited_copies_are_grouped_and_a_shared_footer_is_not(seed):
    chance = random.Random(seed)

    def some(count):
        return [str(chance.randrange(5000)) for _ in range(count)]

    stories, footer, texts = [some(chance.randint(150, 400)) for _ in range(30)], some(40), []
    sources = chance.choices(range(30), k=80)
    for source in sources:
        story = stories[source][: -chance.randint(1, 20)]
        story[chance.randrange(len(story))] = "changed"
        texts.append(some(8) + story + footer)
    assert originals(texts) == list(map(sources.index, sources))


def test_copies_stay_in_one_fold_and_the_predictions_are_those_scored(run, training, write_lines):
    found = records(training)
    found += [r | {"id": f"={r['id']}", "text": f"Wire: {r['text']} Read more."} for r in found]
    write_lines(training / "a.jsonl", *found)
    command = "learn", "a.jsonl", "--method", "relevance", "--format", "json", "--folds"
    _, out, err = run(*command, 5, "--predictions", "p.csv")
    assert "near-duplicates: 30" in err
    rows = {r["id"]: r for r in csv.DictReader((training / "p.csv").read_text().splitlines())}
    assert all(rows[r["id"]]["fold"] == rows[f"'={r['id']}"]["fold"] for r in found[:30])
    right = sum(int(name.partition("-")[2]) % 2 == int(r["predicted"]) for name, r in rows.items())
    assert json.loads(out)[0]["accuracy"] == round(100 * right / 60, 1) > 80
    (training / "folds").write_text("".join(f"{r['id']} {n // 30}\n" for n, r in enumerate(found)))
    assert '"news-1" and "=news-1" are near-duplicates' in run(*command, "folds")[2]


def test_nothing_of_a_fold_reaches_its_model(training, write_lines):
    found = records(training)
    scores = kgx.learner(training / "articles.jsonl", method="relevance").cross_validate(3)
    held = {p.pair: p.score for p in scores.predictions if p.fold == 0}
    model = trained(write_lines(training / "a.jsonl", *(r for r in found if r["id"] not in held)))
    assert held == {r["id"]: model.score(r["text"]) for r in found if r["id"] in held}
