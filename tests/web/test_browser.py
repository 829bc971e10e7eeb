"""The four scenarios of the x.ent paper (4.3), and the rest of what needs a browser."""

import csv
import io

import pytest
from playwright.sync_api import expect

import kgx

expect.set_options(timeout=20_000)


def settled(page, title):
    expect(page.locator("h1")).to_have_text(title)
    page.wait_for_selector("body:not([aria-busy])")


def pick(page, field, typed, label):
    page.get_by_role("combobox", name=field, exact=True).press_sequentially(typed)
    page.locator(f'.offers li[data-label="{label}"]').click()


def click_on_the_map(page, region):
    page.locator(f'.chart path[aria-label^="{region}:"]').click()


@pytest.fixture
def agrees(run, examples_graph):
    """Check a region's page against the command."""

    def check(page, *arguments):
        out = run("query", *arguments, "--graph", examples_graph.folder, "--format", "csv")[1]
        rows = list(csv.DictReader(io.StringIO(out)))
        assert rows
        bulletins = {(row["date"], row["source"]) for row in rows}
        assert page.locator("[data-count]").all_inner_texts() == [
            f"{len(rows)}",
            f"{len(bulletins)}",
        ]
        assert sorted(page.locator(".quote a").all_text_contents()) == sorted(
            r["quote"] for r in rows
        )
        days = page.locator("#observations time").evaluate_all("all => all.map(t => t.dateTime)")
        assert days == sorted((day for day, _ in bulletins), reverse=True)
        return rows

    return check


def test_rust_on_wheat_in_burgundy_with_its_risk(site, visit, agrees):
    page = visit(site.url)
    pick(page, "Crop", "wheat", "blé")
    settled(page, "Blé")
    pick(page, "Disease", "rouil", "rouille")
    settled(page, "Blé · rouille")
    page.get_by_role("link", name="Before 2016").click()
    click_on_the_map(page, "Bourgogne")
    settled(page, "Blé · rouille · Bourgogne")
    rows = agrees(
        page, "crop-disease", "--crop", "blé", "--disease", "rouille", "--region", "Bourgogne"
    )
    cells = page.locator('#panel [data-role="agent"] tbody td:nth-child(3)').all_inner_texts()
    assert (
        sum(int(cell) for cell in cells if cell != "·")
        == sum(r["risk"] == "high" for r in rows)
        > 0
    )


def test_rapeseed_then_the_cabbage_maggot_in_centre_by_date(site, visit, agrees):
    page = visit(site.url)
    pick(page, "Crop", "rapeseed", "colza")
    settled(page, "Colza")
    click_on_the_map(page, "Centre-Val de Loire")
    page.locator("#panel").get_by_role("link", name="mouche du chou").click()
    settled(page, "Colza · mouche du chou · Centre-Val de Loire")
    rows = agrees(page, "crop", "--crop", "colza", "--pest", "mouche du chou", "--region", "Centre")
    page.get_by_role("link", name="Oldest first").click()
    expect(page.locator("time").first).to_have_attribute("datetime", rows[0]["date"])


def test_late_blight_then_potato_in_burgundy(site, visit, agrees):
    page = visit(f"{site.url}/?level=old")
    pick(page, "Disease", "potato late", "mildiou de la pomme de terre")
    settled(page, "Mildiou de la pomme de terre")
    page.locator('[data-role="crop"]').get_by_role(
        "link", name="pomme de terre", exact=True
    ).click()
    settled(page, "Pomme de terre · mildiou de la pomme de terre")
    click_on_the_map(page, "Bourgogne")
    settled(page, "Pomme de terre · mildiou de la pomme de terre · Bourgogne")
    names = "--disease", "mildiou de la pomme de terre", "--crop", "pomme de terre"
    agrees(page, "disease", *names, "--region", "Bourgogne")


def test_flies_then_wheat_in_midi_pyrenees_by_keyboard_in_french(site, visit, agrees):
    page = visit(site.url, locale="fr-FR")

    def tab_to(selector):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.locator(selector).first.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"{selector} cannot be reached")

    for field, typed, title in ("pest", "mouch", "Mouche"), ("crop", "ble", "Blé · mouche"):
        tab_to(f"#filter-{field}")
        page.keyboard.type(typed)
        expect(page.get_by_role("option").first).to_have_attribute(
            "data-label", title.lower().split()[0]
        )
        for key in "ArrowDown", "ArrowUp", "Enter":
            page.keyboard.press(key)
        settled(page, title)
        expect(page.locator(f"#filter-{field}")).to_be_focused()
    for link in "#level-old", '#panel a:text("Midi-Pyrénées")':
        tab_to(link)
        page.keyboard.press("Enter")
        page.wait_for_selector("body:not([aria-busy])")
    settled(page, "Blé · mouche · Midi-Pyrénées")
    agrees(page, "pest", "--pest", "mouche", "--crop", "blé", "--region", "Midi-Pyrénées")
    expect(page.get_by_role("heading", name="Bulletins par date")).to_be_visible()
    quote = page.locator(".quote a").first.inner_text()
    tab_to(".quote a")
    page.keyboard.press("Enter")
    expect(page.locator("#evidence")).to_be_in_viewport()
    assert "".join(page.locator("mark.chosen").all_text_contents()).split() == quote.split()


