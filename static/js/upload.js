// The upload form. Files are on their way as soon as they are chosen, while the user fills in the rest.

import { byId, counted, fill, h, number } from "./elements.js";
import { failureOf } from "./requests.js";
import { Transfer } from "./transfer.js";

// Small files travel joined, so that a thousand of them take a few requests.
const BUNDLE_BYTES = 4 << 20;
const BUNDLE_FILES = 200;
const LANES = 3;
const LISTED = 100;

const form = byId("adding");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const label = byId("start").textContent;
const byName = new Intl.Collator("en", { numeric: true }).compare;

let files = []; // { name, file, mark, transfer, start }
let transfers = [];
const queue = [];
let lanes = 0;
let walks = 0;
let starting = false;
let submitted = false;
let accepted = false;
let previewed = "";
let suggestion = "";
let previewTimer;
let warned = ""; // the language whose warning was on the page when the button was pressed
let requests = Promise.resolve();
let asked = 0;
let answering = 0;

function bytes(size) {
  const power = Math.min(3, Math.floor(Math.log2(size || 1) / 10));
  return `${(size / 1024 ** power).toFixed(power > 1 ? 1 : 0)} ${["bytes", "KB", "MB", "GB"][power]}`;
}

function showError(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}

function choose(found) {
  const known = new Set(files.map(({ mark }) => mark));
  const fresh = found
    .map(({ name, file }) => ({ name, file, mark: `upload ${name} ${file.size} ${file.lastModified}` }))
    .filter(({ name, mark }) => !known.has(mark) && !/\/\./.test(name))
    .sort((a, b) => byName(a.name, b.name));
  if (sum([...files, ...fresh], ({ file }) => file.size) > Number(form.dataset.limit)) {
    return showError(`One upload can hold ${bytes(Number(form.dataset.limit))}. Compress the files, or add them in turns.`);
  }
  showError("");
  let bundle = [];
  let size = 0;
  for (const each of fresh) {
    if (bundle.length && (size + each.file.size > BUNDLE_BYTES || bundle.length === BUNDLE_FILES)) {
      send(bundle);
      [bundle, size] = [[], 0];
    }
    bundle.push(Object.assign(each, { start: size }));
    size += each.file.size;
  }
  if (bundle.length) send(bundle);
  files = files.concat(fresh);
  suggestName();
  showFiles();
  while (lanes < LANES && queue.length) drive();
}

function send(bundle) {
  const blob = new Blob(bundle.map(({ file }) => file));
  const transfer = new Transfer(form.dataset.uploads, blob, blob.size > BUNDLE_BYTES ? bundle[0].mark : null, showProgress);
  for (const each of bundle) each.transfer = transfer;
  transfers.push(transfer);
  queue.push(transfer);
}

async function drive() {
  lanes++;
  for (let transfer; (transfer = queue.shift()); ) {
    await transfer.run().catch((error) => {
      const lost = files.filter((each) => each.transfer === transfer);
      starting = false;
      drop((each) => each.transfer === transfer);
      showError(`Not uploaded: ${lost[0]?.name}${lost.length > 1 ? ` and ${lost.length - 1} more` : ""}. ${error.message}`);
    });
  }
  lanes--;
}

function drop(unwanted) {
  files = files.filter((each) => !unwanted(each));
  const needed = new Set(files.map(({ transfer }) => transfer));
  for (const transfer of transfers) if (!needed.has(transfer)) transfer.stop();
  transfers = [...needed];
  starting = false;
  showFiles();
}

function suggestName() {
  const name = byId("name");
  if (!name || !files.length || name.value !== suggestion) return;
  const [first] = files[0].name.split("/");
  name.value = suggestion = first.replace(/(\.(\w{2,7}|[a-z]{2}-[a-z]{2}))+$/, "").replace(/[\\~]/g, " ").slice(0, 80);
}

function showFiles() {
  const rows = files.slice(0, LISTED).map((each) => h("li", {}, h("bdi", {}, each.name), h("small", {}, bytes(each.file.size)),
    h("button.quiet", { type: "button", ariaLabel: `Remove ${each.name}`, onclick: () => drop((other) => other === each) }, "×")));
  fill(byId("file-list"), rows, files.length > LISTED && h("li", {}, `and ${number(files.length - LISTED)} more`));
  byId("chosen").hidden = !files.length;
  showProgress();
}

