// The frequent relations that no type covers yet.

import { byId, fill, h, number } from "../elements.js";
import { api, described, downloadMenu, example, latest } from "./parts.js";
import { preview } from "./preview.js";
import { check, on, state } from "./state.js";
import { addingControls } from "./types.js";

const list = byId("gap-list");
let note = null;

function row({ proposal, description, pairs, example: sentence }, at, sampled) {
  const show = () => preview(() => ({ title: "Not covered yet", rules: [proposal.rule] }));
  const added = (type) => {
    const { label, key } = state.draft.types[type];
    note = h("p.notice.success", { id: "gap-added", tabIndex: -1 }, h("code", {}, proposal.rule), ` is now a rule of “${label || key}”.`);
  };
  return h("div.gap", {},
    h("div", {},
      h("div.line", {}, h("button.main", { id: `gap-${at}`, title: "Preview this rule", onclick: show },
        h("code.step", {}, proposal.rule), h("small", {}, sampled ? `about ${number(Number(pairs.toPrecision(2)))}` : number(pairs)))),
      h("p.small.muted", {}, described(description)),
      h("p", { dir: "auto" }, example(sentence))),
    addingControls(proposal, added));
}

async function content() {
  await check();
  if (state.draft.types.length && state.mistakes.length) return h("p.notice.warning", {}, "Put the mistakes in your rules right first.");
  const { gaps, sampled, sample_tokens: seen, tokens } = await api("POST", "/drafts/coverage", state.draft);
  return [
    gaps.length > 0 && h("div.row.spread", {}, h("span"), downloadMenu("not covered yet", "/drafts/coverage", state.draft)),
    gaps.map((gap, at) => row(gap, at, sampled)),
    !gaps.length && h("p.empty", {}, "Your types cover every such relation."),
    sampled && h("p.small.muted", {}, `Estimated from an even sample of ${number(seen)} of the ${number(tokens)} tokens.`),
  ];
}

const load = latest(async (wanted) => {
  const found = await content().catch((error) => h("p.notice.warning", {}, error.message));
  if (!wanted()) return;
  fill(list, note, found);
  note?.focus();
  note = null;
  list.ariaBusy = "false";
}, 0);

export function showGaps() {
  list.ariaBusy = "true";
  load();
}

on("change", () => list.closest("[hidden]") || showGaps());
