// Brings a new outcome into view, once.
if (window.rosaceaRevealed !== NUMBER) {
  window.rosaceaRevealed = NUMBER;
  requestAnimationFrame(() => {
    const card = document.querySelector("[data-outcome]");
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "nearest" });
  });
}
