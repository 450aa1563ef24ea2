// Starts the page, without waiting for the model, which may still be arriving.
import * as diary from "diary";
import { keepOffline } from "hosting";
import * as language from "language";
import { part } from "parts";
import * as selfcheck from "selfcheck";
import * as views from "views";
import { visit } from "visit";

const app = document.getElementById("app");
const actions = { ...selfcheck.actions, ...diary.actions };

function mount() {
  app.replaceChildren(language.content());
  app.querySelector("[data-view=model_card]").append(document.getElementById("model-card").content.cloneNode(true));
  views.show(visit.place);
  diary.redraw();
}

async function illustrate() {
  try {
    const sheet = new Blob([await part("signs")], { type: "image/webp" });
    app.style.setProperty("--signs", `url(${URL.createObjectURL(sheet)})`);
  } catch {
    addEventListener("online", illustrate, { once: true });
  }
}

illustrate();
selfcheck.start().then(keepOffline);
mount();
diary.start();

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  selfcheck.resume();
  // This closes a question that was left open.
  views.show();
  diary.start();
});

let acted = false;
app.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action], a[href^='#']:not([target])");
  // The second tap of a double tap would land on whatever the first one put there.
  if (event.detail > 1 && acted) return event.preventDefault();
  acted = control && control.dataset.action !== "turn_page";
  if (control?.dataset.action) actions[control.dataset.action](control);
  if (!control?.hash || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  views.go(control.hash.slice(1));
});
app.addEventListener("change", ({ target }) => {
  if (target.id !== "language") return;
  language.choose(target.value);
  mount();
  document.getElementById("language").focus();
});
