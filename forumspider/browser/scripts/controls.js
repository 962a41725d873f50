// Describes what can be clicked. The crawler decides which of it leads on.

const UNSEEN = new Set(["script", "style", "noscript", "template", "noframes", "head"]);
const CLICK_ROLES = /^(link|button|menuitem|tab|treeitem|option)$/;
const ITEM_ATTRIBUTE = /^(data-.*(id|key|href|url|link|to|page|topic|thread|board)|routerlink|href)$/;
const HINTS = ["class", "id", "name", "rel", "title", "aria-label", "alt", "data-action"];
const MAX_CONTROLS = 5000;
const ROW_LENGTH = 600;

const squeezed = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
const stateOf = (node) => node.ownerDocument.defaultView.__forumspider?.own ?? own;
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
const textOf = (element) =>
  element.shadowRoot || element.localName === "slot" || element.localName.includes("-")
    ? childrenOf(element).map((node) => (node.nodeType === 1 ? textOf(node) : node.data)).join(" ")
    : UNSEEN.has(element.localName) ? "" : element.textContent;

function spacedText(element) {
  const words = [];
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (words.length < 200 && walker.nextNode()) words.push(walker.currentNode.data);
  return squeezed(words.join(" "));
}

/** As drawn: through shadow roots, slots and frames. */
function childrenOf(element) {
  if (element.contentDocument) return [element.contentDocument.body].filter(Boolean);
  const slotted = element.localName === "slot" ? element.assignedNodes() : [];
  const nodes = slotted.length ? slotted : [...(element.shadowRoot ?? element).childNodes];
  return nodes.filter((node) => node.nodeType === 3 || node.nodeType === 1);
}

/** Every element in document order, with the span of numbers that it and its content take. */
function spansOf(root) {
  const spans = new Map();
  const visit = (element) => {
    const span = [spans.size, 0];
    spans.set(element, span);
    for (const child of childrenOf(element)) {
      if (child.nodeType === 1 && !UNSEEN.has(child.localName)) visit(child);
    }
    span[1] = spans.size;
  };
  if (root) visit(root);
  return spans;
}

function isLink(element) {
  const href = element.localName === "a" ? element.getAttribute("href")?.trim() : null;
  if (!href || /^javascript:/i.test(href)) return false;
  return !href.startsWith("#") || ROUTE_FRAGMENT.test(href);
}

function handlerOf(element) {
  if (element.localName === "option") {
    const select = element.closest("select");
    const react = select && Object.keys(select).find((key) => key.startsWith("__reactProps"));
    return select && (select.onchange ?? stateOf(select).handlers.get(select) ?? select[react]?.onChange);
  }
  const handler = element.onclick ?? element.onmousedown ?? element.__click ?? element.$$click;
  return handler ?? stateOf(element).handlers.get(element);
}

function isControl(element) {
  const tag = element.localName;
  if (["body", "html", "select", "textarea", "label", "form"].includes(tag)) return false;
  if (tag === "input") return /^(submit|button|image)$/.test(element.type);
  if (tag === "option") return Boolean(handlerOf(element));
  if (tag === "a") return !element.hasAttribute("name") || element.hasAttribute("href");
  if (tag === "button" || handlerOf(element) || opensMenu(element)) return true;
  if (CLICK_ROLES.test(element.getAttribute("role"))) return true;
  const parent = parentOf(element);
  if (styleOf(element).cursor === "pointer") return !parent || styleOf(parent).cursor !== "pointer";
  return element.getAttributeNames().some((name) => ITEM_ATTRIBUTE.test(name)) && isHeard(element);
}

/** Some element above it listens for clicks. */
function isHeard(element) {
  const { handlers } = stateOf(element);
  for (let node = element.parentNode; node; node = node.parentNode ?? node.host) {
    if (node.onclick || handlers.has(node)) return true;
  }
  return handlers.has(element.ownerDocument.defaultView);
}

const opensMenu = (element) =>
  element.hasAttribute("aria-haspopup") || element.onmouseover || element.onmouseenter ||
  stateOf(element).hovers.has(element);

function prominence(element) {
  const style = styleOf(element);
  return (
    (parseFloat(style.fontSize) || 16) + 2 * (style.fontWeight >= 600) +
    4 * Boolean(element.closest("h1,h2,h3,h4,h5,h6")) +
    4 * /title|subject/i.test(element.getAttribute("class") ?? "")
  );
}

