import assert from "node:assert/strict";
import test from "node:test";
import { everFirm, seeded, seen, simulated } from "./simulated.js";

const { chance, patterns } = await import("triggers");

function share(kind, length, holds, total = 100) {
  const random = seeded(2027);
  return Array.from({ length: total }, () => simulated(random, kind, length)).filter(holds).length / total;
}

test("a year of weekly looks at chance seldom gives a firm finding", () => {
  assert.ok(share({ count: 4, spells: true, longest: 7 }, 364, everFirm, 200) <= 0.05);
});

test("a planted trigger is named for what it does, mild days too", () => {
  for (const [kind, counted, delay] of [
    [{}, "flare", 0],
    [{ delay: 1 }, "flare", 1],
    [{ level: 1 }, "mild", 0],
  ]) {
    const isRight = (each) => each.id === "trigger 0" && each.counted === counted && each.delay === delay;
    assert.ok(share({ planted: 0.85, ...kind }, 84, (days) => seen(days, 12).some(isRight)) >= 0.75);
  }
});

test("the days before a trigger was added do not count as days without it", () => {
  const days = simulated(seeded(1), { count: 1 }, 100).map((day, index) =>
    index < 60 ? { ...day, skin: 0, asked: [], triggers: [] } : { ...day, skin: 2 },
  );
  const [found] = patterns(days, ["trigger 0"]);
  assert.equal(found.with.total + found.without.total, days.length - 60);
  assert.equal(found.finding, null);
});

test("the chance is that of trying every way to place the trigger", () => {
  const ones = (bits) => bits.toString(2).replaceAll("0", "").length;
  // Days, bad days, days with the trigger, and days with both.
  const tables = [
    [9, 4, 5, 3],
    [7, 3, 2, 2],
  ];
  const [first, second] = tables.map(([days, bad, met]) =>
    Array.from({ length: 2 ** days }, (_, bits) => bits).flatMap((bits) =>
      ones(bits) === met ? ones(bits % 2 ** bad) : [],
    ),
  );
  const sums = first.flatMap((a) => second.map((b) => (Math.sign(a + b - 5) + 1) / 2));
  const groups = tables.map(([days, bad, met, both]) => ({
    with: { count: both, total: met },
    without: { count: bad - both, total: days - met },
  }));
  assert.ok(Math.abs(chance(groups) - sums.reduce((a, b) => a + b) / sums.length) < 1e-12);
});
