// What the crawler calls: take the page as HTML, press a control, scroll on.

const VOID = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const AS_DIV = /^(body|frameset|frame|slot)$/;
const BLOCKS = "p, div, ul, ol, table, pre, blockquote, h1, h2, h3, h4, section, article";
const ADVERT = /(^|[\s_-])(ads?|advert\w*|adsbygoogle|sponsor\w*|promo\w*|banner)($|[\s_-])/i;
const ICON_FONT = /\bmaterial-(icon|symbol)/;
const CLOCK = /\d+:\d\d(:\d\d)?|\d+ ?(ms|s|secs?|seconds?|m|mins?|minutes?)\b/gi;
const COUNTER = /^[\W\d]*$|\b(views?|online|visit\w*|users?|guests?|hits?|likes?|quer\w+)\b/i;
const TOKEN = /\b(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}\b/gi;

let shown = [];
let earlierRows = null;

const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Blind to clocks, counters and tokens. */
function steady(text) {
  const line = squeezed(text).replace(CLOCK, "").replace(TOKEN, "");
  return line.length < 80 && COUNTER.test(line) ? line.replace(/[\d.,]+/g, "") : line;
}

function steadyText(element) {
  const marks = `${element.getAttribute("class")} ${element.id}`;
  if (UNSEEN.has(element.localName) || element.localName === "aside" || ADVERT.test(marks)) return "";
  return childrenOf(element)
    .map((node) => (node.nodeType === 3 ? steady(node.data) : steadyText(node)))
    .filter(Boolean)
    .join("\n");
}

const buildOf = (element) =>
  [element, element.firstElementChild, element.lastElementChild]
    .map((node) => `${node?.localName}.${node?.classList[0]}`)
    .join();

/** Runs of siblings of one build, as a list's rows or a thread's posts are. */
function runsOf(spans) {
  const runs = [];
  for (const element of spans.keys()) {
    if (element.childElementCount < 2) continue;
    const alike = new Map();
    for (const child of [...element.children].filter((one) => one.childElementCount)) {
      if (!alike.has(buildOf(child))) alike.set(buildOf(child), []);
      alike.get(buildOf(child)).push(child);
    }
    for (const run of alike.values()) if (run.length > 1) runs.push(run);
  }
  return runs;
}

const rowText = (row) => textOf(row).replace(CLOCK, "");

/** Rows that were there before the page grew are left out, so that each is read once. */
function oldRows(spans) {
  const old = new Set();
  let grew = false;
  const outermost = new Set();
  for (const run of earlierRows ? runsOf(spans) : []) {
    const fresh = run.filter((row) => rowText(row).length > 20 && !earlierRows.has(rowText(row)));
    const isPart = isWithin(run[0], outermost);
    // A frame around the list has changed too, but it still holds old rows.
    const isFrame = (row) => runsOf(spansOf(row)).flat().some((one) => isOldRow(one) && rowText(one).length > 80);
    if (!fresh.length || isPart || (fresh.length === 1 && run.length < 4 && isFrame(fresh[0]))) continue;
    grew = true;
    for (const row of run) (isOldRow(row) ? old : outermost).add(row);
  }
  return { old, grew };
}
const isWithin = (node, frames) => Boolean(node) && (frames.has(node) || isWithin(parentOf(node), frames));
const isOldRow = (row) => earlierRows.has(rowText(row));

function attributesOf(element, tag) {
  let text = "";
  for (const { name, value } of element.attributes) {
    if (name.startsWith("on") || !/^[\w:.-]+$/.test(name) || name === "data-lead") continue;
    if (tag === "input" && name === "value" && /^(hidden|password)$/.test(element.type)) continue;
    if (tag === "a" && name === "href" && /^\s*javascript:/i.test(value)) continue;
    const isAddress = (name === "href" || name === "src") && typeof element[name] === "string";
    const absolute = isAddress && (tag !== "a" || isLink(element));
    text += ` ${name}="${escaped(absolute ? element[name] : value)}"`;
  }
  return text;
}

/** Each control's label gets an anchor, to which the crawler may give an address. */
function markup(element, leads, old, inAnchor = false) {
  let tag = element.localName;
  if (UNSEEN.has(tag) || old.has(element)) return "";
  if (tag === "input" && element.type === "password" && !element.checkVisibility()) return "";
  // An icon font draws a word as a picture.
  if (!element.childElementCount && ICON_FONT.test(element.getAttribute("class") ?? "")) return "";
  // Scripts can build what a parser would take apart.
  if (AS_DIV.test(tag) || element.contentDocument) tag = "div";
  if (tag === "p" && element.querySelector(BLOCKS)) tag = "div";
  if (leads.has(element) && tag === "option") tag = "li";
  if (tag === "select" && [...element.options].some((option) => leads.has(option))) tag = "nav";
  if (tag === "a" && element.querySelector("a")) tag = "span";
  const lead = leads.has(element) && !inAnchor ? ` data-lead="${leads.get(element)}"` : "";
  const start = `<${tag}${tag === "a" ? lead : ""}${attributesOf(element, tag)}>`;
  if (VOID.test(tag)) return lead ? `<a${lead}>${escaped(element.value ?? "")}</a>` : start;
  const content = childrenOf(element)
    .map((node) =>
      node.nodeType === 3
        ? escaped(node.data)
        : markup(node, leads, old, inAnchor || tag === "a" || Boolean(lead)),
    )
    .join("");
  return `${start}${lead && tag !== "a" ? `<a${lead}>${content}</a>` : content}</${tag}>`;
}

