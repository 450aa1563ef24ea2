// Takes the framed public page's photos to framing.py, and brings back what api/check would say.
window.rosaceaWaiting ??= new Map();
const waiting = window.rosaceaWaiting;

export default function ({ data, setTriggerValue }) {
  const [number, ...reply] = JSON.parse(new TextDecoder().decode(data)) ?? [];
  waiting.get(number)?.(reply);
  waiting.delete(number);

  window.rosaceaCheck = (photo, query) =>
    new Promise((resolve, reject) => {
      const [own, reader] = [Math.random(), new FileReader()];
      waiting.set(own, resolve);
      reader.onload = () => setTriggerValue("asked", [own, query, reader.result.split("base64,")[1] ?? ""]);
      reader.onerror = reject;
      reader.readAsDataURL(photo);
    });
}
