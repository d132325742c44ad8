// Files that are dropped on the page or chosen in it.

/** The state's `File`. */
interface TextFile {
  name: string;
  text: { Ok: string } | { Err: string };
}

type OnFiles = (files: TextFile[]) => void;

/** As much as a link may hold. */
const MAX_MB = 16;

/** What archivers and file managers add to a folder. */
const CLUTTER = /^(\..*|__MACOSX|Thumbs\.db|desktop\.ini)$/;

/** Unlike `File.text`, a reader also knows UTF-16, which Windows programs write. */
function read(file: File, name = file.name): Promise<TextFile> {
  return new Promise((resolve) => {
    if (file.size > MAX_MB << 20) return resolve({ name, text: { Err: `is larger than ${MAX_MB} MB` } });
    const reader = new FileReader();
    reader.onload = () => resolve({ name, text: { Ok: String(reader.result) } });
    reader.onerror = () => resolve({ name, text: { Err: `cannot be read: ${reader.error?.message}` } });
    reader.readAsText(file);
  });
}

/** A file, or all that a folder holds. */
async function readEntry(entry: FileSystemEntry): Promise<TextFile[]> {
  if (entry.isFile) {
    const name = entry.fullPath.slice(1);
    const file = new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [await file.then((file) => read(file, name)).catch(() => ({ name, text: { Err: "cannot be read" } }))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: TextFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.filter(({ name }) => !CLUTTER.test(name)).map(readEntry))).flat());
  }
}

function readItem(item: DataTransferItem): Promise<TextFile[] | TextFile> | TextFile[] {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return readEntry(entry);
  return file ? read(file) : [];
}

/** Takes files wherever they are dropped, before the editor would insert their text. */
export function watchDrops(onFiles: OnFiles): void {
  const listen = (kind: "dragover" | "dragleave" | "drop", handle?: (data: DataTransfer) => void) => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", kind === "dragover" || Boolean(event.relatedTarget));
      handle?.(event.dataTransfer);
    };
    addEventListener(kind, listener, true);
  };
  listen("dragover");
  listen("dragleave");
  listen("drop", async ({ items }) => onFiles((await Promise.all([...items].map(readItem))).flat()));
}

export function chooseFiles(multiple: boolean, onFiles: OnFiles): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  input.onchange = async () => onFiles(await Promise.all([...(input.files ?? [])].map((file) => read(file))));
  input.click();
}
