// Prints or saves the summary from the page itself, so that it never has an address on a server.
if (!window.rosaceaSummary) {
  window.rosaceaSummary = true;
  document.addEventListener("click", (event) => {
    const action = event.target.closest("[data-summary]")?.dataset.summary;
    if (!action) return;
    const copy = document.querySelector("details .summary").cloneNode(true);
    for (const unused of copy.querySelectorAll("[hidden]")) unused.remove();
    copy.querySelector("[data-slot=date]").textContent = new Date().toLocaleDateString();

    if (action === "print") {
      document.querySelector(".printout")?.remove();
      const sheet = Object.assign(document.createElement("div"), { className: "printout" });
      sheet.append(copy);
      document.body.append(sheet);
      addEventListener("afterprint", () => sheet.remove(), { once: true });
      print();
      return;
    }
    const page = document.implementation.createHTMLDocument(copy.querySelector("h3").textContent);
    page.documentElement.lang = "en";
    page.body.style.fontFamily = "system-ui, sans-serif";
    const styles = [...document.querySelectorAll("style")].filter((s) => s.textContent.includes(".rc.summary"));
    const viewport = Object.assign(page.createElement("meta"), { name: "viewport", content: "width=device-width" });
    page.head.append(viewport, styles[0].cloneNode(true));
    page.body.append(copy);
    const text = `\ufeff${new XMLSerializer().serializeToString(page.doctype)}${page.documentElement.outerHTML}`;
    const href = URL.createObjectURL(new Blob([text], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: "rosacea-summary.html" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10000);
  });
}