function look() {
  const body = document.body ?? document.documentElement;
  const spans = spansOf(body);
  const { found, controls } = findControls(spans);
  const { old, grew } = oldRows(spans);
  const leads = new Map();
  shown = found;
  found.forEach(({ control, label, text }, number) => {
    if (isLink(control) || !text) return;
    leads.set(control.localName === "a" && !control.querySelector("a") ? control : label, number);
  });
  const head = [...document.querySelectorAll("head meta[content]:not([http-equiv]), head link[rel]")];
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.content;
  return JSON.stringify({
    url: location.href,
    opening: `<!DOCTYPE html><html lang="${escaped(document.documentElement.lang)}"><head>`,
    html:
      `<title>${escaped(document.title)}</title>${head.map((one) => markup(one, leads, old)).join("")}` +
      `</head><body${attributesOf(body, "body")}>` +
      childrenOf(body)
        .map((node) => (node.nodeType === 3 ? escaped(node.data) : markup(node, leads, old)))
        .join("") +
      "</body></html>",
    text: steadyText(body),
    controls: found.map((one, number) => ({
      ...describe(one, number, spans, controls),
      old: isWithin(one.label, old),
    })),
    grew,
    scrolls: everyFrame().some(({ frame, state }) => state.heedsScrolling || frame.onscroll) ||
      Boolean(document.querySelector("[onscroll]")) || scrollers().some((one) => one.onscroll),
    redirects: /^\s*\d\s*[;,]/.test(refresh ?? ""),
  }).toWellFormed();
}

function begin({ catching = false, growing = false }) {
  earlierRows = growing ? new Set(runsOf(spansOf(document.body)).flat().map(rowText)) : null;
  for (const { state } of everyFrame()) {
    Object.assign(state, { catching, caught: null });
    for (const [source] of state.hurried) if (source.startsWith("false")) state.hurried.delete(source);
  }
}

const caught = () => everyFrame().find(({ state }) => state.caught)?.state.caught ?? null;

/** False if the control is no longer what it was. */
function press({ number, ...manner }) {
  const { control, label, text } = shown[number] ?? {};
  if (!control?.isConnected) return false;
  if (text && squeezed(control.localName === "input" ? control.value : textOf(label)) !== text) return false;
  begin(manner);
  keepInWindow(control.closest("a"));
  if (control.localName === "option") {
    control.selected = true;
    control.closest("select").dispatchEvent(new Event("change", { bubbles: true }));
    return true;
  }
  const options = { bubbles: true, cancelable: true, composed: true, view: label.ownerDocument.defaultView };
  control.dispatchEvent(new MouseEvent("mouseenter"));
  for (const type of ["mouseover", "pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    label.dispatchEvent(new (type.startsWith("pointer") ? PointerEvent : MouseEvent)(type, options));
  }
  return true;
}

function scrollers() {
  const roots = everyFrame().map(({ frame }) => frame.document.scrollingElement).filter(Boolean);
  const panes = [...spansOf(document.body).keys()].filter(
    (one) => one.clientHeight > 100 && /auto|scroll/.test(styleOf(one).overflowY) &&
      one.localName !== "textarea" && one.localName !== "pre",
  );
  return [...panes, ...roots];
}

/** Scrolls down until the page reacts. False if it was at the bottom already. */
async function scrollOn() {
  const stirred = () => everyFrame().map(({ state }) => [state.changes, state.requests, ...state.timers.keys()]).join();
  const before = stirred();
  const panes = scrollers();
  let moved = false;
  for (const pane of panes) {
    for (let step = 0; step < 200 && stirred() === before; step++) {
      const top = pane.scrollTop;
      pane.scrollTo({ top: top + 0.9 * Math.min(pane.clientHeight, innerHeight), behavior: "instant" });
      if (pane.scrollTop === top) break;
      moved = true;
      await nextFrame();
      await pause(0);
    }
  }
  // A page that is too short to scroll may still wait to hear of it.
  for (const pane of moved ? [] : panes) {
    const isRoot = pane === pane.ownerDocument.scrollingElement;
    (isRoot ? pane.ownerDocument : pane).dispatchEvent(new Event("scroll", { bubbles: isRoot }));
  }
  return moved;
}

Object.defineProperty(window, "__forumspider", {
  value: { own, isAtRest, look, begin, press, caught, scrollOn },
});
