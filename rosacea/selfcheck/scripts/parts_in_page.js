// The large parts of a one-file page. They follow its markup in pieces, and may still be arriving.
import { bytes } from "pictures";
import { settings } from "settings";

let last = { element: null, time: 0 };

// Chromium gives no sign when a download is cut, so a long silence counts as the end too.
function hasEnded() {
  const element = document.body.lastElementChild;
  if (element !== last.element) last = { element, time: performance.now() };
  return document.readyState !== "loading" || performance.now() - last.time > settings.stallSeconds * 1000;
}

export async function part(name, arrived = () => {}) {
  const { pieces, size } = settings.parts[name];
  for (;;) {
    const ended = hasEnded();
    // A piece is whole once the mark after it is there.
    const ends = [...document.querySelectorAll(`data[value="${name}"]`)];
    arrived((size * ends.length) / pieces);
    if (ends.length === pieces) return new Blob(ends.map((end) => bytes(end.previousSibling.textContent)));
    if (ended) throw new Error("cut_short");
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
}
