/** Loads data and workers in the only way that file:// allows: as classic scripts. */
import { boot } from "./boot";
import { unpack } from "./bytes";

const arrived = new Map<string, string>();
Object.assign(window, {
  likeliestPacked: (name: string, holder: () => void) => arrived.set(name, String(holder).split("*")[1]),
});

export const assetUrl = (name: string, folder = boot.assets): string =>
  new URL(folder + name, location.href).href;

/** Ends when the script has run, or has failed to come. */
export const runScript = (file: string, folder?: string): Promise<void> =>
  new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = assetUrl(file, folder);
    script.onload = script.onerror = () => resolve(script.remove());
    document.head.append(script);
  });

/** The gzipped bytes, in base64, of what Python's `packed(name, ...)` wrote. Cheap to post to a worker. */
export async function loadPacked(name: string, folder?: string): Promise<string> {
  await runScript(`${name}.packed.js`, folder);
  const base64 = arrived.get(name);
  arrived.delete(name);
  if (base64 === undefined) throw new Error(`${name} could not be loaded`);
  return base64;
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
