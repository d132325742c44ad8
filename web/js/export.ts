// Ways out of the page: files and the clipboard.

/** A PNG is sharp on a projector at this many pixels to the SVG's one. */
const PNG_SCALE = 2.4;

function download(name: string, href: string): void {
  Object.assign(document.createElement("a"), { download: name, href }).click();
}

export function save(name: string, text: string): void {
  const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  download(name, url);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export async function savePng(name: string, svg: string): Promise<void> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const size = { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  // Chromium makes a blob only when it is idle, which can take a second.
  download(name, canvas.toDataURL());
}

/** The cells of the table or the bars in an element's card, with the heading first, and numbers without separators. */
export function tableNear(element: Element): string[][] {
  const card = element.closest("details:not(.save), .card");
  const text = (cell: Element) => (cell.textContent ?? "").trim().replace(/^[\d,.]+$/, (n) => n.replaceAll(",", ""));
  const cells = (row: Element) => [...row.children].filter((cell) => !cell.matches(".cost, .track")).map(text);
  const bars = [...(card?.querySelectorAll(".bars li") ?? [])].map(cells);
  if (bars[0]) return [["Name", "Value", "Share"].slice(0, bars[0].length), ...bars];
  return [...(card?.querySelector("table")?.rows ?? [])].map(cells);
}

export async function copy(text: string, onDone: (worked: boolean) => void): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    onDone(true);
  } catch {
    onDone(false);
  }
}

/** A menu of formats closes on a choice, on Escape, and on a click or the focus anywhere else. */
export function installSaveMenus(): void {
  const dismiss = (event: Event) => {
    const menu = document.querySelector<HTMLDetailsElement>(".save[open]");
    const [target, summary] = [event.target as Node, menu?.querySelector("summary")];
    if (!menu || !summary || (event instanceof KeyboardEvent && event.key !== "Escape")) return;
    if ((event.type === "focusin" && menu.contains(target)) || (event.type === "click" && summary.contains(target)))
      return;
    menu.open = false;
    if (menu.contains(target)) summary.focus();
  };
  for (const kind of ["click", "focusin", "keydown"]) document.addEventListener(kind, dismiss);
}
