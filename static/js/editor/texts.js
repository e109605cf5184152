// Restricts the database to texts by their metadata.

import { conditions, selectionLine } from "../conditions.js";
import { byId, fill } from "../elements.js";
import { api, latest, start } from "./parts.js";
import { change, on, state } from "./state.js";

const where = () => state.draft.where;
const drawConditions = conditions(byId("conditions"), start.fields, where, (filter) => change((draft) => { draft.where = filter; }));

function draw() {
  drawConditions();
  byId("skip-repeats").checked = state.draft.skip_repeats;
}

export const countTexts = latest(async (wanted) => {
  const line = await selectionLine(api("POST", "/drafts/selection", { where: where() }));
  if (wanted()) fill(byId("selection"), line);
}, 0);

byId("skip-repeats").addEventListener("change", ({ target }) => change((draft) => { draft.skip_repeats = target.checked; }));
on("redraw", () => {
  draw();
  if (!byId("selection").closest("[hidden]")) countTexts();
});
draw();
