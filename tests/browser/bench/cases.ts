import { readdirSync, readFileSync } from "node:fs";
import { ROOT } from "../support.ts";

/** The recorded launches of course kernels, each as the fragment of a link. */
export function courseCases(): { name: string; fragment: string }[] {
  const folder = `${ROOT}tests/hardware/h100/kernels/`;
  const files = readdirSync(folder).filter((file) => file.endsWith(".cu") && !file.startsWith("micro_"));
  return files.flatMap((file) => {
    const source = readFileSync(folder + file, "utf8");
    return [...source.matchAll(/^\/\/ case ([\w.-]+): (.*)$/gm)].map(([, name, flags = ""]) => {
      const pairs = [...flags.matchAll(/(?:--([\w-]+)|-D)(?: *'([^']*)'| *([^-\s]\S*))?/g)];
      const settings = pairs.map(([, key = "define", quoted, bare]) => [key, quoted ?? bare ?? "1"]);
      return {
        name: `${file.slice(0, -3)}/${name}`,
        fragment: `#${new URLSearchParams([...settings, ["source", source]])}`,
      };
    });
  });
}

/** The names of a folder's files, without their endings. */
export const idsIn = (folder: string): string[] => readdirSync(ROOT + folder).map((file) => file.replace(/\.\w+$/, ""));
