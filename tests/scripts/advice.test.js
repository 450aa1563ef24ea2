import assert from "node:assert/strict";
import test from "node:test";
import { settings } from "./page.js";

const { ofPhoto, ofVisit } = await import("facts");

function photo(outcome, [normal, rosacea, lookalike], reason) {
  const result = { outcome, reason, similarity: { normal, rosacea, lookalike }, contributions: {} };
  return { status: "done", date: 0, result };
}

const PHOTOS = {
  none: null,
  refused: { status: "done", date: 0, result: { outcome: "unusable", reason: "no_face" } },
  normal: photo("resembles_normal", [0.2, -0.2, 0]),
  unclear: photo("unclear", [0.01, -0.01, 0]),
  rosacea: photo("resembles_rosacea", [-0.2, 0.2, 0]),
  rash: photo("unclear", [0.03, -0.03, 0.3], "lookalike"),
  "normal, nearest to a rash": photo("resembles_normal", [0.1, -0.1, 0.15]),
  "held, nearest to a rash": photo("unclear", [0.1, -0.1, 0.15], "even_redness"),
};

function rules(kind, told) {
  const answers = Object.fromEntries(told.map((each) => each.split(":")).map(([name, value]) => [name, value ?? true]));
  const { facts } = ofVisit({ photo: PHOTOS[kind], answers, passed: [] });
  return facts.filter((fact) => fact?.startsWith?.("rule:")).map((fact) => fact.slice(5));
}

for (const [kind, told, expected] of [
  ["none", "", "nothing"],
  ["refused", "", "nothing"],
  ["normal", "", "normal"],
  ["unclear", "", "unclear"],
  ["rosacea", "stinging", "photo"],
  ["rash", "", "rash"],
  ["normal, nearest to a rash", "", "rash"],
  ["held, nearest to a rash", "", "unclear"],
  ["rash", "redness since:weeks", "criteria"],
  ["normal", "redness", "criteria"],
  ["none", "thickened", "criteria"],
  ["none", "flushing stinging", "some_signs"],
  ["none", "flushing bumps", "criteria"],
  ["normal", "eyes", "eyes"],
  ["none", "eyes vessels", "criteria eyes"],
  ["normal", "redness joints eye_pain", "eye_pain joints criteria"],
  ["normal", "eye_red", "eye_red"],
  ["none", "since:years often:always tried_steroid", "steroid lasting constant"],
  ["normal", "since:months", "lasting"],
  ["normal", "since:weeks often:rarely", "recent comes_and_goes"],
  ["normal", "since:unsure bothers:not", "normal"],
  ["normal", "bothers:a_lot", "bothered"],
  ["none", "tried_acne tried_prescribed", "acne_products treated"],
]) {
  test(`photo: ${kind}; answers: ${told}`, () => {
    assert.deepEqual(rules(kind, told.split(" ").filter(Boolean)), expected.split(" "));
  });
}

test("red flags always come first, and a normal photo never overrules a symptom", () => {
  const { urgent, signs } = settings.groups;
  const all = [...urgent, ...signs];
  for (let row = 1; row < 2 ** all.length; row++) {
    const told = all.filter((_, bit) => (row >> bit) & 1);
    const flags = told.filter((name) => urgent.includes(name));
    for (const kind of ["none", "rosacea", "rash"]) assert.deepEqual(rules(kind, told).slice(0, flags.length), flags);
    assert.deepEqual(rules("normal", told), rules("none", told));
  }
});

test("an average is called closest only where the result says so too", () => {
  const closest = (kind) => ofPhoto(PHOTOS[kind]).facts.find((fact) => fact?.startsWith?.("closest:"));
  const kinds = ["normal", "rosacea", "rash", "normal, nearest to a rash", "unclear", "held, nearest to a rash"];
  assert.deepEqual(kinds.map(closest), ["closest:0", "closest:1", "closest:2", "closest:2", undefined, undefined]);
});
