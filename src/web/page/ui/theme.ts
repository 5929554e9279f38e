// The page's colours. They follow the system's light or dark, until the player picks a theme.

import type { Theme } from "../protocol.ts";
import { Dialog } from "./dialog.ts";
import { capitalised, element } from "./dom.ts";

const STORAGE_KEY = "tilemod-theme";
/** In place of a theme's name, this means that the system decides. */
const AUTOMATIC = "automatic";
/** The shades that a theme's swatch shows, as indexes into its tiles. */
const SWATCH_SHADES = [0, 2, 5, 7];

/** The page's themes, and the one that is in use. */
export class Themes {
  private readonly darkSystem = matchMedia("(prefers-color-scheme: dark)");
  private readonly watchers = new Set<(theme: Theme) => void>();
  private picked = AUTOMATIC;

  constructor(private readonly all: Record<string, Theme>) {
    try {
      const stored = localStorage.getItem(STORAGE_KEY) ?? AUTOMATIC;
      if (Object.hasOwn(all, stored)) this.picked = stored;
    } catch {
      // Storage is blocked, so nothing was remembered.
    }
    this.darkSystem.addEventListener("change", () => this.apply());
    this.apply();
  }

  /** The theme that is in use. */
  get current(): Theme {
    return this.named(this.picked);
  }

  /** Calls `watcher` with each new theme. Returns the function that ends this. */
  watch(watcher: (theme: Theme) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Switches to the theme after the one in use. */
  pickNext(): void {
    const names = Object.keys(this.all);
    const next = (Object.values(this.all).indexOf(this.current) + 1) % names.length;
    this.pick(names[next] ?? AUTOMATIC);
  }

  /** Lets the player pick a theme. */
  showPicker(): void {
    const choices = [AUTOMATIC, ...Object.keys(this.all)].map((name) => {
      const radio = element("input", { type: "radio", name: "theme", checked: name === this.picked });
      radio.addEventListener("change", () => this.pick(name));
      const themes = name === AUTOMATIC ? [this.ofSystem(false), this.ofSystem(true)] : [this.named(name)];
      const swatches = element("span", { class: "swatches" }, ...themes.map(swatch));
      return element("label", {}, radio, swatches, capitalised(name.replace("high-", "high ")));
    });
    const group = element("div", { class: "themes", role: "radiogroup", "aria-label": "Theme" }, ...choices);
    new Dialog({ title: "Theme", body: [group] });
  }

  private named(name: string): Theme {
    return this.all[name] ?? this.ofSystem(this.darkSystem.matches);
  }

  private ofSystem(wantsDark: boolean): Theme {
    const theme = this.all[wantsDark ? "dark" : "original"];
    if (!theme) throw new Error("the page lacks its built-in themes");
    return theme;
  }

  private pick(name: string): void {
    this.picked = name;
    this.apply();
    try {
      localStorage.setItem(STORAGE_KEY, name);
    } catch {
      // Storage is blocked or full, so the choice lasts only as long as the page.
    }
  }

  private apply(): void {
    const [theme, style] = [this.current, document.documentElement.style];
    for (const part of ["background", "text", "accent"] as const) style.setProperty(`--${part}`, theme[part]);
    document.documentElement.classList.toggle("dark", brightness(theme.background) < brightness(theme.text));
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", theme.background);
    for (const watcher of this.watchers) watcher(theme);
  }
}

function swatch(theme: Theme): HTMLElement {
  const tiles = SWATCH_SHADES.map((index) => {
    const tile = element("span");
    tile.style.background = theme.tiles[index % theme.tiles.length] ?? theme.empty;
    return tile;
  });
  const ground = element("span", { class: "swatch" }, ...tiles);
  ground.style.background = theme.background;
  return ground;
}

/** The green of a colour, which is most of its brightness. */
function brightness(colour: string): number {
  return Number.parseInt(colour.slice(3, 5), 16);
}
