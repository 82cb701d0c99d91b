import { boot } from "./boot";

export type Values = Record<string, string | number>;

/** Reads one label file. Give it the English file's type, and tsc refuses a key that is not there. */
export function labels<File>(topic: string) {
  return (key: keyof File & string, values: Values = {}): string => {
    const text = boot.labels[topic]?.[key];
    if (text === undefined) throw new Error(`There is no label ${topic}.${key}`);
    return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  };
}

export const shell = labels<typeof import("../../site/labels/en/shell.json")>("shell");
