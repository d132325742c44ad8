// gzip finds repeats only within 32 KB, so it matters which functions lie side by side.

/** The length of the runs of bytes that are compared. */
const RUN = 8;
/** How many of the last bytes count as near. */
const WINDOW = 16_000;
/** A run that is in more pieces than this is near anyway. */
const COMMON = 100;
/** Added to a piece's count of runs, so that the tiniest do not always come first. */
const HANDICAP = 20;

interface Piece {
  index: number;
  bytes: number;
  runs: Run[];
  /** How many of its runs are in the window. */
  near: number;
}

interface Run {
  pieces: Piece[];
  /** How many pieces in the window have it. */
  count: number;
}

/** The indexes of the pieces, each followed by the one that has the most in common with those just before. */
export function bySimilarity(contents: Uint8Array[]): number[] {
  const [left, placed] = [index(contents), [] as Piece[]];
  const count = (piece: Piece, step: number) => {
    for (const run of piece.runs.filter((run) => run.pieces.length < COMMON)) {
      const change = Math.sign(run.count + step) - Math.sign(run.count);
      run.count += step;
      if (change) for (const other of run.pieces) other.near += change;
    }
    return step * piece.bytes;
  };
  const likeness = (piece: Piece) => piece.near / (piece.runs.length + HANDICAP);
  for (let [oldest, bytes] = [0, 0]; left.length > 0; ) {
    const next = left.reduce((best, piece) => (likeness(piece) > likeness(best) ? piece : best));
    placed.push(...left.splice(left.indexOf(next), 1));
    bytes += count(next, 1);
    while (bytes > WINDOW && placed[oldest] !== next) bytes += count(placed[oldest++] as Piece, -1);
  }
  return placed.map((piece) => piece.index);
}

function index(contents: Uint8Array[]): Piece[] {
  const runs = new Map<string, Run>();
  return contents.map((content, index) => {
    const piece: Piece = { index, bytes: content.length, runs: [], near: 0 };
    const text = Buffer.from(content).toString("latin1");
    for (let at = 0; at + RUN <= text.length; at++) {
      const key = text.slice(at, at + RUN);
      const run = runs.get(key) ?? { pieces: [], count: 0 };
      if (run.pieces.at(-1) === piece) continue;
      runs.set(key, run);
      run.pieces.push(piece);
      piece.runs.push(run);
    }
    return piece;
  });
}
