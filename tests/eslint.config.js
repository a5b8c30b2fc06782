// `make lint-web` reads this from the top of the repository, so the paths start there.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "always", { null: "ignore" }], "no-var": "error", "prefer-const": "error" } },
  { ignores: ["server/web/**"], languageOptions: { globals: globals.node } },
  { files: ["server/web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  {
    // Names from users' files must stay text.
    files: ["server/web/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
