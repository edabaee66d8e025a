// Puts folders' names on the map where their dots lie thickest, and none over another.
import { mark } from "./frame.js";
import { folderItems } from "./items.js";
import { drawLabel, shortened, widthOf } from "./labels.js";
import { svg } from "./svg.js";

const MOST_NAMES = 48;
const LONGEST_EMS = 14;
const COMPARED_POINTS = 60;
const NEAR = 45;
// A name would rather move this far than hide all of its dots.
const HIDING = 900;
// Where a name is tried, in its own widths and heights from the thickest place.
const SHIFTS = [0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2, -3, 3].flatMap((down) => [0, -0.4, 0.4].map((right) => [right, down]));

/** Marks for the names that have room. Sub-folders are named once selected or zoomed into. */
export function placeNames(store, folders, onScreen, { width, height }, zoom) {
  const isOpen = ({ id, folder }) => zoom > 1.5 || [id, ...folder.clusters.map((sub) => sub.id)].some(isSelected);
  const isSelected = (id) => store.selected.has(id);
  const topics = folders.filter(({ id }) => id !== "other");
  const subfolders = topics.filter(isOpen).flatMap(({ folder }) => folderItems(store, folder.clusters));
  const heaviest = Math.max(...topics.map(({ weight }) => weight));
  const all = [...topics.map((item) => [item, 0]), ...subfolders.map((item) => [item, 1])];
  // In a crowd, the selected folders come first. Otherwise no name moves when one is pressed.
  const selectedFirst = all.toSorted(([a], [b]) => isSelected(b.id) - isSelected(a.id));

  const taken = [];
  const marks = [];
  for (const [item, level] of topics.length > 24 ? selectedFirst : all) {
    if (marks.length === MOST_NAMES) break;
    const points = onScreen(item).filter(([x, y]) => x > 0 && x < width && y > 0 && y < height);
    if (!points.length) continue;
    const [size, weight] = level ? [11, 500] : [11.5 + Math.min(width / 130, 4) * Math.sqrt(item.weight / heaviest), 700];
    const line = shortened(item.label, Math.min(LONGEST_EMS, (0.55 * width) / size), weight);
    const box = findRoom(points, size * (widthOf(line, weight) + 1.1), 1.65 * size, taken, width, height);
    if (!box) continue;
    taken.push(box);
    const plate = svg("rect", { class: "shape", ...box, rx: box.height / 2 });
    const centre = [box.x + box.width / 2, box.y + box.height / 2];
    marks.push(mark(item, level, plate, drawLabel({ size, weight, lines: [line] }, centre)));
  }
  return marks;
}

/** The middle of the points around the one that has most others near it. */
function thickest(points) {
  const step = Math.ceil(points.length / COMPARED_POINTS);
  const some = points.filter((point, at) => at % step === 0);
  const crowds = some.map(([x, y]) => some.filter(([left, top]) => Math.hypot(left - x, top - y) < NEAR));
  const crowd = crowds.reduce((best, other) => (other.length > best.length ? other : best));
  return [0, 1].map((axis) => crowd.reduce((total, point) => total + point[axis], 0) / crowd.length);
}

/** A free box near the points. It steps aside rather than hide a large share of them. */
function findRoom(points, width, height, taken, right, bottom) {
  const [x, y] = thickest(points);
  const boxes = SHIFTS.map(([across, down]) => ({
    x: Math.max(2, Math.min(x + (across - 0.5) * width, right - width - 2)),
    y: Math.max(2, Math.min(y + (down - 0.5) * height, bottom - height - 2)),
    width,
    height,
  }));
  const dots = points.map(([left, top]) => ({ x: left - 3, y: top - 3, width: 6, height: 6 }));
  const hidden = (box) => dots.filter((dot) => overlaps(box, dot)).length / dots.length;
  const cost = (box) => Math.hypot(box.x + width / 2 - x, box.y + height / 2 - y) + HIDING * hidden(box);
  const free = boxes.filter((box) => !taken.some((other) => overlaps(box, other)));
  return free.map((box) => [cost(box), box]).sort(([a], [b]) => a - b)[0]?.[1];
}

const overlaps = (a, b) =>
  a.x < b.x + b.width + 2 && b.x < a.x + a.width + 2 && a.y < b.y + b.height + 2 && b.y < a.y + a.height + 2;
