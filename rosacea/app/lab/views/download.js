// Saves a file that a job has made. The first line of the data is its name and its job.
export default function ({ data, setTriggerValue }) {
  const end = data.indexOf(10);
  const line = new TextDecoder().decode(data.subarray(0, end));
  if (window.rosaceaSaved !== line) {
    window.rosaceaSaved = line;
    const href = URL.createObjectURL(new Blob([data.subarray(end + 1)]));
    Object.assign(document.createElement("a"), { href, download: JSON.parse(line)[0] }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  setTriggerValue("saved", line);
}
