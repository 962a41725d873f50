const root = document.getElementById("root");
const get = async (path) => (await fetch(`/api/${path}`)).json();
let place;

customElements.define("forum-words", class extends HTMLElement {
  connectedCallback() {
    this.attachShadow({ mode: "closed" }).innerHTML = decodeURIComponent(this.dataset.html);
  }
});

const row = (item) => `<tr><td><span data-talk-id="${item.id}">${item.title}</span></td>
  <td>${item.starter}</td><td>${item.replies}</td><td>${item.last}</td></tr>`;

function post(item) {
  const quote = item.quote && `<blockquote><cite>${item.quote[0]} wrote:</cite><p>${item.quote[1]}</p></blockquote>`;
  const words = (quote ?? "") + item.text.map((text) => `<p>${text}</p>`).join("");
  return `<tr><td><b>${item.author}</b><br><small>${item.at}</small></td>
    <td><forum-words data-html="${encodeURIComponent(words)}"></forum-words></td>
    <td><span data-deed-id="${item.id}">Köszönöm</span></td></tr>`;
}

async function show(kind, id, page) {
  const view = await get(`${kind}/${id}/${page}`);
  place = { kind, id, page };
  const head = kind === "room" ? "<tr><th>Topic</th><th>By</th><th>Replies</th><th>Last</th></tr>" : "";
  setTimeout(() => {
    document.title = view.title;
    root.querySelector("main").innerHTML = `<h1>${view.title}</h1>
      <table>${head}${view.items.map(kind === "room" ? row : post).join("")}</table>
      <p><button data-turn="-1" ${page > 1 ? "" : "disabled"}>‹</button> Page ${page} of ${view.pages}
      <button data-turn="1" ${page < view.pages ? "" : "disabled"}>›</button></p>`;
  }, 700);
}

document.addEventListener("click", async ({ target: { dataset } }) => {
  if (dataset.menu) {
    const { boards } = await get("home/0/1");
    root.querySelector("ul").innerHTML = boards.map((one) => `<li data-room-id="${one.id}">${one.name}</li>`).join("");
  }
  if (dataset.roomId) show("room", dataset.roomId, 1);
  if (dataset.talkId) show("talk", dataset.talkId, 1);
  if (dataset.turn) show(place.kind, place.id, place.page + Number(dataset.turn));
  if (dataset.deedId) fetch("/api/do/b1", { method: "POST" });
});

root.innerHTML = `<nav><button data-menu="1">Subjects ▾</button><ul></ul></nav>
  <main><p>Welcome! Pull up a stool, and pick a subject from the menu above. Everyone here is glad
  to help with whatever you are making, mending or only thinking about.</p></main>`;
