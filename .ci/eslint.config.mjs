// ESLint's recommended rules, from the packages that .ci/packages installs.

import { createRequire } from "node:module";

const require = createRequire(new URL("../target/linters/", import.meta.url));
const globals = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["**/web/http/assets/*.js"], languageOptions: { sourceType: "module" } },
];
