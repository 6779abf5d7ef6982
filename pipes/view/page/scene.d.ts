// The JSON that scene.go and page.go write. A box is known by its position in `boxes`, and 0 is the application.

export interface Scene {
  boxes: Box[];
  simplified?: boolean;
}

/** `x` and `y` are the centre, within the parent, while all boxes there are closed. */
export interface Box extends Area {
  name: string;
  kind: string;
  caption: [string, string];
  role: "operator" | "group" | "composite" | "parallel" | "subgraph";
  hidden?: boolean;
  parent: number;
  inside?: Level;
}

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Level {
  members: number[];
  gates: { stream: number; out?: boolean; y: number }[];
  edges: Edge[];
  width: number;
  height: number;
}

/** The left end, right end and height of the straight part of an edge in one column. */
export type Run = [number, number, number];

export interface Edge {
  from: number;
  to: number;
  stream: number;
  title: string;
  label?: Area & { lines: string[] };
  runs: Run[];
}

export interface Page extends Scene {
  details: Detail[];
  files: string[];
  function?: boolean;
  failure?: string;
}

export interface Detail {
  instance?: string;
  kind?: string;
  originals?: Excerpt[];
  source?: Excerpt;
  generated?: Excerpt;
}

export interface Excerpt {
  title: string;
  file: number;
  line: number;
  column?: number;
  last?: number;
  absence?: string;
}
