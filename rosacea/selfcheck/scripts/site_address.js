// Runs first, inside a site's page. Some hosts serve a folder with no slash after its name, and
// the page's files would then be looked for one folder up.
if (location.protocol !== "file:" && !/(\/|\/index|\.html?)$/.test(location.pathname)) {
  history.replaceState(history.state, "", `${location.pathname}/${location.search}${location.hash}`);
}
window.rosaceaAllowed = true;
addEventListener("securitypolicyviolation", ({ disposition }) => {
  if (disposition === "enforce") window.rosaceaAllowed = false;
});
