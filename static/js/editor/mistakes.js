// Shows each mistake where it was made.

import { fill, h } from "../elements.js";
import { on, state } from "./state.js";

const lists = new WeakMap();

function excerpt(text, position) {
  const letters = [...text];
  const faulty = letters.slice(position).join("").match(/^([\p{L}\d_:@*-]+|.?)/su)[0];
  const before = letters.slice(Math.max(position - 50, 0), position).join("");
  const after = letters.slice(position + [...faulty].length, position + 70).join("");
  return h("code", {}, position > 50 && "…", before, h("mark", {}, faulty || " ⋯"), after);
}

function draw(list) {
  const { belongs, text } = lists.get(list);
  const own = state.mistakes.filter(belongs);
  list.hidden = !own.length;
  fill(list, own.map((each) => h("li", {}, each.position !== null && excerpt(text(each) ?? "", each.position), each.message)));
  return list;
}

// A list that keeps itself up to date. `text` gives the rule or definition that a mistake's position refers to.
export function mistakeList(belongs, text = () => "") {
  const list = h("ul.mistakes", { ariaLive: "polite" });
  lists.set(list, { belongs, text });
  return draw(list);
}

on("checked", () => document.querySelectorAll("ul.mistakes").forEach(draw));
