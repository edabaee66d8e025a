// Each data-group is one stop for Tab. Arrows move inside it, or sideways to the best match.
import { find, findAll, isShortcut, on } from "../js/dom.js";
import { bestMatch } from "./pointing.js";

const stopsOf = (group) => findAll("[data-stop]:not([hidden])", group);

function enterAt(group, stop) {
  for (const other of findAll("[data-stop]", group)) other.tabIndex = other === stop ? 0 : -1;
}

export function settleTabStops() {
  for (const group of findAll("[data-group]")) {
    const stops = stopsOf(group);
    enterAt(group, stops.find((stop) => stop.tabIndex === 0) ?? stops[0]);
  }
}

function beside(stop, group, step) {
  const side = group.closest("#flow") ? "#flow [data-group]" : ".folders, #ranked";
  const groups = findAll(side).filter((other) => stopsOf(other).length);
  const next = groups[groups.indexOf(group) + step];
  const match = next && bestMatch(next, stop);
  return match && !match.hidden ? match : next && stopsOf(next)[0];
}

on("focusin", "[data-stop]", (event, stop) => enterAt(stop.closest("[data-group]"), stop));

on("keydown", "[data-stop]", (event, stop) => {
  const group = stop.closest("[data-group]");
  const stops = stopsOf(group);
  const along = (step) => stops[stops.indexOf(stop) + step];
  const across = (step) => (group.matches(".dropped") ? along(step) : beside(stop, group, step));
  const destinations = {
    ArrowUp: () => along(-1),
    ArrowDown: () => along(1),
    ArrowLeft: () => across(-1),
    ArrowRight: () => across(1),
    Home: () => stops[0],
    End: () => stops.at(-1),
  };
  if (!isShortcut(event)) return;
  if (event.key === "Enter") find("a", stop)?.click();
  if (event.key in destinations) {
    event.preventDefault();
    destinations[event.key]()?.focus();
  }
});
