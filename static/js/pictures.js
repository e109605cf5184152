// Any <figure class="picture" data-name="…"> with an inline SVG can be saved as SVG or PNG.

import { h, saveFile, svg as shape } from "./elements.js";

const INHERITED = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap",
  "stroke-linejoin", "paint-order", "font-family", "font-size", "font-style", "font-weight", "text-anchor",
  "dominant-baseline", "direction",
];
const MARGIN = 12;
const LONGEST_SIDE = 8000;

// A file has no style sheet, so what the page's styles give each element goes into its attributes.
function bakeStyles(svg) {
  const baked = [svg, ...svg.querySelectorAll(":not(title, desc)")].map((element) => {
    const own = getComputedStyle(element);
    const above = element === svg ? null : getComputedStyle(element.parentNode);
    const names = INHERITED.filter((name) => element.hasAttribute(name) || own[name] !== above?.[name]);
    if (own.opacity !== "1") names.push("opacity");
    if (own.display === "none") names.push("display");
    return [element, names.map((name) => [name, own[name]])];
  });
  for (const [element, styles] of baked) {
    for (const [name, value] of styles) element.setAttribute(name, value);
    element.removeAttribute("class");
    if (element.localName === "a") element.removeAttribute("href");
  }
}

function standalone(figure) {
  const shown = figure.querySelector("svg");
  const { x, y, width, height } = shown.viewBox.baseVal?.width ? shown.viewBox.baseVal : shown.getBBox();
  const box = { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const copy = figure.cloneNode(true);
  const svg = copy.querySelector("svg");
  copy.classList.add("saving");
  figure.after(copy);
  bakeStyles(svg);
  copy.remove();
  svg.prepend(shape("rect", { ...box, fill: "#fff", stroke: "none" }));
  svg.setAttribute("viewBox", Object.values(box).join(" "));
  svg.setAttribute("width", box.width);
  svg.setAttribute("height", box.height);
  // A corpus may hold control characters, which XML forbids.
  const source = new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "");
  return { file: new Blob([source], { type: "image/svg+xml" }), ...box };
}

async function asPng({ file, width, height }) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode();
  const scale = Math.min(3, LONGEST_SIDE / Math.max(width, height));
  const canvas = h("canvas", { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function save(figure, format) {
  const picture = standalone(figure);
  saveFile(`${figure.dataset.name || "picture"}.${format}`, format === "png" ? await asPng(picture) : picture.file);
}

function addButtons() {
  for (const figure of document.querySelectorAll("figure.picture:has(svg):not(:has(.picture-tools))")) {
    const button = (format) => h("button.quiet", { type: "button", onclick: () => save(figure, format) }, `Save as ${format.toUpperCase()}`);
    figure.insertBefore(h("div.picture-tools", {}, button("svg"), button("png")), figure.querySelector(":scope > figcaption"));
  }
}

addButtons();
document.addEventListener("htmx:load", addButtons);
