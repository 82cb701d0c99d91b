import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { encode } from "uqr";
import { Choice, CopyField, Toggle } from "../figures/controls";
import { boot } from "./boot";
import { shell } from "./labels";
import { currentHash } from "./link";
import { answerKeys, showControls } from "./view";

/** A denser code than this cannot be read from the back of a room. */
const LONGEST_QR = 1200;
const LOCAL_HOST = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/;

const ANSWERS = {
  answersAsNow: () => ({}),
  answersHidden: () => Object.fromEntries(answerKeys.map((key) => [key, null])),
  answersShown: () => ({ reveal: "1", open: null }),
};

function QrCode({ link }: { link: string }) {
  const hosted =
    boot.baseUrl || (location.protocol.startsWith("http") && !LOCAL_HOST.test(location.hostname));
  if (!hosted) return <p class="hint">{shell("qrLocal")}</p>;
  if (link.length > LONGEST_QR)
    return <p class="hint">{shell("qrLong", { length: link.length, limit: LONGEST_QR })}</p>;
  const { size, data } = encode(link, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      class="qr"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label={shell("qr")}
      shape-rendering="crispEdges"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={squares.join("")} fill="#000" />
    </svg>
  );
}

export function Share({ children }: { children?: ComponentChildren }) {
  const answers = useSignal<keyof typeof ANSWERS>("answersAsNow");
  const hideControls = useSignal(!showControls.value);
  const address = boot.baseUrl
    ? `${boot.baseUrl}${boot.language}/${boot.page}.html`
    : location.href.split("#")[0];
  const link =
    address + currentHash({ ...ANSWERS[answers.value](), controls: hideControls.value ? "0" : null });
  return (
    <>
      <div class="row">
        <Choice
          label={shell("answers")}
          value={answers}
          options={(Object.keys(ANSWERS) as (keyof typeof ANSWERS)[]).map((key) => [key, shell(key)])}
        />
        <Toggle label={shell("hideControls")} value={hideControls} />
      </div>
      <CopyField id="share-link" label={shell("link")} text={link} />
      <QrCode link={link} />
      {children}
    </>
  );
}
