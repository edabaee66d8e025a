// Fetches parts of a page again, as the server renders them.
import { find } from "../js/dom.js";

// Keeps a slider that is dragged for minutes well under the server's limit on requests.
const REST_MS = 80;

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

class Refusal extends Error {}

/** The cause that the server gave for refusing a request, if it gave one. */
export async function refusal(response) {
  return new Refusal(find(".state p", await parse(response))?.textContent);
}

/**
 * A function that fetches address() and gives the document to show(). One request is out at a
 * time: calls made meanwhile become one more, so a dragged slider never builds up a queue.
 * A part marked data-pending is still with the worker, and is asked for again.
 */
export function refresher(address, show, fail = () => {}) {
  let running = null;
  let wanted = false;
  let rested = null;

  async function run() {
    while (wanted) {
      await rested;
      rested = pause(REST_MS);
      wanted = false;
      try {
        const response = await fetch(address());
        if (!response.ok || response.redirected) throw await refusal(response);
        const fresh = await parse(response);
        const pending = find("[data-pending]", fresh) !== null;
        show(fresh, { outdated: wanted });
        wanted ||= pending;
      } catch (error) {
        fail(error instanceof Refusal ? error.message : "");
      }
    }
    running = null;
  }

  return () => {
    wanted = true;
    return (running ??= run());
  };
}

/** Puts the fresh element in the place of the one with its id, keeping focus and scrolling. */
export function swap(fresh) {
  const stale = document.getElementById(fresh.id);
  const focused = stale.contains(document.activeElement) ? document.activeElement.id : "";
  const { scrollTop, scrollLeft } = stale;
  stale.replaceWith(fresh);
  if (scrollTop || scrollLeft) fresh.scrollTo(scrollLeft, scrollTop);
  document.getElementById(focused)?.focus({ preventScroll: true });
}
