// The self-check: what each tap does to the visit, and drawing it afresh.
import * as camera from "camera";
import { Check } from "checking";
import { draw } from "draw";
import { day, ofAnswers, ofPhoto } from "facts";
import { prepare } from "judge";
import { part } from "parts";
import { fileOf } from "pictures";
import { settings } from "settings";
import * as sheets from "sheets";
import { catchUp, forget, keep, visit } from "visit";

const $ = (id) => document.getElementById(id);
let own;
let example;
let arrived = 0;
// From leaving the page until `resume`. A cached page turns visible before it can catch up.
let away = false;
// Facts about the page itself, which a reload forgets.
const pageFacts = new Set([sheets.canShare && "can_share", visit.picking && "pick_lost"]);
visit.picking = false;

export function render() {
  const photo = ofPhoto(visit.photo);
  const answers = ofAnswers(visit.answers, visit.photo?.result?.outcome);
  const facts = new Set([...photo.facts, ...answers, ...pageFacts, !keep() && "not_kept"]);
  draw($("check"), facts, { ...photo.values, ...visit.answers, arrived, today: day(Date.now()) });
  const other = ofPhoto(example?.photo);
  draw($("example"), new Set(other.facts), other.values);
  draw($("means"), facts, photo.values);
}

export async function start() {
  const watch = (share) => {
    pageFacts.add("arriving");
    arrived = share;
    if ($("check")) render();
  };
  await prepare(watch).catch(({ message }) => pageFacts.add(`start:${message}`));
  pageFacts.add("started");
  render();
}

export function erase() {
  own?.cancel();
  own = null;
  forget();
  render();
}

// For a page that comes out of the browser's cache.
export function resume() {
  away = false;
  if (catchUp()) {
    own?.cancel();
    own = null;
    pageFacts.delete("removed");
    pageFacts.delete("pick_lost");
  }
  render();
}

function reveal(id, block) {
  $(id).focus({ preventScroll: true });
  $(id).scrollIntoView({ block });
}

function check(read, picture) {
  own?.cancel();
  example?.cancel();
  example = null;
  pageFacts.delete("removed");
  pageFacts.delete("pick_lost");
  delete visit.answers.with_photo;
  own = new Check(read, render);
  visit.photo = Object.assign(own.photo, { picture });
  own.run();
  $("own").focus({ preventScroll: true });
  $("check").scrollIntoView();
}

// A phone may withdraw a picked file, so a retry needs its bytes.
async function held(file) {
  if (file.size > settings.maxBytes) return file;
  const content = await file.arrayBuffer().catch((cause) => Promise.reject(new Error("unreadable", { cause })));
  return new Blob([content], { type: file.type });
}

export const actions = {
  camera: () => camera.open((file) => check(() => file)),
  shoot: camera.shoot,
  close_camera: camera.close,
  choose() {
    camera.close();
    document.querySelector("[data-view]:not([hidden]) [type=file]").click();
  },
  retry() {
    const { picture } = visit.photo;
    if (own) own.run();
    else check(() => fileOf(picture), picture);
    $("own").focus();
  },
  example({ dataset }) {
    example?.cancel();
    example = new Check(
      async () => new Blob([await part(dataset.name)], { type: "image/jpeg" }),
      ({ status }) => {
        render();
        if (status === "done") $("example").scrollIntoView({ block: "start" });
      },
    );
    example.run();
    reveal("example", "nearest");
  },
  retry_example: () => example.run(),
  remove() {
    pageFacts.add("removed");
    erase();
    reveal("own", "center");
  },
  questions: () => reveal("questions", "start"),
  reload: () => location.reload(),
  fold(button) {
    button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") === "false");
  },
  print: () => print(),
  save: ({ dataset }) => sheets.save(sheets.asFile($(dataset.sheet))),
  share: ({ dataset }) => sheets.share(sheets.asFile($(dataset.sheet))),
};

function picking(now) {
  visit.picking = now;
  keep();
}

document.addEventListener("click", ({ target }) => target.id === "photo" && picking(true));
document.addEventListener("cancel", ({ target }) => target.id === "photo" && picking(false));
document.addEventListener("change", ({ target }) => {
  if (target.id !== "photo") return;
  const [file] = target.files;
  picking(false);
  if (file) check(() => held(file));
  target.value = "";
});
document.addEventListener("input", ({ target }) => {
  const name = target.closest("#check") && target.dataset.answer;
  if (!name) return;
  const value = target.type === "checkbox" ? target.checked : target.value;
  if (value) visit.answers[name] = value;
  else delete visit.answers[name];
  pageFacts.delete("removed");
  // Advice may grow above the control, which must stay under the finger.
  const before = target.getBoundingClientRect().top;
  render();
  scrollBy(0, target.getBoundingClientRect().top - before);
  target.closest(".question")?.scrollIntoView({ block: "nearest" });
});
addEventListener("pagehide", () => {
  away = true;
});
for (const [source, event] of [
  [window, "online"],
  [document, "visibilitychange"],
]) {
  source.addEventListener(event, () => {
    if (away) return;
    own?.wake();
    example?.wake();
  });
}
