// The named definitions that rules refer to.

import { byId, fill, h } from "../elements.js";
import { mistakeList } from "./mistakes.js";
import { field, iconButton, source } from "./parts.js";
import { textForm } from "./rule_form.js";
import { change, freeName, on, state } from "./state.js";

const definitions = () => state.draft.definitions;
let current = -1;

function form(definition, summarise) {
  const edit = (part) => (text) => {
    change(() => { definition[part] = text; }, `${current} ${part}`);
    summarise();
  };
  const oninput = ({ target }) => edit("name")(target.value.replace(/^@/, ""));
  return h("div.rule-form", {},
    field("Name", h("input", { id: "definition-name", type: "text", value: definition.name, spellcheck: false, oninput })),
    textForm("Definition", definition.text, edit("text")));
}

function card(definition, at) {
  const open = at === current;
  const main = h("button.main", { id: `definition-${at}`, ariaExpanded: String(open), onclick: () => revealDefinition(open ? -1 : at) });
  const summarise = () => fill(main, h("code.step", {}, `@${definition.name}`), !open && source(definition.text));
  summarise();
  const onclick = () => {
    current = -1;
    change(() => definitions().splice(at, 1));
    (byId(`definition-${at}`) ?? byId("add-definition")).focus();
  };
  return h(`article.card.definition.${open ? "open" : ""}`, {},
    h("div.line", {}, main, h("span.controls", {}, iconButton("✕", `Remove @${definition.name}`, { onclick }))),
    open && form(definition, summarise),
    mistakeList((mistake) => mistake.definition === at, () => definition.text));
}

function draw() {
  fill(byId("definition-list"), definitions().map(card));
  byId("joined-words").checked = state.draft.joined_words;
}

export function revealDefinition(at) {
  current = at;
  draw();
  byId(`definition-${at}`)?.focus();
  document.querySelector(".definition.open")?.scrollIntoView({ block: "nearest" });
}

byId("add-definition").addEventListener("click", () => {
  current = definitions().length;
  change(() => definitions().push({ name: freeName("noun", definitions().map(({ name }) => name)), text: "NOUN|PROPN" }));
  byId("definition-name").select();
});

byId("joined-words").addEventListener("change", ({ target }) => change((draft) => { draft.joined_words = target.checked; }));
on("redraw", draw);
draw();
