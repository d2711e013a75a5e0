import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["eslint.config.js"] }, js.configs.recommended, ts.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/explicit-module-boundary-types": "error",
    // Users' text must never be parsed as markup.
    "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
  },
});
