// Folders as cells whose areas follow their counts, each with its name over what it holds.
import { polygonCentroid, polygonContains } from "../vendor/d3.js";
import { mark } from "./frame.js";
import { contents, folderItems } from "./items.js";
import { drawLabel, fitLabel } from "./labels.js";
import { mountNested } from "./nested.js";
import { svg } from "./svg.js";
import { areaOf, inset, outline, rectangle, split, sum, tile } from "./tiling.js";

// The area that a sub-folder's name needs, and a result's title.
const FOLDER_AREA = 2900;
const RESULT_AREA = 6200;
// The shares of a cell that its name may take from its contents, tried in turn.
const NAME_SHARES = [0.3, 0.38, 0.46, 0.54, 0.62];

export const mount = (container, store) => mountNested(container, store, "treemap", paint);

function paint(store, inside, width, height) {
  const items = inside ? contents(store, inside, (width * height) / RESULT_AREA) : folderItems(store, store.folders);
  const gap = items.length > 36 ? 1.25 : 2.25;
  return cells(rectangle(width, height), items, gap).flatMap(([item, cell]) => {
    const [top, bottom] = item.kind === "folder" ? divide(item, cell, inside) : [];
    const held = bottom ? (inside ? allContents : subfolders)(store, item, bottom) : [];
    return [draw(item, 0, cell, held.length ? top : cell), ...held.map(([inner, part]) => draw(inner, 1, part))];
  });
}

/** [item, polygon] for each item that is large enough to see. */
function cells(polygon, items, gap = 1.25) {
  const tiles = tile(polygon, items.map(({ weight }) => weight));
  return items.map((item, at) => [item, inset(tiles[at], gap)]).filter(([, cell]) => areaOf(cell) > 1);
}

/** A part for the folder's name and one for its contents, or neither: the name comes first. */
function divide(item, cell, isZoomed) {
  const { clusters, docs } = item.folder;
  if (areaOf(cell) < 2 * FOLDER_AREA || !(isZoomed || clusters.length)) return [];
  const inSubfolders = sum(clusters.map((sub) => sub.docs.length)) / docs.length;
  const needed = isZoomed ? 1 : Math.max(inSubfolders, (1.3 * clusters.length * FOLDER_AREA) / areaOf(cell));
  const least = Math.min(1 - needed, NAME_SHARES.at(-1));
  const divisions = NAME_SHARES.filter((share) => share >= least).map((share) => split(inset(cell, 3.5), share, 1));
  const labels = divisions.map(([top]) => labelIn(item, 0, cell, top).fitted);
  const counted = labels.findIndex((label) => label?.caption && label.size >= 12.5);
  return divisions[counted < 0 ? labels.findIndex(isWhole) : counted] ?? [];
}

const isWhole = (label) => label && !label.isCut;

function allContents(store, item, polygon) {
  const held = contents(store, item, areaOf(polygon) / RESULT_AREA);
  return held.length > 1 ? cells(polygon, held) : [];
}

/** As many as can be named. Their sizes are evened out, or the smallest would have no room. */
function subfolders(store, item, polygon) {
  const all = folderItems(store, item.folder.clusters);
  const evened = all.map((sub) => ({ ...sub, weight: Math.sqrt(sub.weight + all[0].weight / 3) }));
  let count = Math.min(all.length, Math.floor(areaOf(polygon) / FOLDER_AREA));
  for (; count; count = Math.floor(0.8 * count)) {
    const held = cells(polygon, evened.slice(0, count));
    const named = held.filter(([sub, cell]) => isWhole(labelIn(sub, 1, cell, cell).fitted));
    if (named.length >= 0.75 * count) return held;
  }
  return [];
}

function draw(item, level, cell, nameArea = cell) {
  const radius = Math.min(level ? 7 : 11, Math.sqrt(areaOf(cell)) / 6);
  const { fitted, centre } = labelIn(item, level, cell, nameArea);
  return mark(item, level, svg("path", { class: "shape", d: outline(cell, radius) }), fitted && drawLabel(fitted, centre));
}

function labelIn(item, level, cell, nameArea) {
  const room = inset(nameArea, Math.min(Math.sqrt(areaOf(nameArea)) / 18, 18));
  if (areaOf(room) < 1) return {};
  const [x, y] = polygonCentroid(room);
  const fits = (width, height) =>
    [-width, width].every((dx) => [-height, height].every((dy) => polygonContains(room, [x + dx / 2, y + dy / 2])));
  return { fitted: fitLabel(item.label, fits, style(item, level, Math.sqrt(areaOf(cell)))), centre: [x, y] };
}

function style({ kind, caption }, level, size) {
  if (kind !== "folder") return { weight: 400, largest: 13, mostLines: 5 };
  if (level) return { weight: 500, largest: 13.5, smallest: 10.5, caption };
  return { weight: 700, largest: Math.min(9 + size / 15, 32), caption };
}
