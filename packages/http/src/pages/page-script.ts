/**
 * Keeps a board page current and sends its forms. It fetches the same page again and copies in the parts that have
 * changed, so it needs no drawing code, and a button keeps its focus while the clock beside it runs.
 */
export const PAGE_SCRIPT = `
const part = (id, page = document) => page.getElementById(id);
const ask = (url, request) => fetch(url, { ...request, signal: AbortSignal.timeout(10000) });
const { text } = part("say").elements;
let [asked, shown, isSending] = [0, 0, false];

async function refresh() {
  const number = ++asked;
  const html = await ask(location.href).then((response) => response.text()).catch(() => "");
  if (number < shown) return;
  shown = number;
  const reply = new DOMParser().parseFromString(html, "text/html");
  const isOnline = part("status", reply) !== null;
  if (isOnline && part("offline").textContent) part("trouble").textContent = "";
  part("offline").textContent = isOnline ? "" : "Not connected, so this may be out of date. Trying again…";
  document.title = isOnline ? reply.title : "Not connected · Battleship";
  if (!isOnline) return;
  for (const fresh of reply.querySelectorAll("[data-live]")) {
    if (part(fresh.id).innerHTML !== fresh.innerHTML) part(fresh.id).replaceChildren(...fresh.childNodes);
  }
  const isClosed = part("say", reply).hidden;
  part("say").hidden = isClosed && !text.value;
  part("send").disabled = isClosed;
  part("send").textContent = isClosed ? "Chat has closed" : "Send";
}

async function send(form) {
  const line = form.id === "say" ? text.value : undefined;
  const request = line === undefined ? { method: "DELETE" } : { method: "POST", body: JSON.stringify({ text: line }) };
  const cause = await ask(form.action, request)
    .then(async (response) => (response.ok ? "" : (await response.json()).error.message))
    .catch(() => "the gateway is not answering");
  part("trouble").textContent = cause && (line === undefined ? "Not done: " : "Not sent: ") + cause + ".";
  if (!cause && line && text.value.startsWith(line)) text.value = text.value.slice(line.length);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  await send(event.target);
  isSending = false;
  refresh();
});
text.addEventListener("input", () => (part("trouble").textContent = ""));
document.addEventListener("visibilitychange", refresh);
(function poll() {
  setTimeout(() => refresh().finally(poll), document.hidden ? 3000 : 700);
})();
`;
