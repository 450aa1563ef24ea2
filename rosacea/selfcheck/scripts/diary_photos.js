// A diary photo, and the frame that lines it up (see diary.css). None is ever sent to a server.
import { locate } from "judge";
import { fileOf, preview } from "pictures";
import { settings } from "settings";

const rules = settings.diary;

// Without a frame from the camera, the whole photo fills the box.
export async function photoOf(file, frame) {
  const bitmap = await createImageBitmap(file);
  const filling = { x: 0.5, y: 0.5, zoom: Math.max((4 / 3) * (bitmap.width / bitmap.height), 1), turn: 0 };
  const picture = preview(bitmap, rules.photoSide);
  bitmap.close();
  return { picture, frame: frame ?? filling };
}

// Null where the model finds no face.
export async function frameOfFace(picture) {
  const bitmap = await createImageBitmap(fileOf(picture));
  const { width, height } = bitmap;
  const points = await locate(bitmap, rules.landmarks).finally(() => bitmap.close());
  if (!points) return null;
  const [top, chin, left, right] = points.map(([x, y]) => ({ x: x * width, y: y * height }));
  const boxHeight = Math.hypot(chin.x - top.x, chin.y - top.y) / rules.faceShare;
  return {
    x: (top.x + chin.x) / 2 / width,
    y: (top.y + chin.y) / 2 / height,
    zoom: width / (0.75 * boxHeight),
    turn: (-Math.atan2(right.y - left.y, right.x - left.x) * 180) / Math.PI,
  };
}
