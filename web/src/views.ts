// A character's sheet, the maps, and the chart of a roll.

import { core } from "./core";
import { byId, element, setOptions } from "./dom";
import { sentence } from "./tasks";
import type { Overview } from "./types";

function warnings(texts: string[]) {
  return element("ul", "warnings", ...texts.map((text) => element("li", "", sentence(text))));
}

export async function drawSheet(overview: Overview | null) {
  const [choice, place] = [byId<HTMLSelectElement>("character"), byId("sheet")];
  setOptions(choice, overview?.characters ?? []);
  place.replaceChildren();
  if (!choice.value) {
    place.append(
      element("p", "", "Open a saved PCGen character (.pcg) or a MakeChar character (.toml), with its data."),
    );
    return;
  }
  const sheet = await core.sheet(choice.value);
  place.append(warnings(sheet.warnings), element("pre", "", sheet.text));
}

export async function drawMaps(overview: Overview | null) {
  const place = byId("maps");
  place.replaceChildren();
  if (!overview?.exports.some(({ name }) => name === "png")) {
    place.append(element("p", "", "Open a Pokégame project to see its maps."));
    return;
  }
  const maps = await core.maps();
  place.append(warnings(maps.warnings));
  for (const [name, png] of maps.pictures) {
    const picture = element("img");
    picture.src = `data:image/png;base64,${png}`;
    picture.alt = `The map ${name}`;
    place.append(element("figure", "", picture, element("figcaption", "", name)));
  }
}

export async function drawOdds() {
  const place = byId("chart");
  place.replaceChildren();
  const chart = await core.odds(byId<HTMLInputElement>("specifier").value);
  const likeliest = Math.max(...chart.rows.map(({ chance }) => chance));
  const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });
  const table = element("table", "", element("caption", "", chart.summary));
  table
    .createTHead()
    .insertRow()
    .append(element("th", "", "Result"), element("th", "", "Chance"), element("td"));
  const body = table.createTBody();
  for (const { label, chance, exact } of chart.rows) {
    const bar = element("div", "bar");
    bar.style.width = `${(100 * chance) / likeliest}%`;
    const row = body.insertRow();
    row.title = exact;
    const shown = chance < 1e-5 ? "<0.001%" : percent.format(chance);
    row.append(element("td", "", label), element("td", "", shown), element("td", "", bar));
  }
  place.append(warnings(chart.warnings), table);
}
