// The comparison's whole state, which lives in the address: ?c=lingo&c=weighted,alpha:0.5&folder=B.3
import { findAll } from "../js/dom.js";

export function parseColumn(text) {
  const [method, ...settings] = text.split(",");
  return { method, parameters: Object.fromEntries(settings.map((setting) => setting.split(":"))) };
}

const columnText = ({ method, parameters }) =>
  [method, ...Object.entries(parameters).map((setting) => setting.join(":"))].join(",");

export function readState() {
  const query = new URLSearchParams(location.search);
  const shown = findAll(".column").map((column) => column.dataset.column);
  return {
    columns: (query.has("c") ? query.getAll("c") : shown).map(parseColumn),
    folder: query.get("folder") ?? "",
    flow: query.get("flow") ?? "",
  };
}

export function queryString({ columns, folder = "", flow = "" }) {
  const fields = [...columns.map((column) => ["c", columnText(column)]), ["folder", folder], ["flow", flow]];
  const query = new URLSearchParams(fields.filter(([, value]) => value));
  return `?${query}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** Makes the state a step in the history, and lets links that lead elsewhere take it along. */
export function record(state) {
  if (queryString(state) !== location.search) history.pushState(null, "", queryString(state));
  carry(state);
}

export function carry({ columns }) {
  for (const link of findAll("[data-carries-columns]")) link.search = queryString({ columns });
}
