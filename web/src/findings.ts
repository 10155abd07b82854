// The verdicts, and the findings by cause.

import { core } from "./core";
import { button, byId, element, fillList } from "./dom";
import { ask } from "./tasks";
import type { Cause, Finding, Overview, Spot } from "./types";

const CAUSES_AT_ONCE = 50;
const PLACES_AT_ONCE = 50;
const CAMPAIGNS_AT_ONCE = 8;

export interface Actions {
  goTo(spot: Spot): void;
  fix(findings: Finding[]): void;
}

function link(spot: Spot, actions: Actions) {
  const [line, column] = spot.range[0];
  return button(`${spot.file}:${line + 1}:${column + 1}`, () => actions.goTo(spot), "link");
}

/** Its content is made when it is first opened. */
function folded(title: string, fill: (body: HTMLElement) => void) {
  const details = element("details", "", element("summary", "", title));
  details.addEventListener("toggle", () => fill(details), { once: true });
  return details;
}

function fixButton(cause: Cause, actions: Actions) {
  const fixable = cause.filter(({ fix }) => fix !== null);
  if (fixable.length === 0) return "";
  const verb = fixable.every(({ fix }) => fix === "safe") ? "Fix" : "Fix by a guess";
  return button(fixable.length > 1 ? `${verb} (${fixable.length})` : verb, () => actions.fix(fixable), "fix");
}

function drawCause(cause: Cause, actions: Actions) {
  const [first, ...others] = cause;
  const item = element("li", first.severity);
  item.append(
    element(
      "p",
      "",
      element("strong", "severity", first.severity),
      " ",
      element("span", "message", first.message),
    ),
    element("p", "tools", link(first.place, actions), fixButton(cause, actions)),
    ...first.remarks.map((remark) => element("p", "remark", remark)),
    ...first.related.map(([spot, label]) => element("p", "remark", `${label}: `, link(spot, actions))),
  );
  if (others.length > 0) {
    const drawPlace = ({ place, message }: Finding) =>
      element("li", "", link(place, actions), " ", element("span", "message", message));
    const title = others.length === 1 ? "1 more place" : `${others.length} more places`;
    item.append(
      folded(title, (body) => fillList(body.appendChild(element("ul")), others, drawPlace, PLACES_AT_ONCE)),
    );
  }
  const explain = (body: HTMLElement) =>
    void ask(() => core.explain(first.rule)).then((text) => body.append(element("p", "", text ?? "")));
  item.append(folded(`About ${first.rule}`, explain));
  return item;
}

export function drawFindings(overview: Overview, actions: Actions) {
  byId("summary").textContent = overview.summary;
  const drawCampaign = ({ name, file, verdict, outcome }: Overview["campaigns"][number]) => {
    const start: Spot = {
      file,
      range: [
        [0, 0],
        [0, 0],
      ],
    };
    return element(
      "li",
      verdict,
      button(name, () => actions.goTo(start), "link"),
      ` ${outcome}.`,
    );
  };
  fillList(byId("campaigns"), overview.campaigns, drawCampaign, CAMPAIGNS_AT_ONCE);
  const showsNotes = byId<HTMLInputElement>("show-notes").checked;
  const causes = overview.causes.filter(([first]) => showsNotes || first.severity !== "note");
  fillList(byId("causes"), causes, (cause) => drawCause(cause, actions), CAUSES_AT_ONCE);
  byId<HTMLButtonElement>("fix-all").disabled = !overview.causes.flat().some(({ fix }) => fix === "safe");
}
