// Runs before a page's own scripts, to know what can be clicked and when the page is at rest.

const later = window.setTimeout.bind(window);
const cancel = window.clearTimeout.bind(window);
const pause = (milliseconds) => new Promise((resolve) => later(resolve, milliseconds));

const TICK = 15;
const LONGEST_TIMER = 3000;
const LONGEST_STIR = 600;
const PRESSES = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);

const own = {
  handlers: new WeakMap(),
  hovers: new WeakSet(),
  records: new Map(),
  timers: new Map(),
  hurried: new Map(),
  loading: new Set(),
  requests: 0,
  changes: 0,
  leavingSince: 0,
  heedsScrolling: false,
  catching: false,
  caught: null,
};

function wrap(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...given) {
    return wrapper.call(this, () => original.apply(this, given), ...given);
  };
}

/** This frame's state, and that of every frame below it that may be read. */
function everyFrame(frame = window) {
  try {
    const below = Array.from({ length: frame.length }, (_, index) => everyFrame(frame[index]));
    return [{ frame, state: frame.__forumspider.own }, ...below.flat()];
  } catch {
    return [];
  }
}

wrap(EventTarget.prototype, "addEventListener", function (proceed, type, listener) {
  const target = this ?? window;
  if (PRESSES.has(type) || type === "change") own.handlers.set(target, listener);
  if (type === "mouseenter" || type === "mouseover") own.hovers.add(target);
  if (type === "scroll" || type === "wheel") own.heedsScrolling = true;
  return proceed();
});
wrap(IntersectionObserver.prototype, "observe", (proceed) => {
  own.heedsScrolling = true;
  return proceed();
});
wrap(Element.prototype, "attachShadow", (proceed, options) => {
  if (options) options.mode = "open";
  const root = proceed();
  observe(root);
  return root;
});
// These would reach the network without passing through the crawler.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
  delete window[name];
}

function awaited(promise) {
  own.requests++;
  return promise.finally(() => {
    own.requests--;
    own.changes++;
  });
}
wrap(window, "fetch", (proceed) => awaited(proceed()));
wrap(Response.prototype, "text", (proceed) => awaited(proceed()));
wrap(Response.prototype, "json", (proceed) => awaited(proceed().then(noteRecords)));
wrap(JSON, "parse", (proceed) => noteRecords(proceed()));
wrap(XMLHttpRequest.prototype, "send", function (proceed) {
  const ended = new Promise((resolve) => this.addEventListener("loadend", resolve));
  proceed();
  awaited(ended).then(() => this.responseType === "json" && noteRecords(this.response));
});

/** A row's data often holds the id that its markup hides. Its title finds it again. */
function noteRecords(data) {
  const found = new Map();
  const visit = (value, listed, depth) => {
    if (!value || typeof value !== "object" || depth > 8) return;
    for (const field of Object.values(value)) {
      if (listed && typeof field === "string" && field.length < 300) {
        if (!found.has(field.trim())) found.set(field.trim(), new Set());
        found.get(field.trim()).add(value);
      }
      visit(field, Array.isArray(value), depth + 1);
    }
  };
  visit(data, false, 0);
  if (own.records.size > 50000) own.records.clear();
  for (const [text, records] of found) own.records.set(text, [...records]);
  return data;
}

function observe(root) {
  new MutationObserver((changes) => {
    own.changes++;
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (node.localName === "script" && node.src && document.readyState === "complete") {
        own.loading.add(node);
        node.addEventListener("load", () => own.loading.delete(node));
        node.addEventListener("error", () => own.loading.delete(node));
        later(() => own.loading.delete(node), 2000);
      }
    }
  }).observe(root, { childList: true, characterData: true, subtree: true });
}
observe(document);

let firing = null;
window.setTimeout = (callback, delay, ...given) => {
  if (typeof callback !== "function" || delay > LONGEST_TIMER) {
    return later(callback, delay, ...given);
  }
  const source = `${delay > 999} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
  const fire = () => {
    own.timers.delete(id);
    firing = source;
    try {
      callback.apply(window, given);
    } finally {
      firing = null;
    }
  };
  const id = later(fire, delay);
  own.timers.set(id, { fire, source, delay: delay || 0, rearmed: firing === source });
  return id;
};
window.clearTimeout = window.clearInterval = (id) => {
  own.timers.delete(id);
  cancel(id);
};

/** Content may wait behind a timer. A clock or a poll sets the same one for ever. */
own.hurry = async () => {
  for (const [id, timer] of [...own.timers].sort((a, b) => a[1].delay - b[1].delay)) {
    const times = own.hurried.get(timer.source) ?? 0;
    if (times >= (timer.delay > 999 ? 1 : 4) || (timer.rearmed && timer.delay > 300)) continue;
    own.hurried.set(timer.source, times + 1);
    if (timer.rearmed) {
      await pause(timer.delay); // It looked at the clock, and found itself early.
    } else {
      cancel(id);
      later(timer.fire);
    }
    return true;
  }
  return false;
};

function isBusy(unanswered) {
  return everyFrame().some(
    ({ frame, state }) =>
      frame.document.readyState !== "complete" ||
      state.requests > unanswered ||
      state.loading.size ||
      Date.now() - state.leavingSince < 1500,
  );
}

const changeCount = () => everyFrame().reduce((sum, { state }) => sum + state.changes, 0);
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(200)]);

/** False while something is on its way. `unanswered` requests are not waited for. */
async function isAtRest(unanswered) {
  const began = Date.now();
  for (;;) {
    const before = changeCount();
    await nextFrame();
    await pause(TICK);
    if (isBusy(unanswered)) return false;
    if (changeCount() !== before && Date.now() - began < LONGEST_STIR) continue;
    const hurried = await Promise.all(everyFrame().map(({ state }) => state.hurry()));
    if (!hurried.includes(true)) return true;
  }
}

/** While catching, a move to another address is noted and not made. */
function catches(address) {
  const [there, here] = [new URL(address, location.href), new URL(location.href)];
  const isAnchor = !ROUTE_FRAGMENT.test(there.hash);
  if (isAnchor) there.hash = here.hash = "";
  if (!own.catching || there.href === here.href || !there.protocol.startsWith("http")) return false;
  own.caught ??= there.href;
  return true;
}
for (const name of ["pushState", "replaceState"]) {
  wrap(History.prototype, name, (proceed, _state, _title, address) => {
    // Throwing stops the router before it draws the other page.
    if (address != null && catches(address)) throw new Error("The move was put off");
    return proceed();
  });
}
window.navigation?.addEventListener("navigate", (event) => {
  if (!event.formData && catches(event.destination.url)) event.preventDefault();
  else if (!event.destination.sameDocument) own.leavingSince = Date.now();
});

// What would open in a new window opens in this one.
const isFrameName = (name) => everyFrame(top).some(({ frame }) => name && frame.name === name);
function keepInWindow(element) {
  const target = element?.getAttribute("target");
  if (target && !/^_(self|top|parent)$/.test(target) && !isFrameName(target)) {
    element.setAttribute("target", "_self");
  }
}
wrap(window, "open", (proceed, address, name) => {
  if (isFrameName(name)) return proceed();
  if (address) location.assign(address);
  return window;
});
wrap(HTMLFormElement.prototype, "submit", function (proceed) {
  keepInWindow(this);
  return proceed();
});
wrap(HTMLElement.prototype, "click", function (proceed) {
  keepInWindow(this);
  return proceed();
});
addEventListener("submit", (event) => keepInWindow(event.target), true);
