// The grammar editor: its sections and the bar above them.

import { byId, counted } from "../elements.js";
import { revealDefinition } from "./definitions.js";
import { showGaps } from "./gaps.js";
import { mistakeList } from "./mistakes.js";
import { start } from "./parts.js";
import { exportFile, save, unsaved } from "./saving.js";
import { showSentence } from "./sentence.js";
import { canUndo, change, check, on, state, undo } from "./state.js";
import { countTexts } from "./texts.js";
import { previewCurrent, reveal } from "./types.js";

const SECTIONS = new Map([
  ["types", previewCurrent],
  ["sentence", () => showSentence(showAdded)],
  ["gaps", showGaps],
  // The preview stays on the last rule, and shows what a changed definition does to it.
  ["definitions", (name) => { previewCurrent(); revealDefinition(state.draft.definitions.findIndex((each) => encodeURIComponent(each.name) === name)); }],
  ["texts", () => { previewCurrent(); countTexts(); }],
]);

function showSection() {
  const [asked, detail] = location.hash.slice(1).split("/");
  const name = SECTIONS.has(asked) ? asked : "types";
  for (const section of document.querySelectorAll("[data-section]")) section.hidden = section.dataset.section !== name;
  for (const link of document.querySelectorAll(".sections a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : "false";
  SECTIONS.get(name)(detail);
}

function go(name) {
  history.pushState(null, "", `#${name}`);
  showSection();
}

async function showAdded(type, rule) {
  go("types");
  await check(); // It tells whether menus can show the rule.
  reveal(type, rule);
}

function showMistake() {
  const { type, rule, definition } = state.mistakes[0];
  go(definition === null ? "types" : "definitions");
  if (definition !== null) revealDefinition(definition);
  else if (type !== null) reveal(type, rule, rule === null);
  else byId("add-type").focus();
}

function drawBar() {
  if (byId("name").value !== state.draft.name) byId("name").value = state.draft.name;
  byId("state").textContent = !start.saved ? "Not saved yet" : unsaved() ? "Unsaved changes" : "";
  byId("undo").disabled = !canUndo();
  byId("mistakes").hidden = !state.mistakes.length || !state.draft.types.length;
  byId("mistakes").textContent = counted(state.mistakes.length, "mistake");
}

byId("notices").after(mistakeList(({ type, definition }) => type === null && definition === null && state.draft.types.length > 0));
const rename = () => change((draft) => { draft.name = byId("name").value; }, "name");
byId("name").addEventListener("input", rename);
if (byId("name").value !== state.draft.name) rename(); // Typed before this script had loaded.
byId("undo").addEventListener("click", undo);
byId("mistakes").addEventListener("click", showMistake);
byId("export").addEventListener("click", () => exportFile(showMistake));
byId("save")?.addEventListener("click", () => save(showMistake));
addEventListener("hashchange", showSection);
on("change", drawBar);
on("checked", drawBar);
drawBar();
showSection();