/** The element whose text names the control: in a clickable row, its title. */
function labelOf(control, controls) {
  let [best, most] = [null, -1];
  const visit = (element) => {
    const nodes = childrenOf(element);
    const text = squeezed(nodes.map((node) => (node.nodeType === 3 ? node.data : "")).join(""));
    if (text) {
      const words = Math.min(text.replace(/[^\p{L}]/gu, "").length, 12);
      const score = words ? prominence(element) + words / 2 : 0;
      if (score > most + (best && most ? 3 : 0)) [best, most] = [element, score];
      if (words > 8) return;
    }
    for (const node of nodes) {
      if (node.nodeType === 1 && !controls.has(node) && !UNSEEN.has(node.localName)) visit(node);
    }
  };
  visit(control);
  return best;
}

function signatureOf(control, label) {
  const path = [];
  for (let node = label; node && path.length < 6; node = parentOf(node)) {
    path.push(node.localName + (node.cellIndex ?? ""));
  }
  const script = control.getAttribute("onclick") ?? control.getAttribute("href") ?? "";
  const call = isLink(control) ? "link" : (script.match(/[\w$.]+\(('[^'\d]*[$:_]|'[a-z]+')?/i)?.[0] ?? "");
  return `${path.join("<")} ${label.classList[0]?.replace(/\d+$/, "") ?? ""} ${call}`;
}

/** The largest element around one of several like controls that holds none of the others. */
function rowOf(label, neighbours, spans) {
  const holds = (element, other) => {
    const [[start, end], [at]] = [spans.get(element), spans.get(other)];
    return start <= at && at < end;
  };
  const hasFacts = (element) => /\d/.test(textOf(element).replace(textOf(label), ""));
  let row = label;
  for (let climbed = 0; spans.has(parentOf(row)) && climbed < 8; climbed++) {
    const parent = parentOf(row);
    if (parent.localName === "body" || neighbours.some((other) => holds(parent, other))) break;
    const isWhole = /^(tr|li|article)$/.test(row.localName) || hasFacts(row) || climbed > 3;
    if (!neighbours.length && isWhole && parent.localName !== "tr") break;
    if (!neighbours.length && row.matches("nav, header, menu, [role=menu]")) break;
    if (!neighbours.length && textOf(parent).length > ROW_LENGTH) break;
    row = parent;
  }
  return row;
}

function hintsOf(control) {
  const icon = control.querySelector("img, i, svg, use");
  const words = [control, icon, control.parentElement].flatMap((element) =>
    HINTS.map((name) => element?.getAttribute(name)),
  );
  const picture = (icon ?? control).getAttribute("src")?.split("/").pop();
  return squeezed([...words, picture].filter(Boolean).join(" ")).slice(0, 400);
}

/** Values that may be the id of what the control leads to, by where each was found. */
function factsOf(label, row, record) {
  const facts = {};
  const note = (name, value) => {
    if (/^(string|number)$/.test(typeof value) && `${value}`.length < 300) facts[name] ??= `${value}`;
  };
  for (const [name, value] of Object.entries(record ?? {})) note(`data:${name}`, value);
  for (let node = label; node; node = node === row ? null : parentOf(node)) {
    for (const { name, value } of node.attributes) {
      if (name === "class" || name === "style") continue;
      note(name, value);
      value.match(/\d+/g)?.slice(0, 6).forEach((number, index) => note(`${name}:${index}`, number));
      value.match(/(?<=['"])[^'",]+(?=['"])/g)?.forEach((text, index) => note(`${name}:'${index}`, text));
    }
    const fiber = node[Object.keys(node).find((key) => key.startsWith("__reactFiber"))];
    note("key", fiber?.key ?? fiber?.return?.key);
  }
  return facts;
}

const isMarked = (element) =>
  element.matches("[aria-current]:not([aria-current=false]), [aria-selected=true], option:checked") ||
  [element, element.parentElement].some((node) =>
    /(^|[\s_-])(active|current|selected)/i.test(node?.getAttribute("class") ?? ""),
  );
const isDisabled = (element) =>
  Boolean(element.closest("[disabled], [aria-disabled=true], .disabled"));

