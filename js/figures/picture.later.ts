/** Redraws a figure, charts and HTML alike, as one SVG that needs no style sheet. It loads when first wanted. */

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const LEFT_OUT = ".controls, .tools, .screen-only, .visually-hidden";
const FONT = ["font-family", "font-size", "font-weight", "font-style"];
const PAINT = [
  ...FONT,
  ...[
    "fill",
    "fill-opacity",
    "opacity",
    "display",
    "visibility",
    "paint-order",
    "text-anchor",
    "dominant-baseline",
  ],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
];

function make(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS(SVG, tag) as SVGElement;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

function styleOf(element: Element, properties: string[]): Record<string, string> {
  const style = getComputedStyle(element);
  const local = (value: string) => value.replace(/^url\(".*(#[^"]*)"\)/, "url($1)");
  return Object.fromEntries(properties.map((name) => [name, local(style.getPropertyValue(name))]));
}

const boxOf = ({ x, y, width, height }: DOMRect) => ({ x, y, width, height });

/** A line through a token says that it was dropped, and one under it that it was changed. */
function keepDecoration(from: Element, to: Element): void {
  const { textDecorationLine } = getComputedStyle(from);
  if (textDecorationLine !== "none") to.setAttribute("text-decoration", textDecorationLine);
}

function copyChart(chart: SVGSVGElement): SVGElement {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const originals = [chart, ...chart.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((element, i) => {
    for (const name of ["class", "style", "tabindex", "role"]) element.removeAttribute(name);
    for (const [name, value] of Object.entries(styleOf(originals[i], PAINT)))
      element.setAttribute(name, value);
    keepDecoration(originals[i], element);
  });
  const placed = { ...boxOf(chart.getBoundingClientRect()), overflow: "visible" };
  for (const [name, value] of Object.entries(placed)) copy.setAttribute(name, String(value));
  return copy;
}

function lettering(text: string, box: DOMRect, styled: Element): SVGElement {
  const place = { x: box.x, y: box.y + box.height / 2, "dominant-baseline": "central" };
  const element = make("text", { ...styleOf(styled, FONT), ...place, fill: getComputedStyle(styled).color });
  element.textContent = text;
  keepDecoration(styled, element);
  return element;
}

/** One piece of lettering for each line that the browser broke the text into. */
function copyText(node: Text): SVGElement[] {
  const lines: { text: string; box: DOMRect }[] = [];
  const range = new Range();
  let at = 0;
  for (const character of node.data) {
    range.setStart(node, at);
    at += character.length;
    range.setEnd(node, at);
    const box = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (box.width === 0) continue;
    if (line && Math.abs(line.box.y - box.y) < box.height / 2) line.text += character;
    else if (character.trim()) lines.push({ text: character, box });
  }
  return lines.map(({ text, box }) => lettering(text, box, node.parentElement as Element));
}

function copyBox(element: Element): SVGElement[] {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  const framed = style.borderTopWidth !== "0px" && style.borderLeftWidth !== "0px";
  const stroke = {
    stroke: style.borderBottomColor,
    "stroke-width": parseFloat(style.borderBottomWidth),
    ...(style.borderBottomStyle === "dashed" && { "stroke-dasharray": "3 3" }),
  };
  const shapes: SVGElement[] = [];
  if (framed || style.backgroundColor !== "rgba(0, 0, 0, 0)") {
    const rx = Math.min(parseFloat(style.borderTopLeftRadius), box.height / 2);
    shapes.push(make("rect", { ...boxOf(box), rx, fill: style.backgroundColor, ...(framed && stroke) }));
  }
  if (!framed && stroke["stroke-width"]) {
    shapes.push(make("path", { d: `M${box.left} ${box.bottom}H${box.right}`, ...stroke }));
  }
  return shapes;
}

function copy(node: Node): SVGElement[] {
  if (node instanceof Text) return copyText(node);
  if (!(node instanceof Element) || node.matches(LEFT_OUT) || getComputedStyle(node).display === "none")
    return [];
  if (node instanceof SVGSVGElement) return [copyChart(node)];
  if (node instanceof HTMLInputElement) return [lettering(node.value, node.getBoundingClientRect(), node)];
  const folded = node instanceof HTMLDetailsElement && !node.open;
  return folded ? [] : [...copyBox(node), ...[...node.childNodes].flatMap(copy)];
}

export interface Picture {
  svg: string;
  width: number;
  height: number;
}

/** Always on white, with `footnote` (the settings) underneath. */
function pictureOf(figure: HTMLElement, footnote: string): Picture {
  const root = document.documentElement;
  const theme = root.dataset.theme ?? "";
  const note = Object.assign(document.createElement("p"), { className: "hint", textContent: footnote });
  root.dataset.theme = "light";
  figure.classList.add("exporting");
  figure.append(note);
  try {
    const { x, y, height: inner } = figure.getBoundingClientRect();
    const [width, height] = [figure.scrollWidth, inner].map((length) => Math.ceil(length) + 2 * MARGIN);
    const drawing = make("g", { transform: `translate(${MARGIN - x} ${MARGIN - y})` });
    drawing.append(...[...figure.childNodes].flatMap(copy));
    const picture = make("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    picture.append(make("rect", { width, height, fill: "#fff" }), drawing);
    // XML cannot hold control characters, and a token can.
    const svg = new XMLSerializer()
      .serializeToString(picture)
      .replace(/[^\P{Cc}\t\n]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
    return { svg, width, height };
  } finally {
    note.remove();
    figure.classList.remove("exporting");
    root.dataset.theme = theme;
  }
}

async function asPng({ svg, width, height }: Picture): Promise<Blob> {
  const SCALE = 2;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * SCALE, height * SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

const likeliestPicture = { pictureOf, asPng };
export type Pictures = typeof likeliestPicture;
Object.assign(window, { likeliestPicture });
