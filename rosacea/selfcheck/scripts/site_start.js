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

isAllowed().then(async (allowed) => {
  const workers = navigator.serviceWorker;
  if (allowed || !workers || workers.controller || history.state === "served anew") return;
  if (!(await workers.getRegistration())?.active) await workers.register("rosacea-offline.js?page");
  await workers.ready;
  history.replaceState("served anew", "");
  location.reload();
});
