// Saves the draft, keeps it in the browser until then, and settles conflicts with other editors.

import { byId, counted, fill, h, saveFile } from "../elements.js";
import { discard, keep, others, setAside } from "./kept.js";
import { api, start } from "./parts.js";
import { check, on, open, state } from "./state.js";

const opened = JSON.stringify(start.draft);
const path = start.saved && `/databases/${encodeURIComponent(start.saved.name)}`;
// The revision that the draft was made from, and its settings then.
let origin = { revision: start.saved?.revision, draft: JSON.parse(opened) };
let leaving = false;

const asOpened = (draft) => JSON.stringify(draft) === opened;
export const unsaved = () => !asOpened(state.draft);

function noticeBox(kind, text, ...actions) {
  const box = h(`div.notice.${kind}`, { role: "alert", tabIndex: -1 }, h("p", {}, text), actions.length > 0 && h("div.row", {},
    actions.filter(Boolean).map(([label, act]) => h("button", { onclick() { box.remove(); act(); } }, label))));
  return box;
}

function notice(...content) {
  fill(byId("notices"), noticeBox(...content));
  byId("notices").firstChild.focus();
}

// Without `current`, the database has been deleted or renamed.
function settleConflict({ message, current }) {
  const asNew = () => {
    const name = prompt("A name for your version:", current && state.draft.name === start.saved.name ? `${state.draft.name}-mine` : state.draft.name);
    if (name) send("POST", "/databases", { name });
  };
  const what = current?.changed.length ? `Somebody has changed ${current.changed.join(", ")} since you began.` : message;
  notice("warning", `${what} Your changes are not saved yet.`,
    ["Save mine as a new database", asNew],
    current && ["Replace theirs with mine", () => send("PUT", path, { revision: current.revision })],
    current && ["Drop mine and open theirs", () => leave(() => location.reload())]);
}

function leave(go) {
  leaving = true;
  discard();
  go();
}

async function send(method, to, more) {
  byId("save").disabled = true;
  try {
    const { database } = await api(method, to, { ...state.draft, ...more });
    // Back must lead to what was saved, though it is new or has another name.
    history.replaceState(null, "", `${start.list}/${encodeURIComponent(database.name)}/edit${location.hash}`);
    leave(() => location.assign(start.list));
  } catch (error) {
    const signedOut = [401, 403, 404].includes(error.status) ? " Your changes are kept in this browser." : "";
    if (error.status === 409 && start.saved) settleConflict(error);
    else notice("error", error.message + signedOut);
    byId("save").disabled = false;
  }
}

// Decisions name their type by its key, so the sketch stops showing those of a key that goes.
function saveChanges() {
  const put = () => send("PUT", path, { revision: origin.revision });
  const gone = JSON.parse(opened).types.map(({ key }) => key)
    .filter((key) => Object.hasOwn(start.judged, key) && !state.draft.types.some((type) => type.key.trim() === key));
  if (!gone.length) return put();
  const judged = gone.map((key) => `${counted(start.judged[key], "collocation")} under the key “${key}”`).join(", and ");
  return notice("warning", `Not saved yet. Your team has judged ${judged}. The entries keep them, but this database's sketches show those decisions only while a type has that key.`,
    ["Save anyway", put], ["Go on editing", () => {}]);
}

export async function save(showMistake) {
  await check();
  if (state.mistakes.length) showMistake();
  else if (start.saved) await saveChanges();
  else await send("POST", "/databases");
}

export async function exportFile(showMistake) {
  await check();
  if (state.mistakes.length) return showMistake();
  return api("POST", "/drafts/file", state.draft).then(
    ({ toml }) => saveFile(`${state.draft.name.trim() || "grammar"}.toml`, new Blob([toml], { type: "application/toml" })),
    (error) => notice("error", error.message));
}

// What was on screen is offered in its turn.
function restore(kept) {
  setAside();
  discard(kept.slot);
  origin = asOpened(kept.origin.draft) ? { ...kept.origin, revision: start.saved?.revision } : kept.origin;
  open(kept.draft);
  offerKept();
}

function offerKept() {
  for (const { draft, slot } of others()) if (asOpened(draft)) discard(slot);
  fill(byId("kept"), others().map((kept) => noticeBox("warning", `You left changes unsaved here on ${new Date(kept.time).toLocaleString()}.`,
    ["Restore them", () => restore(kept)], ["Discard them", () => discard(kept.slot)])));
}

if (start.mayEdit) {
  offerKept();
  on("change", () => (unsaved() ? keep({ draft: state.draft, origin }) : discard()));
  addEventListener("beforeunload", (event) => {
    if (unsaved() && !leaving) event.preventDefault();
  });
}
