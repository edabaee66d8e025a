// Bundles the parts of d3 that the pictures use into static/vendor/, with every licence.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const USED = {
  "d3-contour": "contourDensity",
  "d3-polygon": "polygonArea, polygonCentroid, polygonContains",
  "d3-selection": "select",
  "d3-shape": "arc",
  "d3-voronoi-map": "voronoiMapSimulation",
  "d3-zoom": "zoom, zoomIdentity",
};

mkdirSync("static/vendor", { recursive: true });
const exports = Object.entries(USED).map(([name, used]) => `export { ${used} } from "${name}";`);
const { metafile } = await build({
  stdin: { contents: exports.join("\n"), resolveDir: "." },
  outfile: "static/vendor/d3.js",
  banner: { js: "// Made by `make vendor` from the packages in LICENSES.txt. Do not edit." },
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
});

const bundled = Object.keys(metafile.outputs["static/vendor/d3.js"].inputs);
const packages = new Set(bundled.flatMap((file) => file.match(/.*node_modules\/[^/]+/) ?? []));
const notices = [...packages].map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
});
writeFileSync("static/vendor/LICENSES.txt", [...new Set(notices)].sort().join(`\n${"-".repeat(80)}\n\n`));
