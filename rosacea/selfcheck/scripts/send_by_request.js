// Sends a photo to api/check, and gives the reply's status and answer. A lost link is status 0.
import { settings } from "settings";

export function send(body, query, { report, signal }) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    // A proxy may take the whole body at once, and then pass it on slowly.
    const patience = settings.silenceSeconds + body.size / settings.upload.slowestBytesPerSecond;
    let silence;
    const alive = (status, progress) => {
      clearTimeout(silence);
      silence = setTimeout(() => request.abort(), patience * 1000);
      report(status, progress);
    };
    request.upload.onprogress = ({ loaded, total }) => alive("sending", loaded / total);
    request.upload.onload = () => alive("checking");
    request.onloadend = () => {
      clearTimeout(silence);
      resolve([request.status, request.response]);
    };
    signal.addEventListener("abort", () => request.abort());
    request.open("POST", `api/check?${query}`);
    request.responseType = "json";
    request.send(body);
    alive("sending", 0);
  });
}
