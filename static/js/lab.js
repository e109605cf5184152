// Curves show their values under the pointer or with the arrow keys, and their legends switch them on and off.

const SVG = "http://www.w3.org/2000/svg";
const element = (name, properties) => Object.assign(document.createElement(name), properties);
const enlivened = new WeakSet();

function switchByLegend(svg, paths) {
  svg.querySelectorAll("path.line").forEach((key, at) => {
    const entry = document.createElementNS(SVG, "g");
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
  const cursor = document.createElementNS(SVG, "path");
  const readout = element("div", { className: "readout", hidden: true, role: "status" });
  let shown = low + 1;
  cursor.setAttribute("class", "axis");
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
      const row = element("div", { className: paths[at].classList[1] });
      row.append(element("i"), element("bdi", { textContent: label }), element("b", { textContent: y0.toFixed(1) }));
      return [row];
    });
    readout.replaceChildren(element("div", { className: "muted", textContent: `${axis}: ${shown}` }), ...rows);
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

function enlivenAll() {
  for (const box of document.querySelectorAll("[data-curves]")) {
    if (!enlivened.has(box)) enliven(box);
    enlivened.add(box);
  }
}

// A tick far down the table must not send it back to its top.
let scrolled = 0;
document.addEventListener("htmx:beforeSwap", () => (scrolled = document.getElementById("settings")?.scrollTop ?? 0));
document.addEventListener("htmx:afterSwap", () => {
  document.getElementById("settings")?.scrollTo({ top: scrolled });
  enlivenAll();
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.tick) return;
  for (const box of target.closest("fieldset").querySelectorAll("input")) {
    box.checked = target.dataset.tick === "all" && (box.checked || box.value !== "learned");
  }
});

enlivenAll();
