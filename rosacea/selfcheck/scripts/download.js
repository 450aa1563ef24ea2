// Fetches one of a page's large parts, whatever the host does. The service worker runs this too.
// For each address, what has arrived. A later call goes on from there.
const begun = new Map();

// A cache may hold a part that was cut short, or another file: the browser's, and then the host's.
export async function download(part, stallSeconds, arrived = () => {}) {
  for (const [query, cache] of [
    ["", "default"],
    ["", "reload"],
    [`?${Date.now()}`, "reload"],
  ]) {
    if (!begun.has(part.address)) begun.set(part.address, { blob: new Blob() });
    const sofar = begun.get(part.address);
    sofar.whole ??= toTheEnd(sofar, { ...part, query, cache, stallSeconds }, arrived).catch((error) => {
      sofar.whole = null;
      throw error;
    });
    await sofar.whole;
    if (await isRight(sofar.blob, part)) {
      arrived(part.size);
      return sofar.blob;
    }
    begun.delete(part.address);
  }
  throw new Error("cut_short");
}

// Gives up after two tries that get no further.
async function toTheEnd(sofar, asked, arrived) {
  for (let failures = 0, furthest = sofar.blob.size; failures < 2;) {
    try {
      return await goOn(sofar, asked, arrived);
    } catch {
      failures = sofar.blob.size > furthest ? 0 : failures + 1;
      furthest = Math.max(furthest, sofar.blob.size);
    }
  }
  throw new Error("no_link");
}

async function goOn(sofar, { address, query, cache, size, stallSeconds }, arrived) {
  const stop = new AbortController();
  let timer;
  const inTime = (promise) => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(), stallSeconds * 1000);
    return promise;
  };
  let chunks = [sofar.blob];
  let count = sofar.blob.size;
  try {
    const rest = count ? { headers: { Range: `bytes=${count}-` }, cache: "no-store" } : { cache };
    const reply = await inTime(fetch(address + query, { ...rest, signal: stop.signal }));
    if (reply.status >= 500 || reply.status === 429) throw new Error("busy");
    if (reply.status !== 206) [chunks, count] = [[], 0];
    const reader = reply.body.getReader();
    while (count <= size) {
      const { value } = await inTime(reader.read());
      if (!value) break;
      chunks.push(value);
      count += value.length;
      arrived(Math.min(count, size));
    }
  } finally {
    clearTimeout(timer);
    if (count > size) stop.abort();
    sofar.blob = new Blob(chunks);
  }
}

// A page that is not served over HTTPS has no digests.
async function isRight(blob, { size, sha256 }) {
  if (blob.size !== size || !sha256 || !crypto.subtle) return blob.size === size;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return btoa(String.fromCharCode(...digest)) === sha256;
}
