// Follows a search that is still fetching, without reloading the page under the reader's hands.
import { find } from "../js/dom.js";
import { pause, refresher } from "./fragments.js";

const RETRY_MS = 2000;

function show(fresh) {
  const progress = find("[data-progress]", fresh);
  if (progress) find("[data-progress]").textContent = progress.textContent;
  else location.reload();
}

// The server's reason for a refusal is on the page that it sends.
const follow = refresher(() => location.href, show, (reason) => (reason ? location.reload() : pause(RETRY_MS).then(follow)));
follow();
