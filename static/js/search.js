// Completes words in every .search box. Choosing one fills in its spelling and tag, and submits the form.

import { fill, h, number } from "./elements.js";
import { call } from "./requests.js";

function enhance(box) {
  const input = box.querySelector("[role=combobox]");
  const tag = box.querySelector("input[type=hidden]");
  const list = box.querySelector("[role=listbox]");
  let words = [];
  let active = -1;
  let request = null;

  function show(found) {
    words = found;
    fill(list, found.map((word, position) => h(
      "li",
      { id: `${list.id}-${position}`, role: "option", onmousedown: (event) => { event.preventDefault(); choose(word); } },
      h("bdi.word", {}, word.word), h("small", {}, word.tag), h("small", {}, number(word.frequency)),
    )));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function activate(position) {
    active = position;
    [...list.children].forEach((option, at) => { option.ariaSelected = String(at === position); });
    input.setAttribute("aria-activedescendant", list.children[position]?.id ?? "");
  }

  function close() {
    request?.abort();
    show([]);
  }

  function choose(word) {
    input.value = word.word;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    tag.value = word.pos;
    close();
    input.form.requestSubmit();
  }

  input.addEventListener("input", async () => {
    tag.value = "";
    request?.abort();
    request = new AbortController();
    const form = new FormData(input.form);
    const query = new URLSearchParams({ word: input.value, database: form.get("database") ?? "", unit: form.get("unit") ?? "" });
    // A second word may have texts of its own.
    for (const condition of input.name === "word" ? form.getAll("where") : []) query.append("where", condition);
    try {
      show(await call("GET", `${box.dataset.url}?${query}`, undefined, { signal: request.signal }));
    } catch {
      // Overtaken by the next key, or the server is away. Submitting the form will say so.
    }
  });

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || list.hidden) return;
    if (step) activate((Math.max(active, step < 0 ? 0 : -1) + step + words.length) % words.length);
    else if (event.key === "Enter" && active >= 0) choose(words[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
}

document.querySelectorAll(".search[data-url]").forEach(enhance);

document.addEventListener("keydown", (event) => {
  const input = document.querySelector(".search [role=combobox]");
  if (event.key === "/" && input && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    input.focus();
    input.select();
  }
});
