// The diary: what each tap does to it, and drawing it afresh.
import * as camera from "camera";
import { isDay, spoken, today } from "days";
import { advice, inOrder, isNoted, isOn, notedDays } from "diary_counts";
import { reminder, table } from "diary_exports";
import { compared, dayOf, ghostOf, ofDiary, photoDays, triggers } from "diary_facts";
import { attempt, reply, restore, saveBackup, say } from "diary_keeping";
import { frameOfFace, photoOf } from "diary_photos";
import * as state from "diary_state";
import { onChangeElsewhere } from "diary_store";
import { draw } from "draw";
import { framed, shutOut } from "hosting";
import { locate } from "judge";
import * as language from "language";
import { listen } from "lining";
import { fileOf } from "pictures";
import * as selfcheck from "selfcheck";
import { settings } from "settings";
import * as sheets from "sheets";
import * as views from "views";
import { visit } from "visit";

const $ = (id) => document.getElementById(id);
const rules = settings.diary;
// What the visitor has chosen to look at. `past` is an earlier day, while it is open.
const shown = {
  today: today(),
  past: null,
  lining: null,
  month: 0,
  page: 0,
  picked: [],
  mode: "side",
  slide: 50,
  period: "84",
  with_photos: true,
};
let view;
let lastUsed;
let persisted = false;

const openDay = () => (view === "diary_day" ? shown.past : shown.today);
const rowOf = (control) => control.closest("[data-id]")?.dataset.id;
const marked = (list, name, on) => [...list.filter((each) => each !== name), ...(on ? [name] : [])];

function render() {
  const { diary, trouble } = state;
  const { facts = [], values = {} } = diary && view ? ofDiary(view, shown) : {};
  const page = { on: diary && view, off: diary === null, framed, persisted, can_share: sheets.canShare };
  Object.assign(page, { can_undo: state.canUndo(), saved: state.isSaved() && state.canUndo() });
  const more = [...Object.keys(page).filter((name) => page[name]), `view:${view}`, !shutOut && `trouble:${trouble}`];
  draw($("diary-view"), new Set([...facts, ...more]), values);
  const advised = diary ? advice(notedDays(diary, today()), [], today()) : [];
  selfcheck.hearDiary(advised.filter((name) => settings.today.includes(name)));
}

// Hears of each view before it is shown, and gives the name of the one to show.
export function arrive(asked) {
  const closed = { diary_day: !shown.past && "diary_calendar", diary_lining: !shown.lining && "diary_photos" };
  const name = closed[asked] || asked;
  if (name !== view) {
    // What was typed is added, even if Add was not pressed.
    const form = $("diary-view").querySelector("form");
    if (form) add(form);
    state.forgetSteps();
  }
  view = name.startsWith("diary") ? name : null;
  // A past day stays open only for the screens that return to it.
  if (!["diary_day", "diary_lining", "diary_triggers", "diary_treatments"].includes(view)) shown.past = null;
  lastUsed = Date.now();
  render();
  return name;
}

// A page may stay open for days, so the clock is read before every tap.
function followClock() {
  if (shown.today !== today()) {
    shown.today = today();
    state.forgetSteps();
    if (view === "diary") $("diary-view").focus({ preventScroll: true });
    render();
  }
  if (shown.past && Date.now() - lastUsed > rules.pastDayMinutes * 60_000) {
    shown.past = null;
    if (view === "diary_day") views.go("diary");
  }
}

// Gives whether the diary is on.
export async function start() {
  await state.load();
  persisted = state.diary && (await navigator.storage?.persisted?.());
  render();
  return Boolean(state.diary);
}

async function askToPersist() {
  persisted = await navigator.storage?.persist?.().catch(() => false);
  render();
}

// The edit that sets these fields of a day. A day remembers what it asked about, so that a trigger
// which was added later does not count as absent.
function dayEdit(date, fields) {
  const day = dayOf(date);
  const listed = { symptoms: rules.symptoms, triggers: triggers().flatMap(({ id, hidden }) => (hidden ? [] : id)) };
  const asked = Object.keys(listed).flatMap((kind) => (!isNoted(day) || kind in fields ? listed[kind] : []));
  return ["days", date, { asked: [...new Set([...day.asked, ...asked])], ...fields }];
}

