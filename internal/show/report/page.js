"use strict";

/**
 * A node of the tree; they are listed in preorder. It takes its parent's feature
 * where that is among `codes`, or a number with low < x ≤ high, or blank.
 * @typedef {object} TreeNode
 * @property {string} way
 * @property {string} answer
 * @property {number} points of a scorecard's line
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

/** @typedef {{chance: string, below: number, lowest: number, caught: number, alarms: number, missed: number}} Cutoff see cutoffs.go */
/** @typedef {{known: string[], missing: string[], hasOther: boolean}} Texts the categories of a text, those that mean NULL, and whether the last stands for all others */
/** @typedef {{start: number, multiplies: boolean, toDouble: number, classes: string[] | null, even: number, label: string}} Sum how a card adds up: the later class wins above `even` */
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
  const x = field.placeholder ? timeOf(field) : field.valueAsNumber;
  return missing.includes(x) ? NaN : x;
}

/**
 * The minutes of a time of day, or the milliseconds of a date, which without a time is at midnight. NaN if it is neither.
 * @param {HTMLInputElement} field
 * @returns {number}
 */
function timeOf(field) {
  const parts = /^(\d{4}-\d\d-\d\d)?[ T]?(?:(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?$/.exec(field.value.trim());
  const isDate = field.placeholder.includes("-");
  if (!parts?.[0] || isDate !== Boolean(parts[1])) return NaN;
  const seconds = 3600 * Number(parts[2] ?? 0) + 60 * Number(parts[3] ?? 0) + Number(parts[4] ?? 0);
  return isDate ? Date.parse(parts[1]) + Math.round(1000 * seconds) : Math.floor(seconds) / 60;
}

/**
 * @param {Field} field
 * @returns {boolean}
 */
function isUnreadable(field) {
  return field.validity.badInput || (field instanceof HTMLInputElement && field.placeholder !== "" && field.value.trim() !== "" && Number.isNaN(timeOf(field)));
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
 * @param {number} root
 * @returns {number[]}
 */
function pathOf(nodes, fields, root) {
  const path = [root];
  for (let at = root, next = root + 1; next < nodes[at].end; ) {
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
  const line = item?.querySelector(":scope > .left-out.lit") ?? item?.querySelector(".line");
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
      const rule = Object.assign(document.createElement("p"), { className: "whole-rule", textContent: `Where ${line.getAttribute("data-rule")}.` });
      line.after(rule);
      rule.scrollIntoView({ block: "nearest" });
    };
    for (const [name, value] of Object.entries({ role: "button", "aria-expanded": "false" })) line.setAttribute(name, value);
    line.addEventListener("click", toggle);
    line.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || ![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      toggle();
    });
  }
}

/** The tree is one stop for Tab, and the arrow keys move within it. */
function walkByArrows() {
  const lines = [...document.querySelectorAll(".tree .line")].filter((line) => line instanceof HTMLElement);
  let current = lines[0];
  for (const line of lines) {
    line.tabIndex = line === current ? 0 : -1;
    line.addEventListener("focus", () => {
      [current.tabIndex, current] = [-1, line];
      line.tabIndex = 0;
      lines[0].tabIndex = 0; // which no folding can hide
    });
    line.addEventListener("keydown", (event) => {
      const step = ["ArrowUp", "", "ArrowDown"].indexOf(event.key) - 1;
      if (Math.abs(step) !== 1) return;
      event.preventDefault();
      const shown = lines.filter((other) => other.checkVisibility());
      shown[shown.indexOf(line) + step]?.focus();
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

/** @param {Field | undefined} field */
function nameOf(field) {
  return field?.previousElementSibling?.textContent;
}

/**
 * Lights a row's way down the tree.
 * @param {TreeNode[]} nodes
 * @param {Map<number, Field>} fields
 * @param {HTMLOutputElement} answer
 */
function followPath(nodes, fields, answer) {
  const path = pathOf(nodes, fields, 0);
  for (const node of path) {
    const item = document.getElementById(`n${node}`);
    item?.classList.add("lit");
    item?.querySelector(":scope > details")?.setAttribute("open", "");
    fields.get(nodes[node].feature)?.parentElement?.classList.add("asked");
  }
  const [last, deepest] = [path[path.length - 1], [...document.querySelectorAll("li.lit")].at(-1)];
  if (deepest?.id !== `n${last}`) deepest?.querySelector(":scope > .left-out")?.classList.add("lit");
  reveal(deepest);
  const steps = path.slice(1).map((node) => nodes[node].way);
  const stop = fields.get(nodes[last].feature);
  const empty = new Set(path.map((node) => fields.get(nodes[node].feature)).filter((field) => field?.value === ""));
  if (stop && stop.value !== "") {
    say("next", `No training row here had that ${nameOf(stop)}, so it stops.`);
  } else if (stop) {
    say("next", `Not final: fill in ${nameOf(stop)} to go further.`);
  } else if (empty.size > 0) {
    say("next", `Taken as blank: ${[...empty].map(nameOf).join(", ")}.`);
  }
  answer.value = nodes[last].answer;
  answer.dataset.node = String(last);
  say("why", steps.length ? `Because ${steps.join("; ")}.` : "");
}

/**
 * Lights the lines of a scorecard that a row meets, and adds them up.
 * @param {TreeNode[]} nodes
 * @param {Map<number, Field>} fields
 * @param {HTMLOutputElement} answer
 */
function addUp(nodes, fields, answer) {
  /** @type {Sum} */
  const sum = JSON.parse(element("sum", HTMLScriptElement).text);
  /** @param {number} x */
  const spell = (x) => x.toLocaleString("en", { maximumSignificantDigits: 12 });
  let [total, working] = [sum.start, spell(sum.start)];
  for (let root = 0; root < nodes.length; root = nodes[root].end) {
    const leaf = pathOf(nodes, fields, root).at(-1) ?? root;
    const { points } = nodes[leaf];
    document.querySelector(`[data-nodes~="${leaf}"]`)?.classList.add("lit");
    if (nodes[leaf].feature >= 0 || points === Number(sum.multiplies)) continue;
    total = sum.multiplies ? total * points : total + points;
    working += ` ${sum.multiplies ? "×" : points < 0 ? "−" : "+"} ${spell(Math.abs(points))}`;
  }
  const chance = (1 / (1 + 2 ** (-total / sum.toDouble))).toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
  answer.value = sum.classes ? `${sum.classes[Number(total > sum.even)]}, with a ${chance} chance of ${sum.label}` : spell(total);
  const empty = [...fields.values()].filter((field) => field.value === "");
  say("next", empty.length > 0 ? `Taken as blank: ${empty.map(nameOf).join(", ")}.` : "");
  say("why", `${working} = ${spell(total)}${sum.classes ? " points" : ""}`);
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

  const show = document.getElementById("sum") ? addUp : followPath;
  const darken = () => {
    for (const marked of document.querySelectorAll(".lit, .asked")) marked.classList.remove("lit", "asked");
    delete answer.dataset.node;
    say("next", "");
  };
  form.addEventListener("reset", () => {
    darken();
    say("why", hint);
  });
  // Half a date gives no input event.
  form.addEventListener("keyup", () => [...inputs].some(isUnreadable) && form.dispatchEvent(new Event("input")));
  form.addEventListener("input", () => {
    darken();
    const unreadable = [...inputs].find(isUnreadable);
    if (unreadable) {
      answer.value = "No answer";
      const example = unreadable.getAttribute("placeholder");
      say("why", `${nameOf(unreadable)} cannot be read yet.${example ? ` Write it like ${example}.` : ""}`);
      return;
    }
    show(nodes, fields, answer);
  });
}

/** @param {HTMLFormElement} form */
function chooseCutoff(form) {
  /** @type {Cutoff[]} */
  const cutoffs = JSON.parse(element("cutoffs", HTMLScriptElement).text);
  const [slider, miss, alarm, typed] = ["slider", "miss", "alarm", "typed"].map((id) => element(id, HTMLInputElement));
  /** @param {number} x */
  const brief = (x) => x.toLocaleString("en", x < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });

  let isChosen = false; // by the reader, so that the costs no longer move it

  /** @param {EventTarget | null} changed */
  const show = (changed) => {
    const hasCosts = miss.valueAsNumber >= 0 && alarm.valueAsNumber >= 0;
    const costs = cutoffs.map((c) => c.missed * miss.valueAsNumber + c.alarms * alarm.valueAsNumber);
    const cheapest = costs.indexOf(Math.min(...costs));
    isChosen ||= changed === typed || changed === slider;
    const asked = (typed.valueAsNumber / 100) * (1 - 1e-12); // less what typing a chance in percent may round up
    const followsTyped = isChosen && changed !== slider && typed.value !== "";
    if (followsTyped) {
      slider.valueAsNumber = cutoffs.findIndex((c, i) => c.lowest >= asked || i === cutoffs.length - 1);
    } else if (!isChosen && hasCosts) {
      slider.valueAsNumber = cheapest;
    }
    const at = slider.valueAsNumber;
    const { chance, below } = cutoffs[at];
    if (!followsTyped && changed !== typed) typed.value = chance.endsWith("%") ? chance.slice(0, -1) : "";
    slider.setAttribute("aria-valuetext", chance);
    say("chance", !followsTyped ? chance : asked > below ? `${typed.value}%` : `${chance}, the next step above ${typed.value}%`);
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
walkByArrows();
unfoldToPrint();
