import { Store } from "./store";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");

function preferred(): Theme {
  const chosen = localStorage.getItem("theme");
  if (chosen === "light" || chosen === "dark") return chosen;
  return system.matches ? "dark" : "light";
}

export const theme = new Store(preferred());
const colours = new Map<string, string>();

function apply() {
  document.documentElement.dataset.theme = preferred();
  colours.clear();
  theme.set(preferred());
}
apply();
system.addEventListener("change", apply);

export function toggleTheme() {
  localStorage.setItem("theme", theme.value === "dark" ? "light" : "dark");
  apply();
}

/** A colour of the style sheet, as #rrggbb, for drawing on a canvas. */
export function colour(name: string): string {
  let value = colours.get(name);
  if (!value) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    if (value.length === 4) value = value.replace(/\w/g, "$&$&");
    colours.set(name, value);
  }
  return value;
}

export const seriesColour = (index: number) => colour(`series-${index % 7}`);

export const CANVAS_FONT = "11px Inter, system-ui, sans-serif";
