// The one class of error that the library throws. error.d.ts describes it.

export class MpyError extends Error {
  name = "MpyError";
  status = "raised";
  file = "";
  line = 0;
  column = 0;
  endColumn = 0;
  frames = [];
  exitCode = 1;

  constructor(kind, message, details = {}) {
    super(message);
    this.kind = kind;
    this.report = `${kind}: ${message}\n`;
    Object.assign(this, details);
  }
}
