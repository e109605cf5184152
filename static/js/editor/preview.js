// What a rule or a whole type finds in the corpus.

import { byId, counted, fill, h, number } from "../elements.js";
import { api, downloadMenu, example, latest, source, word } from "./parts.js";
import { on, state } from "./state.js";

const pane = byId("preview");
let subject = () => null;
let shown = null;

function total({ matches, estimate, sampled, sample_tokens: seen, tokens }) {
  const rounded = sampled ? Number(estimate.toPrecision(2)) : estimate;
  const sample = `an even sample of ${number(seen)} of the ${number(tokens)} tokens`;
  const repeats = state.draft.skip_repeats ? " Repeated sentences are still included here." : "";
  if (!matches) {
    return [h("p.total", {}, h("b", {}, "No"), " matches"),
      h("p.small.muted", {}, `In ${sampled ? sample : `all ${number(tokens)} tokens`}. Check the direction and the tags.`)];
  }
  return [h("p.total", {}, sampled && "about ", h("b", {}, number(rounded)), rounded === 1 ? " match" : " matches"),
    h("p.small.muted", {}, sampled ? `Estimated from ${counted(matches, "match", "matches")} in ${sample}.` : `In all ${number(tokens)} tokens.`, repeats)];
}

// It opens a new tab, since the draft may be unsaved.
const allHits = ({ concordance, matches, sampled }) => concordance && (matches > 0 || sampled)
  && h("p", {}, h("a", { href: concordance, target: "_blank" }, "All hits in the concordance"));

function findings({ pairs, examples, sampled }, asked) {
  const split = pairs[0].preposition !== null;
  return [
    h("div.row.spread", {}, h("h3", {}, "Top pairs"), downloadMenu("top pairs", "/drafts/preview", asked)),
    h("table.data.compact", {},
      h("thead", {}, h("tr", {},
        h("th", {}, h("mark.base", {}, "base")), h("th", {}, h("mark.collocate", {}, "collocate")), split && h("th", {}, "column"),
        h("th.number", {}, sampled ? "in sample" : "cofreq"))),
      h("tbody", {}, pairs.map((pair) => h("tr", {},
        [pair.base, pair.collocate, ...(split ? [pair.preposition] : [])].map((text) => h("td", {}, word(text))),
        h("td.number", {}, number(pair.cofreq)))))),
    h("h3", {}, "Examples"),
    h("ul.examples", {}, examples.map((each) => h("li", { dir: "auto" }, example(each)))),
  ];
}

function request({ rules, symmetric = false }) {
  const { definitions, where, joined_words } = state.draft;
  return { types: [{ key: "preview", rules, symmetric }], definitions, where, joined_words };
}

const load = latest(async (wanted) => {
  const now = subject();
  pane.classList.toggle("idle", !now);
  let content = [h("h2", {}, "Preview"), h("p.muted", {}, "Click a type or a rule to see what it finds in this corpus.")];
  if (now) {
    const heading = [h("h2", {}, now.title), now.rules.length === 1 && h("p", {}, source(now.rules[0].slice(0, 300)))];
    // The editor shows mistakes in their places, so a faulty rule is not even sent.
    const asked = request(now);
    try {
      const { mistakes } = await api("POST", "/drafts/check", asked);
      if (mistakes.length) content = [heading, h("p.muted", {}, "The preview returns once the mistakes are put right.")];
      else {
        const found = await api("POST", "/drafts/preview", asked);
        content = [heading, total(found), allHits(found), found.matches > 0 && findings(found, asked)];
      }
    } catch (error) {
      shown = null;
      content = [heading, h("p.notice.warning", {}, error.message)];
    }
  }
  if (!wanted()) return;
  fill(pane, content);
  pane.ariaBusy = "false";
});

function refresh() {
  const now = subject();
  const key = JSON.stringify(now ? [now.title, request(now), state.draft.skip_repeats] : []);
  if (key === shown) return;
  shown = key;
  pane.ariaBusy = "true";
  load();
}

// `describe` gives {title, rules, symmetric}, or nothing. It is asked again after every change.
export function preview(describe) {
  subject = describe;
  refresh();
}

on("change", refresh);
