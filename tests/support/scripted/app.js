const { createElement: h, useEffect, useRef, useState, Fragment } = React;
const { routing, paging } = OPTIONS;
const ROW = 260;
const send = (deed) => () => fetch(`/api/do/${deed}`, { method: "POST" });

function placeInUrl() {
  const path = routing === "hash" ? location.hash.slice(1) : location.pathname + location.search;
  const [, kind, id, page] = path.match(/^\/(room|talk)\/(\d+)(?:\?p=(\d+))?/) ?? [];
  return kind ? { kind, id: Number(id), page: Number(page ?? 1) } : { kind: "home", id: 0, page: 1 };
}

function App() {
  const [place, setPlace] = useState(placeInUrl);
  const [clock, setClock] = useState(Date.now());
  useEffect(() => {
    addEventListener("hashchange", () => setPlace(placeInUrl()));
    setInterval(() => setClock(Date.now()), 1000);
  }, []);
  const go = (kind, id, page = 1) => () => {
    const path = kind === "home" ? "/" : `/${kind}/${id}${page > 1 ? `?p=${page}` : ""}`;
    if (routing === "hash") return (location.hash = path);
    if (routing === "history") history.pushState(null, "", path);
    setPlace({ kind, id, page });
  };
  return h(Fragment, null,
    h("div", { className: "h7t" },
      h("span", { onClick: go("home", 0) }, "Home"), " ",
      h("span", { onClick: send("a1") }, "Log out"), " ",
      h("span", { className: "c4k" }, new Date(clock).toISOString().slice(11, 19)),
      h("img", { src: "/logo.png" })),
    h(Page, { key: JSON.stringify(place), place, go }));
}

function Page({ place, go }) {
  const [view, setView] = useState(null);
  const loading = useRef(false);
  const load = async (page) => {
    if (loading.current) return;
    loading.current = true;
    const got = await (await fetch(`/api/${place.kind}/${place.id}/${page}`)).json();
    document.title = got.title;
    setView((old) => ({ ...got, page, items: [...(old?.items ?? []), ...got.items] }));
    loading.current = false;
  };
  useEffect(() => void load(place.page), []);
  if (!view) return h("div", null, "Loading…");
  const more = view.page < view.pages ? () => load(view.page + 1) : null;
  const draw = (item) => h(place.kind === "talk" ? Post : Thread, { key: item.id, item, go });
  return h("div", { className: "m1n" },
    view.board && h("div", { className: "b5r" }, h("span", { onClick: go("room", view.board.id) }, view.board.name)),
    h("h1", null, view.title),
    h("div", { className: "g6d" }, view.boards?.map((item) => h(Board, { key: item.id, item, go }))),
    paging === "virtual" ? h(Window, { items: view.items, draw, more }) : h("div", { className: "l0s" }, view.items.map(draw)),
    paging === "pager" && view.pages > 1 && h(Pager, { place, view, go }),
    paging === "more" && more && h("button", { className: "z3z", onClick: more }, "Load more"),
    paging === "scroll" && more && h(Sentinel, { key: view.page, more }));
}

const Board = ({ item, go }) =>
  h("div", { className: "k3j", onClick: go("room", item.id) },
    h("div", { className: "x9a" }, item.name),
    h("div", { className: "n2m" }, h("span", null, `${item.threads} topics`), " ", h("span", null, `${item.posts} posts`)));

const Thread = ({ item, go }) =>
  h("div", { className: "q2w" },
    h("div", { className: "x9a", onClick: go("talk", item.id) }, item.title),
    h("div", { className: "u4e" }, item.starter),
    h("div", { className: "r7y" }, `${item.replies} replies`),
    h("div", { className: "t1i" }, item.last),
    h("span", { className: "w0w", onClick: send("a2") }, "▲"));

const Post = ({ item }) =>
  h("div", { className: "q2w p6o" },
    h("div", { className: "d8f" }, h("span", { className: "u4e" }, item.author), " ", h("span", { className: "t1i" }, item.at)),
    h("div", { className: "y5b" },
      item.quote && h("blockquote", null, h("cite", null, `${item.quote[0] ?? "Guest"} wrote:`), h("p", null, item.quote[1])),
      item.text.map((words, index) => h("p", { key: index }, words))),
    h("div", { className: "e3c" },
      ["Like", "Report", "Delete", "Tetszik", "♥ 2"].map((word) => h("button", { key: word, onClick: send("a3") }, word))));

const Pager = ({ place, view, go }) =>
  h("div", { className: "j9g" },
    Array.from({ length: view.pages }, (_, index) =>
      index + 1 === view.page
        ? h("b", { key: index }, index + 1)
        : h("span", { key: index, onClick: go(place.kind, place.id, index + 1) }, index + 1)));

function Sentinel({ more }) {
  const element = useRef();
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && more());
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return h("div", { ref: element, style: { height: 4 } });
}

/** Only the rows in sight exist. */
function Window({ items, draw, more }) {
  const [top, setTop] = useState(0);
  const first = Math.floor(top / ROW);
  useEffect(() => void (first + 5 >= items.length && more?.()));
  return h("div", { className: "v8p", onScroll: (event) => setTop(event.target.scrollTop) },
    h("div", { style: { height: items.length * ROW, paddingTop: first * ROW, boxSizing: "border-box" } },
      items.slice(first, first + 5).map(draw)));
}

ReactDOM.createRoot(document.getElementById("root")).render(h(App));
