// Starts the page, without waiting for the model, which may still be arriving.
import * as diary from "diary";
import { keepOffline } from "hosting";
import * as language from "language";
import * as selfcheck from "selfcheck";
import * as views from "views";

const app = document.getElementById("app");
const actions = { ...selfcheck.actions, ...diary.actions };

function mount() {
  app.replaceChildren(language.content());
  app.querySelector("[data-view=model_card]").append(document.getElementById("model-card").content.cloneNode(true));
  app.querySelector("#example").append(app.querySelector(".comparison").cloneNode(true));
  views.show();
  selfcheck.render();
  diary.redraw();
}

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
app.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  // The second tap of a double tap would land on whatever the first one put there.
  if (button && (event.detail < 2 || button.dataset.action === "turn_page")) actions[button.dataset.action](button);
});
app.addEventListener("change", ({ target }) => {
  if (target.id !== "language") return;
  language.choose(target.value);
  mount();
  document.getElementById("language").focus();
});
