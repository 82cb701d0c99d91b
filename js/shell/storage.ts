/** The reader's work, kept in this browser, so that leaving a page loses nothing. */
import { signal } from "@preact/signals";
import { createStore, delMany, promisifyRequest, setMany } from "idb-keyval";

/** A later format gets a database of its own, and migrates this one. */
const store = createStore("likeliest-work-1", "work");

/** The browser is full, or keeps nothing for this site. */
export const storageFailed = signal(false);

async function guarded(write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch {
    storageFailed.value = true;
  }
}

export const keep = (items: [key: string, value: unknown][]) => guarded(() => setMany(items, store));
export const forget = (keys: string[]) => guarded(() => delMany(keys, store));

/** All that is kept under keys that start so, in the order of the keys. */
export async function recall<T>(prefix: string): Promise<[string, T][]> {
  const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  const read = async (from: IDBObjectStore) => {
    const [keys, values] = await Promise.all([
      promisifyRequest(from.getAllKeys(range)),
      promisifyRequest(from.getAll(range)),
    ]);
    return keys.map((key, i): [string, T] => [key as string, values[i]]);
  };
  try {
    return await store("readonly", read);
  } catch {
    return [];
  }
}

let made = 1e6;

/** Later keys sort later, and two tabs never make the same. */
export const newKey = (prefix: string): string => `${prefix}${Date.now()}.${++made}.${Math.random()}`;
