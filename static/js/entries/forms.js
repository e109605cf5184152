// Buttons and dialogs that call the API, after which #result is drawn again.
//
// data-call="METHOD path" names the call, and the nearest data-body holds its fixed fields.
// data-dialog opens a form for the others, filled in from data-fill.

import { alertUser, byId } from "../elements.js";
import { send } from "../requests.js";
import { current, rows } from "./keyboard.js";
import { announce, call, inTurn } from "./saving.js";
import { rememberCall } from "./undo.js";

const work = byId("result");
const opened = new WeakMap();
const conflicts = new WeakMap();

// The focus stays on the same thing, or at the same place if that has gone.
export async function refresh() {
  if (!work) return;
  const response = await send("GET", location.href, undefined, { headers: { "HX-Request": "true" } }).catch(() => null);
  if (!response || response.redirected) return alertUser("The page could not be brought up to date. Reload it.");
  const html = await response.text();
  const active = work.contains(document.activeElement) ? document.activeElement : null;
  const row = active?.closest("li.collocation, tr")?.querySelector("decide-buttons");
  const place = rows().indexOf(row);
  const open = [...work.querySelectorAll("details[id][open]")].map((each) => each.id);
  const status = work.querySelector(".saving")?.textContent;
  htmx.swap(work, html, { swapStyle: "innerHTML", settleDelay: 0 });
  if (status) announce(status);
  for (const id of open) byId(id)?.setAttribute("open", "");
  const now = rows();
  const same = now.filter((each) => each.name === row?.name);
  const sameId = work.querySelector(`li[data-id="${row?.parentElement.dataset.id}"] > decide-buttons`);
  const sameRow = row && (sameId ?? same.find((each) => each.candidate.sense === row.candidate.sense) ?? same[0] ?? now[Math.min(place, now.length - 1)]);
  (byId(active?.id) ?? sameRow)?.focus({ preventScroll: true });
}

// `save` runs in its turn. A failure shows in the dialog, which keeps what was typed, or else as an alert.
export function change(save, form = null) {
  return inTurn(async () => {
    // A second Enter finds the dialog closed, or showing a conflict.
    if (form && (!form.closest("dialog").open || conflicts.has(form))) return;
    announce("");
    try {
      await save();
      form?.closest("dialog").close();
    } catch (error) {
      if (form) explain(form, error);
      else alertUser(`Not saved. ${error.message}`);
      if (![404, 409].includes(error.status)) return document.querySelectorAll("select[data-was]").forEach((each) => { each.value = each.dataset.was; });
    }
    await refresh();
  });
}

function explain(form, { message, status, current: theirs }) {
  const body = opened.get(form)?.body;
  const notice = form.querySelector(".notice");
  notice.textContent = `Not saved. ${message}`;
  notice.hidden = false;
  if (status !== 409) return;
  if (!body) setConflict(form, {});
  else if ("was" in body) setConflict(form, { was: theirs });
  else if ("revision" in body) setConflict(form, { revision: theirs.revision });
}

// Only a button of its own replaces someone else's work, so that no habit can.
function setConflict(form, theirs) {
  if (theirs) conflicts.set(form, theirs);
  else conflicts.delete(form);
  const [save, replace] = [form.querySelector("button.primary"), form.querySelector("[data-replace]")];
  if (form.contains(document.activeElement) && document.activeElement.matches("button")) form.querySelector("input, textarea, select").focus();
  save.disabled = Boolean(theirs);
  replace.hidden = !theirs;
}

function replaceTheirs(form) {
  Object.assign(opened.get(form)?.body ?? {}, conflicts.get(form));
  setConflict(form, null);
  form.requestSubmit();
}

export function openDialog(id, fields = {}, request = null) {
  const form = document.querySelector(`#${id} form`);
  form.reset();
  setConflict(form, null);
  form.querySelector(".notice").hidden = true;
  for (const field of form.elements) {
    const value = fields[field.name];
    if (value === undefined) continue;
    if (field.type === "checkbox") field.checked = value.includes(field.value);
    else if ("translation" in field.dataset) field.value = value.join(`${field.dataset.translation} `);
    else field.value = "list" in field.dataset ? value.join(", ") : value;
  }
  opened.set(form, request);
  form.dispatchEvent(new Event("change"));
  // The page may be drawn again behind the dialog, which then has nothing to give the focus back to.
  const name = current()?.name;
  form.closest("dialog").onclose = () => {
    if (!work?.contains(document.activeElement)) rows().find((each) => each.name === name)?.focus({ preventScroll: true });
  };
  form.closest("dialog").showModal();
  return form;
}

// Tick boxes of one name make a list, and so does a data-list field with commas.
function typedIn(form) {
  const data = new FormData(form);
  const fields = Object.fromEntries(data);
  for (const { name } of form.querySelectorAll("[type=checkbox]")) fields[name] = data.getAll(name);
  for (const { name, value } of form.querySelectorAll("[data-list]")) fields[name] = value.split(/[,;،、，]/).map((each) => each.trim()).filter(Boolean);
  for (const { name, value, dataset } of form.querySelectorAll("[data-translation]")) (fields.translations ??= {})[name] = dataset.translation ? value.split(/[;؛；]/) : [value];
  return fields;
}

function requestOf(button, fallback) {
  const [method, path] = (button.dataset.call ?? fallback).split(" ");
  const body = JSON.parse(button.closest("[data-body]")?.dataset.body ?? "{}");
  if ("list" in button.dataset) return { method, path, body: { words: [body] } };
  return { method, path, body: button.name ? { ...body, [button.name]: button.value } : body };
}

async function submit({ method, path, body: fixed }, fields = {}) {
  const body = { ...fixed, ...fields };
  const answer = await call(method, path, body);
  rememberCall({ method, path, body }, answer, refresh);
  if (answer?.notice) {
    alertUser(answer.notice);
    work.querySelector("#left-out")?.setAttribute("open", "");
  }
  document.dispatchEvent(new CustomEvent("entries:answered", { detail: { path, answer } }));
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-replace]")) replaceTheirs(target.form);
  const button = target.closest("button[data-dialog], button[data-call]");
  if (!button) return;
  const { dialog, fill, ask } = button.dataset;
  if (dialog) {
    openDialog(dialog, JSON.parse(fill ?? "{}"), requestOf(button, document.querySelector(`#${dialog} form`).dataset.call));
  } else if (!ask || confirm(ask)) {
    const request = requestOf(button);
    button.inert = !button.matches(":focus-visible"); // Nor may an impatient click send it again.
    change(() => submit(request)).then(() => { button.inert = false; });
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!opened.get(form)) return;
  event.preventDefault();
  change(() => submit(opened.get(form), typedIn(form)), form);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea[data-one-line]")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

// The assignee and the status of one headword.
work?.addEventListener("change", ({ target }) => {
  const { field, headword } = target.dataset;
  if (!headword) return;
  const { id, value } = target;
  change(() => {
    const seen = { ...JSON.parse(headword), [field]: (byId(id) ?? target).dataset.was };
    return submit({ method: "PATCH", path: "headwords", body: { headwords: [seen], [field]: value } });
  });
});
