// The diary: what each tap does to it, and drawing it afresh. A day stays a draft until the store
// has taken it.
import * as camera from "camera";
import { crc32 } from "damage";
import { isDay, today } from "days";
import { dated, lastPhoto, ofEntries, ofForm } from "diary_facts";
import * as files from "diary_files";
import { photoOf } from "diary_photos";
import * as store from "diary_store";
import { draw } from "draw";
import { framed, tellHeight } from "hosting";
import * as language from "language";
import { fileOf } from "pictures";
import * as selfcheck from "selfcheck";
import * as sheets from "sheets";
import * as views from "views";
import { keep, visit } from "visit";

const $ = (id) => document.getElementById(id);
const HOUR = 3_600_000;
// Null while the diary is off, and undefined until that is known.
let entries;
// The day in the form, and when it was last opened, changed or saved.
let openDay = today();
let lastUsed = Date.now();
let lastToday = today();
let persisted = false;
// What the dialog says, and for a question what yes does.
let dialog = {};
let overview;
const shown = { page: 0, first: null, second: null, with_photos: false };

const savedOn = (day) => entries?.find(({ date }) => date === day);
// Tells one saved state of a day from another, without a second copy of its photo.
const mark = (entry) =>
  JSON.stringify(
    entry
      ? [
          entry.skin,
          entry.eyes,
          entry.triggers,
          entry.treatment,
          entry.photo && crc32(entry.photo.picture),
          entry.photo?.frame,
        ]
      : null,
  );

function current(date = openDay) {
  const treatment = entries?.findLast((entry) => entry.date < date)?.treatment ?? "";
  return (
    visit.drafts[date]?.entry ?? savedOn(date) ?? { date, skin: null, eyes: null, triggers: [], treatment, photo: null }
  );
}

export function render() {
  const date = openDay;
  const form = ofForm(current(), entries ?? []);
  const drafts = Object.keys(visit.drafts).filter((day) => day !== date);
  overview ??= ofEntries(entries ?? [], shown);
  const state = {
    on: entries,
    off: entries === null,
    framed,
    persisted,
    saved: savedOn(date),
    unsaved: visit.drafts[date],
  };
  Object.assign(state, {
    drafts: drafts.length,
    asking: dialog.agree,
    with_photos: shown.with_photos,
    can_share: sheets.canShare,
  });
  const facts = [...Object.keys(state).filter((name) => state[name]), dialog.fact, ...form.facts, ...overview.facts];
  const values = { ...form.values, ...overview.values, with_photos: shown.with_photos };
  draw($("diary-view"), new Set(facts), { ...values, drafts: drafts.map((day) => ({ values: dated(day) })) });
  $("entry")?.querySelector("[type=date]").setAttribute("max", today());
}

export function redraw() {
  overview = null;
  render();
}

function turnTo(day) {
  openDay = day;
  lastUsed = Date.now();
  render();
}

// A page may stay open for days. The form goes back to today after an hour without use, and at
// midnight unless its day is being filled in. A draft stays on under its own date.
function followClock() {
  const midnight = lastToday !== today();
  lastToday = today();
  const done = Date.now() - lastUsed > HOUR || (midnight && !visit.drafts[openDay]);
  if (done && openDay !== lastToday) turnTo(lastToday);
  else if (midnight) render();
}

function say(fact, agree) {
  dialog = { fact, agree };
  render();
  $("diary-dialog").onclose = tellHeight;
  if (!$("diary-dialog").open) $("diary-dialog").showModal();
  tellHeight();
}

// Runs a change to the store, shows why if it fails, and then shows what the store holds.
async function attempt(work) {
  try {
    await work();
    entries = await store.all();
  } catch ({ message }) {
    say(`notice:${message}`);
  }
  keep();
  redraw();
}

export async function start() {
  entries = await store.all().catch(() => null);
  persisted = entries && (await navigator.storage?.persisted?.());
  redraw();
}

async function askToPersist() {
  persisted = await navigator.storage?.persist?.().catch(() => false);
  render();
}

function edit(changes, date = openDay) {
  lastUsed = Date.now();
  visit.drafts[date] = {
    over: visit.drafts[date]?.over ?? mark(savedOn(date)),
    entry: { ...current(date), ...changes },
  };
  keep();
  render();
}

async function addPhoto(file, frame) {
  const date = openDay;
  const made = await photoOf(file, frame).catch(() => say("notice:no_photo"));
  if (!made) return;
  edit({ photo: made.photo }, date);
  const ofFace = await made.ofFace;
  // By now the visitor may have moved it by hand, or saved it.
  if (ofFace && visit.drafts[date]?.entry.photo === made.photo) edit({ photo: { ...made.photo, frame: ofFace } }, date);
}

