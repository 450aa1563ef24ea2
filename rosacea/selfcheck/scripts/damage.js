// Finds damage in a backup. Browsers draw most damaged JPEGs without complaint, so decoding one
// shows little.
const STEPS = Int32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 && 0xedb88320);
  return value;
});

// The CRC-32 of a text's UTF-8, going on from that of the text before it. The browser's own
// digests are missing over plain HTTP.
export function crc32(text, before = 0) {
  const data = new TextEncoder().encode(text);
  let sum = ~before;
  for (let i = 0; i < data.length; i++) sum = (sum >>> 8) ^ STEPS[(sum ^ data[i]) & 255];
  return ~sum >>> 0;
}

// Whether a JPEG's codes make up exactly the blocks that its size calls for (ITU-T T.81). Only the
// kind that a canvas writes is counted through: baseline, in one scan.
export function isWholeJpeg(data) {
  const word = (at) => data[at] * 256 + data[at + 1];
  // By a table's number, the symbol of each code, which is written with a 1 before it.
  const tables = [];
  let frame;
  let restart = 0;
  let at = 2;
  for (; word(at) !== 0xffda; at += 2 + word(at + 2)) {
    if (data[at] !== 0xff) return false;
    if (word(at) === 0xffc0) frame = at;
    if (word(at) === 0xffdd) restart = word(at + 4);
    for (let next = at + 4; word(at) === 0xffc4 && next < at + 2 + word(at + 2);) {
      const start = next;
      const table = new Int16Array(2 ** 17).fill(-1);
      tables[data[start]] = table;
      next += 17;
      for (let length = 1, code = 2; length <= 16; length++, code *= 2) {
        for (let count = data[start + length]; count > 0; count--) table[code++] = data[next++];
      }
    }
  }
  const count = data[at + 4];
  if (!frame || count !== data[frame + 9]) return word(data.length - 2) === 0xffd9;
  const colours = Array.from({ length: count }, (_, index) => {
    const [sampling, chosen] = [count > 1 ? data[frame + 11 + 3 * index] : 0x11, data[at + 6 + 2 * index]];
    return { wide: sampling >> 4, high: sampling & 15, first: tables[chosen >> 4], rest: tables[16 + (chosen & 15)] };
  });
  const along = (side, pixels) => Math.ceil(pixels / 8 / Math.max(...colours.map((colour) => colour[side])));
  const units = along("high", word(frame + 5)) * along("wide", word(frame + 7));
  const blocks = colours.flatMap((colour) => Array(colour.wide * colour.high).fill(colour));
  at += 2 + word(at + 2);

  let byte;
  let left = 0;
  function bit() {
    if (!left) {
      byte = data[at++];
      left = 8;
      if (at > data.length || (byte === 0xff && data[at++] !== 0)) throw new Error("cut");
    }
    return (byte >> --left) & 1;
  }
  function symbol(table) {
    let code = 1;
    while (table[code] < 0) code = 2 * code + bit();
    if (table[code] === undefined) throw new Error("no such code");
    for (let size = table[code] & 15; size > 0; size--) bit();
    return table[code];
  }
  try {
    for (let unit = 0; unit < units; unit++) {
      if (unit && restart && unit % restart === 0) {
        while (data[at] === 0xff) at++;
        if (data[at++] !== 0xd0 + ((unit / restart - 1) % 8)) return false;
        left = 0;
      }
      for (const { first, rest } of blocks) {
        symbol(first);
        for (let place = 1; place < 64;) {
          const run = symbol(rest);
          if (!run) break;
          place += (run >> 4) + 1;
          if (place > 64) return false;
        }
      }
    }
  } catch {
    return false;
  }
  // Only padding and markers may follow, with the end marker among them.
  const tail = data.subarray(at);
  return tail.includes(0xd9) && tail.every((each) => each === 0 || each === 0xff || each >> 4 === 0xd);
}
