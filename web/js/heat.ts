// The editor's gutter that shows how much of the warps' time each line takes.
import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";

export interface Heat {
  line: number;
  share: number;
  colour: string;
  help: string;
}

class HeatMarker extends GutterMarker {
  constructor(private readonly heat: Heat) {
    super();
  }

  override eq({ heat }: HeatMarker): boolean {
    return heat.help === this.heat.help && heat.colour === this.heat.colour;
  }

  override toDOM(): HTMLElement {
    const { share, colour, help } = this.heat;
    const marker = Object.assign(document.createElement("div"), { className: "heat" });
    marker.textContent = `${Math.round(100 * share)}%`;
    marker.dataset.help = help;
    marker.style.setProperty("--colour", colour);
    marker.style.setProperty("--share", `${100 * share}%`);
    return marker;
  }
}

const replaceMarkers = StateEffect.define<RangeSet<GutterMarker>>();

/** Markers move with their lines until the next result replaces them. */
const markers = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(replaceMarkers))?.value ?? old.map(changes),
});

export const heatGutter: Extension = [
  markers,
  gutter({ class: "cm-heat", markers: (view) => view.state.field(markers) }),
];

export function setHeat(text: Text, lines: Heat[]): StateEffect<unknown> {
  const known = lines.filter((heat) => heat.line <= text.lines);
  const ranges = known.map((heat) => new HeatMarker(heat).range(text.line(heat.line).from));
  return replaceMarkers.of(RangeSet.of(ranges, true));
}
