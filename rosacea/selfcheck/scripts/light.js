// Measures the light on the face in the camera's view. Python sets the limits and the words.
import { surface } from "pictures";
import { settings } from "settings";

const SIDE = 48;
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

// `box` is the outline's left, top, width and height in the source's pixels.
export function hint(source, [left, top, width, height]) {
  const context = surface(SIDE, SIDE);
  context.drawImage(source, left, top, width, height, 0, 0, SIDE, SIDE);
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const face = [];
  const corners = [];
  for (let index = 0; index < SIDE * SIDE; index++) {
    const [x, y] = [index % SIDE, Math.floor(index / SIDE)].map((place) => (2 * place + 1) / SIDE - 1);
    const [red, green, blue] = data.subarray(4 * index, 4 * index + 3);
    const point = { x, green: green / 255, light: Math.max(red, green, blue) / 255 };
    if (Math.hypot(x, y) < 0.6) face.push(point);
    if (Math.hypot(x, y) > 1.15) corners.push(point);
  }
  const light = (points) => mean(points.map((point) => point.light));
  const sides = [light(face.filter(({ x }) => x < 0)), light(face.filter(({ x }) => x > 0))];
  const measures = {
    highlight: Math.max(...face.map((point) => point.light)),
    behind: light(corners),
    clipped: mean(face.map(({ green }) => Number(green > 0.95))),
    balance: Math.min(...sides) / Math.max(...sides, 0.01),
  };
  const applies = (ranges) =>
    Object.entries(ranges).every(([name, [low, high]]) => low <= measures[name] && measures[name] <= high);
  return settings.hints.find(([, ranges]) => applies(ranges))[0];
}
