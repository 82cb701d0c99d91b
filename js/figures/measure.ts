import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The width of a box, so that a chart is laid out for its screen and its type keeps its size. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(Math.min(640, innerWidth - 32));
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry.contentRect.width > 0) setWidth(Math.round(entry.contentRect.width));
    });
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);
  return [box, width];
}

/** An estimate that needs no layout: CJK characters are square, and others a little over half. */
export const textWidth = (text: string, size = 14): number =>
  [...text].reduce((sum, character) => sum + (character >= "\u2e80" ? 1 : 0.6), 0) * size;

export function clip(text: string, width: number, size = 14): string {
  if (textWidth(text, size) <= width) return text;
  const characters = [...text].slice(0, Math.max(1, Math.floor(width / (0.6 * size))));
  while (characters.length > 1 && textWidth(`${characters.join("")}…`, size) > width) characters.pop();
  return `${characters.join("")}…`;
}
