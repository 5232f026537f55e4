// For all the JavaScript of the repository. Run ESLint from the top, and name this file with -c.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["examples/javascript/page/*.js"], languageOptions: { globals: globals.browser } },
];
