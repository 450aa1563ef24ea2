// The site's service worker. It keeps one whole export, which site.py lists above as EXPORT.
// A newer one takes over only once all of it has arrived. The diary is stored elsewhere.
const { scope } = self.registration;
const PREFIX = `rosacea ${scope} `;
const CACHE = PREFIX + EXPORT.version;

async function keepEverything() {
  const page = await fetch(scope, { cache: "no-cache" });
  // A host in the middle of an upload may still have the page of another export.
  if (!(await page.clone().text()).includes(EXPORT.version)) throw new Error("Another export's page");
  const cache = await caches.open(CACHE);
  for (const [file, integrity] of Object.entries(EXPORT.files)) {
    const kept = integrity && (await caches.match(file));
    await (kept
      ? cache.put(file, kept)
      : cache.add(new Request(file, { integrity, cache: integrity ? "default" : "no-cache" })));
  }
  await cache.put(scope, new Response(page.body, page));
  await self.skipWaiting();
}

async function dropOlder() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await self.clients.claim();
}

self.addEventListener("install", (event) => event.waitUntil(keepEverything()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
self.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0].replace(/index\.html$/, "");
  if (address !== scope && !Object.hasOwn(EXPORT.files, address.slice(scope.length))) return;
  event.respondWith(
    caches.match(address, { cacheName: CACHE, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)),
  );
});
