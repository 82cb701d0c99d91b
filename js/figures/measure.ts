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
    // A slide that is being fitted cannot wait for the next frame.
    const measure = () => box.current?.clientWidth && setWidth(box.current.clientWidth);
    addEventListener("measure", measure);
    return () => {
      observer.disconnect();
      removeEventListener("measure", measure);
    };
  }, []);
  return [box, width];
}

const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
const family = getComputedStyle(document.documentElement).getPropertyValue("--sans");
const widths = new Map<string, number>();

/** In the figures' type, without forcing a layout. Digits count alike, so a changing number moves nothing. */
export function textWidth(text: string, size = 14, weight = 400): number {
  const sample = text.slice(0, 200).replace(/\d/g, "0");
  const key = `${weight} ${sample}`;
  if (!widths.has(key)) {
    pen.font = `${weight} 100px ${family}`;
    widths.set(key, pen.measureText(sample).width / 100);
  }
  return Math.ceil(size * (widths.get(key) as number));
}

export function clip(text: string, width: number, size = 14, weight = 400): string {
  if (textWidth(text, size, weight) <= width) return text;
  const characters = [...text.slice(0, 200)];
  while (characters.length > 1 && textWidth(`${characters.join("")}…`, size, weight) > width)
    characters.pop();
  return `${characters.join("")}…`;
}
