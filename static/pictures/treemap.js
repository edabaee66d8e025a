// Folders as cells whose areas follow their counts, each with its name over what it holds.
import { polygonCentroid, polygonContains } from "../vendor/d3.js";
import { mark } from "./frame.js";
import { contents, folderItems } from "./items.js";
import { drawLabel, fitLabel } from "./labels.js";
import { mountNested } from "./nested.js";
import { svg } from "./svg.js";
import { areaOf, inset, outline, rectangle, split, sum, tile } from "./tiling.js";

// The area that a sub-folder's name needs, and a result's title.
const FOLDER_AREA = 2300;
const RESULT_AREA = 6200;
// The share of a cell that its name may take from its contents.
const NAME_SHARE = { least: 0.36, most: 0.62, overResults: 0.3 };

export const mount = (container, store) => mountNested(container, store, "treemap", paint);

function paint(store, inside, width, height) {
  const items = inside ? contents(store, inside, (width * height) / RESULT_AREA) : folderItems(store, store.folders);
  const gap = items.length > 36 ? 1.25 : 2.25;
  return cells(rectangle(width, height), items, gap).flatMap(([item, cell]) => {
    const [held, share] = item.kind === "folder" ? filling(store, item, areaOf(cell), inside) : [[]];
    if (!held.length) return [draw(item, 0, cell)];
    const [top, bottom] = split(inset(cell, 3.5), share, 1);
    return [draw(item, 0, cell, top), ...cells(bottom, held, 1.25).map(([inner, part]) => draw(inner, 1, part))];
  });
}

/** [item, polygon] for each item that is large enough to see. */
function cells(polygon, items, gap) {
  const tiles = tile(polygon, items.map(({ weight }) => weight));
  return items.map((item, at) => [item, inset(tiles[at], gap)]).filter(([, cell]) => areaOf(cell) > 1);
}

/** What a folder's cell has room to show, and the share of it that is left for the name. */
function filling(store, item, area, isZoomed) {
  if (isZoomed) {
    const held = contents(store, item, ((1 - NAME_SHARE.overResults) * area) / RESULT_AREA);
    return [held.length > 1 ? held : [], NAME_SHARE.overResults];
  }
  const room = Math.floor(((1 - NAME_SHARE.least) * area) / FOLDER_AREA - 0.5);
  const held = folderItems(store, item.folder.clusters).slice(0, Math.max(room, 0));
  const needed = Math.max(sum(held.map(({ weight }) => weight)) / item.weight, (held.length * FOLDER_AREA) / area);
  return [held, Math.max(NAME_SHARE.least, Math.min(1 - needed, NAME_SHARE.most))];
}

function draw(item, level, cell, nameArea = cell) {
  const size = Math.sqrt(areaOf(cell));
  const shape = svg("path", { class: "shape", d: outline(cell, Math.min(level ? 7 : 11, size / 6)) });
  const room = inset(nameArea, Math.min(size / 17, 18));
  if (areaOf(room) < 1) return mark(item, level, shape);
  const [x, y] = polygonCentroid(room);
  const fits = (width, height) =>
    [-width, width].every((dx) => [-height, height].every((dy) => polygonContains(room, [x + dx / 2, y + dy / 2])));
  return mark(item, level, shape, drawLabel(fitLabel(item.label, fits, style(item, level, size)), [x, y]));
}

function style({ kind, caption }, level, size) {
  if (kind !== "folder") return { weight: 400, largest: 13, mostLines: 5 };
  if (level) return { weight: 500, largest: 13.5, smallest: 10.5, caption };
  return { weight: 700, largest: Math.min(9 + size / 15, 32), caption };
}
