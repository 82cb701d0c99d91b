/** The figures that are tables. The build has worded their cells. */
import type { ComponentChildren } from "preact";
import { DataTable, Figure } from "../../figures/figure";
import type { ExportedSettings, Sheet } from "../../figures/sheet";
import { PickWorld } from "./parts";
import { stored, t, world } from "./results";

interface Props {
  name: string;
  title: string;
  sheet: Sheet;
  caption: string;
  settings: ExportedSettings;
  controls?: ComponentChildren;
}

function Tabled({ sheet, settings, ...frame }: Props) {
  return (
    <Figure {...frame} source="stored" data={() => sheet} settings={() => settings}>
      <DataTable sheet={sheet} label={frame.title} prose />
    </Figure>
  );
}

export const Summary = () => (
  <Tabled
    name="summary"
    title={t("summaryTitle", { world: t(world.value) })}
    sheet={stored.summary[world.value]}
    caption={t("summaryCaption")}
    settings={{ world: world.value }}
    controls={<PickWorld />}
  />
);

export const BertVariants = () => (
  <Tabled
    name="bert-table"
    title={t("bertTitle")}
    sheet={stored.bertVariants}
    caption={t("bertCaption")}
    settings={{ world: "course" }}
  />
);

export const T5Variants = () => (
  <Tabled
    name="t5-table"
    title={t("variantsTitle")}
    sheet={stored.t5Variants}
    caption={t("variantsCaption")}
    settings={{ world: "course" }}
  />
);

export const claimsAbout = (topic: keyof typeof stored.claims) => () => (
  <Tabled
    name={`claims-${topic}`}
    title={t(`claimsTitle_${topic}`)}
    sheet={stored.claims[topic]}
    caption={t("claimsCaption")}
    settings={{ world: "course" }}
  />
);
