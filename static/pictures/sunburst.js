// Folders as a ring whose angles follow their counts, with what they hold in a ring around it.
import { arc } from "../vendor/d3.js";
import { mark } from "./frame.js";
import { contents, folderItems } from "./items.js";
import { drawLabel, fitLabel } from "./labels.js";
import { mountNested } from "./nested.js";
import { results, svg, text } from "./svg.js";
import { sum } from "./tiling.js";

const TURN = 2 * Math.PI;
// Where the hub and the inner ring end, as shares of the radius.
const HUB = 0.23;
const RING = 0.64;
// Below this radius there is room for one ring of names, and sub-folders become a thin rim.
const SMALL = 190;
const SMALL_RING = 0.88;
const GAP = 2.5;
const MARGIN = 4;
// The length of arc that a result's title needs.
const LINE = 15;
// A turned label must be this much larger to be preferred to a level one.
const WORTH_TURNING = 1.25;

const pathOf = arc().cornerRadius(5);

export const mount = (container, store) => mountNested(container, store, "sunburst", paint);

function paint(store, inside, width, height) {
  const radius = Math.min(width, height) / 2 - 2;
  const [hub, ring] = [HUB * radius, (radius < SMALL && !inside ? SMALL_RING : RING) * radius];
  const items = inside ? contents(store, inside, (TURN * hub * 1.5) / LINE) : folderItems(store, store.folders);
  const marks = spread(items, 0, TURN).flatMap(([item, start, end]) => {
    const held = item.kind === "folder" ? filling(store, item, inside && ((end - start) * ring) / LINE) : [];
    if (!held.length) return [draw(item, 0, { start, end, inner: hub + GAP, outer: radius })];
    const rim = { inner: ring + GAP, outer: radius };
    const parts = spread(held, start, end, item.weight);
    const rest = { start: parts.at(-1)[2], end, ...rim };
    return [
      draw(item, 0, { start, end, inner: hub + GAP, outer: ring }, rest),
      ...parts.map(([part, from, to]) => draw(part, 1, { start: from, end: to, ...rim })),
    ];
  });
  const centre = { transform: `translate(${width / 2} ${height / 2})` };
  return [svg("g", centre, ...marks, drawHub(store, inside, hub))];
}

/** Zoomed in, there is `room` for results too. */
const filling = (store, item, room) => (room ? contents(store, item, room) : folderItems(store, item.folder.clusters));

/** [item, start, end] for each. They fill the angle if their weights reach `whole`. */
function spread(items, start, end, whole = 0) {
  const step = (end - start) / Math.max(whole, sum(items.map(({ weight }) => weight)));
  return items.map((item) => [item, start, (start += step * item.weight)]);
}

function shapeOf({ start, end, inner, outer }, name) {
  const gap = Math.min(GAP, ((end - start) * inner) / 3);
  const angles = { startAngle: start, endAngle: end, padAngle: gap / Math.hypot(inner, outer) };
  return svg("path", { class: name, d: pathOf({ ...angles, innerRadius: inner, outerRadius: outer }) });
}

/** `rest` is the part of the outer ring for a folder's results that are in no sub-folder. */
function draw(item, level, sector, rest) {
  const remainder = rest && rest.end - rest.start > 0.002 && shapeOf(rest, "rest");
  return mark(item, level, remainder, shapeOf(sector, "shape"), labelFor(item, level, sector));
}

const pointAt = (angle, radius) => [radius * Math.sin(angle), -radius * Math.cos(angle)];

/** Level where it fits, which reads best, and otherwise along the radius. */
function labelFor({ kind, label, caption }, level, sector) {
  const { start, end, inner, outer } = sector;
  const angle = (start + end) / 2;
  const isMain = kind === "folder" && !level;
  const largest = isMain ? Math.min(12.5 + 7 * (end - start), 22) : 13;
  const style = { weight: isMain ? 700 : kind === "folder" ? 500 : 400, smallest: 10.5, largest, caption };

  const centre = pointAt(angle, Math.max((inner + outer) / 2, 0.7 * outer));
  const flat = fitLabel(label, (width, height) => holds(sector, centre, width, height), style);
  // A turned label starts at the rim, where a wedge is widest.
  const rim = outer - 2 * MARGIN;
  const fitsTurned = (width, height) =>
    width <= rim - inner - MARGIN && height <= (rim - width) * Math.min(end - start, 1);
  const turned = fitLabel(label, fitsTurned, { ...style, mostLines: 2, caption: "" });
  const worth = (fitted) => (fitted ? (fitted.isCut ? fitted.lines.join("").length / 1000 : fitted.size) : 0);
  if (worth(flat) * WORTH_TURNING >= worth(turned)) return drawLabel(flat, centre);
  const degrees = (360 * angle) / TURN + (angle < Math.PI ? -90 : 90);
  return drawLabel(turned, pointAt(angle, rim - turned.width / 2), degrees);
}

/** Whether a level box about `centre` lies inside the sector. */
function holds({ start, end, inner, outer }, [x, y], width, height) {
  const nearest = Math.hypot(Math.max(Math.abs(x) - width / 2, 0), Math.max(Math.abs(y) - height / 2, 0));
  const isInside = (left, top) => {
    const [radius, angle] = [Math.hypot(left, top), (Math.atan2(left, -top) + TURN) % TURN];
    return radius <= outer - MARGIN && Math.min(angle - start, end - angle) * radius >= MARGIN;
  };
  const corners = [-width, width].flatMap((dx) => [-height, height].map((dy) => [x + dx / 2, y + dy / 2]));
  return nearest >= inner + MARGIN && corners.every((corner) => isInside(...corner));
}

/** The query, or the folder zoomed into, which leads back out. */
function drawHub(store, inside, radius) {
  const count = results(inside?.weight ?? store.matching.size);
  const fits = (width, height) => Math.hypot(width, height) <= 2 * (radius - MARGIN);
  const name = inside?.label ?? store.query;
  const style = { weight: 700, largest: 22, caption: name && radius > 44 ? count : "" };
  const label = drawLabel(fitLabel(name || count, fits, style), [0, 0]);
  if (!inside) return svg("g", {}, label);
  const item = { ...inside, kind: "back", details: [text("zoomOut")] };
  return mark(item, 0, svg("circle", { class: "shape", r: radius }), label);
}
