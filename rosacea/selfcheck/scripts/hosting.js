// What the page does as an installed site, and inside another site's frame.
import { settings } from "settings";
import { isEmpty } from "visit";

export const framed = parent !== window;
document.documentElement.classList.toggle("in-frame", framed);
// A frame in another site may be refused all storage, and so cannot hold a diary.
export const shutOut = framed && !canStore();
export let untouched = true;
for (const event of ["pointerdown", "keydown", "input"]) {
  addEventListener(event, () => {
    untouched = false;
  });
}

function canStore() {
  try {
    return Boolean(localStorage);
  } catch {
    return false;
  }
}

const workers = settings.site && navigator.serviceWorker;
// A visitor who is at work, or has a result before them, gets a newer export at their next visit.
const replaces = (worker) => worker && !worker.scriptURL.endsWith("?page");
if (replaces(workers?.controller)) {
  workers.addEventListener("controllerchange", () => untouched && isEmpty() && location.reload());
}

const look = () =>
  workers
    .register("rosacea-offline.js")
    .then((each) => each.update())
    .catch(() => {});
const lookIfSeen = () => document.hidden || look();

// Call this once the model has arrived or failed to, so that nothing is fetched twice at once.
export function keepOffline() {
  if (!workers) return;
  look();
  addEventListener("online", look);
  document.addEventListener("visibilitychange", lookIfSeen);
}

// The part of the page that was on screen before a dialog opened, and the view that it was of.
let place;

// Tells the frame how tall to be. While a dialog is open, that is 0: as tall as the screen.
export async function tellHeight() {
  if (!framed) return;
  const isOpen = () => document.querySelector("dialog[open]");
  if (isOpen()) {
    place ??= onScreen();
    await place;
  }
  const height = isOpen() ? 0 : Math.ceil(document.body.getBoundingClientRect().height);
  parent.postMessage({ rosaceaHeight: height }, "*");
  if (!height || !place) return;
  const left = await place;
  place = null;
  addEventListener("resize", () => left && returnTo(left), { once: true, signal: AbortSignal.timeout(2000) });
}

function onScreen() {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([{ intersectionRect }]) => {
      observer.disconnect();
      resolve({ top: intersectionRect.top, height: intersectionRect.height, view: location.hash });
    });
    observer.observe(document.documentElement);
  });
}

// Only scrollIntoView moves the page around a frame.
function returnTo({ top, height, view }) {
  if (view !== location.hash) return;
  const mark = document.createElement("div");
  mark.style.cssText = `position: absolute; top: ${top}px; height: ${height}px; width: 1px`;
  document.body.append(mark);
  mark.scrollIntoView({ block: top > 0 ? "start" : "end" });
  mark.remove();
}

new ResizeObserver(tellHeight).observe(document.body);
