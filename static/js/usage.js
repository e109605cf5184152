// Fills in the wordings and habits of a sketch's rows, once the rows are on the screen.

const ROWS_AT_ONCE = 120; // The first screenful comes first.

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function show(place, { wording, habits, url }) {
  if (wording) {
    const title = `${wording}: longer collocations`;
    // From the keyboard, the row's panel has the same link.
    place.append(element("a", { href: url, textContent: wording, title, dir: "auto", tabIndex: -1 }));
  }
  place.append(...habits.map(([textContent, title]) => element("span", { className: "habit", textContent, title })));
}

async function fill() {
  const source = document.querySelector("[data-wordings]")?.dataset;
  const waiting = source ? [...document.querySelectorAll(".usage[data-row]:not([aria-busy])")] : [];
  for (const place of waiting) place.ariaBusy = "true";
  while (waiting.length) {
    const places = waiting.splice(0, ROWS_AT_ONCE);
    const response = await fetch(`${source.wordings}&rows=${places.map(({ dataset }) => dataset.row).join("-")}`).catch(() => null);
    const found = response?.ok ? await response.json() : {};
    for (const place of places) {
      if (place.dataset.row in found) show(place, found[place.dataset.row]);
      place.ariaBusy = "false";
    }
  }
}

document.addEventListener("htmx:load", fill);
fill();
