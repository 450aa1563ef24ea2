// Between files, canvases and arrays of pixels. The browser turns a photo upright and into sRGB.
import { average } from "reducing";

// The pixels that are read at once. A phone refuses a canvas as large as its own photos.
const STRIP = 2 ** 20;

export function surface(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "medium";
  return context;
}

// A JPEG's data address, no longer than this side.
export function preview(bitmap, side) {
  const scale = Math.min(side / Math.max(bitmap.width, bitmap.height), 1);
  const size = [bitmap.width, bitmap.height].map((length) => Math.ceil(length * scale));
  const context = surface(...size);
  context.drawImage(bitmap, 0, 0, ...size);
  return context.canvas.toDataURL("image/jpeg", 0.9);
}

// A part of the photo, reduced by a factor, as the model takes it.
export function pixels(bitmap, factor, [left, top, right, bottom]) {
  const [x, y] = [left * bitmap.width, top * bitmap.height].map(Math.floor);
  const spans = [right * bitmap.width - x, bottom * bitmap.height - y];
  const [width, height] = spans.map((side) => Math.floor(side / factor) || 1);
  const rows = Math.min(Math.ceil(STRIP / (width * factor ** 2)), height);
  const size = [width * factor, rows * factor];
  const context = surface(...size);
  const data = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row += rows) {
    context.fillRect(0, 0, ...size);
    context.drawImage(bitmap, -x, -y - row * factor);
    const means = data.subarray(3 * width * row, 3 * width * (row + rows));
    average(context.getImageData(0, 0, ...size).data, size[0], factor, means);
  }
  return { data, dims: [height, width, 3] };
}

function canvasOf({ data, dims: [height, width] }) {
  const image = new ImageData(width, height);
  for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 === 3 ? 255 : data[i - (i >> 2)];
  const context = surface(width, height);
  context.putImageData(image, 0, 0);
  return context.canvas;
}

export const picture = (pixels) => canvasOf(pixels).toDataURL("image/jpeg", 0.92);

// The best copy that fits in this many bytes, or else the smallest. A quality of 1 is a PNG, which
// loses nothing, and is tried only on few pixels.
export function compressed(pixels, room, qualities) {
  const canvas = canvasOf(pixels);
  let made;
  for (const quality of pixels.data.length < 2 * room ? [1, ...qualities] : qualities) {
    const type = quality === 1 ? "image/png" : "image/jpeg";
    made = { quality, copy: fileOf(canvas.toDataURL(type, quality)) };
    if (made.copy.size <= room) break;
  }
  return made;
}

export function bytes(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const out = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) out[i] = text.charCodeAt(i);
  return out;
}

export const fileOf = (address) => new Blob([bytes(address.split(",")[1])]);