async function addPhoto(file, outline, date = openDay()) {
  const made = await photoOf(file, outline).catch(() => null);
  if (!made) return void say("notice:no_photo");
  if (dayOf(date).frame) return void say("notice:has_photo");
  const { picture, frame } = made;
  state.change([dayEdit(date, { frame, lined: false }), ["photos", date, { photo: { picture } }]]);
  lineUp();
}

let lining = false;

// Where the device has the model, it lines up each photo that nobody has moved.
export async function lineUp() {
  if (lining || !locate) return;
  lining = true;
  const next = () => state.diary && photoDays().findLast((day) => !day.lined);
  try {
    for (let day = next(); day; day = next()) {
      const frame = await frameOfFace(await state.picture(day.date));
      const now = dayOf(day.date);
      const untouched = !now.lined && JSON.stringify(now.frame) === JSON.stringify(day.frame);
      if (untouched) state.note([["days", day.date, { frame: frame ?? day.frame, lined: true }]]);
    }
  } catch {
    // The model has not arrived. This runs again when it has.
  }
  lining = false;
}

function reframe(change, gesture) {
  state.change([["days", shown.lining, { frame: change(dayOf(shown.lining).frame), lined: true }]], gesture);
}

async function turnOn() {
  const done = await attempt(state.replace([]));
  if (done) askToPersist();
  return done;
}

function forgetHere() {
  Object.assign(shown, { past: null, lining: null, picked: [], page: 0 });
  selfcheck.erase();
}

const newId = () => `own ${Date.now()} ${Math.random().toString(36).slice(2, 8)}`;

export const actions = {
  turn_on: () => turnOn().then(() => $("diary-view").focus({ preventScroll: true })),
  async start_with_photo() {
    const { picture } = visit.photo;
    views.go("diary");
    if (await turnOn()) await addPhoto(fileOf(picture));
    $("diary-view").querySelector(".framed")?.scrollIntoView({ block: "nearest" });
  },
  diary_retry: start,
  diary_undo() {
    // Safari leaves the focus in a field, which would then not be drawn again.
    if (document.activeElement.matches("input, textarea")) document.activeElement.blur();
    state.undo();
    if (!state.canUndo()) $("diary-view").focus({ preventScroll: true });
  },
  open_day({ dataset: { id } }) {
    shown.past = id === today() ? null : id;
    views.go(shown.past ? "diary_day" : "diary");
  },
  diary_done: () => views.go(shown.past ? "diary_day" : view === "diary_lining" ? shown.back : "diary"),
  turn_page({ value }) {
    const which = view === "diary_calendar" ? "month" : "page";
    shown[which] += Number(value);
    render();
  },
  async delete_day() {
    const date = openDay();
    if (!(await say("asking:delete", [spoken(date)])) || !(await attempt(state.hold(date)))) return;
    state.change([
      ["days", date, null],
      ["photos", date, null],
    ]);
  },
  delete_treatment: (button) => state.change([["treatments", rowOf(button), null]]),

  async diary_camera() {
    const [date, ghost] = [openDay(), ghostOf(openDay())];
    const picture = ghost && (await state.picture(ghost.date).catch(() => null));
    camera.open((file, outline) => addPhoto(file, outline, date), picture && { picture, frame: ghost.frame });
  },
  pick_photo: () => $("diary-photo").click(),
  async drop_photo() {
    const date = openDay();
    if (await attempt(state.hold(date)))
      state.change([
        ["days", date, { frame: null }],
        ["photos", date, null],
      ]);
  },
  compare({ dataset: { id } }) {
    // The first of the two stays, while taps change the other. A tap on that one makes it stay.
    const [stays, other] = shown.picked.length ? shown.picked : compared(shown);
    if (id !== stays) shown.picked = id === other ? [id, stays] : [stays, id];
    render();
  },
  line_up(button) {
    Object.assign(shown, { lining: rowOf(button), back: view });
    views.go("diary_lining");
  },

  reply,
  backup: () => attempt(saveBackup()),
  restore: () => $("diary-backup").click(),
  csv: () =>
    sheets.save(
      table(inOrder(state.diary.days, "date").filter(isNoted), triggers(), inOrder(state.diary.treatments, "start")),
    ),
  remind: ({ value }) => sheets.save(reminder(value, $("reminder").value || $("reminder").defaultValue)),
  async erase() {
    if (!(await say("asking:erase")) || !(await attempt(state.erase()))) return;
    forgetHere();
    language.forget();
    views.go("diary");
    say("notice:erased");
  },
};

