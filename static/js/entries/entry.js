// The entry page: sorting collocations into senses and groups, by dragging, buttons or keys.

import { byId } from "../elements.js";
import { change, openDialog, refresh } from "./forms.js";
import { acceptWithin, current, KEYS } from "./keyboard.js";
import { announce, call, inTurn } from "./saving.js";
import { moveFocusedSentence, moveRow } from "./senses.js";
import { remember, rememberCall } from "./undo.js";

const work = byId("result");
const senseOf = (node) => Number(node.closest(".sense").dataset.sense) || null;
const idsIn = (node) => [node, ...node.querySelectorAll("[data-id]")].map((each) => Number(each.dataset.id)).filter(Boolean);
const shownLayout = () => JSON.parse(byId("editor").dataset.layout);
const together = (a, b) => a.sense === b.sense && a.group === b.group;

function putLayout(was, layout) {
  const { word, pos } = work.querySelector(".decide-bar").dataset;
  return call("PUT", "entries/layout", { word, pos, was, layout });
}

// In the order in which the page will show them.
function printed({ senses, places }) {
  const groups = (sense) => Map.groupBy(places.filter((place) => place.sense === sense), (place) => place.group).values();
  return { senses, places: [...senses, null].flatMap((sense) => [...groups(sense)].flat()) };
}

// `edit` changes a copy of the layout that the page shows when its turn comes. `node` is what it moves.
function arrange(node, edit, form = null) {
  const name = node.querySelector("h2 bdi, h3, .word").textContent;
  return change(async () => {
    const [was, layout] = [shownLayout(), shownLayout()];
    edit(layout);
    await putLayout(was, layout);
    remember(`moving “${name}”`, () => putLayout(printed(layout), was).finally(refresh));
  }, form);
}

// Before the collocation `before`, or else last in its new group.
function move(layout, ids, to, before = null) {
  const moved = layout.places.filter((place) => ids.includes(place.collocation)).map((place) => ({ ...place, ...to }));
  const rest = layout.places.filter((place) => !ids.includes(place.collocation));
  const at = rest.findIndex((place) => place.collocation === before);
  rest.splice(at >= 0 ? at : rest.length, 0, ...moved);
  layout.places = rest;
}

function swap(list, at, by) {
  if (at >= 0 && list[at + by] !== undefined) [list[at], list[at + by]] = [list[at + by], list[at]];
}

function stepCollocation(item, by) {
  const [id] = idsIn(item);
  arrange(item, ({ places }) => {
    const at = places.findIndex((place) => place.collocation === id);
    if (at < 0 || !places[at + by]) return;
    // At the edge of its group, it crosses into the next.
    if (together(places[at], places[at + by])) swap(places, at, by);
    else places[at] = { ...places[at + by], collocation: id };
  });
}

function stepGroup(node, by) {
  const [id] = idsIn(node);
  arrange(node, (layout) => {
    const groups = [...Map.groupBy(layout.places, (place) => `${place.sense} ${place.group}`).values()];
    const at = groups.findIndex((group) => group.some((place) => place.collocation === id));
    if (groups[at + by]?.[0].sense === groups[at][0].sense) swap(groups, at, by);
    layout.places = groups.flat();
  });
}

const moveForm = document.querySelector("#move form");
let moving = null;

function askWhere(node, both = false) {
  if (!idsIn(node).length) return;
  moving = node;
  const senses = [...work.querySelectorAll('.sense:not([data-sense=""])')];
  moveForm.elements.sense.replaceChildren(new Option("none", ""), ...senses.map((each) => new Option(each.querySelector("h2").textContent, each.dataset.sense)));
  const groups = new Set(shownLayout().places.map((place) => place.group));
  byId("groups").replaceChildren(...[...groups].map((label) => new Option(label)));
  openDialog("move", { sense: senseOf(node) ?? "", group: node.closest(".group").dataset.group, both: both ? ["on"] : [] });
  byId("both").hidden = !node.matches("li") || !senses.length;
}

// There it starts in the group that it has here.
function repeat(id, sense, form = null) {
  return change(async () => {
    if (!sense) throw new Error("Choose a further sense.");
    const request = { method: "POST", path: `collocations/${id}/repetition`, body: { sense } };
    rememberCall(request, await call(request.method, request.path, request.body), refresh);
  }, form);
}

moveForm.addEventListener("change", () => { moveForm.elements.group.disabled = moveForm.elements.both.checked; });

// The rest of its group gets a name that is not printed, so that a bar parts the two.
function splitGroup(id, row) {
  arrange(row, ({ places }) => {
    const at = places.findIndex((place) => place.collocation === id);
    const rest = places.slice(at).filter((place) => together(place, places[at]));
    const name = places[at].group.replace(/ \(\d+\)$/, "");
    let number = 2;
    while (places.some((place) => place.group === `${name} (${number})`)) number += 1;
    for (const place of rest) place.group = `${name} (${number})`;
  });
}

moveForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const { sense, group } = moveForm.elements;
  const to = { sense: Number(sense.value) || null, group: group.value.trim() };
  const ids = idsIn(moving);
  if (moveForm.elements.both.checked) return repeat(ids[0], to.sense, moveForm);
  arrange(moving, (layout) => {
    const { places } = layout;
    const own = places.filter((place) => ids.includes(place.collocation));
    // A group that only gets a new name keeps its place.
    const renames = own[0]?.sense === to.sense && !places.some((place) => together(place, to));
    const next = places.slice(places.indexOf(own[0])).find((place) => !together(place, own[0]));
    move(layout, ids, to, renames ? next?.collocation : null);
  }, moveForm);
});

document.addEventListener("click", ({ target }) => {
  if ("restore" in target.dataset) target.form.elements.text.value = target.form.elements.original.value;
  if ("move" in target.dataset) askWhere(target.closest("li, .group"));
  const by = Number(target.dataset.step);
  if (!by) return;
  const [item, group] = [target.closest("li"), target.closest(".group")];
  const sense = senseOf(target);
  if (item) stepCollocation(item, by);
  else if (group) stepGroup(group, by);
  else arrange(target.closest(".sense"), ({ senses }) => swap(senses, senses.indexOf(sense), by));
});

// Whoever edits a drafted collocation accepts it.
async function accepted(row) {
  if (!row?.matches(".unchecked")) return row;
  row.querySelector("decide-buttons").focus();
  await acceptWithin(row);
  await inTurn(refresh);
  return current()?.closest("li");
}

const withId = (action) => async (key) => {
  const row = await accepted(current()?.closest("li"));
  if (row?.dataset.id) action(Number(row.dataset.id), key, row);
};

const editLabels = withId((id) => byId(`remarks-${id}`).click());
const editTranslations = withId((id) => byId(`translate-${id}`).click());

work.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-label-draft], [data-translate-draft]")) return;
  target.focus();
  (target.matches("[data-label-draft]") ? editLabels : editTranslations)();
});

const moveAccepted = withId((id, key, row) => arrange(row, (layout) => {
  const sense = key === "0" ? null : layout.senses[key - 1];
  if (sense === undefined) announce(`There is no sense ${key}.`);
  else move(layout, [id], { sense });
}));

function pressNumber(key) {
  if (moveFocusedSentence(key)) return;
  if (current()?.closest("li.unchecked") && key !== "0") moveRow(current(), Number(key));
  else if (!current()?.closest("li.unchecked")) moveAccepted(key);
}

KEYS.splice(-4, 0,
  [["D"], "With Shift: accept the rest of the draft, with its examples", () => acceptWithin(byId("editor"))],
  [["b"], "Labels, note and cross-references", editLabels],
  ...(byId("translate") ? [[["T"], "With Shift: translate", editTranslations]] : []),
  [["+"], "Put it in a further sense too", withId((id, key, row) => askWhere(row, true))],
  [["g"], "Start a new group here", withId((id, key, row) => splitGroup(id, row))],
  [["w"], "Reword", () => current()?.closest("li")?.querySelector("[data-dialog=reword]")?.click()],
  [["m"], "Move to a sense or group", withId((id, key, row) => askWhere(row))],
  [[..."0123456789"], "Move to the sense with this number, or with 0 to none", pressNumber],
  [["J", "K"], "With Shift: move the collocation down or up", withId((id, key, row) => stepCollocation(row, key === "J" ? 1 : -1))]);

let dragged = null;

function dropPlace({ target, clientY }) {
  const sense = target.closest?.(".sense");
  if (!dragged || !sense) return null;
  const [group, item] = [target.closest(".group"), target.closest("li[data-id]")];
  const box = item?.getBoundingClientRect();
  const below = item && clientY > box.top + box.height / 2;
  const before = Number((below ? item.nextElementSibling : item)?.dataset.id) || null;
  return { node: item ?? group ?? sense, below, before, to: { sense: senseOf(sense), ...(group && { group: group.dataset.group }) } };
}

function markDrop(place) {
  work.querySelector("[data-drop]")?.removeAttribute("data-drop");
  if (place) place.node.dataset.drop = place.below ? "below" : "here";
}

work.addEventListener("dragstart", ({ target, dataTransfer }) => {
  dragged = Number(target.dataset?.id) || null;
  if (dragged) dataTransfer.setData("text/plain", target.querySelector(".word").textContent);
});
work.addEventListener("dragover", (event) => {
  const place = dropPlace(event);
  markDrop(place);
  if (place) event.preventDefault();
});
work.addEventListener("drop", (event) => {
  const [place, id] = [dropPlace(event), dragged];
  if (!place) return;
  event.preventDefault();
  if (place.before !== id) arrange(work.querySelector(`li[data-id="${id}"]`), (layout) => move(layout, [id], place.to, place.before));
});
work.addEventListener("dragend", () => {
  dragged = null;
  markDrop(null);
});

const byHand = document.querySelector("#by-hand form");
byHand.addEventListener("change", () => {
  const { type, role, split } = byId("kind").selectedOptions[0].dataset;
  byHand.elements.type.value = type;
  byHand.elements.role.value = role;
  for (const [name, needed] of [["collocate", type], ["preposition", split !== undefined]]) {
    byHand.elements[name].disabled = byHand.elements[name].parentElement.hidden = !needed;
  }
});

// Quick work on the keys is drawn once, after its last save.
let stale = 0;
document.addEventListener("entries:changed", () => {
  const mine = ++stale;
  inTurn(() => mine === stale && refresh());
});
