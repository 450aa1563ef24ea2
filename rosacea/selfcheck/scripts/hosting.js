// What the page does as an installed site, and inside another site's frame.
import { settings } from "settings";

export const framed = parent !== window;
document.documentElement.classList.toggle("in-frame", framed);
export let untouched = true;
for (const event of ["pointerdown", "keydown", "input"]) {
  addEventListener(event, () => {
    untouched = false;
  });
}

const workers = settings.site && navigator.serviceWorker;
// A visitor who is at work gets a newer export at their next visit.
if (workers?.controller) workers.addEventListener("controllerchange", () => untouched && location.reload());

// Call this once the model has arrived, so that nothing is fetched twice at once.
export function keepOffline() {
  if (!workers) return;
  const look = () =>
    workers
      .register("rosacea-offline.js")
      .then((each) => each.update())
      .catch(() => {});
  look();
  addEventListener("online", look);
  document.addEventListener("visibilitychange", () => document.hidden || look());
}

// Tells the frame how tall to be. While the camera is open, that is 0: as tall as the screen.
export function tellHeight() {
  const height = document.querySelector("dialog[open]") ? 0 : Math.ceil(document.body.getBoundingClientRect().height);
  if (framed) parent.postMessage({ rosaceaHeight: height }, "*");
}

new ResizeObserver(tellHeight).observe(document.body);
