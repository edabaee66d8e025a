// The folders and the first results come ready in the page. They are painted before its scripts load.
requestAnimationFrame(() => setTimeout(() => import("./page.js")));
