// What the Rust app calls, as the global `Glue`. Its declarations are in web/app/src/glue.rs.
import { reportHeight } from "./frame.ts";
import { installHelp } from "./help.ts";

export { Editor } from "./editor.ts";
export { copy, save, savePng } from "./export.ts";
export { watchGestures } from "./gestures.ts";
export { scrollWithin, watchWidth } from "./layout.ts";
export { Simulator } from "./simulator.ts";

installHelp();
reportHeight();
