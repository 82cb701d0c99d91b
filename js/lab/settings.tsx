/** The controls that the lab's figures share, and their settings as words and as a command. */
import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { seedFrom } from "../decoding/rng";
import { MAX_DRAWS } from "../decoding/sampling";
import { MAX_ROWS } from "../decoding/table";
import { Choice, More, NumberField, Select, Slider, TextField } from "../figures/controls";
import { whole } from "../figures/format";
import type { Settings } from "../figures/sheet";
import { type Bench, CONTROLS, type ControlName, HOTTEST, TRUNCATIONS, type Truncation } from "./bench";
import { data, t } from "./page";

export interface OnBench {
  bench: Bench;
}

const twentieths = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);
const RULES: Record<Truncation, { first: number; stops: number[] }> = {
  topK: { first: 2, stops: [1, 2, 3, 4, 5, 6, 8, 10, 20, 50, 100] },
  topP: { first: 0.7, stops: [...twentieths, 0.99] },
  minP: { first: 0.4, stops: [0.01, 0.02, ...twentieths, 1] },
  typicalP: { first: 0.5, stops: [...twentieths, 0.99] },
};

const isChanged = (bench: Bench, name: ControlName) => bench[name].value !== CONTROLS[name].initial;
export const activeRules = (bench: Bench): Truncation[] =>
  TRUNCATIONS.filter((rule) => isChanged(bench, rule));

export const SHAPING: ControlName[] = ["temperature", "scope", ...TRUNCATIONS];
export const SAMPLING: ControlName[] = [...SHAPING, "samples", "seed", "rng"];
const optionOf = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** For exports, under the command line's names. */
export function settingsOf(bench: Bench, names: ControlName[] = []): Settings {
  const used = names.filter((name) => isChanged(bench, name) || !(name in RULES));
  const values = used.map((name) => [optionOf(name), bench[name].value]);
  return { table: bench.tableName.value ?? t("yourTable"), ...Object.fromEntries(values) };
}

/** A seed goes in as the integer that it stands for, so the command holds no text that a shell could run. */
export function commandOf(bench: Bench, file: string): string {
  const changed = [...SAMPLING, "beam" as const, "lengthPenalty" as const].filter((name) =>
    isChanged(bench, name),
  );
  const value = (name: ControlName) => (name === "seed" ? seedFrom(bench.seed.value) : bench[name].value);
  return ["likeliest decode", file, ...changed.map((name) => `--${optionOf(name)} ${value(name)}`)].join(" ");
}

export const TemperatureSlider = ({ bench, id }: OnBench & { id?: string }) => (
  <Slider id={id} label={t("temperature")} value={bench.temperature} stops={data.stops} />
);

/** One rule at a time. `MoreSettings` can combine them. */
export function TruncationControl({ bench }: OnBench) {
  const rule = activeRules(bench).at(0) ?? ("none" as const);
  const chosen = {
    get value(): Truncation | "none" {
      return rule;
    },
    set value(wanted) {
      batch(() => {
        for (const name of TRUNCATIONS)
          bench[name].value = name === wanted ? RULES[name].first : CONTROLS[name].initial;
      });
    },
  };
  const options = (["none", ...TRUNCATIONS] as const).map((name) => [name, t(`rule.${name}`)] as const);
  return (
    <>
      <Select label={t("truncation")} value={chosen} options={options} />
      {rule !== "none" && <Slider label={t(`rule.${rule}`)} value={bench[rule]} stops={RULES[rule].stops} />}
    </>
  );
}

export function SampleSizes({ bench }: OnBench) {
  const sizes = [...new Set([1, 100, CONTROLS.samples.initial, 1e6, bench.samples.value])].sort(
    (a, b) => a - b,
  );
  return (
    <Choice label={t("samples")} value={bench.samples} options={sizes.map((size) => [size, whole(size)])} />
  );
}

export const MoreRow = ({ children }: { children: ComponentChildren }) => (
  <More summary={t("moreSettings")}>
    <div class="row">{children}</div>
  </More>
);

export const SeedFields = ({ bench }: OnBench) => (
  <>
    <TextField label={t("seed")} value={bench.seed} />
    <Select
      label={t("generator")}
      value={bench.rng}
      options={[
        ["lcg", t("lcg")],
        ["mt", t("mt")],
      ]}
    />
  </>
);

const ExactTemperature = ({ bench }: OnBench) => (
  <NumberField label={t("exactTemperature")} value={bench.temperature} min={0} max={HOTTEST} />
);

export const MoreSettings = ({ bench, sampled = false }: OnBench & { sampled?: boolean }) => (
  <MoreRow>
    <ExactTemperature bench={bench} />
    <Select
      label={t("scope")}
      value={bench.scope}
      options={[
        ["token", t("token")],
        ["sequence", t("sequenceScope")],
      ]}
    />
    {sampled && <NumberField label={t("samples")} value={bench.samples} min={0} max={MAX_DRAWS} whole />}
    {sampled && <SeedFields bench={bench} />}
    {TRUNCATIONS.map((rule) => (
      <NumberField
        key={rule}
        label={t("offAt", { rule: t(`rule.${rule}`), value: CONTROLS[rule].initial })}
        value={bench[rule]}
        min={0}
        max={rule === "topK" ? MAX_ROWS : 1}
        whole={rule === "topK"}
      />
    ))}
  </MoreRow>
);

/** What shapes q besides the slider, so that a folded setting never changes a figure unseen. */
export function shapingNote(bench: Bench): string {
  const rules = activeRules(bench).map((rule) => `${t(`rule.${rule}`)} ${bench[rule].value}`);
  const parts = [...(isChanged(bench, "scope") ? [t("sequenceScope")] : []), ...rules];
  return parts.length ? t("alsoApplied", { settings: parts.join(", ") }) : "";
}
