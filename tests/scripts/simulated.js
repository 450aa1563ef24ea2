// Made-up diaries, in which flares run on for days. The tests and the benchmark share them.
import "./page.js";

const { shifted } = await import("days");
const { patterns } = await import("triggers");
const DATES = Array.from({ length: 730 }, (_, day) => shifted("2026-01-01", day));

// A seeded source of numbers from 0 to 1 (Lehmer's generator).
export function seeded(seed) {
  let state = 1 + ((seed * 2654435761) % 2147483646);
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

// Each trigger comes on 15 to 35% of days, and a tenth of days are not noted. A flare starts on 7%
// of days, and 30% of other days are mild. Trigger 0 brings skin of `level` on a share `planted` of
// its days. With `spells`, a trigger mostly repeats the day before. With `seasons`, flares and
// triggers rise and fall together over the year.
export function simulated(
  random,
  { count = 8, planted = 0, level = 2, delay = 0, longest = 3, spells, seasons },
  length,
) {
  const asked = Array.from({ length: count }, (_, index) => `trigger ${index}`);
  const shares = asked.map(() => 0.15 + 0.2 * random());
  const phase = 2 * Math.PI * random();
  let met = asked.map(() => false);
  let left = 0;
  return DATES.slice(0, length).flatMap((date, day) => {
    const season = seasons ? 1 + 0.7 * Math.sin(phase + day / 58) : 1;
    const yesterday = met;
    met = met.map((was, index) => (spells && random() < 0.6 ? was : random() < shares[index] * season));
    const setOff = (delay ? yesterday : met)[0] && random() < planted;
    if (random() < 0.07 * season || (setOff && level === 2)) left = Math.max(left, Math.ceil(random() * longest));
    const skin = Math.max(2 * (left > 0) + (random() < 0.3), setOff ? level : 0);
    left = Math.max(left - 1, 0);
    return random() < 0.1 ? [] : { date, skin, asked, triggers: asked.filter((_, index) => met[index]) };
  });
}

// The findings that someone sees who looks after this many weeks.
export function seen(days, weeks) {
  const soFar = days.filter(({ date }) => date < DATES[7 * weeks]);
  return patterns(soFar, days[0].asked).flatMap(({ id, finding }) => (finding ? { id, ...finding } : []));
}

// Whether a year of looking every week ever shows a firm finding.
export function everFirm(days) {
  return Array.from({ length: 52 }).some((_, week) => seen(days, week + 1).some(({ firm }) => firm));
}
