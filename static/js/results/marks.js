// Marks the query's, the label's and the filter's words in a result's text.
import { element } from "../dom.js";
import { fold, store } from "./store.js";

const SPACED = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}]";
const isSpaced = new RegExp(SPACED, "u");
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** In a script that has spaces "car" is not marked in "card". Chinese has no such edges. */
function wholeWord(word) {
  const before = isSpaced.test(word[0]) ? `(?<!${SPACED})` : "";
  const after = isSpaced.test(word.at(-1)) ? `(?!${SPACED})` : "";
  return before + escaped(word) + after;
}

/** A function from text to nodes, for the selection and the filter as they are now. */
export function marker() {
  const kinds = [
    ...store.filterWords().map((word) => ({ word, kind: "filter" })),
    ...store.selectedFolders().flatMap(({ marks, colour }) =>
      marks.map((word) => ({ word: fold(word), kind: "label", colour })),
    ),
    ...store.marks.map((word) => ({ word: fold(word), kind: "query" })),
  ].sort((a, b) => b.word.length - a.word.length);
  if (!kinds.length) return (text) => [text];
  const either = kinds.map(({ word, kind }) => (kind === "filter" ? escaped(word) : wholeWord(word)));
  const pattern = new RegExp(either.join("|"), "gu");

  return (text) => {
    const nodes = [];
    let done = 0;
    for (const { 0: found, index } of fold(text).matchAll(pattern)) {
      const { kind, colour } = kinds.find(({ word }) => word === found);
      const mark = element("mark", { class: kind }, text.slice(index, index + found.length));
      if (colour) mark.dataset.colour = colour;
      nodes.push(text.slice(done, index), mark);
      done = index + found.length;
    }
    return [...nodes, text.slice(done)];
  };
}
