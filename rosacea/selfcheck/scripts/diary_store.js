// The diary in IndexedDB. The database exists only while the diary is on, and is opened afresh for
// each task, since a phone may drop a connection. A failure's message is "full" or "blocked".
import { upgraded } from "diary_upgrade";

const NAME = "rosacea diary";
// Each table, and the field that is its key. Photos are large, and so are read only one by one.
export const KEYS = { days: "date", photos: "date", triggers: "id", treatments: "id", marks: "id" };
const SMALL = ["days", "triggers", "treatments", "marks"];
const others = new BroadcastChannel(NAME);

export function onChangeElsewhere(listener) {
  others.onmessage = listener;
}

// Version 1 had one table, of entries that held their photos. It becomes the table of photos as
// it stands, so that this needs no room for a second copy of them.
function upgrade({ result: database, transaction }, oldVersion) {
  for (const name of oldVersion ? SMALL : Object.keys(KEYS)) database.createObjectStore(name, { keyPath: KEYS[name] });
  if (!oldVersion) return;
  const photos = Object.assign(transaction.objectStore("entries"), { name: "photos" });
  const entries = [];
  photos.openCursor().onsuccess = ({ target: { result: cursor } }) => {
    if (cursor) {
      const { photo, ...entry } = cursor.value;
      entries.push({ ...entry, photo: photo && { frame: photo.frame } });
      if (!photo) cursor.delete();
      return cursor.continue();
    }
    const { days, treatments } = upgraded(entries);
    for (const day of days) transaction.objectStore("days").put(day);
    for (const treatment of treatments) transaction.objectStore("treatments").put(treatment);
  };
}

// Gives null where there is no database and none is to be made.
function open(make) {
  return new Promise((resolve, reject) => {
    let missing = false;
    const request = indexedDB.open(NAME, 2);
    request.onupgradeneeded = ({ oldVersion }) => {
      missing = !oldVersion && !make;
      if (missing) request.transaction.abort();
      else upgrade(request, oldVersion);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => {
      event.preventDefault();
      if (missing) resolve(null);
      else reject(request.error);
    };
  });
}

// All of the work is done, or none of it. `work` gets the tables by name.
async function transact(mode, work, tries = 3) {
  let database;
  try {
    database = await open(mode === "readwrite");
    if (!database) return null;
    const transaction = database.transaction(Object.keys(KEYS), mode, { durability: "strict" });
    return await new Promise((resolve, reject) => {
      transaction.onabort = () => reject(transaction.error);
      try {
        const made = work((name) => transaction.objectStore(name));
        transaction.oncomplete = () => resolve(made);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  } catch (error) {
    if (error?.name === "QuotaExceededError") throw new Error("full");
    if (tries === 1) throw new Error("blocked");
    await new Promise((resolve) => setTimeout(resolve, 150));
    return transact(mode, work, tries - 1);
  } finally {
    database?.close();
  }
}

// Every table but the photos, each as a Map. Null if the diary is off.
export async function read() {
  const requests = await transact("readonly", (table) => SMALL.map((name) => [name, table(name).getAll()]));
  const keyed = ([name, { result }]) => [name, new Map(result.map((record) => [record[KEYS[name]], record]))];
  return requests && Object.fromEntries(requests.map(keyed));
}

export async function photo(date) {
  return (await transact("readonly", (table) => table("photos").get(date)))?.result?.photo;
}

const BLANK = {
  days: { skin: null, symptoms: [], triggers: [], asked: [], note: "", typed: "", frame: null, lined: false },
};

// An edit is [table, key, fields]. It sets only those fields, so that it spares what another tab
// has set. With null for fields, it deletes the record.
export const edited = (record, [name, key, fields]) =>
  fields && { [KEYS[name]]: key, ...BLANK[name], ...record, ...fields };

export async function write(edits) {
  await transact("readwrite", (table) => {
    // One after another, since two may be of one record.
    function from(index) {
      if (index === edits.length) return;
      const [name, key] = edits[index];
      table(name).get(key).onsuccess = ({ target }) => {
        const record = edited(target.result, edits[index]);
        if (record) table(name).put(record);
        else table(name).delete(key);
        from(index + 1);
      };
    }
    from(0);
  });
  others.postMessage(null);
}

export function erase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.deleteDatabase(NAME);
    request.onsuccess = () => resolve(others.postMessage("erased"));
    request.onerror = () => reject(new Error("blocked"));
  });
}