// What each control does, by the part of its data-answer before any dash. `id` is that of its row.
const answers = {
  skin: ({ value }) => state.change([dayEdit(openDay(), { skin: Number(value) })]),
  symptom: ({ value, checked }) =>
    state.change([dayEdit(openDay(), { symptoms: marked(dayOf(openDay()).symptoms, value, checked) })]),
  met: ({ checked }, id) =>
    state.change([dayEdit(openDay(), { triggers: marked(dayOf(openDay()).triggers, id, checked) })]),
  note: ({ value }) => state.change([dayEdit(openDay(), { note: value })], "note"),
  listed: ({ checked }, id) => state.change([["triggers", id, { hidden: !checked }]]),
  name({ value }, id) {
    const name = value.trim();
    if (name) state.change([[view === "diary_triggers" ? "triggers" : "treatments", id, { name }]], `name ${id}`);
  },
  steroid: ({ checked }, id) => state.change([["treatments", id, { steroid: checked }]]),
  start: redate,
  stop: redate,
  frame: ({ name, value }) => reframe((frame) => ({ ...frame, [name]: Number(value) }), name),
};

// A date that is still being typed is left alone. One that is wrong is told when the field is left.
function redate(control, id, left) {
  const fields = { [control.name]: control.value || null };
  const { start, stop } = { ...state.diary.treatments.get(id), ...fields };
  if (!control.validity.valid || !isDay(start)) return;
  if (stop && stop < start) return left && say("notice:dates");
  if (!left) state.change([["treatments", id, { ...fields, guessed: false }]], `${control.name} ${id}`);
}

// Gives the name of a notice, if it is in the list already.
function add(form) {
  const name = form.elements.name.value.trim();
  if (!name) return;
  const start = form.elements.start?.value || today();
  const isSame = (each) => each.name.toLowerCase() === name.toLowerCase();
  form.reset();
  if (form.id === "new-treatment") {
    if ([...state.diary.treatments.values()].some((each) => isSame(each) && isOn(each, start))) return "has_treatment";
    state.change([["treatments", newId(), { name, start, stop: null }]]);
  } else {
    const known = triggers().find(isSame);
    if (known && !known.hidden) return "has_trigger";
    state.change([known ? ["triggers", known.id, { hidden: false }] : ["triggers", newId(), { name }]]);
  }
}

document.addEventListener("input", ({ target }) => {
  const name = target.closest("#diary-view") && target.dataset.answer;
  if (!name) return;
  lastUsed = Date.now();
  if (!(name in shown)) return answers[name.split("-")[0]](target, rowOf(target));
  shown[name] = target.type === "checkbox" ? target.checked : target.value;
  render();
});
document.addEventListener("focusout", ({ target }) => {
  if (!target.matches?.("#diary-view [data-id] :is([type=date], [type=text])")) return;
  if (target.type === "date") redate(target, rowOf(target), true);
  setTimeout(render);
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const notice = add(event.target);
  if (notice) say(`notice:${notice}`);
});
document.addEventListener("change", async ({ target }) => {
  const nameOf = (id) => triggers().find((each) => each.id === id).name;
  const restoring = async (file) =>
    (await attempt(restore(file, nameOf))) && state.diary && askToPersist().then(lineUp);
  const use = { "diary-photo": addPhoto, "diary-backup": restoring }[target.id];
  if (!use || !target.files[0]) return;
  await use(target.files[0]);
  target.value = "";
});
listen(reframe);
state.onChange(render);
// Timers sleep with the device.
setInterval(followClock, 1000);
for (const event of ["visibilitychange", "pointerdown", "keydown"]) addEventListener(event, followClock, true);
// A tab that slept has heard nothing from the others.
document.addEventListener("visibilitychange", () => document.hidden || start());
onChangeElsewhere(({ data }) => {
  state.forgetSteps();
  if (data === "erased") forgetHere();
  start();
});
addEventListener("beforeunload", (event) => state.trouble && !state.isSaved() && event.preventDefault());
