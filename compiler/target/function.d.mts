/** Runs the graph on one parsed JSON document. JSON.stringify gives the text of its result. */
export function executeCustomStep(
  input: unknown,
  uri?: string,
  collections?: string[],
  context?: Record<string, unknown>,
  permissions?: unknown[],
): unknown;
export default executeCustomStep;

/** A stage for stream.pipeline or `for await`, from documents to results as plain JSON values. It leaves out null. */
export function transform(): (documents: Iterable<unknown> | AsyncIterable<unknown>) => AsyncGenerator<unknown, void>;
