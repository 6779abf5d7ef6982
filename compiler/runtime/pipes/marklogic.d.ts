// The globals of MarkLogic's server-side JavaScript that marklogic.mjs uses.
declare const cts: any, entity: any, fn: any, sem: any, xdmp: any, NodeBuilder: any, Sequence: any;
