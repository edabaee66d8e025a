// Marks where the results of the thing pointed at are. Any element with data-docs takes part.
import { find, findAll, on } from "../js/dom.js";

const root = find("#comparison");
const parsed = new WeakMap();
const positions = (text) => (text ? text.split(" ").map(Number) : []);
let pointed = null;

function docsOf(node) {
  if (!parsed.has(node)) parsed.set(node, positions(node.dataset.docs));
  return parsed.get(node);
}

const sharedWith = (docs, node) => docsOf(node).filter((doc) => docs.has(doc)).length;

/** The element of a group that holds most of another's results, if any holds one. */
export function bestMatch(group, node) {
  const docs = new Set(docsOf(node));
  const candidates = findAll("[data-docs]", group);
  const counts = candidates.map((candidate) => sharedWith(docs, candidate));
  return candidates[counts.indexOf(Math.max(1, ...counts))];
}

/** Marks for what is pointed at or, failing that, for the chosen folder. */
export function mark() {
  if (!pointed?.isConnected) pointed = null;
  const docs = new Set(pointed ? docsOf(pointed) : positions(find("#chosen").dataset.chosenDocs));
  root.classList.toggle("marking", docs.size > 0);
  for (const node of findAll("[data-docs]", root)) {
    const shared = sharedWith(docs, node);
    node.classList.toggle("marked", shared > 0);
    if (node.matches(".folder, .ribbon")) node.style.setProperty("--share", shared / docsOf(node).length);
    if (node.matches(".folder")) find(".count", node).dataset.shared = shared;
  }
}

/** Presses the chosen folder wherever it is drawn, and narrows the results to its own. */
export function showChosen() {
  const { chosen, chosenDocs } = find("#chosen").dataset;
  const docs = new Set(positions(chosenDocs));
  for (const button of findAll("button[data-folder]", root)) {
    button.setAttribute("aria-pressed", button.dataset.folder === chosen);
  }
  findAll("#ranked > li").forEach((result, doc) => (result.hidden = Boolean(chosen) && !docs.has(doc)));
  mark();
}

/** Scrolls each long column to its best match, leaving the page where it is. */
function reveal(node) {
  for (const list of findAll(".folders", root)) {
    const match = !list.contains(node) && bestMatch(list, node);
    if (!match) continue;
    const above = match.offsetTop - list.scrollTop;
    if (above < 0 || above + match.offsetHeight > list.clientHeight) {
      list.scrollTop = match.offsetTop - list.clientHeight / 2;
    }
  }
}

/** The marks in words, for a screen reader. */
function announce(node) {
  const places = findAll(".column", root).filter((column) => !column.contains(node)).map((column) => {
    const folders = findAll(".folder.marked", column).map(
      (folder) => `${find(".name", folder).textContent} ${find(".count", folder).dataset.shared}`,
    );
    return `${column.ariaLabel}: ${folders.join(", ")}`;
  });
  find("#whereabouts").textContent = places.join(". ");
}

function point(node) {
  if (node === pointed) return;
  pointed = node;
  mark();
  if (node) reveal(node);
}

root.addEventListener("pointermove", (event) => point(event.target.closest("[data-docs]")));
root.addEventListener("pointerleave", () => point(null));
root.addEventListener("focusout", () => point(null));
on("focusin", "[data-docs]", (event, node) => {
  point(node);
  announce(node);
}, root);
