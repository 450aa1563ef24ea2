// A file of its own, so that it runs even where the host's security policy forbids the page's
// scripts or the model. It then has the service worker serve the page, under the page's own policy.
async function isAllowed() {
  try {
    await WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
    new Worker(URL.createObjectURL(new Blob([], { type: "text/javascript" }))).terminate();
    await new Promise((resolve) => setTimeout(resolve, 200));
    return window.rosaceaAllowed;
  } catch {
    return false;
  }
}

async function serveAnew(folder) {
  const workers = navigator.serviceWorker;
  if (workers.controller || history.state === "served anew") return;
  const known = await workers.getRegistration(folder);
  const own =
    known?.active && known.scope === folder ? known : await workers.register(`${folder}rosacea-offline.js?page`);
  while (!own.active) await new Promise((resolve) => setTimeout(resolve, 50));
  history.replaceState("served anew", "", folder + location.search + location.hash);
  location.reload();
}

// The page may name this file twice: beside itself, and by the site's address.
window.rosaceaStarting ??= Promise.all([new URL(".", document.currentScript.src).href, isAllowed()])
  .then(([folder, allowed]) => allowed || serveAnew(folder))
  // Inside another site, a browser may allow no service worker.
  .catch(() => parent !== window && document.getElementById("own-tab")?.removeAttribute("hidden"));
