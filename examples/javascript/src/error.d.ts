/** Why a call failed. */
export type Status =
  | "memory" // The heap is full.
  | "invalid" // A bad option or argument, or a call at the wrong time.
  | "raised" // Python code raised an exception.
  | "syntax"
  | "damaged" // Not a well-formed .mpy file or image.
  | "incompatible" // For another version or machine.
  | "verify" // The bytecode breaks a rule of the verifier.
  | "io"
  | "notFound"
  | "range" // A value is too large or too deep to copy.
  | "type"
  | "handle"
  | "steps" // The step limit was reached.
  | "interrupted"
  | "exit" // The script raised SystemExit.
  | "cannotWait";

export interface Frame {
  file: string;
  function: string;
  line: number;
}

/** A failure of the library, or a Python exception. Throw one from a host function to raise `kind`. */
export class MpyError extends Error {
  constructor(kind: string, message: string);
  status: Status;
  /** The Python class, such as "SyntaxError"; or "". */
  kind: string;
  /** The whole error for a person: a traceback, or a line with a caret under the fault. */
  report: string;
  file: string;
  /** From 1, or 0 if unknown. Columns count code points, and `endColumn` is the one after. */
  line: number;
  column: number;
  endColumn: number;
  /** The traceback, outermost first. */
  frames: Frame[];
  /** What a process would exit with. */
  exitCode: number;
}