def test_filters_combine_and_the_address_and_history_keep_them(site, visit, examples_graph):
    page = visit(f"{site.url}/timeline")
    page.locator("#filter-from").fill("2012")
    page.keyboard.press("Tab")
    page.keyboard.type("2019", delay=150)
    page.keyboard.press("Enter")
    settled(page, "Crop–pest, crop–disease · 2012 to 2019")
    page.get_by_role("checkbox", name="high").check()
    page.wait_for_url("**/timeline?from=2012&to=2019&risk=high")
    count = str(len(examples_graph.query("crop", from_=2012, to=2019, risk="high")))
    expect(page.locator("[data-count]").first).to_have_text(count)
    expect(visit(page.url).locator("[data-count]").first).to_have_text(count)
    page.locator('.chart path[aria-label^="2019-05"]').first.click()
    page.wait_for_url("**/observations?risk=high&from=2019-05&to=2019-05")
    page.go_back()
    expect(page.locator("[data-count]").first).to_have_text(count)
    page.get_by_role("link", name="SPARQL").last.click()
    expect(page.locator(".answer th").first).to_have_text("month")


def test_what_was_typed_is_never_lost(site, visit):
    page = visit(site.url)
    page.locator("#filter-crop").fill("colza")
    page.locator("#filter-text").fill("larves")
    page.locator("#tab-timeline").click()
    page.wait_for_url("**/timeline?crop=colza&text=larves")
    page.locator("#filter-to").fill("2015")
    page.keyboard.press("Tab")
    settled(page, "Colza · until 2015")
    expect(page.locator("#filter-status-present")).to_be_focused()


@pytest.mark.parametrize("width", [360, 1400])
def test_every_page_fits_the_screen(site, visit, width):
    page = visit(site.url, viewport={"width": width, "height": 800}, locale="fr")
    paths = ["/concepts", "/concept/crop/ble", "/query/map", "/?region=Alsace", "/?crop=colsa"]
    views = "map", "timeline", "calendar", "observations"
    for path in [*paths, *(f"/{view}?{only}" for view in views for only in ("", "to=1990"))]:
        page.goto(site.url + path)
        page.wait_for_selector("body:not([aria-busy])")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator(".chart").count() == page.locator(".chart svg").count()


def test_a_document_and_a_dictionary_never_run_as_script(
    tiny, tmp_path, serving, visit, write_lines
):
    markup = "</script><img src=x onerror=alert(1)><script>alert(2)</script>'\"{{7*7}}"
    (tiny / "pests.txt").write_text(f"{markup}:L:aphid:\n")
    text = f"Wheat\n\nAn aphid was found near the {markup} sign."
    lines = write_lines(tmp_path / "a.jsonl", {"id": markup, "text": text, "date": "2020-01-01"})
    kgx.build(lines, tmp_path / "graph", profile=tiny)
    kgx.plot("proportions", tmp_path / "graph", pest="aphid").save(tmp_path / "chart.html")
    visit((tmp_path / "chart.html").as_uri()).locator(".mark-rect path").first.hover()
    with serving(tmp_path / "graph") as server:
        page = visit(server.url)
        page.get_by_role("combobox", name="Pest").press_sequentially("aph")
        page.get_by_role("option").click()
        settled(page, markup)
        page.locator(".mark-rect path").first.hover()
        page.locator("#tab-observations").click()
        page.locator(".quote a").click()
        expect(page.locator("article")).to_have_text(text)
        page.go_back()
        page.locator(".chips a").first.click()
        expect(page.locator(".facts")).to_contain_text("aphid")
        assert page.locator("main img, main script").count() == 0
        page.close()  # Before its server stops, as it may still be loading an icon.


@pytest.mark.parametrize("width", [1400, 390])
def test_the_monthly_maps_lead_to_the_reports_of_a_month(serving, visit, outbreaks_graph, width):
    with serving(outbreaks_graph.folder) as server:
        page = visit(f"{server.url}/?country=UK", viewport={"width": width, "height": 900})
        cumbria = page.locator('.chart path[aria-label^="Cumbria, United Kingdom:"]')
        states = [point.get_attribute("aria-label").split(", ")[2] for point in cumbria.all()]
        assert states == ["susceptible", "infected", "infected", "infected", "recovered"]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        cumbria.nth(1).click()
        settled(page, "Outbreaks · United Kingdom · 2031-03")
        expect(page.locator(".quote")).to_contain_text("Culled: 250")
        page.close()
