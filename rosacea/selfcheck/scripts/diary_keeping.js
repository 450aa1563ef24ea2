// What the diary asks in its dialog, and how it is backed up, restored and erased.
import { shifted, spoken, today } from "days";
import { backup, restored } from "diary_backup";
import { isNoted } from "diary_counts";
import * as state from "diary_state";
import { KEYS } from "diary_store";
import { draw } from "draw";
import { tellHeight } from "hosting";
import * as sheets from "sheets";

const dialog = () => document.getElementById("diary-dialog");
let answer;

// Resolves with the value of the button that was pressed, or with "" if it was only closed.
export function say(fact, which = []) {
  answer?.("");
  const named = which.length > 6 ? [...which.slice(0, 5), `… ${which.at(-1)} (${which.length})`] : which;
  draw(dialog(), new Set([fact, fact.split(":")[0]]), { which: named.join("; ") });
  dialog().onclose = () => {
    if (!dialog().open) answer("");
    tellHeight();
  };
  if (dialog().open) dialog().querySelector("button").focus();
  else dialog().showModal();
  tellHeight();
  return new Promise((resolve) => {
    answer = resolve;
  });
}

export function reply({ value }) {
  answer(value);
  dialog().close();
}

// Gives whether the work was done. If not, it says why.
export function attempt(work) {
  return work.then(
    () => true,
    ({ message }) => !say(`notice:${message}`),
  );
}

export async function saveBackup() {
  sheets.save(await backup(state.diary, state.picture));
  state.note([["marks", "backup", { date: today() }]]);
}

// Adds what the backup has, and asks before it replaces anything. `nameOf` names a trigger.
export async function restore(file, nameOf) {
  say("notice:reading");
  const theirs = await restored(file);
  const future = theirs.days.filter(({ date }) => date > shifted(today(), 1));
  const kept = future.length
    ? await say(
        "asking:future",
        future.map(({ date }) => spoken(date)),
      )
    : "all";
  if (!kept) return;
  if (kept === "past") theirs.days = theirs.days.filter((day) => !future.includes(day));

  const all = ["days", "treatments", "triggers"].flatMap((name) => theirs[name].map((record) => ({ name, record })));
  let clashes = await differing(all);
  const label = ({ record }) => (record.date ? spoken(record.date) : record.name || nameOf(record.id));
  const choice = clashes.length ? await say("asking:merge", clashes.map(label)) : "theirs";
  if (!choice) return;
  // Another tab may have saved a day while the question was open.
  clashes = choice === "mine" ? await differing(all) : [];
  const edits = all.flatMap((each) => editsOf(each, clashes.includes(each)));
  // A diary that had no days of its own is backed up by this file, as far as the file goes.
  const dates = theirs.days.map(({ date }) => date).filter((date) => date <= today());
  if (dates.length && !state.diary?.days.size) edits.push(["marks", "backup", { date: dates.sort().at(-1) }]);
  await state.replace(edits);
  say("notice:restored");
}

// A photo or a text that only one side has is kept, whichever side stays.
function editsOf({ name, record: { picture, ...theirs } }, mineStays) {
  const key = theirs[KEYS[name]];
  if (name !== "days")
    return mineStays
      ? []
      : [
          [name, key, null],
          [name, key, theirs],
        ];
  if (!isNoted(theirs)) return [];
  const mine = state.diary?.days.get(key) ?? theirs;
  const [first, second] = mineStays ? [mine, theirs] : [theirs, mine];
  const pictured = first.frame ? first : second;
  const texts = { note: first.note || second.note, typed: first.typed || second.typed };
  const edits = [[name, key, { ...first, ...texts, frame: pictured.frame, lined: pictured.lined }]];
  return picture && pictured === theirs ? [...edits, ["photos", key, { photo: { picture } }]] : edits;
}

async function differing(all) {
  await state.load();
  if (state.trouble === "unopened") throw new Error("blocked");
  const found = [];
  for (const each of all) {
    const { name, record } = each;
    const mine = state.diary?.[name].get(record[KEYS[name]]);
    if (!mine || (name === "days" && !(isNoted(mine) && isNoted(record)))) continue;
    const now = { ...mine, picture: mine.frame ? await state.picture(mine.date) : undefined };
    // The model may have lined a photo up since, which is no difference.
    const ignored = ["asked", "lined", !(mine.lined && record.lined) && "frame"];
    ignored.push(...["note", "typed", "picture"].filter((field) => !now[field] || !record[field]));
    const fields = Object.keys({ ...now, ...record }).filter((field) => !ignored.includes(field));
    if (fields.some((field) => JSON.stringify(now[field]) !== JSON.stringify(record[field]))) found.push(each);
  }
  return found;
}
