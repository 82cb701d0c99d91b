/** Loads data and workers in the only way that file:// allows: as classic scripts. */
import { boot } from "./boot";
import { unpack } from "./bytes";

const arrived = new Map<string, string>();
Object.assign(window, {
  likeliestPacked: (name: string, holder: () => void) => arrived.set(name, String(holder).split("*")[1]),
});

export const assetUrl = (name: string, folder = boot.assets): string =>
  new URL(folder + name, location.href).href;

/** The gzipped bytes, in base64, of what Python's `packed(name, ...)` wrote. Cheap to post to a worker. */
export function loadPacked(name: string, folder?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = assetUrl(`${name}.packed.js`, folder);
    script.onload = script.onerror = () => {
      const base64 = arrived.get(name);
      arrived.delete(name);
      script.remove();
      if (base64 === undefined) reject(new Error(`${name} could not be loaded`));
      else resolve(base64);
    };
    document.head.append(script);
  });
}

const workerUrls = new Map<string, string>();

/** Starts the bundle of `NAME.worker.ts`. */
export async function startWorker(name: string, options?: WorkerOptions): Promise<Worker> {
  let url = workerUrls.get(name);
  if (!url) {
    const source = await unpack(await loadPacked(`${name}.worker`));
    url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    workerUrls.set(name, url);
  }
  return new Worker(url, options);
}
