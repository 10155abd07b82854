// The answers of `src/web/` in the crate.

/** A line and a column, from 0. */
export type Position = [number, number];
export type Range = [Position, Position];

export interface Spot {
  file: string;
  range: Range;
}

export interface Finding {
  id: number;
  rule: string;
  severity: "error" | "warning" | "note";
  message: string;
  place: Spot;
  remarks: string[];
  related: [Spot, string][];
  fix: "safe" | "unsafe" | null;
}

export type Cause = [Finding, ...Finding[]];

export interface Overview {
  summary: string;
  campaigns: { name: string; file: string; verdict: string; outcome: string }[];
  causes: Cause[];
  files: string[];
  changed: string[];
  characters: string[];
  exports: { name: string; help: string }[];
}

export interface OpenFile {
  text: string;
  encoding: string;
  editable: boolean;
}

export interface Completion {
  range: Range;
  candidates: [string, string][];
}

export interface Sheet {
  text: string;
  warnings: string[];
}

export interface Maps {
  pictures: [string, string][];
  warnings: string[];
}

export interface Chart {
  summary: string;
  rows: { label: string; chance: number; exact: string }[];
  warnings: string[];
}

/** A file with its path from what was picked. */
export interface Picked {
  path: string;
  file: Blob;
}
