/** What the page and the Python worker say to each other. Outputs are made in notebook/kernel.py. */

export const ASSETS = ["pyodide.asm.wasm", "python_stdlib.zip", "numpy.zip", "likeliest.zip"];

export type Request =
  | { kind: "start"; assets: Record<string, string> }
  /** Calls a function of the kernel, with texts for arguments. */
  | { kind: "call"; name: "run" | "decode_all" | "versions"; texts: string[] };

export type Reply =
  { kind: "output"; json: string } | { kind: "done"; json: string } | { kind: "crashed"; reason: string };
