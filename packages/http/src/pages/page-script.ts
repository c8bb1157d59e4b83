/** Keeps a board page current and sends its forms. It swaps in the server's own markup, so it draws nothing. */
export const PAGE_SCRIPT = `
const trouble = document.getElementById("trouble");
let shown = "";
async function refresh() {
  const html = await fetch(location.href).then((response) => response.text(), () => "Not connected. Trying again…");
  const reply = new DOMParser().parseFromString(html, "text/html");
  const live = reply.getElementById("live");
  document.getElementById("offline").textContent = live ? "" : reply.body.textContent;
  if (live && html !== shown) document.getElementById("live").replaceChildren(...live.childNodes);
  shown = html;
}
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { text } = event.target.elements;
  const request = text ? { method: "POST", body: JSON.stringify({ text: text.value }) } : { method: "DELETE" };
  const response = await fetch(event.target.action, request);
  trouble.textContent = response.ok ? "" : (await response.json()).error.message;
  if (response.ok) event.target.reset();
  refresh();
});
(function poll() {
  setTimeout(() => (document.hidden ? poll() : refresh().finally(poll)), 700);
})();
`;
