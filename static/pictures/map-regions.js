// The tinted ground under a folder's dots.
import { contourDensity } from "../vendor/d3.js";
import { round } from "./svg.js";

// About the peak of one dot's blur: a lone dot gets no ground, and two neighbours do.
const LEAST_DENSITY = 0.92;

/** Path data around the places where the points lie close. `spacing` is that of an even spread. */
export function regionOf(points, width, height, spacing) {
  const bandwidth = Math.max(spacing / 2.6, 7);
  const cellSize = bandwidth > 12 ? 2 : 4;
  const contours = contourDensity().size([width, height]).cellSize(cellSize).bandwidth(bandwidth).contours(points);
  const level = Math.max(LEAST_DENSITY / (2 * Math.PI * bandwidth ** 2), contours.max / 7);
  const rings = contours(level).coordinates.flat();
  return rings.map((ring) => `M${ring.map((point) => point.map(round)).join("L")}Z`).join("");
}
