// Offers the concepts whose names fit what is typed, as a combobox that the keyboard works.

const FIELD = "input[data-type]";
const listOf = (input) => document.getElementById(input.getAttribute("aria-controls"));
let asking;

function offer(input, found) {
  const list = listOf(input);
  list.replaceChildren(
    ...found.map(({ label, name }, n) => {
      const option = Object.assign(document.createElement("li"), { id: `${list.id}-${n}`, role: "option" });
      option.dataset.label = option.textContent = label;
      if (name !== label) option.append(Object.assign(document.createElement("small"), { textContent: name }));
      return option;
    }),
  );
  list.hidden = !found.length;
  input.ariaExpanded = String(!list.hidden);
  point(input, list.firstElementChild);
}

function point(input, option) {
  for (const other of listOf(input).children) other.ariaSelected = String(other === option);
  if (option) input.setAttribute("aria-activedescendant", option.id);
  else input.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}

function close(input) {
  asking?.abort();
  offer(input, []);
}

function choose(input, option) {
  if (option) input.value = option.dataset.label;
  close(input);
  input.form.requestSubmit();
}

document.addEventListener("input", async ({ target: input }) => {
  if (!input.matches(FIELD)) return;
  asking?.abort();
  asking = new AbortController();
  point(input, null); // Enter must not take an offer made for fewer letters.
  const query = new URLSearchParams({ type: input.dataset.type, text: input.value });
  try {
    const found = await (await fetch(`/complete?${query}`, { signal: asking.signal })).json();
    if (input.isConnected) offer(input, found);
  } catch {
    // More was typed, or the server is gone: the name can still be typed in full.
  }
});

document.addEventListener("keydown", (event) => {
  const input = event.target;
  if (!input.matches(FIELD)) return;
  const options = [...listOf(input).children];
  const at = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "Tab" && options[at]) input.value = options[at].dataset.label;
  const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
  if (step !== undefined) point(input, options[(at + step) % options.length]);
  else if (event.key === "Enter") choose(input, options[at]);
  else if (event.key === "Escape") close(input);
  else return;
  event.preventDefault();
});

document.addEventListener("mousedown", (event) => {
  const option = event.target.closest(".offers li");
  if (!option) return;
  event.preventDefault();
  choose(option.closest(".field").querySelector(FIELD), option);
});

document.addEventListener("focusout", ({ target }) => target.matches?.(FIELD) && listOf(target) && close(target));
