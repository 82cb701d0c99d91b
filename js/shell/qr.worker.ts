/** A worker, so that only a page that shows a QR code loads the encoder. */
import { encode } from "uqr";

addEventListener("message", ({ data: link }: MessageEvent<string>) => {
  const { size, data } = encode(link, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  postMessage({ size, outline: squares.join("") });
});
