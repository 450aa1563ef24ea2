// The self-check: what each tap does to the visit, and drawing it afresh.
import * as camera from "camera";
import { Check } from "checking";
import { draw } from "draw";
import { day, ofPhoto, ofVisit } from "facts";
import { prepare } from "judge";
import { part } from "parts";
import { fileOf } from "pictures";
import { settings } from "settings";
import * as sheets from "sheets";
import * as views from "views";
import { catchUp, forget, keep, visit } from "visit";

const $ = (id) => document.getElementById(id);
let own;
let example;
let exampleName = "red";
let arrived = 0;
// The view on screen, and its step.
let screen = {};
// What Remove took away, for as long as that can be undone.
let removed;
// From leaving the page until `resume`. A cached page turns visible before it can catch up.
let away = false;
// What is urgent in the diary, which the next step and the summary must not contradict.
let noted = [];
// Facts about the page itself, which a reload forgets.
const pageFacts = new Set([sheets.canShare && "can_share", visit.picking && "pick_lost"]);
if (visit.picking) views.rename("check");
visit.picking = false;

export function render() {
  const { facts, values } = ofVisit(visit, noted);
  const place = [`view:${screen.name}`, screen.step && "step", `step:${screen.step}`];
  const all = new Set([...facts, ...pageFacts, ...place, removed && "can_undo", !keep() && "not_kept"]);
  draw($("self-check"), all, { ...values, arrived, today: day(Date.now()) });
  draw($("means"), all, values);
  if (screen.name === "example") {
    const other = ofPhoto(example.photo);
    draw($("result"), new Set([...other.facts, `example:${exampleName}`]), other.values);
  } else {
    draw($("result"), new Set([...facts, "own", ...place]), values);
  }
  document.querySelector("[data-tab=check]").hash = visit.place;
}

export function hearDiary(urgent) {
  if (String(urgent) === String(noted)) return;
  noted = urgent;
  render();
}

// Hears of each view before it is shown, and gives the name of the one to show.
export function arrive(asked, { dataset }) {
  const name = asked === "result" && !visit.photo ? "check" : asked;
  screen = { name, step: name === "result" ? "photo" : dataset.step };
  if (name !== "check" && !removed) clearNotices();
  if (name === "example" && !example) showExample(exampleName);
  if (dataset.under === "check" && name !== "example") visit.place = name;
  render();
  return name;
}

// Goes on trying while the link or the host may mend. `tried` hears of each try's end.
export async function start(tried) {
  const show = () => $("self-check") && render();
  const watch = (share) => {
    pageFacts.add("arriving");
    arrived = share;
    show();
  };
  for (let failures = 0; ; failures++) {
    const trouble = await prepare(watch).then(
      () => null,
      ({ message }) => message,
    );
    for (const each of settings.troubles) pageFacts.delete(`start:${each}`);
    pageFacts.add("started").add(`start:${trouble}`);
    show();
    tried();
    if (!settings.retried.includes(trouble)) return;
    await new Promise((resolve) => {
      setTimeout(resolve, 1000 * Math.min(2 ** failures, 60));
      addEventListener("online", resolve, { once: true });
    });
  }
}

function stopChecking() {
  own?.cancel();
  own = null;
}

function clearNotices() {
  removed = null;
  pageFacts.delete("removed");
  pageFacts.delete("pick_lost");
}

export function erase() {
  stopChecking();
  clearNotices();
  forget();
  views.show();
}

// For a page that comes out of the browser's cache.
export function resume() {
  away = false;
  if (!catchUp()) return;
  stopChecking();
}

function check(read, picture) {
  own?.cancel();
  clearNotices();
  delete visit.answers.with_photo;
  // A result stays in reach until the new photo has one.
  if (visit.photo?.result?.similarity) visit.earlier = visit.photo;
  own = new Check(read, ({ result }) => {
    if (result?.similarity) visit.earlier = null;
    render();
  });
  visit.photo = Object.assign(own.photo, { picture });
  own.run();
  views.go("result");
}

function showExample(name) {
  example?.cancel();
  exampleName = name;
  example = new Check(() => part(name), render);
  example.run();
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
    $(screen.name.startsWith("diary") ? "diary-photo" : "photo").click();
  },
  retry() {
    const running = screen.name === "example" ? example : own;
    const picture = visit.photo?.picture;
    if (running) running.run();
    else check(() => fileOf(picture), picture);
    $("result").focus();
  },
  earlier_photo() {
    stopChecking();
    visit.photo = visit.earlier;
    visit.earlier = null;
    render();
    $("result").focus();
  },
  example({ value }) {
    showExample(value);
    views.go("example");
  },
  // "None of these" is an answer, and a skipped question is not.
  pass() {
    visit.passed = [...new Set([...visit.passed, screen.name])];
  },
  remove() {
    const taken = structuredClone(visit);
    erase();
    removed = taken;
    pageFacts.add("removed");
    views.go("check");
    document.querySelector("[data-view=check]").focus();
    setTimeout(() => {
      if (removed === taken) removed = null;
      render();
    }, 1000 * settings.undoSeconds);
  },
  undo() {
    const { answers, passed, photo, earlier, place } = removed;
    Object.assign(visit, { answers, passed, photo, earlier });
    if (photo && photo.status !== "done") photo.status = "interrupted";
    clearNotices();
    views.go(place);
  },
  reload: () => location.reload(),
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
  const name = target.closest("#self-check") && target.dataset.answer;
  if (!name) return;
  const value = target.type === "checkbox" ? target.checked : target.value;
  if (value) visit.answers[name] = value;
  else delete visit.answers[name];
  clearNotices();
  render();
  target.closest(".question")?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
});
addEventListener("pagehide", () => {
  away = true;
  clearNotices();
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
