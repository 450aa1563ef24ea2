import assert from "node:assert/strict";
import test from "node:test";
import "./page.js";

const { average, look, WHOLE } = await import("reducing");

test("each pixel is the rounded mean of its square", () => {
  const [width, height] = [24, 16];
  const rgba = Uint8Array.from({ length: 4 * width * height }, (_, index) => (index * index * 31) % 251);
  for (const factor of [1, 2, 4, 8]) {
    const means = new Uint8Array((3 * width * height) / factor ** 2);
    const sums = new Array(means.length).fill(0);
    rgba.forEach((value, index) => {
      const [x, y] = [(index >> 2) % width, (index >> 2) / width].map((place) => Math.floor(place / factor));
      if (index % 4 < 3) sums[3 * ((y * width) / factor + x) + (index % 4)] += value;
    });
    average(rgba, width, factor, means);
    assert.deepEqual(
      [...means],
      sums.map((sum) => Math.round(sum / factor ** 2)),
    );
  }
});

const FACE = [0.2, 0.2, 0.4, 0.4];

async function asked(width, ...answers) {
  const views = [];
  await look({ width, height: 100 }, (...view) => answers[views.push(view) - 1]);
  return views.map(([reduction, part]) => `${part[0] ? "face" : "whole"}/${reduction}`).join(" ");
}

test("it looks closer only where that gains something", async () => {
  const [large, small, none] = [
    [...FACE, 1, 1],
    [...FACE, 8, 1],
    [...WHOLE, 1024, 4],
  ].map((closer_look) => ({ closer_look }));
  assert.equal(await asked(1920, {}), "whole/1");
  assert.equal(await asked(4000, large), "whole/4");
  assert.equal(await asked(4000, small, small), "whole/4 face/1");
  assert.equal(await asked(8000, none, small, small), "whole/8 whole/4 face/1");
  assert.equal(await asked(4000, { ...none, rough: true }), "whole/4");
  assert.equal(await asked(1921, { ...large, rough: true }, { ...large, rough: true }), "whole/2 face/2");
});
