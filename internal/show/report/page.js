"use strict";

/**
 * A node of the tree; they are listed in preorder. It takes its parent's feature
 * where that is among `codes`, or a number with low < x ≤ high, or blank.
 * @typedef {object} TreeNode
 * @property {string} way
 * @property {string} answer
 * @property {number} end the node after its subtree
 * @property {number} feature the column that it splits on, or -1
 * @property {string} [derive] what it takes of that: a part of a date, "contains" or "length"
 * @property {string[]} [letters] of the word that it asks for, each in all its spellings
 * @property {boolean} [numbers]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number[]} [codes]
 * @property {boolean} [blank]
 */

/** @typedef {{chance: string, caught: number, alarms: number, missed: number, cleared: number}} Cutoff */
/** @typedef {{known: string[], missing: string[], hasOther: boolean}} Texts the categories of a text, those that mean NULL, and whether the last stands for all others */
/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  element(id, HTMLElement).textContent = text;
}

/**
 * A field's number, date or category code, and NaN where it is blank.
 * @param {Field} field
 * @returns {number}
 */
function encoded(field) {
  if (field instanceof HTMLSelectElement) return parseFloat(field.value);
  if (field.dataset.texts) {
    /** @type {Texts} */
    const texts = JSON.parse(field.dataset.texts);
    if (field.value === "" || texts.missing.includes(field.value)) return NaN;
    return texts.hasOther && !texts.known.includes(field.value) ? texts.known.length - 1 : texts.known.indexOf(field.value);
  }
  const missing = (field.dataset.missing ?? "").split(" ").map(parseFloat);
  const x = field.type === "time" ? field.valueAsNumber / 1000 / 60 : field.valueAsNumber;
  return missing.includes(x) ? NaN : x;
}

/** @type {Record<string, (date: Date) => number>} */
const dateParts = {
  time: (date) => 60 * date.getUTCHours() + date.getUTCMinutes(),
  weekday: (date) => (date.getUTCDay() + 6) % 7,
  day: (date) => date.getUTCDate(),
  day_of_year: (date) => 1 + Math.round((date.getTime() - new Date(date).setUTCMonth(0, 1)) / 86400000),
  month: (date) => date.getUTCMonth(),
  year: (date) => date.getUTCFullYear(),
};

/**
 * What a node's split asks about: its field's value, or what is derived from that.
 * @param {TreeNode} node
 * @param {Field} field
 * @returns {number}
 */
function asked(node, field) {
  const x = encoded(field);
  if (!node.derive || Number.isNaN(x)) return x;
  if (node.derive === "length") return [...field.value].length;
  if (node.derive !== "contains") return dateParts[node.derive](new Date(x));
  return Number(new RegExp((node.letters ?? []).map((spellings) => `[${spellings}]`).join(""), "u").test(field.value));
}

/**
 * @param {TreeNode} node
 * @param {number} x
 * @returns {boolean}
 */
function takes(node, x) {
  if (Number.isNaN(x)) return node.blank ?? false;
  if (node.numbers) return (node.low ?? -Infinity) < x && x <= (node.high ?? Infinity);
  return node.codes?.includes(x) ?? false;
}

/**
 * The nodes that a row passes, up to a leaf or to one with no branch for it.
 * @param {TreeNode[]} nodes
 * @param {Map<number, Field>} fields
 * @returns {number[]}
 */
function pathOf(nodes, fields) {
  const path = [0];
  for (let at = 0, next = 1; next < nodes[at].end; ) {
    const field = fields.get(nodes[at].feature);
    if (field && takes(nodes[next], asked(nodes[at], field))) {
      at = next++;
      path.push(at);
    } else {
      next = nodes[next].end;
    }
  }
  return path;
}

/**
 * Scrolls the tree's own box to a node, and leaves the page where it is.
 * @param {Element | undefined} item
 */
function reveal(item) {
  const line = item?.querySelector(".line");
  if (!line) return;
  const box = element("outline", HTMLElement);
  const [inner, outer] = [line.getBoundingClientRect(), box.getBoundingClientRect()];
  const [top, bottom] = [Math.max(outer.top, 0), Math.min(outer.bottom, innerHeight)];
  if (inner.top < top || inner.bottom > bottom) box.scrollTop += inner.top - (top + Math.max(top, bottom - inner.height)) / 2;
}

/** A leaf shows its whole rule when it is chosen. */
function explainLeaves() {
  for (const line of document.querySelectorAll(".tree ul div.line")) {
    const toggle = () => {
      const wasShown = line.getAttribute("aria-expanded") === "true";
      line.setAttribute("aria-expanded", String(!wasShown));
      if (wasShown) return line.nextElementSibling?.remove();
      const ways = [];
      for (let item = line.closest("li"); item && item.id !== "n0"; item = item.parentElement?.closest("li") ?? null) {
        ways.unshift(item.querySelector(".way")?.textContent);
      }
      line.after(Object.assign(document.createElement("p"), { className: "whole-rule", textContent: `Where ${ways.join("; ")}.` }));
    };
    for (const [name, value] of Object.entries({ role: "button", tabindex: "0", "aria-expanded": "false" })) line.setAttribute(name, value);
    line.addEventListener("click", toggle);
    line.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || ![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      toggle();
    });
  }
}

