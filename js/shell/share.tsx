import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Choice, CopyField, Toggle } from "../figures/controls";
import { startWorker } from "./assets";
import { boot } from "./boot";
import { shell } from "./labels";
import { currentHash } from "./link";
import { answerKeys, showControls } from "./view";
import { WorkerClient } from "./worker";

/** A denser code than this cannot be read from the back of a room. */
const LONGEST_QR = 1200;
const LOCAL_HOST = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/;

const ANSWERS = {
  answersAsNow: () => ({}),
  answersHidden: () => Object.fromEntries(answerKeys.map((key) => [key, null])),
  answersShown: () => ({ reveal: "1", open: null }),
};

function whyNoQrCode(link: string): string | undefined {
  const hosted =
    boot.baseUrl || (location.protocol.startsWith("http") && !LOCAL_HOST.test(location.hostname));
  if (!hosted) return shell("qrLocal");
  return link.length > LONGEST_QR ? shell("qrLong", { length: link.length, limit: LONGEST_QR }) : undefined;
}

function QrCode({ link }: { link: string }) {
  const code = useSignal<{ size: number; outline: string } | "failed" | null>(null);
  useEffect(() => {
    const worker = new WorkerClient(startWorker("qr"));
    const encoded = worker.call<typeof code.value>(["encode", link]).catch(() => "failed" as const);
    encoded.then((made) => (code.value = made)).finally(() => worker.end());
  }, []);
  if (code.value === "failed") return <p class="problem">{shell("figureFailed")}</p>;
  if (!code.value) return <div class="qr" />;
  const { size, outline } = code.value;
  return (
    <svg
      class="qr"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label={shell("qr")}
      shape-rendering="crispEdges"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={outline} fill="#000" />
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
      {whyNoQrCode(link) ? <p class="hint">{whyNoQrCode(link)}</p> : <QrCode key={link} link={link} />}
      {children}
    </>
  );
}
