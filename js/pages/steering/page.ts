import { labels } from "../../shell/labels";

export const t = labels<typeof import("../../../site/labels/en/steering.json")>("steering");
