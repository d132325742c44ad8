import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function onPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, program)).find(existsSync);
}
