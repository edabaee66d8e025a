// Divides a convex polygon into cells with given areas. Polygons run anticlockwise on the screen.
import { polygonArea, polygonCentroid, voronoiMapSimulation } from "../vendor/d3.js";
import { greatest } from "./labels.js";
import { round } from "./svg.js";

// More Voronoi cells than this are slow to settle, and leave too little room for their labels.
const MOST_VORONOI = 36;
// Cells are this much wider than tall, as labels are.
const STRETCH = 1.45;

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const rectangle = (width, height) => [[0, 0], [0, height], [width, height], [width, 0]];
export const areaOf = (polygon) => (polygon.length < 3 ? 0 : polygonArea(polygon));

const sides = (polygon) => polygon.map((from, at) => [from, polygon[(at + 1) % polygon.length]]);
const between = ([x0, y0], [x1, y1], share) => [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
const widened = (polygon, factor) => polygon.map(([x, y]) => [x * factor, y]);

function extent(polygon, axis) {
  const values = polygon.map((point) => point[axis]);
  return [Math.min(...values), Math.max(...values)];
}

/** The part where the linear function `depth` is positive. */
function clip(polygon, depth) {
  return sides(polygon).flatMap(([from, to]) => {
    const [here, there] = [depth(from), depth(to)];
    const crossing = here * there < 0 ? [between(from, to, here / (here - there))] : [];
    return here >= 0 ? [from, ...crossing] : crossing;
  });
}

/** Two parts, the first with `share` of the area: left and right (axis 0), or top and bottom. */
export function split(polygon, share, axis) {
  const before = (line) => clip(polygon, (point) => line - point[axis]);
  const wanted = share * areaOf(polygon);
  const line = greatest((at) => areaOf(before(at)) <= wanted, ...extent(polygon, axis), 16);
  return [before(line), clip(polygon, (point) => point[axis] - line)];
}

/** Halves the weights and the polygon, again and again. A rectangle gives rectangles. */
function slices(polygon, weights) {
  if (weights.length < 2) return weights.map(() => polygon);
  const total = sum(weights);
  let [count, first] = [1, weights[0]];
  while (count < weights.length - 1 && first + weights[count] / 2 < total / 2) first += weights[count++];
  const [width, height] = [0, 1].map((axis) => extent(polygon, axis)).map(([low, high]) => high - low);
  const [one, other] = split(polygon, first / total, width > height ? 0 : 1);
  return [...slices(one, weights.slice(0, count)), ...slices(other, weights.slice(count))];
}

/** Starts from the slices, so that cells keep their order and the same weights give the same cells. */
function voronoi(polygon, weights, sliced) {
  // Sites in a perfect grid have no one diagram, so each is nudged.
  const start = (at) => between(polygonCentroid(sliced[at]), sliced[at][at % sliced[at].length], 0.1 + at / 400);
  const simulation = voronoiMapSimulation([...weights.keys()])
    .stop()
    .clip(polygon)
    .weight((at) => weights[at])
    .initialPosition(start)
    .minWeightRatio(0)
    .convergenceRatio(0.004)
    .maxIterationCount(100);
  while (!simulation.state().ended) simulation.tick();
  const cells = [];
  for (const cell of simulation.state().polygons) cells[cell.site.originalObject.index] = cell;
  return cells;
}

/** A cell for each weight: Voronoi cells while they are few and their areas true, else slices. */
export function tile(shape, weights) {
  const polygon = widened(shape, 1 / STRETCH);
  let cells = slices(polygon, weights);
  if (weights.length > 2 && weights.length <= MOST_VORONOI) {
    try {
      const rounder = voronoi(polygon, weights, cells);
      const isTrue = (cell, at) => Math.abs(areaOf(rounder[at]) / areaOf(cell) - 1) < 0.25;
      if (cells.every(isTrue)) cells = rounder;
    } catch {
      // The simulation throws when it squeezes a cell out.
    }
  }
  return cells.map((cell) => widened(cell, STRETCH));
}

/** The polygon with each side moved in by `gap`. It may vanish. */
export function inset(polygon, gap) {
  return sides(polygon).reduce((inner, [[x0, y0], [x1, y1]]) => {
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (length < 0.01) return inner;
    return clip(inner, ([x, y]) => ((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) / length - gap);
  }, polygon);
}

/** Path data, with rounded corners. */
export function outline(polygon, radius) {
  const corners = polygon.map((corner, at) => {
    const toward = (other) => between(corner, other, Math.min(0.5, radius / distance(corner, other)));
    const [from, to] = [polygon.at(at - 1), polygon[(at + 1) % polygon.length]].map(toward);
    return `${at ? "L" : "M"}${from.map(round)}Q${corner.map(round)} ${to.map(round)}`;
  });
  return `${corners.join("")}Z`;
}
