// The site's service worker. It keeps one whole export, which site.py lists above as EXPORT, with
// download.js. A newer one takes over only once all of it has arrived. The diary is stored elsewhere.
const { scope } = self.registration;
const PREFIX = `rosacea ${scope} `;
const CACHE = PREFIX + EXPORT.version;

// A host in the middle of an upload, or its cache, may have the page of another export.
async function ownPage() {
  for (const query of ["", `?${Date.now()}`]) {
    const reply = await fetch(`index.html${query}`, { cache: "no-cache", signal: AbortSignal.timeout(120_000) });
    const text = await reply.text();
    if (text.includes(EXPORT.version)) return new Response(text, { headers: withOwnSources(reply.headers) });
  }
  throw new Error("Another export's page");
}

// The page's own policy says where things may come from: from nowhere else. A host's would also
// forbid the model. The rest of the host's policy, such as who may frame the page, stays.
function withOwnSources(given) {
  const headers = new Headers(given);
  const policy = headers.get("Content-Security-Policy");
  if (policy) headers.set("Content-Security-Policy", policy.replace(/[\w-]+-src[^;,]*;?/gi, ""));
  return headers;
}

async function keepEverything() {
  const page = await ownPage();
  const cache = await caches.open(CACHE);
  // site_start.js needs the page at once. That page then asks for the rest.
  if (location.search !== "?page") {
    for (const part of EXPORT.parts) {
      const kept = await caches.match(part.address);
      await cache.put(part.address, kept ?? new Response(await download(part, EXPORT.stallSeconds)));
    }
    await Promise.allSettled(EXPORT.others.map((file) => keepIfThere(cache, file)));
  }
  await cache.put(scope, page);
  await self.skipWaiting();
}

// Hosts rewrite pages and pictures, so these have no digest. The check works without them.
async function keepIfThere(cache, file) {
  const reply = await fetch(file, { cache: "no-cache", signal: AbortSignal.timeout(30_000) });
  if (reply.ok) await cache.put(file, new Response(reply.body, reply));
}

async function dropOlder() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await self.clients.claim();
}

self.addEventListener("install", (event) => event.waitUntil(keepEverything()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
self.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0].replace(/index(\.html)?$/, "");
  const file = address.slice(scope.length);
  const kept = () => caches.match(address, { cacheName: CACHE, ignoreVary: true });
  if (address === scope || EXPORT.parts.some((part) => part.address === file)) {
    event.respondWith(kept().then((reply) => reply ?? fetch(event.request)));
  } else if (EXPORT.others.includes(file)) {
    event.respondWith(fetch(event.request).catch(kept));
  }
});
