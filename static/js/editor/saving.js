// Saves the draft, keeps it in the browser until then, and settles conflicts with other editors.

import { byId, call, fill, h, start } from "./parts.js";
import { change, check, emit, on, state } from "./state.js";

const opened = JSON.stringify(start.draft);
const stashKey = `collex draft ${start.user} ${location.pathname}${location.search}`;
const path = start.saved && `/databases/${encodeURIComponent(start.saved.name)}`;
// The revision that the draft was made from, and its settings then.
let origin = { revision: start.saved?.revision, draft: JSON.parse(opened) };
let leaving = false;

export const unsaved = () => JSON.stringify(state.draft) !== opened;

// Storage may be full or forbidden. The question before leaving still protects the work then.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function notice(kind, text, ...actions) {
  const box = h(`div.notice.${kind}`, { role: "alert", tabIndex: -1 }, h("p", {}, text), actions.length > 0 && h("div.row", {},
    actions.filter(Boolean).map(([label, act]) => h("button", { onclick() { box.remove(); act(); } }, label))));
  fill(byId("notices"), box);
  return box;
}

function differences(before, after) {
  const named = (draft) => new Map([
    ...draft.types.map((type) => [`the type ${type.key}`, type]),
    ...draft.definitions.map(({ name, text }) => [`@${name}`, text]),
    ["the choice of texts", [draft.where, draft.skip_repeats]],
  ]);
  const [old, now] = [named(before), named(after)];
  const changed = [...new Set([...old.keys(), ...now.keys()])].filter((key) => JSON.stringify(old.get(key)) !== JSON.stringify(now.get(key)));
  return changed.join(", ") || "the order of the types";
}

async function settleConflict(error) {
  const names = (await call("GET", "/databases")).map(({ name }) => name);
  const theirs = names.includes(start.saved.name) && await call("GET", path);
  const asNew = () => {
    const name = prompt("A name for your version:", names.includes(state.draft.name) ? `${state.draft.name}-mine` : state.draft.name);
    if (name) send("POST", "/databases", { name });
  };
  const what = theirs ? `Somebody has changed ${differences(origin.draft, theirs.draft)} since you began.` : error.message;
  notice("warning", `${what} Your changes are not saved yet.`,
    ["Save mine as a new database", asNew],
    theirs && ["Replace theirs with mine", () => send("PUT", path, { revision: theirs.database.revision })],
    theirs && ["Drop mine and open theirs", () => leave(() => location.reload())]).focus();
}

function leave(go) {
  leaving = true;
  storage((stash) => stash.removeItem(stashKey));
  go();
}

async function send(method, to, more) {
  byId("save").disabled = true;
  try {
    await call(method, to, { ...state.draft, ...more });
    leave(() => location.assign(start.list));
  } catch (error) {
    const signedOut = [401, 403, 404].includes(error.status) ? " If you were signed out, sign in again and reopen this page: your changes are kept in this browser." : "";
    if (error.status === 409 && start.saved) await settleConflict(error);
    else notice("error", error.message + signedOut).focus();
  } finally {
    byId("save").disabled = false;
  }
}

export async function save(showMistake) {
  await check();
  if (state.mistakes.length) showMistake();
  else if (start.saved) await send("PUT", path, { revision: origin.revision });
  else await send("POST", "/databases");
}

function offerStash() {
  const kept = storage((stash) => JSON.parse(stash.getItem(stashKey)));
  if (!kept || JSON.stringify(kept.draft) === opened) return;
  const restore = () => {
    origin = kept.origin;
    change(() => { state.draft = kept.draft; });
  };
  notice("warning", `You left changes unsaved here on ${new Date(kept.time).toLocaleString()}.`,
    ["Restore them", restore], ["Discard them", () => emit("change")]);
}

if (start.mayEdit) {
  offerStash();
  on("change", () => storage((stash) => (
    unsaved() ? stash.setItem(stashKey, JSON.stringify({ draft: state.draft, origin, time: Date.now() })) : stash.removeItem(stashKey)
  )));
  addEventListener("beforeunload", (event) => {
    if (unsaved() && !leaving) event.preventDefault();
  });
}
