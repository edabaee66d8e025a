// Keeps the selection, the filter and the view in the address. The rest of it is the server's.
import { store } from "./store.js";

const OURS = ["folder", "filter", "view", "page"];

export function readAddress() {
  const fields = new URLSearchParams(location.search);
  return {
    selected: fields.getAll("folder"),
    filter: fields.get("filter") ?? "",
    view: fields.get("view") ?? "list",
  };
}

/** The part of the address that decides which folders there are. */
export function groupingPart() {
  const fields = new URLSearchParams(location.search);
  for (const name of OURS) fields.delete(name);
  return fields;
}

function write(method) {
  const fields = groupingPart();
  // While the folders are still to come, those that a link selects stay in it.
  for (const id of store.folders.length ? store.selected : readAddress().selected) {
    fields.append("folder", id);
  }
  if (store.filter) fields.set("filter", store.filter);
  if (store.view !== "list") fields.set("view", store.view);
  const query = fields.size ? `?${fields}` : "";
  if (query !== location.search) history[method](null, "", location.pathname + query);
}

store.subscribe((change) => {
  if (change === "filter") write("replaceState");
  else if (change !== "folders") write("pushState");
});
