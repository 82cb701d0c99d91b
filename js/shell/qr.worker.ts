/** A worker, so that only a page that shows a QR code loads the encoder. */
import { encode } from "uqr";
import { serve } from "./worker";

serve({
  encode(link: string) {
    const { size, data } = encode(link, { border: 4 });
    const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
    return { size, outline: squares.join("") };
  },
});
