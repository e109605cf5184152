// Curves show their values under the pointer or with the arrow keys, and their legends switch them on and off.

import { byId, h, svg as drawn } from "./elements.js";

function switchByLegend(svg, paths) {
  svg.querySelectorAll("path.line").forEach((key, at) => {
    const entry = drawn("g");
    const label = key.nextElementSibling;
    key.before(entry);
    entry.append(key, label);
    Object.assign(entry, { role: "switch", ariaChecked: "true", tabIndex: 0 });
    const toggle = () => (entry.ariaChecked = String(!paths[at].classList.toggle("off")));
    entry.addEventListener("click", toggle);
    entry.addEventListener("keydown", (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      toggle();
    });
  });
}

function enliven(box) {
  const { left, right, top, bottom, low, high, axis, lines } = JSON.parse(box.dataset.curves);
  const svg = box.querySelector("svg");
  const paths = [...svg.querySelectorAll("polyline")];
  const cursor = drawn("path", { class: "axis" });
  const readout = h("div.readout", { hidden: true, role: "status" });
  let shown = low + 1;
  svg.append(cursor);
  svg.after(readout);
  svg.tabIndex = 0;
  switchByLegend(svg, paths);

  function show(value) {
    shown = Math.min(high, Math.max(low + 1, Math.round(value)));
    const share = (shown - low) / (high - low);
    cursor.setAttribute("d", `M${left + share * (right - left)} ${top}V${bottom}`);
    const rows = lines.flatMap(({ label, x, y }, at) => {
      const y0 = y[x.findIndex((each) => each >= shown - 0.5)];
      if (y0 === undefined || paths[at].classList.contains("off")) return [];
      return [h("div", { className: paths[at].classList[1] }, h("i"), h("bdi", {}, label), h("b", {}, y0.toFixed(1)))];
    });
    readout.replaceChildren(h("div.muted", {}, `${axis}: ${shown}`), ...rows);
    readout.hidden = false;
    Object.assign(readout.style, share > 0.4 ? { left: "1rem", right: "" } : { left: "", right: "1rem" });
  }

  function hide() {
    readout.hidden = true;
    cursor.removeAttribute("d");
  }

  function point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    if (y > bottom) hide();
    else show(low + ((x - left) / (right - left)) * (high - low));
  }

  svg.addEventListener("pointermove", point);
  svg.addEventListener("click", point);
  svg.addEventListener("pointerleave", hide);
  svg.addEventListener("blur", hide);
  svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    show(readout.hidden ? shown : shown + step);
  });
}

const enlivenAll = () => document.querySelectorAll("[data-curves]:not(:has(.readout))").forEach(enliven);

// A tick far down the table must not send it back to its top.
let scrolled = 0;
document.addEventListener("htmx:beforeSwap", () => (scrolled = byId("settings")?.scrollTop ?? 0));
document.addEventListener("htmx:afterSwap", () => {
  byId("settings")?.scrollTo({ top: scrolled });
  enlivenAll();
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.tick) return;
  for (const box of target.closest("fieldset").querySelectorAll("input")) {
    box.checked = target.dataset.tick === "all" && (box.checked || box.value !== "learned");
  }
});

enlivenAll();
