export type WindowMarker = "WindowMarker";
export type Source<T> = Iterable<T | WindowMarker> | AsyncIterable<T | WindowMarker>;

export interface Settings {
  /** Where relative file names lead. */
  dataDirectory?: string;
  /** Gets each line that the application prints, in place of the standard output. */
  print?: (line: string) => void;
  /** Gets each message of the log and the trace, in place of the standard error. */
  log?: (message: string) => void;
  logLevel?: "error" | "warn" | "info";
  traceLevel?: "off" | "error" | "warn" | "info" | "debug" | "trace";
  /** Stops the instance, which then fails with the signal's reason. */
  signal?: AbortSignal;
}

export interface InputPort<T> {
  /** Throws for a value that does not fit the schema. Await the result, which is a promise while the port is full. */
  push(item: T | WindowMarker): Promise<void> | undefined;
  /** Sends a window marker. */
  punctuate(): Promise<void> | undefined;
  /** Sends the final marker. */
  end(): void;
  /** Pushes all of a source, and ends the port. It can be the last stage of stream.pipeline. */
  readonly from: (source: Source<T>) => Promise<void>;
}

/** It gives tuples, and ends with its stream. One that is neither read nor discarded holds the instance back. */
export interface OutputPort<T> extends AsyncIterable<T> {
  withMarkers(): AsyncGenerator<T | WindowMarker, void>;
  discard(): void;
}

export interface Instance {
  readonly inputs: Inputs;
  readonly outputs: Outputs;
  /** Resolves when the application has ended, or rejects with what ended it. */
  readonly done: Promise<void>;
  /** Ends the sources, and sends no final markers. What was pushed and not yet read is dropped. */
  readonly stop: () => void;
}

/** A run-time error of SPL. Place and operator are there if the module's .map file lies beside it. */
export interface SplError extends Error {
  name: "SplError";
  place?: { file: string; line: number; column: number };
  operator?: string;
}
