import js from "@eslint/js";
import { defineConfig } from "eslint/config";

export default defineConfig([
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-lines-per-function": ["error", 40],
      "no-undef": "off", // tsc knows the browser's globals.
      "no-var": "error",
      "prefer-const": "error",
    },
  },
]);
