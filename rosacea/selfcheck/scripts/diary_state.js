// The diary as the page holds it. An edit shows at once, goes straight to the store, and waits in
// line if the store will not take it.
import * as store from "diary_store";
import { queue } from "turns";

// The tables of diary_store.js. Null while the diary is off, and undefined until that is known.
export let diary;
// Why the store is behind: "unopened", "blocked" or "full".
export let trouble;
let waiting = [];
// For each step that can be undone, the edits that undo it.
let undos = [];
let changed;
const asked = new Set();

export function onChange(listener) {
  changed = listener;
}

export const isSaved = () => !waiting.length;
export const canUndo = () => undos.length > 0;

const queued = queue();
const inTurn = (work) => queued(work).finally(changed);

function apply(edits) {
  for (const edit of edits) {
    const [table, key] = [diary[edit[0]], edit[1]];
    const record = store.edited(table.get(key), edit);
    if (record) table.set(key, record);
    else table.delete(key);
  }
}

async function reread() {
  const tables = await store.read();
  diary = tables && { ...tables, photos: new Map() };
  asked.clear();
  if (diary) apply(waiting);
  else waiting = [];
}

// Edits that are made meanwhile stay in line.
async function write(more = []) {
  const count = waiting.length;
  await store.write([...waiting, ...more]);
  waiting.splice(0, count);
}

async function flush() {
  try {
    if (waiting.length) await write();
    trouble = null;
  } catch ({ message }) {
    trouble = message;
  }
}

// Catches up with the store, which another tab may have changed.
export function load() {
  return inTurn(() =>
    reread().then(flush, () => {
      trouble = waiting.length ? "blocked" : "unopened";
    }),
  );
}

function make(edits) {
  waiting.push(...edits);
  apply(edits);
  changed();
  inTurn(flush);
}

// Edits with the same `run`, such as the letters of one note, are undone together.
export function change(edits, run) {
  const before = ([name, key, fields]) => {
    const record = diary[name].get(key) ?? null;
    const touched = Object.keys(fields ?? record ?? {});
    return [name, key, record && Object.fromEntries(touched.map((field) => [field, record[field]]))];
  };
  if (!run || undos.at(-1)?.run !== run) undos.push({ run, edits: edits.map(before) });
  make(edits);
}

// For what the visitor did not do themselves.
export const note = make;

export function undo() {
  make(undos.pop().edits);
}

export function forgetSteps() {
  undos = [];
}

// Unlike `change`, it shows nothing that the store has not taken, and rejects if that fails.
export function replace(edits) {
  forgetSteps();
  return inTurn(async () => {
    await write(edits);
    trouble = null;
    await reread();
  });
}

export function erase() {
  return inTurn(async () => {
    await store.erase();
    [diary, trouble, waiting, undos] = [null, null, [], []];
  });
}

// A day's picture, which is not kept in memory.
export async function picture(date) {
  return (diary.photos.get(date)?.photo ?? (await store.photo(date)))?.picture;
}

// Brings a day's picture into memory, so that it can be shown, and its removal undone.
export function hold(date) {
  return inTurn(async () => {
    const photo = diary?.days.get(date)?.frame && !diary.photos.has(date) && (await store.photo(date));
    if (photo && !diary.photos.has(date)) diary.photos.set(date, { date, photo });
  });
}

// A day's picture if it is in memory. If not, the page is drawn again once it is.
export function pictureNow(date) {
  if (!asked.has(date)) hold(date).catch(() => {});
  asked.add(date);
  return diary.photos.get(date)?.photo.picture;
}
