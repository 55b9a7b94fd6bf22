// The Scene as the browser sees it. The fields are documented in marks.py and scene.py.

type Pen = CanvasRenderingContext2D;
type Pair = [number, number];
/** A mark's fields depend on its kind, and any of them may vary by frame. */
type Mark = Record<string, any>;
type Rect = { x: number; y: number; w: number; h: number };
type Tick = [number, string];
type Axis = { label: string; range: Pair; log: boolean; ticks: Tick[] | null };
/** The user's own view of a panel: a zoom, or a camera. */
type Adjustment = { x?: Pair; y?: Pair; camera?: Pair };

interface Panel {
  title: any;
  marks: Mark[];
  x: Axis;
  y: Axis;
  z: Axis | null;
  axes: boolean;
  equal: boolean;
  note: string;
  editable: boolean;
  predicts: boolean;
  action: { hint: string; drag: boolean } | null;
  camera: Pair;
}

interface Scene {
  panels: Panel[];
  layout: string;
  timeline: { name: string; values: number[]; labels: string[]; rest: number | null };
  captions: string[];
  notice: { text: string; fixes: { label: string }[]; alert: boolean } | null;
  title: string;
  link: string;
  lead: string;
  classes: string[];
}

/** Colours by role, and the type size in pixels. `unit` scales marks along with the type. */
interface Look {
  dark: boolean;
  colors: Record<string, string>;
  font: number;
  unit: number;
}

/** A piece of a panel's heading: its title, a legend entry or a line of its note. */
interface Heading {
  kind: "title" | "key" | "note";
  text: string;
  x: number;
  row: number;
  room: number;
  mark?: Mark;
  group?: number;
}

/** A panel placed on the stage. */
interface View {
  panel: Panel;
  index: number;
  /** The same for the same panel in the next scene, so that zoom and camera last. */
  key: string;
  cell: Rect;
  plot: Rect;
  /** For its marks: the stage's look, or a smaller one. */
  look: Look;
  headings: Heading[];
  left: number;
  ticks: { x: Tick[]; y: Tick[] };
  x: Pair;
  y: Pair;
  camera: Pair;
}

interface Scales {
  x(value: number): number;
  y(value: number): number;
  fromX(pixel: number): number;
  fromY(pixel: number): number;
}

/** A point under the pointer's control: a data row, or one of a panel's handles. */
interface Grip {
  view: number;
  row?: number;
  handle?: number;
  x: number;
  y: number;
}

/** Sends an event to Python. Absent in an exported file. */
type Send = (event: Record<string, any>) => void;
