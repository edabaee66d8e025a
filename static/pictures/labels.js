// Sets a label as large as its shape allows. Chinese breaks between words, as English does.
import { svg } from "./svg.js";

const LEADING = 1.18;
// A label breaks into one more line only if that lets it grow by this much.
const WORTH_A_LINE = 1.12;
// A shorter stump says nothing. In ems, with its ellipsis.
const SHORTEST = 2.6;
// Tested on the two characters either side of a boundary between words.
const BREAKS = /^[\s/\p{Pd}]|[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]/u;
const CLINGS = /^[\p{Ps}\p{Pi}]|[\s\p{Pe}\p{Pf}\p{Po}\p{Pd}]$/u;

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const words = new Intl.Segmenter(undefined, { granularity: "word" });
const letters = new Intl.Segmenter();
const family = getComputedStyle(document.body).fontFamily;
const cut = (segmenter, text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** In ems. */
export function widthOf(text, weight) {
  ruler.font = `${weight} 100px ${family}`;
  return ruler.measureText(text).width / 100;
}

/** The greatest value in a range that passes, for a test that smaller values pass too. */
export function greatest(passes, low, high, steps = 8) {
  if (passes(high)) return high;
  for (let step = 0; step < steps; step++) {
    const middle = (low + high) / 2;
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** The text, or as much of its start as fits in `width` ems with an ellipsis. */
export function shortened(text, width, weight) {
  if (widthOf(text, weight) <= width) return text;
  const all = cut(letters, text);
  const start = (length) => `${all.slice(0, length).join("").trimEnd()}…`;
  return start(greatest((length) => widthOf(start(length), weight) <= width, 0, all.length, 10));
}

/** The runs between which a line may break. */
function pieces(text, weight) {
  const runs = [];
  for (const part of cut(words, text)) {
    const seam = `${runs.at(-1)?.at(-1)}${part[0]}`;
    if (!runs.length || (BREAKS.test(seam) && !CLINGS.test(seam))) runs.push(part);
    else runs[runs.length - 1] += part;
  }
  return runs.map((run) => ({ run, width: widthOf(run, weight), ink: widthOf(run.trim(), weight) }));
}

function wrap(runs, width) {
  const lines = [];
  let used = Infinity;
  for (const piece of runs) {
    if (used + piece.ink > width) {
      lines.push({ text: "" });
      used = 0;
    }
    Object.assign(lines.at(-1), { text: lines.at(-1).text + piece.run, width: used + piece.ink });
    used += piece.width;
  }
  return lines;
}

/** Lines of about equal length, at most `count` of them. */
function balance(runs, count) {
  let width = runs.reduce((sum, piece) => sum + piece.width, 0) / count + 0.01;
  while (wrap(runs, width).length > count) width *= 1.06;
  return wrap(runs, width);
}

const captionSize = (size) => Math.max(10, Math.min(0.62 * size, 15));

function whole(runs, fits, { smallest, largest, mostLines, caption }) {
  let best = null;
  for (let count = 1; count <= Math.min(mostLines, runs.length); count++) {
    const lines = balance(runs, count);
    const width = Math.max(...lines.map((line) => line.width));
    const passes = (size) =>
      fits(width * size, LEADING * (lines.length * size + (caption ? captionSize(size) : 0)));
    if (!passes(smallest)) continue;
    const size = greatest(passes, smallest, largest);
    if (!best || size > WORTH_A_LINE * best.size) best = { size, caption, lines: lines.map((line) => line.text) };
  }
  return best;
}

function beginning(runs, fits, { smallest: size, mostLines, weight }) {
  let best = null;
  for (let count = 1; count <= mostLines; count++) {
    const width = greatest((ems) => fits(ems * size, count * LEADING * size), 0, 60);
    if (width < SHORTEST) break;
    const all = wrap(runs, width).map((line) => line.text);
    const kept = [...all.slice(0, count - 1), all.slice(count - 1).join("")].filter(Boolean);
    const lines = kept.map((line) => shortened(line.trim(), width, weight));
    if (!best || lines.join("").length > best.lines.join("").length) best = { size, lines, isCut: true };
  }
  return best;
}

/**
 * {size, width, lines, caption, isCut}, or null if not even a beginning fits. `fits(width, height)`
 * tells whether the shape has room for such a box. The caption is the first thing to go.
 */
export function fitLabel(label, fits, options) {
  const style = { smallest: 11, mostLines: 3, ...options };
  if (!label.trim() || !fits(1.5 * style.smallest, style.smallest)) return null;
  const runs = pieces(label, style.weight);
  const fitted =
    whole(runs, fits, style) ?? whole(runs, fits, { ...style, caption: "" }) ?? beginning(runs, fits, style);
  if (!fitted) return null;
  const width = fitted.size * Math.max(...fitted.lines.map((line) => widthOf(line.trim(), style.weight)));
  return { ...fitted, weight: style.weight, width };
}

/** The <text> of a fitted label, centred on a point. */
export function drawLabel(fitted, [x, y], degrees = 0) {
  if (!fitted) return null;
  const { size, lines, caption, weight } = fitted;
  const rows = lines.map((line) => [line.trim(), size, {}]);
  if (caption) rows.push([caption, captionSize(size), { class: "caption", "font-weight": 400 }]);
  let top = (-LEADING * rows.reduce((sum, [, height]) => sum + height, 0)) / 2;
  // Baselines are set by hand, because drawing programs ignore dominant-baseline.
  const spans = rows.map(([line, height, attributes]) => {
    top += LEADING * height;
    return svg("tspan", { x: 0, y: top - 0.24 * height, "font-size": height, ...attributes }, line);
  });
  const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${degrees.toFixed(1)})`;
  return svg("text", { transform, "font-weight": weight, "text-anchor": "middle" }, ...spans);
}
