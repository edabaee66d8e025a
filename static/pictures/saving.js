// Saves a picture as a file that needs no style sheet. In the SVG, text stays text.
import { element, findAll } from "../js/dom.js";
import { svg } from "./svg.js";

const MARGIN = 12;
const PNG_SCALE = 3;
const COLOURS = ["fill", "stroke"];
const STYLES = ["fill-opacity", "stroke-opacity", "stroke-width", "stroke-linecap", "stroke-linejoin"];
// XML cannot hold these, even escaped.
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Drawing programs know no colour-mixing or other colour spaces, so it is painted and read back. */
function asHex(colour) {
  if (colour === "none") return colour;
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  const channels = [...swatch.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

function standalone(canvas) {
  const copy = canvas.cloneNode(true);
  const drawn = findAll("*", canvas);
  findAll("*", copy).forEach((node, at) => {
    const style = getComputedStyle(drawn[at]);
    for (const name of node.getAttributeNames()) {
      if (/^(class|role|tabindex|aria-|data-)/.test(name)) node.removeAttribute(name);
    }
    if (node.tagName === "g") return;
    for (const name of COLOURS) node.setAttribute(name, asHex(style[name]));
    for (const name of STYLES) node.setAttribute(name, style.getPropertyValue(name));
  });

  const { width, height } = canvas.viewBox.baseVal;
  const size = { width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const { backgroundColor, fontFamily } = getComputedStyle(canvas);
  return svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": fontFamily },
    svg("title", {}, canvas.getAttribute("aria-label")),
    svg("rect", { ...size, fill: asHex(backgroundColor) }),
    svg("svg", { x: MARGIN, y: MARGIN, width, height }, ...copy.children),
  );
}

async function asPng(source) {
  const image = element("img", { src: URL.createObjectURL(source) });
  await image.decode();
  const sheet = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  sheet.getContext("2d").drawImage(image, 0, 0, sheet.width, sheet.height);
  URL.revokeObjectURL(image.src);
  return sheet.convertToBlob();
}

/** `format` is "svg" or "png". */
export async function save(canvas, name, format) {
  canvas.classList.add("saving");
  const markup = new XMLSerializer().serializeToString(standalone(canvas)).replace(NOT_XML, "");
  canvas.classList.remove("saving");
  const source = new Blob([markup], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "png" ? await asPng(source) : source);
  const stem = name.match(/[\p{L}\p{N}]+/gu).slice(-8).join("-");
  element("a", { href, download: `${stem}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