async function saveDay() {
  const date = openDay;
  const draft = visit.drafts[date];
  lastUsed = Date.now();
  if (current().skin === null) return say("notice:no_skin");
  if (!draft) return;
  const stored = mark(await store.get(date));
  if (stored !== draft.over && stored !== mark(draft.entry)) {
    draft.over = stored;
    return say("notice:changed");
  }
  await store.put([draft.entry]);
  entries = await store.all();
  if (visit.drafts[date] === draft) delete visit.drafts[date];
}

async function restore(file) {
  const theirs = await files.restored(file);
  const stored = async () => new Map((await store.all())?.map((entry) => [entry.date, entry]));
  const mine = await stored();
  const differing = theirs.filter((entry) => mine.has(entry.date) && mark(mine.get(entry.date)) !== mark(entry));
  const finish = async (choice) => {
    // Another tab may have saved a day while the question was open.
    const staying = choice === "mine" ? await stored() : new Map();
    await store.put(theirs.filter(({ date }) => !staying.has(date)));
    askToPersist();
    say("notice:restored");
  };
  if (differing.length) say("asking:merge", finish);
  else await finish();
}

const onceAgreed = {
  async delete(date) {
    await store.remove(date);
    delete visit.drafts[date];
  },
  async erase() {
    await store.erase();
    forgetHere();
    language.forget();
    say("notice:erased");
  },
};

function forgetHere() {
  visit.drafts = {};
  openDay = today();
  selfcheck.erase();
}

export const actions = {
  turn_on: () =>
    attempt(() => store.put([]).then(() => void askToPersist())).then(() => $("entry")?.focus({ preventScroll: true })),
  async start_with_photo() {
    const { picture } = visit.photo;
    views.go("diary");
    await actions.turn_on();
    if (!entries) return;
    turnTo(today());
    if (current().photo) say("notice:has_photo");
    else await addPhoto(fileOf(picture));
  },
  save_day: () => attempt(saveDay),
  diary_camera: () => camera.open(addPhoto, lastPhoto(entries, openDay)),
  drop_photo: () => edit({ photo: null }),
  open_day({ value }) {
    turnTo(value);
    $("entry").focus();
    $("entry").scrollIntoView();
  },
  turn_page({ value }) {
    shown.page = Math.min(Math.max(shown.page + Number(value), 0), overview.pages - 1);
    redraw();
  },
  // The form may move to another day while the question is open.
  ask: ({ value }) => say(`asking:${value}`, onceAgreed[value].bind(null, openDay)),
  agree({ value }) {
    $("diary-dialog").close();
    attempt(() => dialog.agree(value));
  },
  dismiss: () => $("diary-dialog").close(),
  // Days that could not be saved go into the backup too.
  backup() {
    const drafts = Object.values(visit.drafts).flatMap(({ entry }) => (entry.skin === null ? [] : [entry]));
    const byDate = new Map([...(entries ?? []), ...drafts].map((entry) => [entry.date, entry]));
    sheets.save(files.backup([...byDate.keys()].sort().map((date) => byDate.get(date))));
  },
  remind: ({ value }) => sheets.save(files.reminder(value, $("reminder").value || $("reminder").defaultValue)),
};

document.addEventListener("input", ({ target }) => {
  const { value, checked, type } = target;
  const name = target.closest("#diary-view") && target.dataset.answer;
  if (!name) return;
  const { triggers, photo } = current();
  if (name in shown) {
    shown[name] = type === "checkbox" ? checked : value;
    redraw();
  } else if (name === "date") {
    // A year that is still being typed is no day yet.
    if (!isDay(value) || value > today() || value < "2000") return;
    turnTo(value);
  } else if (type === "checkbox") {
    edit({ triggers: [...triggers.filter((each) => each !== value), ...(checked ? [value] : [])] });
  } else if (type === "range") {
    edit({ photo: { ...photo, frame: { ...photo.frame, [name.replace("frame-", "")]: Number(value) } } });
  } else {
    edit({ [name]: type === "radio" ? Number(value) : value });
  }
});
document.addEventListener("focusout", ({ target }) => target.type === "date" && render());
document.addEventListener("change", ({ target }) => {
  const use = { "diary-photo": addPhoto, "diary-backup": (file) => attempt(() => restore(file)) }[target.id];
  if (use && target.files[0]) use(target.files[0]).then(() => Object.assign(target, { value: "" }));
});
// Timers sleep with the device, so the clock is also read before a tap or a key takes effect.
setInterval(followClock, 1000);
for (const event of ["visibilitychange", "pointerdown", "keydown", "focusin"])
  addEventListener(event, followClock, true);
store.onChangeElsewhere(({ data }) => {
  if (data === "erased") forgetHere();
  start();
});
addEventListener("beforeunload", (event) => Object.keys(visit.drafts).length && event.preventDefault());
