// Turns the entries of format 1, from a browser or from a backup, into days and treatments.
import { settings } from "settings";

const rules = settings.diary;

export function upgraded(entries) {
  const sorted = [...entries].sort((a, b) => a.date.localeCompare(b.date));
  const days = sorted.map(({ date, skin, eyes, triggers, treatment, photo }) => ({
    date,
    skin,
    symptoms: [[], ["dry_eyes"], ["eye_pain"]][eyes ?? 0],
    triggers,
    asked: [...rules.triggers, ...(eyes === null ? [] : ["dry_eyes", "eye_pain"])],
    note: "",
    typed: treatment,
    frame: photo?.frame ?? null,
    // A photo that was never moved has its middle in the middle.
    lined: Boolean(photo && (photo.frame.x !== 0.5 || photo.frame.y !== 0.5 || photo.frame.turn)),
  }));
  return { days, treatments: periods(days) };
}

const plain = (name) =>
  name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .match(/\p{L}+|\d+/gu)
    ?.join(" ") ?? "";

// Whether one is the other cut short, or with one slip in a long word. Two doses are never one.
function isSame(first, second) {
  const [short, long] = [first, second].sort((a, b) => a.length - b.length);
  if (short.length >= 4 && long.startsWith(short) && !/\d$/.test(short)) return true;
  let start = 0;
  while (start < short.length && short[start] === long[start]) start++;
  let end = 0;
  while (start + end < short.length && short.at(-1 - end) === long.at(-1 - end)) end++;
  const differing = long.slice(start, long.length - end) + short.slice(start, short.length - end);
  const word = long.slice(0, start).split(" ").at(-1) + long.slice(start).split(" ")[0];
  return !differing || (word.length >= 7 && long.length - start - end === 1 && !/\d/.test(differing));
}

// Each thing that was typed, from its first day to its last. One that is used now and then, or
// spelled in several ways, is still one.
function periods(days) {
  const things = [];
  days.forEach(({ typed }, index) => {
    for (const name of typed.split(/[+&;]|,(?!\d)| (?:and|und|y) /i).map((each) => each.trim())) {
      const key = plain(name);
      if (!key) continue;
      let thing = things.findLast((each) => isSame(each.key, key));
      if (!thing) {
        thing = { key, name, uses: [] };
        things.push(thing);
      }
      // The fullest spelling stands for it, so that a short one cannot join two doses.
      if (key.length > thing.key.length + 1) Object.assign(thing, { key, name });
      thing.uses.push(index);
    }
  });
  return things.flatMap(({ key, name, uses }) => {
    const runs = [];
    for (const index of uses) {
      const gap = index - runs.at(-1)?.last - 1;
      if (gap < rules.stoppedAfter) Object.assign(runs.at(-1), { last: index, gap: Math.max(gap, runs.at(-1).gap) });
      else runs.push({ first: index, last: index, gap: 0 });
    }
    return runs.map(({ first, last, gap }) => ({
      id: `${days[first].date} ${key}`,
      name,
      start: days[first].date,
      // It goes on if it has been missing for no longer than it was before.
      stop: days.length - 1 - last > gap ? days[last].date : null,
      guessed: true,
    }));
  });
}
