// Reduces a photo as the command line does. Each browser scales a picture in its own way, and on
// grainy skin that changes outcomes, so the averaging is done here.
import { settings } from "settings";

export const WHOLE = [0, 0, 1, 1];

// The smallest power of two that brings the photo within the side that the model takes.
export function firstReduction({ width, height }) {
  return 2 ** Math.ceil(Math.log2(Math.max(width, height, settings.maxSide) / settings.maxSide));
}

// Writes the mean of each square of `factor` by `factor` RGBA pixels into `means`, as RGB.
export function average(rgba, width, factor, means) {
  const pixels = new Uint32Array(rgba.buffer);
  const count = factor * factor;
  for (let to = 0, row = 0; to < means.length; row += factor * width) {
    for (let corner = row; corner < row + width; corner += factor) {
      let red = count >> 1;
      let green = red;
      let blue = red;
      for (let line = corner; line < corner + factor * width; line += width) {
        for (let at = line; at < line + factor; at++) {
          red += pixels[at] & 255;
          green += (pixels[at] >> 8) & 255;
          blue += (pixels[at] >> 16) & 255;
        }
      }
      means[to++] = red / count;
      means[to++] = green / count;
      means[to++] = blue / count;
    }
  }
}

// Asks about the whole photo, reduced, and again about finer pixels where the answer's
// `closer_look` wants them. An answer that is `rough` came from a much compressed copy, so the
// face alone is asked about next.
export async function look(size, ask) {
  let part = WHOLE;
  let reduction = firstReduction(size);
  for (;;) {
    const answer = await ask(reduction, part);
    const [left, top, right, bottom, zoom, least] = answer.closer_look ?? [...WHOLE, 1, 1];
    const wanted = [left, top, right, bottom];
    const finer = Math.min(Math.max(reduction / zoom, least), reduction);
    const gains = finer < reduction || (answer.rough && String(wanted) !== String(WHOLE));
    if (String(part) !== String(WHOLE) || !gains) return answer;
    [reduction, part] = [finer, wanted];
  }
}
