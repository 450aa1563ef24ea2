// Turns the diary's entries into the facts and values that its markup is drawn from.
import { between, shifted, spoken } from "days";
import { settings } from "settings";
import { isFlare, patterns } from "triggers";

const rules = settings.diary;
const prefixed = (prefix, values) =>
  Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [`${prefix}-${name}`, value]));
export const dated = (day) => ({ day, date: spoken(day) });
export const lastPhoto = (entries, before) => entries.findLast(({ date, photo }) => photo && date < before)?.photo;

export function ofEntry({ skin, eyes, triggers, treatment, photo }) {
  const met = triggers.map((name) => `met-${name}`);
  return {
    facts: [`skin:${skin}`, `eyes:${eyes}`, ...met, photo && "photo"],
    values: { skin, eyes, treatment, ...Object.fromEntries(met.map((name) => [name, true])) },
  };
}

export function ofForm(entry, entries) {
  const { facts, values } = ofEntry(entry);
  const ghost = lastPhoto(entries, entry.date);
  return {
    facts: [...facts, ghost && "ghost"],
    values: {
      ...values,
      date: entry.date,
      ...prefixed("own", entry.photo),
      ...prefixed("frame", entry.photo?.frame),
      ...prefixed("ghost", ghost),
    },
  };
}

// The days on which the treatment is another than at the entry before.
function treatmentStarts(entries) {
  const plain = (entry) => entry?.treatment.trim().toLowerCase();
  return entries.filter((entry, index) => plain(entry) && plain(entry) !== plain(entries[index - 1]));
}

function chart(entries, last, length, mostStarts) {
  const first = shifted(last, 1 - length);
  const inside = ({ date }) => first <= date && date <= last;
  const shown = entries.filter(inside);
  const every = treatmentStarts(entries);
  // A treatment that began earlier and still goes on is listed too.
  const ongoing = every.findLast(({ date }) => date < first);
  const starts = [
    ...(ongoing && shown[0]?.treatment && !every.includes(shown[0]) ? [ongoing] : []),
    ...every.filter(inside),
  ].slice(-mostStarts);
  const days = Array.from({ length }, (_, index) => {
    const day = shifted(first, index);
    const entry = shown.find(({ date }) => date === day);
    const start = starts.indexOf(entry) + 1;
    return {
      facts: [entry && "noted", entry?.eyes && "sore", start && "start", index % 7 === 0 && "week"],
      values: {
        start,
        date: spoken(day, "short"),
        level: entry && { skin: entry.skin, flare: Number(isFlare(entry)) },
      },
    };
  });
  return {
    days,
    shown,
    starts: starts.map(({ date, treatment }, index) => ({ values: { number: index + 1, ...dated(date), treatment } })),
    from: spoken(first),
    to: spoken(last),
    noted: shown.length,
    flares: shown.filter(isFlare).length,
    sore: shown.filter(({ eyes }) => eyes).length,
  };
}

// The last day of each chart, latest first. A break in the diary gives no empty charts.
function chartEnds(entries) {
  const ends = [];
  for (const { date } of entries.toReversed()) {
    if (!ends.length || between(date, ends.at(-1)) >= rules.chartDays) ends.push(date);
  }
  return ends;
}

// `page` counts charts back from the latest. `first` and `second` are the days of two photos.
export function ofEntries(entries, { page, first, second }) {
  if (!entries.length) return { facts: [], values: {}, pages: 1 };
  const ends = chartEnds(entries);
  const pages = ends.length;
  const onScreen = chart(entries, ends[page] ?? ends.at(-1), rules.chartDays, rules.chartDays);
  const span = between(entries[0].date, entries.at(-1).date) + 1;
  const sheetDays = Math.min(Math.max(7 * Math.ceil(span / 7), rules.chartDays), rules.sheetDays);
  const facts = ["entries", pages > 1 && "pages"];
  const values = {
    ...prefixed("chart", onScreen),
    ...prefixed("sheet", chart(entries, entries.at(-1).date, sheetDays, rules.sheetTreatments)),
    entries: onScreen.shown
      .toReversed()
      .map((entry) => ({ facts: ofEntry(entry).facts, values: { ...dated(entry.date), treatment: entry.treatment } })),
  };
  for (const { name, enough, found, ...sides } of patterns(entries)) {
    facts.push(enough && `enough:${name}`, found && "found", found && `${found.pattern}:${name}`);
    for (const [side, counts] of Object.entries({ ...sides, found }))
      Object.assign(values, prefixed(`${name}-${side}`, counts));
  }

  const photos = entries.filter(({ photo }) => photo);
  if (photos.length) {
    facts.push("photos");
    values.photos = photos.map(({ date }) => ({ values: dated(date) }));
    for (const [name, wanted, otherwise] of [
      ["first", first, photos[0]],
      ["second", second, photos.at(-1)],
    ]) {
      const { date, photo } = photos.find((each) => each.date === wanted) ?? otherwise;
      Object.assign(values, { [name]: date }, prefixed(name, { ...photo, ...dated(date) }));
    }
  }
  return { facts, values, pages };
}
