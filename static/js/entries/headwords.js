// The headword list: selections, what came of pasting, and the progress of drafts.

import { byId, counted, h } from "../elements.js";
import { apply } from "../frame.js";
import { change, refresh } from "./forms.js";
import { call, inTurn } from "./saving.js";

const work = byId("result");
const boxes = () => [...work.querySelectorAll("[data-select]")];
const selected = () => boxes().filter((box) => box.checked).map((box) => Number(box.dataset.select));
let lastBox = null;

work.addEventListener("click", ({ target, shiftKey }) => {
  if (target.id === "select-all") for (const box of boxes()) box.checked = target.checked;
  if (target.dataset.select) {
    const [first, last] = [lastBox, target].map((box) => boxes().indexOf(box)).sort((a, b) => a - b);
    if (shiftKey && first >= 0) for (const box of boxes().slice(first, last + 1)) box.checked = target.checked;
    lastBox = target;
  }
  const bulk = byId("bulk");
  const ids = selected();
  if (!bulk) return;
  bulk.hidden = !ids.length;
  bulk.firstElementChild.textContent = `${counted(ids.length, "headword")} selected`;
  if ("apply" in target.dataset) {
    const chosen = [...bulk.querySelectorAll("[data-bulk]")].filter((menu) => menu.value);
    const seen = (status, assignee) => ({ ...JSON.parse(status.headword), status: status.was, assignee: assignee.was });
    const headwords = ids.map((id) => seen(byId(`status-${id}`).dataset, byId(`assignee-${id}`).dataset));
    change(() => call("PATCH", "headwords", { headwords, ...Object.fromEntries(chosen.map((menu) => [menu.dataset.bulk, menu.value])) }));
  }
  if ("remove" in target.dataset && confirm(`Take ${counted(ids.length, "headword")} off the list? The decisions about them stay.`)) {
    change(() => call("POST", "headwords/removal", { ids }));
  }
});

let typing = null;
work.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.id === "by-start") typing = setTimeout(apply, 300);
});

document.addEventListener("entries:answered", ({ detail: { path, answer } }) => {
  if (path !== "headwords" || !answer) return;
  const some = (words) => words.slice(0, 200).join(", ") + (words.length > 200 ? ` and ${words.length - 200} more` : "");
  const lemmas = Object.entries(answer.lemmatised).map(([form, lemma]) => `${form} as ${lemma}`);
  const lines = [
    `Added ${counted(answer.added, "headword")}.${answer.already_listed ? ` Already on the list: ${answer.already_listed}.` : ""}`,
    lemmas.length && `Listed under their lemmas: ${some(lemmas)}.`,
    answer.unknown.length && `Left out, since the corpus lacks them: ${some(answer.unknown)}. To list one anyway, add its part of speech, as in “${answer.unknown[0]} noun”.`,
  ];
  const className = `notice ${answer.unknown.length ? "warning" : "success"}`;
  byId("outcome").replaceChildren(h("div", { className }, ...lines.filter(Boolean).map((line) => h("p", {}, line))));
});

setInterval(async () => {
  const bar = document.querySelector("#drafting[data-busy] progress");
  const status = bar && await call("GET", "drafting").catch(() => null);
  if (!status) return;
  bar.value = status.share;
  if (!status.queued) byId("queued")?.remove();
  if (status.state !== "building") inTurn(refresh);
}, 700);
