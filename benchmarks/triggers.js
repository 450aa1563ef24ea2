// How often the diary's findings are right, in simulated diaries. It prints rows of JSON: what was
// counted, in how many diaries, and of how many.
import { everFirm, seeded, seen, simulated } from "../tests/scripts/simulated.js";

const [total, seed] = process.argv.slice(2).map(Number);
const random = seeded(seed);
const diaries = (kind, length) => Array.from({ length: total }, () => simulated(random, kind, length));
const say = (name, list, holds) => console.log(JSON.stringify([name, list.filter(holds).length, total]));

for (const [name, kind] of Object.entries({
  "3 triggers": { count: 3 },
  "15 triggers": { count: 15 },
  "15 triggers in spells, flares of up to 7 days": { count: 15, spells: true, longest: 7 },
  "15 triggers, with seasons": { count: 15, seasons: true },
})) {
  const all = diaries(kind, 364);
  say(`chance, ${name}: ever firm in a year`, all, everFirm);
  say(`chance, ${name}: any finding at 6 weeks`, all, (days) => seen(days, 6).length);
}

for (const [name, kind] of Object.entries({
  "a flare 85% of the time": { planted: 0.85 },
  "the same, a day later": { planted: 0.85, delay: 1 },
  "a flare half of the time": { planted: 0.5 },
  "mild skin 85% of the time": { planted: 0.85, level: 1 },
})) {
  const all = diaries(kind, 84);
  for (const weeks of [6, 12]) {
    const found = all.map((days) => seen(days, weeks).find(({ id }) => id === "trigger 0"));
    say(`${name}, ${weeks} weeks: firm`, found, (finding) => finding?.firm);
    say(`${name}, ${weeks} weeks: firm or worth watching`, found, Boolean);
  }
}
