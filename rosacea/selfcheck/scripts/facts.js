// Turns a photo and the answers into the facts and values that the markup is drawn from.
import { settings } from "settings";

const signed = (value) => (value < 0 ? "" : "+") + value.toFixed(3);
export const day = (time) => new Date(time).toLocaleDateString(document.documentElement.lang, { dateStyle: "long" });

export function ofPhoto(photo) {
  const facts = [];
  const values = { ...settings.meanFaces };
  if (!photo) return { facts, values };
  facts.push("photo", `status:${photo.status}`, photo.picture && "picture");
  Object.assign(values, photo.pictures, { picture: photo.picture, progress: photo.progress ?? 0 });
  if (!photo.result) return { facts, values };

  const { outcome, reason, score, similarity, contributions } = photo.result;
  facts.push(`outcome:${outcome}`, reason && `reason:${reason}`);
  values.checked = day(photo.date);
  if (!similarity) return { facts, values };

  const [low, high] = settings.typical[outcome] ?? [];
  facts.push("judged", low <= score && score <= high && "typical", settings.held.includes(reason) && "held");
  facts.push(reason === "lookalike" && outcome === "unclear" && "rash");
  values.score = score;
  settings.classes.forEach((name, index) => {
    values[`similarity-${index}`] = signed(similarity[name]);
    if (similarity[name] >= Math.max(similarity.normal, similarity.rosacea)) facts.push(`nearest:${index}`);
  });
  for (const [region, share] of Object.entries(contributions)) values[`share-${region}`] = signed(share);
  return { facts, values };
}

// Python looked up the advice for every outcome and set of answers.
export function ofAnswers(answers, outcome) {
  const facts = Object.entries(answers).flatMap(([name, value]) => [name, `${name}:${value}`]);
  const row = settings.signs.reduce((sum, sign, bit) => sum + (facts.includes(sign) << bit), 0);
  const rules = settings.advice[settings.lookup[outcome ?? "none"][row]];
  return [
    ...facts,
    facts.some((fact) => !fact.startsWith("with_photo")) && "answers",
    `first:${rules[0]}`,
    ...rules.map((rule) => `rule:${rule}`),
  ];
}
