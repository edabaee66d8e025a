// Zooming from all folders into one, and into its sub-folders, as the treemap and sunburst do.
import { element } from "../js/dom.js";
import { Frame } from "./frame.js";
import { folderItems, isWithin } from "./items.js";
import { svg, text } from "./svg.js";

/** `paint(store, inside, width, height)` gives the marks; `inside` is a folder's item, or none. */
export function mountNested(container, store, name, paint) {
  // The ids of the folders zoomed into, outermost first.
  let trail = [];
  const frame = new Frame(container, store, name, {
    draw,
    changed,
    open: ({ id }) => go(trailTo(id)),
    zoomIn: () => go(trailTo(nextFolder())),
    zoomOut: () => trail.length && go(trail.slice(0, -1)),
  });

  function trailTo(id, folders = store.folders) {
    const outer = folders.find((folder) => isWithin(store, id, folder.id));
    return outer.id === id ? [id] : [outer.id, ...trailTo(id, outer.clusters)];
  }

  /** The selected folder, or else the first on show. */
  function nextFolder() {
    const [first] = folderItems(store, trail.length ? store.folder(trail.at(-1)).clusters : store.folders);
    return [...store.selected].find((id) => !trail.includes(id)) ?? first?.id;
  }

  function go(next) {
    const motion = next.length > trail.length ? "zooming-in" : "zooming-out";
    trail = next;
    store.select(trail.at(-1) ?? null);
    draw(motion);
  }

  /** A folder that is selected elsewhere must come into sight. */
  function changed(change) {
    const holdsSelection = (id) =>
      store.folder(id) && store.selected.size && [...store.selected].every((inner) => isWithin(store, inner, id));
    const before = trail.length;
    trail = trail.filter(holdsSelection);
    if (change === "selection" && trail.length < before) draw("zooming-out");
    else if (change === "selection") showTrail();
  }

  function crumb(label, depth) {
    if (depth === trail.length) return element("b", {}, label);
    const button = element("button", { class: "link" }, label);
    return Object.assign(button, { onclick: () => go(trail.slice(0, depth)) });
  }

  function showTrail() {
    const labels = [text("all"), ...trail.map((id) => store.folder(id).label)];
    frame.setHint(...(trail.length ? labels.map(crumb) : [element("span", {}, text("nestedHint"))]));
    frame.allowZoom({ zoomIn: nextFolder(), zoomOut: trail.length });
  }

  function draw(motion = "") {
    const [inside] = folderItems(store, trail.slice(-1).map(store.folder));
    const isEmpty = trail.length ? !inside : !store.matching.size;
    const marks = isEmpty ? [] : paint(store, inside, frame.width, frame.height);
    frame.show([svg("g", { class: motion }, ...marks)]);
    frame.say(isEmpty ? text("nothing") : "");
    showTrail();
  }

  return frame.unmount;
}
