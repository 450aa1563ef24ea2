import assert from "node:assert/strict";
import test from "node:test";
import "./page.js";

const { shifted } = await import("days");
const { advice, aroundTreatment, isSteroid } = await import("diary_counts");
const { table } = await import("diary_exports");
const { upgraded } = await import("diary_upgrade");
const { moved } = await import("lining");

const day = (number) => shifted("2026-03-01", number - 1);
const repeated = (count, ...texts) => Array.from({ length: count }, (_, index) => texts[index % texts.length]);

function periods(typed) {
  const entries = typed.map((treatment, index) => ({
    date: day(index + 1),
    skin: 0,
    eyes: null,
    triggers: [],
    treatment,
    photo: null,
  }));
  const { days, treatments } = upgraded(entries.reverse());
  assert.deepEqual(
    days.map((each) => each.typed),
    typed,
  );
  return treatments.map(
    ({ name, start, stop }) => `${name} ${Number(start.slice(8))}-${stop ? Number(stop.slice(8)) : ""}`,
  );
}

for (const [typed, expected] of [
  [["Soolantra", "", "soolantra ", "SOOLANTRA.", "Solantra", "Sóolantra"], ["Soolantra 1-"]],
  [
    [...repeated(5, "Doxy 40 mg"), ...repeated(12, "Gel", "", "")],
    ["Doxy 40 mg 1-5", "Gel 6-"],
  ],
  [
    ["doxy", "Doxycycline 40 mg", "Doxycycline 100 mg"],
    ["Doxycycline 40 mg 1-2", "Doxycycline 100 mg 3-"],
  ],
  [
    ["Metro 0,75%", "Metro 0,75% + tablets", "tablets, metro 0,75%"],
    ["Metro 0,75% 1-", "tablets 2-"],
  ],
  [
    ["Cream A", "Cream B"],
    ["Cream A 1-1", "Cream B 2-"],
  ],
  [
    ["Gel", ...repeated(8, ""), "Gel"],
    ["Gel 1-1", "Gel 10-"],
  ],
]) {
  test(`typed treatments become ${expected}`, () => assert.deepEqual(periods(typed), expected));
}

// A digit is a day's skin, and p and d are calm days with eye pain and dry eyes.
const daysOf = (text) =>
  [...text].flatMap((sign, index) =>
    sign === " "
      ? []
      : { date: day(index + 1), skin: Number(sign) || 0, symptoms: { p: ["eye_pain"], d: ["dry_eyes"] }[sign] ?? [] },
  );

for (const [text, later, expected] of [
  ["0101", 0, []],
  ["00p", 1, ["eye_pain"]],
  ["00p", 2, ["past_eye_pain"]],
  ["00p", 90, []],
  ["3".repeat(10), 0, []],
  ["3".repeat(28), 3, ["bad_weeks"]],
  ["2 ".repeat(10), 0, ["bad_weeks"]],
  ["200".repeat(9), 0, []],
  ["3".repeat(28) + "0".repeat(20), 0, []],
  ["d0".repeat(7), 0, ["eyes"]],
]) {
  test(`advice for "${text}", ${later} days on`, () => {
    assert.deepEqual(advice(daysOf(text), [], day(text.length + later)), expected);
  });
}

test("a steroid cream gets advice while it is in use", () => {
  const cream = { name: "Hydrocortisone 1%", start: day(1), stop: null };
  const given = (changes) => advice([], [{ ...cream, ...changes }], day(9));
  assert.deepEqual([{}, { stop: day(8) }, { steroid: false }, { name: "Mine", steroid: true }].map(given), [
    ["steroid"],
    [],
    [],
    ["steroid"],
  ]);
  const names = ["Kortisoncreme", "betametasona", "Betamethasone", "non-steroidal gel", "Ivermectin"];
  assert.deepEqual(
    names.map((name) => isSteroid({ name })),
    [true, true, true, false, false],
  );
});

test("a treatment's days end at its stop", () => {
  assert.deepEqual(aroundTreatment(daysOf("23 10200333"), { start: day(5), stop: day(8) }), {
    before: { count: 2, total: 3 },
    since: { count: 1, total: 4 },
  });
});

test("the table keeps text as text, and leaves empty what was not asked", async () => {
  const noted = {
    date: day(1),
    skin: 2,
    symptoms: ["bumps"],
    triggers: ["own"],
    asked: ["burning", "sun"],
    typed: "",
    note: '=1+"a"\nb',
  };
  const triggers = [
    { id: "sun", name: "Sun" },
    { id: "own", name: "@home" },
    { id: "new", name: "New" },
  ];
  const [head, row] = (await table([noted], triggers, [{ name: "Gel", start: day(1) }]).text()).split("\r\n");
  assert.match(head, /"eye_pain","Sun","'@home","New","treatments"/);
  assert.equal(row, `"2026-03-01",2,,1,0,,,0,1,,"Gel",,"'=1+""a""\nb"`);
});

test("the photo stays under both fingers", () => {
  const [frame, tall] = [{ x: 0.4, y: 0.6, zoom: 2, turn: 10 }, 1.5];
  // Where a point of the photo shows, as diary.css places it.
  const shown =
    ({ x, y, zoom, turn }) =>
    ([across, down]) => {
      const [dx, dy, angle] = [(across - x) * zoom, (down - y) * zoom * tall, (turn * Math.PI) / 180];
      return [dx * Math.cos(angle) - dy * Math.sin(angle), dx * Math.sin(angle) + dy * Math.cos(angle)];
    };
  const held = [
    [0.3, 0.5],
    [0.5, 0.62],
  ];
  for (const after of [
    [[0.1, 0.2]],
    [
      [-0.3, -0.2],
      [0.3, 0.15],
    ],
  ]) {
    const points = held.slice(0, after.length);
    const now = points.map(shown(moved(frame, points.map(shown(frame)), after, tall)));
    assert.ok(now.flat().every((value, index) => Math.abs(value - after.flat()[index]) < 1e-9));
  }
});
