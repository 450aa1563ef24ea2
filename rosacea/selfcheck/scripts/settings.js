// The limits, names and tables that Python wrote into the page.
export const settings = JSON.parse(document.getElementById("settings").textContent);

// These follow the script in the page, so that the first screen need not wait for them.
export const meanFaces = () => document.getElementById("mean-faces")?.dataset;