/** Paper cannot be unfolded, so all is printed. */
function unfoldToPrint() {
  addEventListener("beforeprint", () => {
    const folded = document.querySelectorAll("details:not([open])");
    for (const details of folded) details.setAttribute("open", "");
    addEventListener("afterprint", () => folded.forEach((details) => details.removeAttribute("open")), { once: true });
  });
}

/** @param {HTMLFormElement} form */
function tryRows(form) {
  /** @type {TreeNode[]} */
  const nodes = JSON.parse(element("nodes", HTMLScriptElement).text);
  /** @type {NodeListOf<Field>} */
  const inputs = form.querySelectorAll("[data-feature]");
  const fields = new Map([...inputs].map((field) => [Number(field.dataset.feature), field]));
  const answer = element("answer", HTMLOutputElement);
  const hint = element("why", HTMLElement).textContent ?? "";

  const darken = () => {
    for (const marked of document.querySelectorAll(".lit, .asked")) marked.classList.remove("lit", "asked");
    delete answer.dataset.node;
  };
  form.addEventListener("reset", () => {
    darken();
    say("why", hint);
  });
  form.addEventListener("input", () => {
    darken();
    const unreadable = [...inputs].find((field) => field.validity.badInput);
    if (unreadable) {
      answer.value = "No answer";
      say("why", `${unreadable.previousElementSibling?.textContent} cannot be read yet.`);
      return;
    }
    const path = pathOf(nodes, fields);
    for (const node of path) {
      const item = document.getElementById(`n${node}`);
      item?.classList.add("lit");
      item?.querySelector(":scope > details")?.setAttribute("open", "");
      fields.get(nodes[node].feature)?.parentElement?.classList.add("asked");
    }
    reveal([...document.querySelectorAll(".lit")].at(-1));
    const last = path[path.length - 1];
    const steps = path.slice(1).map((node) => nodes[node].way);
    const stop = fields.get(nodes[last].feature);
    const name = stop?.previousElementSibling?.textContent;
    const end = !stop ? "" : stop.value === "" ? `Fill in ${name} to go further.` : `No training row here had that ${name}, so it stops.`;
    answer.value = nodes[last].answer;
    answer.dataset.node = String(last);
    say("why", steps.length ? `Because ${steps.join("; ")}. ${end}` : end);
  });
}

/** @param {HTMLFormElement} form */
function chooseCutoff(form) {
  /** @type {Cutoff[]} */
  const cutoffs = JSON.parse(element("cutoffs", HTMLScriptElement).text);
  const [slider, miss, alarm, typed] = ["slider", "miss", "alarm", "typed"].map((id) => element(id, HTMLInputElement));
  /** @param {number} x */
  const brief = (x) => x.toLocaleString("en", x < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });

  /** @param {EventTarget | null} changed */
  const show = (changed) => {
    const hasCosts = miss.valueAsNumber >= 0 && alarm.valueAsNumber >= 0;
    const costs = cutoffs.map((c) => c.missed * miss.valueAsNumber + c.alarms * alarm.valueAsNumber);
    const cheapest = costs.indexOf(Math.min(...costs));
    if (changed === typed && typed.value !== "") {
      // The last cut-off flags no row, and is no number.
      slider.valueAsNumber = cutoffs.findIndex((c) => !(parseFloat(c.chance) < typed.valueAsNumber));
    } else if (changed !== typed && changed !== slider && hasCosts) {
      slider.valueAsNumber = cheapest;
    }
    const at = slider.valueAsNumber;
    const percent = parseFloat(cutoffs[at].chance);
    if (changed !== typed) typed.value = Number.isNaN(percent) ? "" : String(percent);
    const isNext = typed.value !== "" && typed.valueAsNumber < percent;
    slider.setAttribute("aria-valuetext", cutoffs[at].chance);
    say("chance", cutoffs[at].chance + (isNext ? `, the next step above ${typed.value}%` : ""));
    say("caught", brief(cutoffs[at].caught));
    say("missed", brief(cutoffs[at].missed));
    say("alarms", brief(cutoffs[at].alarms));
    say("cost", hasCosts ? brief(costs[at]) : "–");
    if (!hasCosts) {
      say("advice", "Give both costs, as numbers that are not negative.");
      return;
    }
    const best = costs[at] === costs[cheapest] ? "This is the cheapest cut-off." : `The cheapest cut-off (${cutoffs[cheapest].chance}) costs ${brief(costs[cheapest])}.`;
    say("advice", `${best} Flagging no row costs ${brief(costs[costs.length - 1])}, and flagging all ${brief(costs[0])}.`);
  };
  slider.max = String(cutoffs.length - 1);
  form.addEventListener("input", (event) => show(event.target));
  show(null);
}

/**
 * @param {string} id of a button
 * @param {boolean} open
 */
function foldOnClick(id, open) {
  document.getElementById(id)?.addEventListener("click", () => {
    for (const details of document.querySelectorAll(".tree ul details")) details.toggleAttribute("open", open);
    document.querySelector(".tree details")?.setAttribute("open", "");
  });
}

for (const part of document.querySelectorAll(".scripted")) part.removeAttribute("hidden");
for (const form of document.forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  if (form.id === "row") tryRows(form);
  if (form.id === "costs") chooseCutoff(form);
}
foldOnClick("unfold", true);
foldOnClick("fold", false);
explainLeaves();
unfoldToPrint();
