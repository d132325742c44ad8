// What the Rust app calls, as the global `Glue`. Its declarations are in web/app/src/glue.rs.
import { installSaveMenus } from "./export.ts";
import { installHelp } from "./help.ts";
import { installLinks } from "./linked.ts";

export { Editor, lessonEditor } from "./editor.ts";
export { copy, save, savePng, tableNear } from "./export.ts";
export { chooseFiles, watchDrops } from "./files.ts";
export { reportHeight, watchHeight, whenSeen } from "./frame.ts";
export { watchGestures } from "./gestures.ts";
export { scrollWithin, watchWidth, widthOf } from "./layout.ts";
export { Simulator } from "./simulator.ts";
export { pointAt } from "./tour.ts";
export { Tutor } from "./tutor.ts";

installHelp();
installLinks();
installSaveMenus();
