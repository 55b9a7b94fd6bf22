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

interface Notice {
  text: string;
  fixes: { label: string }[];
  alert: boolean;
}

interface Scene {
  panels: Panel[];
  layout: string;
  timeline: {
    name: string;
    values: number[];
    labels: string[];
    rest: number | null;
    autoplay?: boolean;
    setting: string;
  };
  captions: string[];
  notice: Notice | null;
  /** These three have an entry for each frame, or none. */
  notices: (Notice | null)[];
  leads: string[];
  workings: string[];
  /** It is a draft, in which most frames show the nearest one that was computed. */
  whole_timeline: Scene["timeline"] | null;
  title: string;
  link: string;
  lead: string;
  /** Names the target of a user's table. */
  target_note?: string;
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

/** What a press does: adds an example of this class, removes one (−1), predicts, points or draws. */
type Tool = number | "predict" | "point" | "pen";

/** A data row or a handle that can be moved, with its own place. */
type Held = { row?: number; handle?: number; x: number; y: number };

/** Sends an event to Python. Absent in an exported file. */
type Send = (event: Record<string, any>) => void;

// The event protocol. The fields are documented in docs/protocol.md.

type Choice = { name: string; label: string; help: string; chosen: boolean; advanced?: boolean };
type Offer = { label: string; event: Record<string, any> };
type Note = { text: string; alert: boolean; about_data?: boolean; offers: Offer[] };
/** `still`: with no place given, rest at once instead of playing. */
type Opening = { at: number | null; still?: boolean; panel?: number };
type State = { link: string; memory: unknown };

interface Control {
  name: string;
  label: string;
  help: string;
  value: string;
  kind: "slider" | "flag" | "choice" | "several" | "text" | "lines" | "layers";
  group: string;
  event?: string;
  stops: string[];
  options: [string, string][];
  chosen: string[];
  limits: [number, number, number];
  special?: Record<string, string>;
  example?: string;
  earlier?: string;
  problem?: string;
  in_force?: string;
  from_here?: boolean;
  /** The value of the setting `sweep` that sweeps this one. */
  sweep?: string;
  rates?: [number, string][];
  changed?: boolean;
  /** The value comes from the timeline, and so must not disturb one who is typing. */
  followed?: boolean;
}

interface Exercise {
  name: string;
  seed: string;
  limit: number | "rest" | null;
  title: string;
  text: string;
  kind: "number" | "choice" | "goal";
  options?: [string, string][];
  verdict: "right" | "wrong" | null;
  hint?: string;
  working: string[];
  offers?: Offer[];
}

interface Reply extends State {
  /** The scene has only the frame in sight so far. */
  draft?: boolean;
  share: string;
  scene?: number;
  opening?: Opening;
  title: string;
  tabs: Choice[];
  presets: Choice[];
  exercises: Choice[];
  controls: Control[];
  notes: Note[];
  exercise: Exercise | null;
  pinned: { name: string; beside: boolean }[];
  can_pin: boolean;
  predicts: boolean;
  takes_data: boolean;
  below: string;
  language: string;
  words?: Record<string, string>;
}

type Field = import("./controls.js").Field;
/** Fills a field with its inputs, and returns the function that shows a value in them. */
type FieldMaker = (field: Field, control: Control) => (control: Control) => void;
type Ask = (event: Record<string, any>) => Promise<{ header: any; body: Uint8Array }>;

type CarrierStatus = "loading" | "ready" | "offline";

/** Takes requests to Python and brings the replies. */
interface Carrier {
  /** `status` is told "ready" whenever `send` may be called. A `reason` is shown to the user. */
  start(
    receive: (reply: Uint8Array) => void,
    status: (status: CarrierStatus, reason?: string) => void,
  ): void;
  send(request: string): void;
}

/** Where a link, `page?query#query`, is kept for Back, Forward and a reload. */
interface Address {
  read(): string;
  push(link: string): void;
  replace(link: string): void;
  /** The link as others can open it. */
  href(link: string): string;
  /** The session sets this. Call it when the user has moved through the history. */
  onpop?: () => void;
}

type Store = Pick<Storage, "getItem" | "setItem">;

interface Host {
  carrier: Carrier;
  address?: Address;
  /** Keeps the memory and Undo over a reload. */
  storage?: Store;
  /** Where keys are heard; the window, unless the page is shared with others. */
  keys?: EventTarget;
}

/** An event on its way to Python. */
interface Errand {
  event: Record<string, any>;
  done: boolean;
  gesture?: unknown;
  /** It opens this link, which the address already holds. */
  visit?: boolean;
  link?: string;
  undo?: boolean;
  /** It asks again for what is shown. */
  again?: boolean;
  /** It asks for the frames that a draft left out. */
  completes?: boolean;
  resolve?: (reply: { header: any; body: Uint8Array }) => void;
  id?: number;
  at?: number | null;
  tries?: number;
  /** The state after it is known, though its run may go on. */
  applied?: boolean;
}

interface SessionListener {
  /** The protocol's `at`. */
  place(event?: Record<string, any>): number | null;
  onReply(reply: Reply, body: Uint8Array, errand: Errand): void;
  /** The whole scene, of which the last reply was a draft. */
  onCompleted(body: Uint8Array): void;
  /** A picture of a slow run so far. */
  onPreview(body: Uint8Array): void;
  /** Whether the timeline is playing, so that a draft of one frame would not do. */
  readonly playing: boolean;
  onRefusal(text: string, ofAVisit?: boolean): void;
  /** `busy` may have changed. */
  onBusy(): void;
  onProgress(share: number | null): void;
  onStatus(status: CarrierStatus, reason?: string): void;
}
