// What the visitor has done. It lasts as long as the tab: through a reload, other pages, and a
// phone that unloads the tab behind its camera.
import { settings } from "settings";

// The app's quick route and the frame in its Streamlit page show one visit.
const key = `rosacea visit ${new URL(document.baseURI).pathname.replace(/\/?(index(\.html)?)?$/, "/")}`;
// `passed` lists the questions that were answered, and `place` is the check's last view.
const fresh = () => ({ answers: {}, passed: [], photo: null, earlier: null, picking: false, place: "check" });

export const visit = { ...fresh(), ...restored() };
// What was stored when the visitor last left this page.
let left;

addEventListener("pagehide", () => {
  left = stored();
});

// Back may bring this page out of the browser's cache, after a later copy of it has changed the
// visit. Takes that visit over, and returns whether there was one.
export function catchUp() {
  if (stored() === left) return false;
  Object.assign(visit, fresh(), restored());
  return true;
}

function stored() {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

function restored() {
  try {
    const saved = JSON.parse(stored());
    if (saved?.photo && (saved.photo.status !== "done" || saved.photo.model !== settings.model)) {
      saved.photo = { status: "interrupted", picture: saved.photo.picture };
    }
    if (saved?.earlier && saved.earlier.model !== settings.model) saved.earlier = null;
    return saved;
  } catch {
    return null;
  }
}

export const isEmpty = () =>
  !(visit.photo || visit.picking || visit.passed.length || Object.keys(visit.answers).length);

// Returns whether the browser took it. If not, nothing older is left to come back in its place.
export function keep() {
  try {
    const text = JSON.stringify(visit);
    if (isEmpty()) sessionStorage.removeItem(key);
    else if (text !== sessionStorage.getItem(key)) sessionStorage.setItem(key, text);
    return true;
  } catch (error) {
    if (error.name === "QuotaExceededError") sessionStorage.removeItem(key);
    return false;
  }
}

export function forget() {
  Object.assign(visit, fresh());
}