const arrived = () => !walks && transfers.every(({ done }) => done);

function showProgress() {
  const [sent, size] = [sum(transfers, (each) => each.sent), sum(transfers, (each) => each.blob.size)];
  const count = counted(files.length, "file");
  const state = arrived() ? `${count} received` : `Sending ${count}: ${bytes(sent)} of ${bytes(size)}`;
  byId("sending").textContent = transfers.find(({ trouble }) => trouble)?.trouble ?? state;
  byId("sending").ariaBusy = !arrived() && !transfers.some(({ trouble }) => trouble);
  Object.assign(byId("sent"), { max: size || 1, value: sent, hidden: arrived() });
  Object.assign(byId("start"), { disabled: starting, textContent: starting && !arrived() ? "Starts once the files have arrived…" : label });
  if (starting && arrived()) return submit();
  const stage = [files.length, files[0]?.mark, transfers[0]?.stored > 0, transfers[0]?.done].join();
  if (stage !== previewed && (files.length || previewed)) askForPreview();
  previewed = files.length ? stage : "";
}

// One request at a time. An answer that a later request has overtaken is not shown: it would undo a choice.
function post(values) {
  const turn = ++asked;
  const send = () => {
    if (turn !== asked) return null;
    answering = turn;
    form.elements.arrivals.value = JSON.stringify(files.map(({ transfer, name, start, file }) => [transfer.key, name, start, file.size]));
    // With the form itself as the source, htmx would refuse a preview until the corpus has a name.
    return htmx.ajax("post", location.pathname, { source: byId("drop"), swap: "none", values });
  };
  return (requests = requests.then(send).catch(() => {}));
}

function askForPreview(delay = 50) {
  clearTimeout(previewTimer);
  previewTimer = setTimeout(() => submitted || post({ preview: "yes" }), delay);
}

async function submit() {
  if (submitted) return;
  submitted = true;
  clearTimeout(previewTimer);
  await post({ warned });
  if (accepted) return transfers.forEach((transfer) => transfer.forget());
  submitted = starting = false;
  showProgress();
}

async function walk(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((ok, fail) => entry.file(ok, fail)) }];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((ok, fail) => reader.readEntries(ok, fail))).length; ) {
    found.push(await Promise.all(some.filter(({ name }) => !name.startsWith(".")).map(walk)));
  }
  return found.flat(2);
}

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

// The whole page takes files: a drop beside the box would else leave the page.
document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  byId("drop").classList.add("ready");
});
document.addEventListener("dragleave", (event) => event.relatedTarget || byId("drop").classList.remove("ready"));
document.addEventListener("drop", async (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  byId("drop").classList.remove("ready");
  const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : { name: file.name, file };
  });
  walks++;
  const found = await Promise.all(dropped).catch(() => null);
  walks--;
  if (found) return choose(found.flat());
  starting = false;
  showProgress();
  showError("Something in that folder cannot be read. Check its permissions, or pack it as a .zip file.");
});

form.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    choose([...target.files].map((file) => ({ name: file.webkitRelativePath || file.name, file })));
    target.value = "";
  } else if (target.matches("select, [name=model], [name^=keep_]")) {
    // Another format has other columns.
    if (target.name === "format") for (const list of form.querySelectorAll("[name=column], [name=found_columns]")) list.disabled = true;
    askForPreview(0);
  }
});
form.elements.text.addEventListener("input", () => askForPreview(400));
form.addEventListener("click", ({ target }) => target.dataset.opens && byId(target.dataset.opens).click());
byId("clear").addEventListener("click", () => drop(() => true));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  starting = true;
  warned = form.elements.warned?.value ?? "";
  showError("");
  showProgress();
});
// Unlike an alert, this stays until the user has signed in again and come back.
form.addEventListener("htmx:responseError", (event) => {
  event.stopPropagation();
  showError(`${failureOf(event.detail.xhr)} Your files and choices stay here.`);
});
form.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap &&= answering === asked));
form.addEventListener("htmx:afterRequest", ({ detail }) => (accepted ||= Boolean(detail.xhr.getResponseHeader("HX-Redirect"))));
addEventListener("beforeunload", (event) => arrived() || event.preventDefault());

for (const part of form.querySelectorAll(".with-script")) part.hidden = false;
Object.assign(byId("files"), { hidden: true, name: "" });