/** For a control in a run of rising page numbers: those numbers, and this page's. */
function pagerOf(control, controls) {
  for (let frame = parentOf(control), up = 0; frame && up < 3; frame = parentOf(frame), up++) {
    const numbers = [];
    const walker = frame.ownerDocument.createTreeWalker(frame, NodeFilter.SHOW_TEXT);
    if (frame.localName !== "select" && squeezed(frame.textContent).length > 200) return null;
    while (walker.nextNode()) {
      const digits = walker.currentNode.data.match(/^[\s|,·[(]*(\d{1,6})[\s|,·\])]*$/)?.[1];
      if (!digits) continue;
      let owner = walker.currentNode.parentElement;
      while (owner !== frame && !controls.has(owner)) owner = owner.parentElement;
      const isPlain = owner === frame || isMarked(owner) || isDisabled(owner);
      numbers.push({ number: Number(digits), isPlain, look: owner.className });
    }
    if (numbers.length < 2) continue;
    if (!numbers.every((one, index) => !index || one.number > numbers[index - 1].number)) return null;
    const odd = numbers.filter((one) => numbers.every((other) => other === one || other.look !== one.look));
    const current = numbers.find((one) => one.isPlain) ?? (odd.length === 1 ? odd[0] : null);
    return { numbers: numbers.map((one) => one.number), current: current?.number ?? null };
  }
  return null;
}

const isRoot = (element) =>
  Object.keys(element).some((key) => /^(__reactContainer|_reactRoot|__vue_app)/.test(key)) ||
  (element.querySelector("h1") && element.querySelectorAll("*").length > 8);

function findControls(spans) {
  const controls = new Set([...spans.keys()].filter(isControl).slice(0, MAX_CONTROLS));
  const found = [];
  const kinds = new Map();
  for (const control of controls) {
    const label = labelOf(control, controls) ?? control;
    const shown = label === control && control.querySelector("*") && !labelOf(control, controls);
    const text = squeezed(control.localName === "input" ? control.value : shown ? "" : textOf(label));
    // An element that listens on behalf of a whole page is no control itself.
    if (text.length > 300 || textOf(control).length > 3 * ROW_LENGTH || isRoot(control)) continue;
    const one = { control, label, text, signature: signatureOf(control, label) };
    if (!kinds.has(one.signature)) kinds.set(one.signature, []);
    one.kind = kinds.get(one.signature);
    one.place = one.kind.push(one) - 1;
    found.push(one);
  }
  for (const one of found) {
    const neighbours = [one.kind[one.place - 1], one.kind[one.place + 1]].filter(Boolean);
    one.row = rowOf(one.label, neighbours.map((other) => other.label), spans);
  }
  return { found, controls };
}

function describe({ control, label, text, signature, row, kind, place }, number, spans, controls) {
  const link = isLink(control);
  const frame = parentOf(row) ?? row;
  const heading = squeezed(row.closest("table")?.querySelector("th")?.textContent).slice(0, 30);
  const twins = link ? [] : kind.filter((other) => other.text === text);
  const records = stateOf(control).records.get(text);
  const record = records?.length === twins.length ? records[twins.indexOf(kind[place])] : null;
  const around = spacedText(row).replace(text, "");
  return {
    number, text, link, signature,
    kind: `${signature} ${frame.classList[0] ?? ""} ${row.childElementCount} ${heading}`,
    frame: spans.get(frame)?.[0] ?? 0,
    at: spans.get(label)[0],
    row: spans.get(row),
    around: around.slice(0, 300),
    prominence: prominence(label),
    hints: hintsOf(control),
    script: (control.getAttribute("onclick") ?? control.getAttribute("href") ?? "").slice(0, 300),
    usable: !isDisabled(control),
    visible: (control.closest("select") ?? control).checkVisibility({ visibilityProperty: true }),
    aside: Boolean(control.closest("aside, nav, footer, select, [role=menu], [class*=sidebar i]")),
    submits: Boolean(control.form) && /^(submit|image)$/.test(control.type),
    pager: /^(\d+|\.\.\.|…)$/.test(text) ? pagerOf(control, controls) : null,
    facts: link ? {} : factsOf(label, row, record),
  };
}
