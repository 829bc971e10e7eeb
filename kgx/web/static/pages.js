// Every view is a whole page at its own address. This swaps pages in place, and draws their charts.

const NARROW = matchMedia("(max-width: 52rem)");
const TYPED = "#filters .field > input";
const $ = (id) => document.getElementById(id);
let loading, shown = location.pathname + location.search, views = [], width = innerWidth;

function fit(spec, width) {
  Object.assign(spec, { width, autosize: { type: "fit-x", contains: "padding" } });
  if (spec.usermeta?.ratio) spec.height = Math.min(width * spec.usermeta.ratio, 520);
  const legend = spec.layer[0].encoding?.fill?.legend;
  if (legend && width < 760) legend.columns = width < 440 ? 2 : 3;
}

function fitPanels(spec, room) {
  spec.columns = Math.max(1, Math.min(spec.columns, Math.floor(room / 250)));
  const width = Math.floor((room - 10 + spec.spacing) / spec.columns) - spec.spacing - 2;
  for (const panel of spec.concat) Object.assign(panel, { width, height: (width * panel.height) / panel.width });
}

async function draw() {
  views.splice(0).forEach((view) => view.finalize());
  $("vg-tooltip-element")?.classList.remove("visible");
  for (const box of document.querySelectorAll(".chart")) {
    const { title, ...spec } = JSON.parse((box.clientWidth < 560 && box.dataset.narrow) || box.dataset.spec);
    spec.config.padding = 4;
    if (!spec.usermeta?.fixed) (spec.concat ? fitPanels : fit)(spec, box.clientWidth);
    // With `ast`, Vega interprets its expressions, which the page may not compile.
    const { view } = await vegaEmbed(box, spec, { renderer: "svg", actions: false, ast: true });
    view.addEventListener("click", (_, item) => item?.datum?.link && follow(item.datum.link));
    views.push(view);
  }
  document.body.removeAttribute("aria-busy");
}

async function go(address, { focus = document.activeElement?.id, remember = true } = {}) {
  const url = new URL(address, location);
  const typed = [...document.querySelectorAll(TYPED)].map((input) => [input, input.value]);
  const started = document.activeElement;
  loading?.abort();
  const own = (loading = new AbortController());
  document.body.setAttribute("aria-busy", "true");
  let next;
  try {
    const response = await fetch(url, { signal: own.signal, headers: { accept: "text/html" } });
    next = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (!own.signal.aborted) fail();
    return;
  }
  if (!next.getElementById("page")) return location.assign(url);

  const active = document.activeElement, wasOpen = $("filters")?.open;
  const isElsewhere = url.pathname.split("/")[1] !== shown.split(/[/?]/)[1] && !next.getElementById(focus);
  const listed = document.querySelector(".reading aside")?.scrollTop;
  const heights = [...document.querySelectorAll(".chart")].map((box) => box.offsetHeight);
  if (remember && url.href !== location.href) history.pushState(null, "", url);
  shown = url.pathname + url.search;
  document.title = next.title;
  document.documentElement.lang = next.documentElement.lang;
  $("page").replaceWith(next.getElementById("page"));
  // Until a chart is drawn, its place is kept, so that the page does not jump.
  document.querySelectorAll(".chart").forEach((box, n) => (box.style.minHeight = `${heights[n] ?? 0}px`));
  if (NARROW.matches && $("filters")) $("filters").open = Boolean(wasOpen);
  document.querySelector(".reading aside")?.scrollTo(0, listed ?? 0);

  // What was typed while the page loaded is not lost.
  for (const [input, before] of typed) if (input.value !== before && $(input.id)) $(input.id).value = input.value;
  if (active !== started && active.id) focus = active.id;
  const target = $(url.hash.slice(1)) ?? $(focus) ?? $("main");
  target.focus({ preventScroll: true });
  if (target.type === "text") target.setSelectionRange(target.value.length, target.value.length);
  if (url.hash) target.scrollIntoView({ block: target.id === "evidence" ? "center" : "start" });
  else if (remember && (isElsewhere || !$("filters") && !$("sparql") && !focus?.startsWith("top-"))) scrollTo(0, 0);
  $("said").textContent = ($("summary") ?? document.querySelector("h1")).textContent;
  await draw();
  document.querySelectorAll(".chart").forEach((box) => (box.style.minHeight = ""));
}

function fail() {
  document.body.removeAttribute("aria-busy");
  const notice = Object.assign(document.createElement("p"), { className: "notice fault", role: "alert" });
  notice.textContent = $("page").dataset.offline;
  $("main").prepend(notice);
}

const typedIn = () => [...document.querySelectorAll(TYPED)].filter((i) => i.value !== i.defaultValue);

// A link to another view takes along what was typed and not yet applied.
function follow(address, options) {
  const url = new URL(address, location);
  for (const { name, value, dataset } of typedIn()) {
    if (!dataset.type) url.searchParams.delete(name);
    if (value.trim()) url.searchParams.append(name, value);
    url.searchParams.delete("page");
  }
  go(url, options);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link && !event.target.closest("form, .chart") && typedIn().length) typedIn()[0].form.requestSubmit();
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || link.origin !== location.origin || link.hasAttribute("download")) return;
  if (link.matches(".skip")) return;
  event.preventDefault();
  const isView = link.matches(".tabs a, .switch a, .counts a, .pages a, .relations a, .remove, #all-regions");
  (isView ? follow : go)(link.href, { focus: link.dataset.focus ?? link.id });
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const fields = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
  // What the form only shows as the default stays out of the address.
  for (const set of form.querySelectorAll("fieldset[data-default]")) {
    const name = set.elements[0].name;
    if (fields.getAll(name).join() === set.dataset.default) fields.delete(name);
  }
  go(form.getAttribute("action") + (fields.size ? `?${fields}` : ""));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#filters [type=checkbox]")) target.form.requestSubmit();
});

// What was typed applies once Tab has led out of the text fields.
document.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && !target.matches(TYPED)) typedIn()[0]?.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  if (event.target.id === "sparql" && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form.requestSubmit();
  }
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== shown) go(location.href, { remember: false });
});
addEventListener("resize", () => width !== innerWidth && ((width = innerWidth), draw()));
NARROW.addEventListener("change", () => $("filters") && ($("filters").open = !NARROW.matches));

if (NARROW.matches && $("filters")) $("filters").open = false;
document.body.setAttribute("aria-busy", "true");
draw();
