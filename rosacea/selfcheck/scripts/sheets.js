// Saves or shares a sheet for a doctor, as it stands on the page. Printing is left to the style.
export const canShare = Boolean(navigator.canShare?.({ files: [new File([""], "a.html", { type: "text/html" })] }));

export function asFile(sheet) {
  const page = document.implementation.createHTMLDocument(sheet.querySelector("h2").textContent);
  const meta = (attributes) => Object.assign(page.createElement("meta"), attributes);
  page.documentElement.lang = document.documentElement.lang;
  page.head.append(
    meta({ name: "viewport", content: "width=device-width" }),
    document.querySelector("style").cloneNode(true),
  );
  page.body.className = "rc";
  page.body.append(sheet.cloneNode(true));
  for (const template of page.querySelectorAll("template")) template.remove();
  return new File([`\ufeff<!doctype html>${page.documentElement.outerHTML}`], sheet.dataset.file, {
    type: "text/html",
  });
}

export function save(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

export function share(file) {
  navigator.share({ files: [file] }).catch((error) => error.name === "AbortError" || save(file));
}
