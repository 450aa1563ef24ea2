// Turns a photo and the answers into the facts and values that the markup is drawn from.
import { advise } from "advice";
import { written } from "language";
import { meanFaces, settings } from "settings";

const signed = (value) =>
  written(value, "NumberFormat", { signDisplay: "always", minimumFractionDigits: 3, maximumFractionDigits: 3 });
export const day = (time) => written(time, "DateTimeFormat", { dateStyle: "long" });

export function ofPhoto(photo) {
  const facts = [];
  const values = { ...meanFaces() };
  if (!photo) return { facts, values };
  facts.push("photo", `status:${photo.status}`, photo.picture && "picture");
  Object.assign(values, photo.pictures, { picture: photo.picture, progress: photo.progress ?? 0 });
  if (!photo.result) return { facts, values };

  const { outcome, reason, score, similarity, contributions } = photo.result;
  facts.push(`outcome:${outcome}`, reason && `reason:${reason}`);
  values.checked = day(photo.date);
  if (!similarity) return { facts, values };

  const likeness = settings.classes.map((name) => similarity[name]);
  const nearest = likeness.indexOf(Math.max(...likeness));
  const held = settings.held.includes(reason);
  const rash = nearest > 1 && !held;
  facts.push("judged", held && "held", rash && "rash", (rash || outcome !== "unclear") && `closest:${nearest}`);
  values.score = score;
  likeness.forEach((value, index) => {
    Object.assign(values, { [`likeness-${index}`]: value, [`similarity-${index}`]: signed(value) });
  });
  for (const [region, share] of Object.entries(contributions)) {
    Object.assign(values, { [`amount-${region}`]: share, [`share-${region}`]: signed(share) });
  }
  return { facts, values };
}

// The facts of the photo and the answers together, with the advice that follows from them.
// `noted` are answers that the diary gives.
export function ofVisit({ photo, earlier, answers, passed }, noted = []) {
  const shown = ofPhoto(photo);
  const told = Object.entries(answers).filter(([name]) => name !== "with_photo");
  const given = told.flatMap(([name, value]) =>
    typeof value === "string" && name !== "tried_other" ? [name, `${name}:${value}`] : [name],
  );
  given.push(...noted);
  const rules = advise(new Set([...shown.facts, ...given]));
  const groups = Object.keys(settings.groups).filter((group) =>
    settings.groups[group].some((name) => given.includes(name)),
  );
  const facts = [
    ...shown.facts,
    ...given,
    answers.with_photo && "with_photo",
    (told.length || passed.length) && "answers",
    advise(new Set(given))[0] !== "nothing" && "advised",
    ...groups.map((group) => `any:${group}`),
    ...passed.map((screen) => `passed:${screen}`),
    earlier && "earlier",
    settings.today.includes(rules[0]) && "today",
    `first:${rules[0]}`,
    ...rules.map((rule) => `rule:${rule}`),
  ];
  return { facts, values: { ...shown.values, ...answers, first: rules[0] } };
}
